import { type Command, InvalidArgumentError, Option } from "commander";
import { CRITERIA, TOPIC_METHODS, USUAL_SAMPLE } from "../../topics/names.js";
import { addReadOptions, addTableOptions } from "../file-options.js";
import { meaningOption } from "../learn-options.js";
import {
  addRunOptions,
  commaSeparated,
  encoderOption,
  examples,
  jobsOption,
  outputOption,
  repeated,
  seedOption,
  wholeNumberFrom,
} from "../options.js";

const DOCUMENTS = "files, folders, globs, or - for standard input";
const LABELLED = "documents with their true topics, in any of the forms that seeds take";

export function addTopicsCommand(program: Command): void {
  const topics = program
    .command("topics")
    .summary("sort documents by topic, and list who did what to whom")
    .description("From a few seed documents for each topic, learn the patterns that mark it, and apply them.");
  addLearn(topics);
  addQuestions(topics);
  addLabel(topics);
  addEvents(topics);
  addEvaluate(topics);
  addJudge(topics);
}

function modelOption(): Option {
  return new Option("-m, --model <file>", "made by `gleanery topics learn`").makeOptionMandatory();
}

function closedOption(): Option {
  return new Option("--closed", "every document has one of the topics (default: most may have none)");
}

function topicsOption(description: string): Option {
  return new Option("--topics <names>", description).argParser(commaSeparated);
}

/** An option that takes several of the choices, or "all". */
function severalOf(flags: string, choices: readonly string[]): Option {
  const parse = (text: string, earlier: readonly string[] = []): string[] => {
    const names = commaSeparated(text, earlier).flatMap((name) => (name === "all" ? choices : name));
    if (names.every((name) => choices.includes(name))) return [...new Set(names)];
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}, all.`);
  };
  return new Option(flags, `any of ${choices.join(", ")} (default: all)`).argParser(parse);
}

function seedAmount(text: string): { each: number } | { share: number } {
  const percent = /^[\d.]+%$/.test(text) ? Number(text.slice(0, -1)) : Number.NaN;
  if (percent > 0 && percent <= 100) return { share: percent / 100 };
  if (/^[1-9]\d*$/.test(text)) return { each: Number(text) };
  throw new InvalidArgumentError("Give a number for each topic, such as 5, or a share of all, such as 10%.");
}

/** What every command that learns is told of the pile and its seeds. */
function addSeedOptions(command: Command): Command {
  command
    .argument("<docs...>", DOCUMENTS)
    .option(
      "--examples <seeds>",
      "JSON Lines with labels, a table with a topic column, or a folder for each topic",
      repeated,
    )
    .option("--seed-rules <file>", "rules that pick seeds, one a line: acq: s(ORG) v(acquire) o(ORG)")
    .option("--describe <topic>", 'a name, or "name: description", as one more seed; best with --meaning', repeated)
    .addOption(closedOption())
    .addOption(meaningOption())
    .addOption(encoderOption())
    .option("--sample <documents>", "learn from at most this many of the pile", wholeNumberFrom(1), USUAL_SAMPLE)
    .addOption(seedOption())
    .addOption(jobsOption());
  return addReadOptions(command);
}

function addLearn(topics: Command): void {
  const learn = topics
    .command("learn")
    .description("learn a model from a pile of documents and a few seeds")
    .addOption(outputOption("where to save the model").makeOptionMandatory())
    .addOption(new Option("--method <name>", "how to learn").choices(TOPIC_METHODS).default(TOPIC_METHODS[0]))
    .addOption(
      new Option("--criterion <name>", `how cotrain and bootstrap choose rules (default: ${CRITERIA[0]})`).choices(
        CRITERIA,
      ),
    );
  addSeedOptions(learn)
    .addHelpText("after", examples("topics learn news/ --examples seeds/ -o news.json"))
    .action(async (inputs, options) => {
      const { examples, seedRules, describe, method, criterion, meaning, encoder } = options;
      if (!examples && !seedRules && !describe)
        learn.error("error: give seeds with --examples or --seed-rules, or use --describe");
      if (criterion && method === "combined")
        learn.error("error: --criterion goes with --method cotrain or --method bootstrap");
      if ((meaning || encoder) && method !== "combined")
        learn.error("error: --meaning goes with the default method only");
      await (await import("../actions/topics/learn.js")).learn(inputs, options);
    });
}

function addQuestions(topics: Command): void {
  addSeedOptions(
    topics.command("suggest").description("list the documents whose topic is most worth asking, one id a line"),
  )
    .option("-n, --count <number>", "how many to list", wholeNumberFrom(1, 1000), 10)
    .addOption(outputOption())
    .addHelpText("after", examples("topics suggest news/ --examples seeds/ -n 20"))
    .action(async (inputs, options) => (await import("../actions/topics/learn.js")).suggestSeeds(inputs, options));
  addTableOptions(
    addSeedOptions(
      topics.command("clusters").description("list the pile's clusters that have no seeds, to name or dismiss"),
    ),
  )
    .addHelpText("after", examples("topics clusters news/ --examples seeds/ -o clusters.csv"))
    .action(async (inputs, options) => (await import("../actions/topics/learn.js")).listClusters(inputs, options));
}

function addLabel(topics: Command): void {
  const label = topics
    .command("label")
    .description("give each document its topic, with the rule and sentence behind it")
    .argument("<docs...>", DOCUMENTS)
    .addOption(modelOption())
    .addOption(encoderOption())
    .option("--no-reasons", "leave out the rule and its sentence, which take most of the time")
    .option("--rules-only", "let the first rule that matches decide, and use nothing else");
  addRunOptions(addTableOptions(addReadOptions(label)))
    .addHelpText("after", examples("topics label news/ --model news.json -o topics.csv"))
    .action(async (inputs, options) => (await import("../actions/topics/apply.js")).label(inputs, options));
}

function addEvents(topics: Command): void {
  const events = topics
    .command("events")
    .description("list who did what to whom, wherever a topic's rule matches")
    .argument("<docs...>", DOCUMENTS)
    .addOption(modelOption())
    .addOption(encoderOption())
    .addOption(topicsOption("only the events of these topics"))
    .option("--all", "every clause and noun phrase that a rule matches, even if it does not say who did what");
  addRunOptions(addTableOptions(addReadOptions(events)))
    .addHelpText("after", examples("topics events news/ --model news.json --topics takeovers -o takeovers.xlsx"))
    .action(async (inputs, options) => (await import("../actions/topics/apply.js")).events(inputs, options));
}

function addEvaluate(topics: Command): void {
  const evaluate = topics
    .command("evaluate")
    .description("compare methods and criteria by how well their rules label unseen documents")
    .argument("<labelled...>", LABELLED)
    .addOption(
      new Option("--seeds <amount>", "so many for each topic, or a share of the training documents such as 10%")
        .argParser(seedAmount)
        .default({ each: 5 }, "5"),
    )
    .addOption(severalOf("--method <names>", TOPIC_METHODS))
    .addOption(severalOf("--criterion <names>", CRITERIA))
    .addOption(topicsOption("only these topics").conflicts("mostFrequent"))
    .option("--most-frequent <number>", "only so many of the most frequent topics", wholeNumberFrom(1))
    .addOption(closedOption())
    .option("--curve", "a row for each of several lengths of the list, and not only for the whole")
    .option("--plot <file>", "draw precision against recall as the lists grow, as SVG")
    .addOption(seedOption())
    .addOption(jobsOption());
  addTableOptions(addReadOptions(evaluate))
    .addHelpText("after", examples("topics evaluate labelled.jsonl --seeds 10% --closed --plot curves.svg"))
    .action(async (inputs, options) => (await import("../actions/topics/evaluate.js")).evaluate(inputs, options));
}

function addJudge(topics: Command): void {
  const judge = topics.command("judge").description("have two people judge a model's best rules");
  judge
    .command("write")
    .description("write the best rules as a sheet for each of two judges")
    .argument("<first>", "one judge's sheet: .csv, .tsv or .xlsx")
    .argument("<second>", "the other's")
    .argument("[docs...]", "documents from which to show an example of each rule")
    .addOption(modelOption())
    .addOption(topicsOption("only the rules of these topics"))
    .option("--top <number>", "how many rules of each topic", wholeNumberFrom(1), 100)
    .addHelpText("after", examples("topics judge write ila.xlsx oro.xlsx --model news.json --topics takeovers"))
    .action(async (first, second, inputs, options) =>
      (await import("../actions/topics/judge.js")).writeSheets([first, second], inputs, options),
    );
  const score = judge
    .command("score")
    .description("read both sheets back, settle disagreements, and give the precision")
    .argument("<first>", "one judge's filled sheet")
    .argument("<second>", "the other's")
    .option("--examples <labelled>", `${LABELLED}; they settle disagreements`, repeated)
    .addOption(jobsOption());
  addTableOptions(addReadOptions(score))
    .addHelpText("after", examples("topics judge score ila.xlsx oro.xlsx --examples labelled.jsonl"))
    .action(async (first, second, options) =>
      (await import("../actions/topics/judge.js")).scoreSheets([first, second], options),
    );
}
