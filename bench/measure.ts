import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

export interface Measurement {
  readonly seconds: number;
  /** These two come from Linux's /proc, and are absent elsewhere. */
  readonly peakMegabytes?: number | undefined;
  readonly processorSeconds?: number | undefined;
}

/** What a process has used so far, in all its threads. Asked from outside, so peers are measured the same way. */
export function usageOf({ pid }: ChildProcess): Omit<Measurement, "seconds"> | undefined {
  try {
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1];
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ").slice(11);
    return { peakMegabytes: Number(kilobytes) / 1024, processorSeconds: (Number(user) + Number(system)) / 100 };
  } catch {
    return undefined;
  }
}

/** Runs a program from start to end. A failure ends the benchmark, since its time would mean nothing. */
export async function measure(
  [program, ...words]: readonly string[],
  cwd: string,
): Promise<Measurement & { readonly stdout: string }> {
  const started = performance.now();
  const child = spawn(program!, words, { cwd, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (printed.stdout += text));
  child.stderr.on("data", (text) => (printed.stderr += text));
  let usage: ReturnType<typeof usageOf>;
  const watch = setInterval(() => (usage = usageOf(child) ?? usage), 10);
  const [code] = await once(child, "close").finally(() => clearInterval(watch));
  // 3 says that some documents could not be read, as happens in real corpora.
  if (code !== 0 && code !== 3) throw new Error(`${words.join(" ")} ended with ${code}:\n${printed.stderr}`);
  return { seconds: (performance.now() - started) / 1000, ...usage, stdout: printed.stdout };
}

/** The middle one of several runs, for what is over too soon for one run to tell. */
export async function median(times: number, run: () => Promise<Measurement>): Promise<Measurement> {
  const runs: Measurement[] = [];
  while (runs.length < times) runs.push(await run());
  return runs.sort((a, b) => a.seconds - b.seconds)[times >> 1]!;
}
