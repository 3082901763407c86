// How words and rows look, whatever they say.

/** `9` for a number, `9/9/9` for a date, `a` for a word, `a9` for a code; and a mark as it is. */
export function wordShape(word: string): string {
  if (!/\d/.test(word)) return /\p{L}/u.test(word) ? "a" : word[0]!;
  if (/\p{L}/u.test(word)) return "a9";
  return word.replace(/^[^\d]+|[^\d]+$/g, "").replace(/^\d+(?:[.,']\d{3})*(?:[.,]\d+)?$|\d+/g, "9");
}

/** The shapes of a row's numbers, with an `a` for each run of anything else: `9/9/9 a 9 9`. */
export function rowShape(row: string): string {
  const shapes = row.split(/\s+/).map((word) => (wordShape(word).startsWith("9") ? wordShape(word) : "a"));
  return shapes.filter((shape, at) => shape !== "a" || shapes[at - 1] !== "a").join(" ");
}
