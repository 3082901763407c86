// The entry of each thread of a pool.

import { workerData } from "piscina";
import { batchWork } from "./batch-work.js";
import { countNativeCallsIn } from "./native-calls.js";

countNativeCallsIn(workerData.nativeCalls);

export default batchWork(workerData);
