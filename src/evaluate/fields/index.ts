export { type EvaluateOptions, evaluate } from "./cross-validate.js";
export type { Evaluation } from "./evaluation.js";
export { scoreModel } from "./evaluation.js";
export { evaluationReport } from "./report.js";
