const MOST_LISTED = 12;

/** A list that stays a line or two long, however many topics there are: `a, b, c and 40 more`. */
export function firstFew(items: readonly string[]): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
