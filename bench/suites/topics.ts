import { growth, printTiming, printTimingHeader } from "../table.js";
import type { Workbench } from "../workbench.js";

export async function topics(bench: Workbench): Promise<void> {
  const { news, parsePeer, topicsPeer } = bench.settings;
  const pile = (count: number): string => bench.repeated("topics", news, [count, "documents"]);
  const learn = (count: number): string => `topics learn ${pile(count)} --examples ${bench.seeds()} --closed`;
  const many = [10_000, "documents"] as const;
  printTimingHeader();
  const parse = `parse ${pile(2000)} --jobs 1 -o out.jsonl`;
  await bench.time(`\`parse\`, 2,000 of ${news}, one thread`, parse, [2000, "documents"], parsePeer);
  await bench.time("`parse`, 10,000", `parse ${pile(10_000)} -o out.jsonl`, many);
  await bench.time("`topics learn`, 500", `${learn(500)} -o other.model`, [500, "documents"]);
  await bench.time("`topics learn --method cotrain`, 2,000", `${learn(2000)} --method cotrain -o other.model`, [
    2000,
    "documents",
  ]);
  const smaller = await bench.time(
    "`topics learn`, 10,000",
    `${learn(10_000)} -o topics-{who}.model`,
    many,
    topicsPeer,
  );
  const larger = await bench.run(`${learn(100_000)} -o other.model`);
  printTiming("`topics learn`, 100,000", larger, [100_000, "documents"], growth(larger, smaller));
  const apply = `${pile(10_000)} --model topics-{who}.model -o out.jsonl`;
  await bench.time("`topics label`, 10,000", `topics label ${apply}`, many, topicsPeer);
  await bench.time("`topics label --no-reasons`, 10,000", `topics label ${apply} --no-reasons`, many);
  await bench.time("`topics events`, 10,000", `topics events ${apply}`, many);
}
