export interface Fold<T> {
  readonly training: readonly T[];
  readonly heldOut: readonly T[];
}

/**
 * Deals items, in their order, into at most `count` folds. Those with one key stay together: a copy among the
 * training items would give the answer away.
 */
export function dealFolds<T>(items: readonly T[], keyOf: (item: T) => string, count: number): Fold<T>[] {
  const keys = items.map(keyOf);
  const turns = new Map([...new Set(keys)].map((key, turn) => [key, turn]));
  const length = Math.min(count, turns.size);
  const foldOf = keys.map((key) => turns.get(key)! % length);
  return Array.from({ length }, (_, fold) => ({
    training: items.filter((_, n) => foldOf[n] !== fold),
    heldOut: items.filter((_, n) => foldOf[n] === fold),
  }));
}
