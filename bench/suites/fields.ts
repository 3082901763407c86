import { seededRandom, shuffled } from "../../src/numeric/random.js";
import { printTimingHeader } from "../table.js";
import type { Workbench } from "../workbench.js";

/** Tagged forms of 25 lines, as JSON Lines, in which each of the fields is tagged four times. */
function wideForms(fieldCount: number): string {
  const random = seededRandom(0);
  const word = (): string => Array.from({ length: 6 }, () => "abdegiklmnoprstu"[Math.floor(16 * random())]).join("");
  const captions = Array.from({ length: fieldCount }, word);
  const order = [1, 2, 3, 4].flatMap(() => shuffled(captions.keys(), random));
  return Array.from({ length: order.length / 25 }, (_, id) => {
    let text = "";
    const spans = order.slice(25 * id, 25 * (id + 1)).map((field) => {
      const value = field % 2 === 0 ? word() : String(Math.floor(9999 * random()));
      text += `${captions[field]}: ${value}\n`;
      return { start: text.length - 1 - value.length, end: text.length - 1, label: `f${field}` };
    });
    return `${JSON.stringify({ id: String(id), text, spans })}\n`;
  }).join("");
}

export async function fields(bench: Workbench): Promise<void> {
  const { long, short, fieldsPeer } = bench.settings;
  printTimingHeader();
  for (const name of [long, short]) {
    const learning = `${bench.untagged(name)} --examples ${bench.tagged(name)}`;
    await bench.time(`\`learn\`, ${name}`, `learn ${learning} -o ${name}-{who}.model`, undefined, fieldsPeer);
    await bench.time(`\`extract --examples\`, ${name}`, `extract ${learning} -o out.jsonl`, undefined, fieldsPeer);
    const call = `extract ${bench.repeated("spans", name, [5, "MB"])} --model ${name}-{who}.model --jobs 1 -o out.jsonl`;
    await bench.time(`\`extract --model\`, ${name}, 5 MB, one thread`, call, [5, "MB"], fieldsPeer);
  }

  const [untagged, tagged, model] = [bench.untagged(long), bench.tagged(long), await bench.model(long)];
  const learn = `learn ${untagged} --examples`;
  const extract = `extract ${bench.repeated("spans", long, [5, "MB"])} --jobs 1 -o out.jsonl`;
  const rules = bench.write("time.rules", "always time: [<num> : <num> (am | pm)?]\n");
  await bench.time("`learn`, 100 examples", `${learn} ${bench.tagged(long, 100)} -o other.model`);
  await bench.time("`learn --max-patterns 25`", `${learn} ${tagged} --max-patterns 25 -o other.model`);
  await bench.time("`extract` with that model", `${extract} --model other.model`, [5, "MB"]);
  await bench.time("`learn --verifiable`", `${learn} ${tagged} --verifiable -o other.model`);
  await bench.time(
    "`learn`, 500 fields",
    `learn --examples ${bench.write("wide.jsonl", wideForms(500))} -o other.model`,
  );
  await bench.time("`learn --method tplex`", `${learn} ${tagged} --method tplex -o other.model`);
  await bench.time("`extract` with that model", `${extract} --model other.model`, [5, "MB"]);
  await bench.time("`extract --rules`, one rule", `${extract} --rules ${rules}`, [5, "MB"]);
  const regex = bench.write("regex.rules", "always time: <regex:/\\d\\d?:\\d\\d ?([ap]m)?/i>\n");
  await bench.time("`extract --rules`, a regular expression", `${extract} --rules ${regex}`, [5, "MB"]);
  await bench.time("`rules`", `rules ${model}`);
  await bench.time("`explain`", `explain ${bench.repeated("spans", long, [1, "documents"])} --model ${model}`);
  await bench.time("`suggest -n 4`", `suggest ${untagged} --examples ${tagged} -n 4`);
  await bench.time("`evaluate`, 10 examples", `evaluate ${tagged}`);
  await bench.time("`convert`, 400 documents to brat", `convert ${bench.tagged(long, 400)} --to brat -o brat`);
}
