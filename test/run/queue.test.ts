import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, type TestContext, test } from "vitest";
import { connect, QUEUE_NAME } from "../../src/run/queue/connection.js";
import { runTask } from "../../src/run/run-task.js";
import { freePort, RedisServer } from "../support/redis.js";
import { REFERENCE_FILES, references } from "../support/references.js";
import { Workspace } from "../support/workspace.js";

const CALL = "extract docs.jsonl --rules ref.rules --to jsonl";
const ACTIVE = `bull:${QUEUE_NAME}:active`;
const DOCUMENTS = references(8000, 0, " and so on".repeat(50));

/** A server of its own, a coordinator's folder, and an empty folder for workers, which share no disk with it. */
async function cluster({ onTestFinished }: TestContext) {
  const server = await RedisServer.start();
  const home = new Workspace({ ...REFERENCE_FILES, "docs.jsonl": DOCUMENTS });
  const away = new Workspace();
  onTestFinished(() => Promise.all([home.remove(), away.remove(), server.stop()]).then(() => {}));
  const queue = `--queue ${server.address}`;
  async function startWorker() {
    const worker = away.start(`worker ${queue} --jobs 1`);
    await worker.printed(/Working for/);
    return worker;
  }
  const until = (holds: Parameters<typeof server.ask<unknown>>[0]) =>
    server.ask(async (redis) => {
      while (!(await holds(redis))) await sleep(5);
    });
  return { server, home, queue, startWorker, until };
}

let alone: Promise<string> | undefined;
const singleMachineOutput = (home: Workspace) => (alone ??= home.output(CALL));

/** Every key with all that it holds, as text. */
function contents(server: RedisServer) {
  return server.ask(async (redis) => {
    await redis.config("SET", "rdbcompression", "no");
    const keys = await redis.keys("*");
    return (await Promise.all(keys.map(async (key) => `${key} ${await redis.dump(key)}`))).join("\n");
  });
}

// These mostly wait for locks to lapse and connections to come back, so they run side by side.
describe.concurrent("the queue", () => {
  test("two workers give the single-machine output, and no text stays on the server", async (context) => {
    const { server, home, queue, startWorker } = await cluster(context);
    const workers = await Promise.all([startWorker(), startWorker()]);
    const call = "extract docs.jsonl --examples tagged --rows values";
    home.write({ "docs.jsonl": `${references(20_000)}{broken\n` });
    const [expected, queued] = await Promise.all([home.run(call), home.run(`${call} ${queue}`)]);
    expect([queued.code, queued.stdout]).toEqual([3, expected.stdout]);
    expect(queued.stderr).toContain("docs.jsonl:20001");
    expect(await contents(server)).toContain("completed");
    expect(await contents(server)).not.toMatch(/QX-|Nothing to report/);
    for (const { child } of workers) child.kill("SIGTERM");
    for (const { ended } of workers) expect((await ended).stderr).not.toContain(RedisServer.PASSWORD);
  });

  test("a worker killed in the middle of a batch loses nothing", async (context) => {
    const { home, queue, startWorker, until } = await cluster(context);
    const doomed = await startWorker();
    const run = home.start(`${CALL} ${queue}`);
    await until((redis) => redis.llen(ACTIVE));
    doomed.child.kill("SIGKILL");
    await doomed.ended;
    await until((redis) => redis.llen(ACTIVE));
    await startWorker();
    const { code, stdout } = await run.ended;
    expect(code).toBe(0);
    expect(stdout).toBe(await singleMachineOutput(home));
  });

  test("a server that restarts with nothing saved loses nothing", async (context) => {
    const { server, home, queue, startWorker, until } = await cluster(context);
    await startWorker();
    const run = home.start(`${CALL} ${queue}`);
    // Unread, the output holds the run up, so it can't end before the restart.
    run.child.stdout.pause();
    await until((redis) => redis.llen(ACTIVE));
    await server.restart();
    run.child.stdout.resume();
    const { code, stdout } = await run.ended;
    expect(code).toBe(0);
    expect(stdout).toBe(await singleMachineOutput(home));
  });

  test("a batch that always fails is reported after three tries", async (context) => {
    const { server, home, startWorker } = await cluster(context);
    const worker = await startWorker();
    home.write({ "one.txt": "Ref: QX-1" });
    const noSetup = null as never;
    const results = runTask("extract", noSetup, [home.path("one.txt")], { queue: server.address });
    await expect(results.next()).rejects.toThrow(/Batch 1 failed on every try \(TypeError/);
    await expect.poll(() => worker.stderr.match(/Batch 1 failed/g), { timeout: 30_000 }).toHaveLength(3);
    expect(await contents(server)).not.toMatch(/QX-|TypeError/);
  });

  test("with no worker, the queue stays short, the run ends with a message, and the text is removed", async (context) => {
    const { server, home, queue, until } = await cluster(context);
    home.write({ "out.jsonl": "older" });
    const run = home.start(`${CALL} ${queue} --queue-timeout 4 -o out.jsonl`);
    await run.printed(/Waiting for a worker/);
    await until(async (redis) => (await redis.llen(`bull:${QUEUE_NAME}:wait`)) === 1);
    expect(await contents(server)).toContain("QX-");
    const { code, stderr } = await run.ended;
    expect([code, home.read("out.jsonl")]).toEqual([1, "older"]);
    expect(stderr).toMatch(/No worker .* gleanery worker/);
    expect(stderr).not.toContain(RedisServer.PASSWORD);
    expect(await contents(server)).not.toContain("QX-");
  });

  test("the text of a coordinator that is killed expires, and on Ctrl-C it goes at once", async (context) => {
    const { server, home, queue, until } = await cluster(context);
    for (const [signal, left] of [
      ["SIGINT", 0],
      ["SIGKILL", 1],
    ] as const) {
      const run = home.start(`${CALL} ${queue}`);
      await run.printed(/Waiting for a worker/);
      run.child.kill(signal);
      await run.ended;
      await until(async (redis) => (await redis.keys("gleanery:*")).length === left);
    }
    const seconds = await server.ask(async (redis) => redis.ttl((await redis.keys("gleanery:*"))[0]!));
    expect(seconds).toBeGreaterThan(0);
    expect(seconds).toBeLessThanOrEqual(60);
  });

  test("a server that stays away ends the run with a message", async (context) => {
    const { server, home, queue, until } = await cluster(context);
    const run = home.start(`${CALL} ${queue} --queue-timeout 4`);
    await until((redis) => redis.llen(`bull:${QUEUE_NAME}:wait`));
    await server.stop();
    const { code, stderr } = await run.ended;
    expect(code).toBe(1);
    expect(stderr).toContain(`redis://127.0.0.1:${server.port} cannot be used (no answer for 4 seconds)`);
  });

  test("a full server is named as full, and a scheme in capitals still means TLS", async (context) => {
    const { server, home, queue } = await cluster(context);
    await server.ask((redis) => redis.config("SET", "maxmemory", "1"));
    for (const call of [`${CALL} ${queue}`, `worker ${queue}`])
      expect((await home.run(call)).stderr).toMatch(/out of memory/);

    let hello = "";
    const listener = createServer((socket) =>
      socket.once("data", (bytes: Buffer) => {
        hello += bytes.toString("latin1");
        socket.destroy();
      }),
    ).listen(0, "localhost");
    await once(listener, "listening");
    await expect(connect(`REDISS://:hush@localhost:${(listener.address() as AddressInfo).port}`)).rejects.toThrow();
    listener.close();
    // The first byte of a TLS handshake, and the name of the server within it.
    expect([hello.charCodeAt(0), hello.includes("localhost"), hello.includes("hush")]).toEqual([0x16, true, false]);
  });

  test("a server that can't be used is refused at once, and no password is printed", async (context) => {
    const { server, home } = await cluster(context);
    await server.ask((redis) => redis.config("SET", "maxmemory-policy", "allkeys-lru"));
    const absent = `127.0.0.1:${await freePort()}`;
    const cases = [
      [`${CALL} --queue redis://:hush@${absent}`, /ECONNREFUSED/],
      [`worker --queue redis://${absent}?password=hush`, /ECONNREFUSED/],
      [`worker --queue redis://:hush@127.0.0.1:${server.port}`, /WRONGPASS/],
      [`worker --queue ${server.address}`, /noeviction/],
      [`worker --queue redis://:hush/hush@${absent}`, /not understood/],
      [`${CALL} --queu=redis://:hush@${absent}`, /unknown option/],
    ] as const;
    for (const [call, message] of cases) {
      const { code, stderr } = await home.run(call);
      expect(code).toBeGreaterThan(0);
      expect(stderr).toMatch(message);
      expect(stderr).not.toMatch(new RegExp(`hush|${RedisServer.PASSWORD}|\\n +at `));
    }
  });
});
