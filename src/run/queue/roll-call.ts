import type { Redis } from "ioredis";
import { sum } from "../../numeric/arrays.js";
import { QUEUE_NAME } from "./connection.js";

// BullMQ's own list of workers is of open connections, so it counts a frozen worker and knows nothing of threads.

const KEY = `gleanery:${QUEUE_NAME}:workers`;
const PRESENT_FOR_SECONDS = 5;

/** The server's clock, since the machines' own may differ. */
async function now(redis: Redis): Promise<number> {
  return Number((await redis.time())[0]);
}

/** Says that a worker is there. It must say so again every second or so. */
export async function answerRollCall(redis: Redis, worker: string, threads: number): Promise<void> {
  const time = await now(redis);
  await redis
    .multi()
    .zadd(KEY, time + PRESENT_FOR_SECONDS, `${threads} ${worker}`)
    .zremrangebyscore(KEY, 0, time)
    .expire(KEY, PRESENT_FOR_SECONDS)
    .exec();
}

export async function threadsPresent(redis: Redis): Promise<number> {
  const workers = await redis.zrangebyscore(KEY, await now(redis), "+inf");
  return sum(workers.map((worker) => Number.parseInt(worker, 10)));
}
