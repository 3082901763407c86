import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inOrder } from "../../src/run/run-task.js";

async function after(ticks: number) {
  for (let count = 0; count < ticks; count++) await tick();
}

test("results keep their order, and no more is read than the width allows", async () => {
  const property = fc.asyncProperty(fc.array(fc.nat(6)), fc.integer({ min: 1, max: 5 }), async (delays, width) => {
    let read = 0;
    async function* items() {
      for (const index of delays.keys()) {
        read++;
        yield index;
      }
    }
    const results: number[] = [];
    const work = (index: number) => after(delays[index]!).then(() => index);
    for await (const result of inOrder(items(), work, () => width)) {
      await after(3);
      expect(read - results.length).toBeLessThanOrEqual(width + 1);
      results.push(result);
    }
    expect(results).toEqual([...delays.keys()]);
  });
  await fc.assert(property, { seed: 1 });
});

test("a source that pauses holds back no result", async () => {
  async function* items() {
    yield 1;
    await new Promise(() => {});
  }
  const results = inOrder(
    items(),
    async (item) => item * 2,
    () => 8,
  );
  expect((await results.next()).value).toBe(2);
  await results.return(undefined);
});

test("a failure comes in its turn, after the results before it", async () => {
  async function* items() {
    yield* [1, 2, 3];
  }
  const work = (item: number) => (item === 2 ? Promise.reject(new Error("two")) : after(5).then(() => item));
  const results = inOrder(items(), work, () => 3);
  expect((await results.next()).value).toBe(1);
  await expect(results.next()).rejects.toThrow("two");
});
