/** With one space for each run of white space. Lone spaces are not matched, so most text is not copied. */
export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ");
}
