import type { Random } from "../../src/numeric/random.js";
import type { Mark, MarkedText } from "./sources.js";

const LEGAL_FORMS = "Inc Inc Inc. Corp Corp Corp. Co Co Co. Ltd Ltd Ltd. Plc plc PLC LLC AG GmbH NV SA".split(" ");
/** The share of organisations that get one. */
const SHARE = 0.1;

/** Lengthens some organisations' names to "… Inc" and the like. The sources have few, and business text many. */
export function withLegalForms({ text, marks, marksMisc }: MarkedText, random: Random): MarkedText {
  let written = "";
  let copied = 0;
  const moved = marks.map(({ start, end, label }): Mark => {
    const shift = written.length - copied;
    const isChosen = label === "ORG" && /^\p{Lu}.*\p{L}{4}$/u.test(text.slice(start, end)) && random() < SHARE;
    if (!isChosen || !" ,".includes(text[end] ?? " ")) return { start: start + shift, end: end + shift, label };
    const form = LEGAL_FORMS[Math.floor(random() * LEGAL_FORMS.length)]!;
    written += `${text.slice(copied, end)} ${form}`;
    copied = end;
    return { start: start + shift, end: written.length, label };
  });
  return { text: written + text.slice(copied), marks: moved, marksMisc };
}
