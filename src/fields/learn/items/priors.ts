// What is true of most tables, as the weights that learning starts from and is drawn back to. A few examples can't
// show it, and enough of them overrule it.

import { HEADING_KINDS, type HeadingKind } from "../../items/headings.js";
import type { CellKind, Weights } from "../../items/model.js";

export const ROW_PRIORS: Weights = {
  "row:any": -1,
  "kind:header": -4,
  "kind:total": -3,
  "kind:text and amounts": 1.5,
  "last:amount": 0.5,
  "has:%": -0.5,
  "caption:extra": -2,
  "common words:all": -1,
  "lacks:a date": -3,
  "has:many numbers, and too few dates": -4,
  "lacks:columns": -2,
  "lacks:a number": -4,
  "lacks:an amount": -3,
  "arithmetic:count": 2.5,
  "arithmetic:summed": 1.5,
  "arithmetic:sum": -2,
  "arithmetic:balance": 1.5,
  "totals above:1": -2,
  "totals above:2": -3,
  "sums above:1": -1,
  "repeats:the only amount": -1,
  "has:count and amount": 0.5,
  "has:words after its amount": -1.5,
  "arithmetic:product of the row above": -5,
  "has::": -0.5,
  "headed numbers:2": 0.5,
  "headed numbers:3": 1,
};

const ANY_CELL: Weights = {
  "row:main": 2,
  "opens after:apart": 1,
  "closes before:apart": 1,
  "runs over:column": -3,
  "runs over:headings": -1,
  "row kind:header": -4,
  "row kind:total": -3,
  "row gap:far": -1,
  "row gap:overlaps": 1,
};

const FIGURE: Weights = {
  "none:any": 3,
  "holds:word": -1.5,
  "holds:amount": -1.5,
  "holds:count": -1,
  "opens with:word": -1,
  "right:%": -3,
  "opens after:nothing, word": -1,
  "closes before:nothing, word": -1,
  "arithmetic:left out": -1,
};

const BY_KIND: Readonly<Record<CellKind, Weights>> = {
  text: {
    "is:word": 1,
    "is:letter": -1.5,
    "letters:1": -3,
    "is:mark": -3,
    "is:amount": -3,
    "is:count": -3,
    "wordiest:yes": 1,
    "opens after:space, word": -1.5,
    "closes before:space, word": -1.5,
    "cuts:a word at its start": -2,
    "cuts:a word at its end": -1,
    "opens after:space, letter": -1,
    "row:-1": 1,
    "holds:amount": -1,
    "holds:product": -2,
    "row:other, main without text": 2,
    "every item has text there:yes": 1,
  },
  number: { ...FIGURE, "is:count": 1, "is:code": -3, "is:date": -2, "is:letter": -1, "is:letters and digits": -2 },
  money: { ...FIGURE, "is:amount": 1, "is:code": -2, "is:date": -2, "is:count": -1, "is:letters and digits": -2 },
  date: { "none:any": 3, "is:date": 2.5, "is:amount": -2, "is:count": -1, "row kind:text": 2 },
};

const BY_MEANING: Readonly<Partial<Record<HeadingKind, Weights>>> = {
  quantity: {
    "arithmetic:count": 3,
    "arithmetic:price": -2,
    "arithmetic:product": -2,
    "opens after:space, word": -1,
    "from left:count 1": 0.7,
    "closes before:space, word": 0.7,
    "first word:x": 1,
    "last word:x": 1,
  },
  price: {
    "arithmetic:price": 3,
    "arithmetic:count": -2,
    "arithmetic:product": -2,
    "from right:amount 2": 1.5,
    "from right:amount 1": -1,
  },
  amount: {
    "arithmetic:product": 3,
    "arithmetic:summed": 1,
    "arithmetic:price": -2,
    "arithmetic:count": -2,
    "from right:amount 1": 1,
    "arithmetic:balance": -2,
  },
  balance: { "arithmetic:balance": 2, "from right:amount 1": 1 },
  "paid in": { "arithmetic:raises the balance": 1, "arithmetic:balance": -2 },
  "paid out": { "arithmetic:lowers the balance": 1, "arithmetic:balance": -2 },
};

/** `meaning` is the kind of heading that the column has, and `nameWords` are those of its name. */
export function cellPriors(kind: CellKind, meaning: HeadingKind | undefined, nameWords: readonly string[]): Weights {
  const headings = meaning ? HEADING_KINDS.map((each) => [`heading kind:${each}`, each === meaning ? 2 : -2]) : [];
  return {
    ...ANY_CELL,
    ...BY_KIND[kind],
    ...(meaning && BY_MEANING[meaning]),
    ...Object.fromEntries([...headings, ...nameWords.map((word) => [`heading:${word}`, 1 / nameWords.length])]),
  };
}

export const WRAP_PRIORS: Weights = {
  "line:below": -1,
  "line:above": -2.5,
  "column:has a heading": 1,
  "room:none": 1.5,
  "room:plenty": -1.5,
  "widest:room": -0.5,
  "widest:no room": 0.5,
  "indent:same": 0.5,
  "indent:less": -1.5,
  "gap:tight": 0.5,
  "gap:wide": -2,
  "gap:page": -3,
  "gap:empty line": -2,
  "size:other": -1,
  "row kind:header": -5,
  "row kind:total": -4,
  "row kind:text and amounts": -1,
  "goes on with:small letter": 1.5,
  "breaks after:mark": 1,
  "breaks after:short word": 1,
  "spills:into the next column": -2.5,
  "starts:after a word": -1,
  "starts:within a sentence": -5,
  "colon:in this line": -1.5,
  "beside:a cell of this item": 4,
  "beside:a cell of another item": -5,
  "nearer:this item": 1.5,
  "nearer:the item above": -1,
};
