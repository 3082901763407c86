/** What people call the column that holds a document's text. */
export const TEXT_NAMES = ["text", "body", "content", "contents", "message", "full text", "full_text"];

/** What people call the column that names a document. */
export const ID_NAMES = ["id", "file", "filename", "file name", "file_name", "path", "document", "doc"];

/** The column with one of these names, the first name first, allowing for letter case and spaces around it. */
export function findColumn(columns: readonly string[], ...names: readonly string[]): string | undefined {
  for (const name of names) {
    const wanted = name.trim().toLowerCase();
    const found = columns.includes(name) ? name : columns.find((column) => column.trim().toLowerCase() === wanted);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Where that column stands, or -1. */
export function findColumnIndex(columns: readonly string[], ...names: readonly string[]): number {
  return columns.indexOf(findColumn(columns, ...names) ?? "");
}

export function listColumns(columns: readonly string[]): string {
  return columns.map((column) => JSON.stringify(column)).join(", ");
}

/** Gives the second column of one name the ending `_2`, and so on, since programs look columns up by name. */
export function uniqueNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let unique = name;
    for (let count = 2; taken.has(unique); count++) unique = `${name}_${count}`;
    taken.add(unique);
    return unique;
  });
}

/** A column's letters in a spreadsheet: A, B, … Z, AA. */
export function columnLetters(index: number): string {
  return (index < 26 ? "" : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

export function indexOfLetters(letters: string): number {
  return [...letters].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0) - 1;
}

export function unnamedColumn(index: number): string {
  return `column ${columnLetters(index)}`;
}
