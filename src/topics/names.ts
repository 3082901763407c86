/** The first of each is the default. */
export const TOPIC_METHODS = ["combined", "cotrain", "bootstrap"] as const;
export const CRITERIA = ["collins", "riloff", "chi2", "mi"] as const;

export type TopicMethod = (typeof TOPIC_METHODS)[number];
export type Criterion = (typeof CRITERIA)[number];

/** How many documents of a pile are learned from, unless the user says otherwise. */
export const USUAL_SAMPLE = 20_000;
