import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { fetchOnce } from "../../src/run/encoder/hub.js";
import { loadEncoder, loadEncoderOf } from "../../src/run/encoder/load.js";
import { diskCache } from "../../src/run/encoder/vector-cache.js";
import { realEncoder } from "../support/encoder.js";
import { workspace } from "../support/workspace.js";

const real = await realEncoder();
afterEach(() => vi.unstubAllEnvs());

function emptyCache() {
  const folder = workspace({});
  vi.stubEnv("GLEANERY_CACHE", folder.folder);
  return folder;
}

describe("fetching", () => {
  const pinned = {
    repository: "maker/model",
    revision: "abc",
    files: { weights: [5, createHash("sha256").update("right").digest("hex")] as const },
  };

  async function hub(answer: string, status = 200) {
    const asked: string[] = [];
    const server = createServer((request, response) => {
      asked.push(`${request.method} ${request.url}`);
      response.writeHead(status).end(answer);
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => void server.close());
    vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    return asked;
  }

  test("a model comes once, by its revision, with progress", async () => {
    emptyCache();
    const asked = await hub("right");
    const progress = vi.fn();
    await fetchOnce(pinned, progress);
    expect(readFileSync(`${await fetchOnce(pinned)}/weights`, "utf8")).toBe("right");
    expect(asked).toEqual(["GET /maker/model/resolve/abc/weights"]);
    expect(progress).toHaveBeenLastCalledWith(5, 5);
  });

  test.each([
    ["wrong", 200, /digest/],
    ["right and more", 200, /longer/],
    ["", 404, /answer was 404.*folder/],
  ])("the answer %j, %i is refused and not kept", async (answer, status, message) => {
    const cache = emptyCache();
    await hub(answer, status);
    await expect(fetchOnce(pinned)).rejects.toThrow(message);
    expect(readdirSync(cache.path("models/maker--model/abc"))).toEqual([]);
  });
});

test("the cache keeps each encoder's vectors apart, and stays within its size", () => {
  const cache = emptyCache();
  vi.stubEnv("GLEANERY_VECTOR_CACHE_MB", "0.1");
  for (let run = 0; run < 20; run++) {
    const vectors = diskCache("one")!;
    for (let n = 0; n < 20; n++) vectors.set(`${run} ${n}`, Int8Array.of(run, -n));
  }
  expect(diskCache("one")!.get("19 3")).toEqual(Int8Array.of(19, -3));
  expect(diskCache("two")!.get("19 3")).toBeUndefined();
  expect(readdirSync(cache.path("vectors")).length).toBeLessThan(28);
});

describe.skipIf(!real)("a real encoder", () => {
  test("gives the sentence vectors that its makers publish", async () => {
    emptyCache();
    const vectors = await (await loadEncoder(real!, "sentences", { jobs: 1 })).sentences([
      "This is an example sentence",
      "Each sentence is converted",
      "",
    ]);
    expect(vectors.dot(0, vectors, 1)).toBeCloseTo(0.405, 1);
    for (const [n, value] of [0.0677, 0.0635, 0.0487, 0.0793].entries())
      expect(vectors.row(0)[n]).toBeCloseTo(value, 2);
  });

  test("gives a word a vector for its context, the same alone, in a batch and from the cache", async () => {
    emptyCache();
    const encoder = await loadEncoder(real!, "words", { jobs: 1 });
    const passages = ["muddy river bank", "deposit cash bank", "grassy stream bank"].map((text) =>
      ` ${text}`.split(/(?= )/),
    );
    const together = await encoder.words(passages);
    const progress = vi.fn();
    expect(await encoder.words(passages, progress)).toEqual(together);
    expect(progress).not.toHaveBeenCalled();
    emptyCache();
    expect((await (await loadEncoder(real!, "words", { jobs: 1 })).words([passages[1]])).row(2)).toEqual(
      together.row(5),
    );
    together.normaliseRows();
    expect(together.dot(2, together, 8)).toBeGreaterThan(together.dot(2, together, 5));
  });

  test("is refused for a model that learned with another", async () => {
    await expect(loadEncoderOf({ name: "mine", digest: "0" }, "words", real)).rejects.toThrow(/other weights/);
    await expect(loadEncoderOf({ name: "mine", digest: "0" }, "words", undefined)).rejects.toThrow(
      /"mine", from a folder/,
    );
    await expect(loadEncoder(workspace({ "config.json": "{}" }).folder, "words")).rejects.toThrow(/no tokenizer\.json/);
  });
});
