export type { TopicEvent } from "./events.js";
export { type EventOptions, type LabelOptions, type TopicLabel, TopicLabeller } from "./labeller.js";
export { type Digest, digest, findExamples } from "./learn/digest.js";
export { learnTopics, TopicLearner, type TopicLearnOptions } from "./learn/learn.js";
export type { Cluster } from "./learn/questions.js";
export { type BareRule, type RuleVerdicts, type TopicModel, type TopicRule, withVerdicts } from "./model.js";
export { formatTopicModel, parseTopicModel } from "./model-file.js";
export type { Criterion, TopicMethod } from "./names.js";
export { parseSeedRules, type SeedRule } from "./rules.js";
