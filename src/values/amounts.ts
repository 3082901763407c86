// Numbers and amounts of money. Every word and sign beside the digits must be known, since any other may scale them.

import { anyOf, type Convention, NO_READINGS, onlyReading, plainValue, type Readings } from "./readings.js";

/** From `"EUR € euro,GBP £"`, each later word of a group with the group's first. */
function byFirstWord(groups: string): Map<string, string> {
  return new Map(
    groups.split(",").flatMap((group) => {
      const [first, ...words] = group.trim().split(/\s+/);
      return words.map((word) => [word, first!]);
    }),
  );
}

const CODES = `usd eur gbp chf jpy cny cad aud nzd inr idr myr sgd hkd krw sek nok dkk pln czk huf ron bgn rub uah brl
  mxn ars clp zar aed sar ils thb php vnd ngn kes egp twd pkr isk`.split(/\s+/);

/** A sign or name that several currencies share stands for itself. */
const CURRENCIES = new Map([
  ...CODES.map((code): [string, string] => [code, code.toUpperCase()]),
  ...byFirstWord(`EUR € euro euros,GBP £ pound pounds sterling stg,$ $ dollar dollars,USD us$ $us u.s.$,CAD c$ ca$ can$,
    AUD a$ au$,NZD nz$,HKD hk$,SGD s$,BRL r$ reais,MXN mx$,TWD nt$,¥ ¥,JPY 円 yen,CNY 元 rmb yuan,KRW ₩ 원,INR ₹,
    Rs rs rupee rupees,IDR rp,MYR rm,CHF sfr franken,Fr fr francs,kr kr kronor kroner,PLN zł,CZK kc,HUF ft,RUB ₽ руб,
    TRY ₺ tl,UAH ₴,ILS ₪,THB ฿,PHP ₱,VND ₫,NGN ₦,peso peso pesos`),
]);

/** Powers of ten. */
const SCALES =
  byFirstWord(`2 hundred 百,3 k thousand tsd tausend mille duizend tys тыс 千 천,4 万 萬 만,5 lakh lakhs lac lacs,
  6 million millions millionen millon millones milione milioni milhao milhoes miljoen mln mio mn млн,7 crore crores,
  8 亿 億 억,9 billion billions bln bn mrd mld milliard milliards milliarde milliarden miliardo miliardi miljard млрд,
  12 trillion trillions tn trn`);
/** After a plain number these are metres, bytes and tonnes. */
const MONEY_SCALES = byFirstWord("6 m mm,9 b,12 t");
const HUNDREDTHS = /^(?:¢|c|cents?|cts?|pence|p)$/;

/** Words and signs that leave any amount as it is: rates, terms and estimates. */
const TERMS = new Set(
  `+ * ~ ≈ = : @ # pa pm pw pcm pcw pp pppn pn pd ph p/a p/m p/w p/h p/d p/n p/p ea each b&b ono ovno obo neg vb only net
  netto gross brutto total incl inc inkl including excl exc ex exkl excluding zzgl plus vat tax gst mwst ust ttc ht iva btw
  bills cash credit haben annually yearly monthly weekly daily hourly nightly mtl monatlich about around approx
  approximately ca circa some of us no nr x h hr hrs hour hours std day days night nights week weeks month months year
  years yr yrs`.split(/\s+/),
);
/** Beside a currency these are no units, and may be scales: `R$ 5 mi` is five million. */
const UNITS = new Set(
  `% percent pct kg g mg t lb lbs oz ton tons tonne tonnes gram grams l ml cl dl litre litres liter liters gal cup cups tsp
  tbsp m cm mm km mi mile miles metre metres meter meters ft feet in inch inches yd m² m³ sq sqm sqft qm ha acres kw kwh mw
  mwh w v hp mph kb mb gb tb ° °c °f degrees pc pcs piece pieces unit units item items qty st stk stck stuck pack box boxes
  set sets share shares people persons employees bed beds bedroom bedrooms room rooms page pages point points min mins
  minutes s sec ms seconds`.split(/\s+/),
);

/** What follows such a word says what the amount is for, and so may be any words. */
const PER = /(?:(?<![a-z])(?:per|pro|par|por|je|an?|for) |(?<!(?<![a-z])p)\/ ?)\p{L}[\p{L}²³ .]*$/u;
const WORD = /u\.s\.\$|[a-z]{1,3}\$|\$us|[百千万萬亿億円元천만억원]|°?\p{L}+(?:[&/.]\p{L}(?!\p{L}))*[²³]?|[^\s.]/gu;

/** Words and signs before, one run of digits and separators, and words and signs after. */
const PARTS = /^(\D*?)((?:(?<![\p{L}.,])[.,])?\d(?:[\d.,' ]*\d)?(?:e[-+]?\d+)?)(\D*)$/u;
const FRACTION = /^(\D*?)(?:(\d+) )?([1-9]\d?)[/⁄]([1-9]\d?)(\D*)$/;
const PERCENTAGE = /%|per ?cent|pct/;
/** `1.2M` and `8.9m` count views and people as often as they measure. */
const MILLIONS_OR_METRES = /\d(?:m|\s?MM?)\+?\s*$/;
const GROUPED_BY_COMMA = /^(?:¥|JPY|CNY|KRW|INR|Rs)$/;

/** Groups of three, or India's of two and then three; a first group never starts with 0. */
function numeral(group: string, decimal: string): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}(?:[${group}' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}`;
  return new RegExp(String.raw`^(${grouped}|\d*)(?:[${decimal}](\d+))?(?:e([-+]?\d+))?$`);
}

const NUMERALS: readonly (readonly [Convention, RegExp])[] = [
  ["decimal point", numeral(",", ".")],
  ["decimal comma", numeral(".", ",")],
];

/** What the words and signs around the digits say. */
interface Surroundings {
  currency: string | undefined;
  power: number;
  isNegative: boolean;
}

function wordsOf(text: string): string[] {
  const spaced = text
    .replace(/(?<![a-z])t(?=eur|usd|chf|€)/, "k ")
    .replace(/(?<![a-z])([km])(?=eur|usd|chf|gbp|sek|nok|dkk|\$)/, "$1 ");
  return (spaced.match(WORD) ?? []).map((word) => (word.includes("$") ? word : word.replaceAll(".", "")));
}

/** One word or sign beside the digits. */
interface Neighbour {
  readonly word: string;
  readonly isAfter: boolean;
  /** Whether it follows the digits, with at most a currency or a scale between. */
  readonly isNext: boolean;
  readonly precedesCurrency: boolean;
}

interface Amount {
  readonly digits: string;
  readonly after: string;
  readonly currency: string | undefined;
  readonly isMoney: boolean;
}

/** What a word does to an amount: it scales it by a power of ten, or negates it. Nothing, if that is not certain. */
function effectOf(
  { word, isAfter, isNext, precedesCurrency }: Neighbour,
  amount: Amount,
): number | "negates" | undefined {
  const { digits, after, currency, isMoney } = amount;
  const hasCents = /[.,]\d\d$/.test(digits);
  const scale = (power: string | undefined): number | undefined =>
    isNext || precedesCurrency ? Number(power) : undefined;
  if (SCALES.has(word)) return scale(SCALES.get(word));
  if (MONEY_SCALES.has(word) && (isMoney || currency)) {
    // Receipts put the letter of a rate of tax after a price.
    const mayBeTaxRate = hasCents && (word === "t" || (after.startsWith(" ") && (word === "b" || !currency)));
    return mayBeTaxRate || (word === "t" && !currency) ? undefined : scale(MONEY_SCALES.get(word));
  }
  if (isMoney && isNext && HUNDREDTHS.test(word))
    return currency ? (word === "p" ? 0 : undefined) : hasCents ? undefined : -2;
  if (word === "cr") {
    // Credit, or India's crore: only rupees come in crores, and credits are written with their cents.
    if (currency === "INR" || currency === "Rs") return hasCents ? undefined : 7;
    return hasCents || currency ? 0 : undefined;
  }
  // Ledgers put the sign last, after the cents. Without those it may as well stand for them, or start a range.
  if (word === "-") return !isAfter || (isNext && hasCents && !after.startsWith(" - ")) ? "negates" : undefined;
  if (/^(?:dr|debit|soll|minus)$/.test(word) || (isMoney && /^(?:db|s)$/.test(word) && /,\d\d$/.test(digits)))
    return "negates";
  return CURRENCIES.has(word) || TERMS.has(word) || (!currency && UNITS.has(word)) ? 0 : undefined;
}

function readSurroundings(before: string, digits: string, after: string, isMoney: boolean): Surroundings | undefined {
  // "5,-" and "5/-" are whole amounts, and the hyphen of "K-204" is no sign.
  const following = wordsOf(after.replace(/^(?:[.,]-{1,2}|\/[-=])/, "").replace(PER, ""));
  const leading = wordsOf(isMoney ? before : before.replace(/^[a-z]+-$/, ""));
  const words = [...leading, ...following];
  const named = words.filter((word) => isMoney || !UNITS.has(word)).flatMap((word) => CURRENCIES.get(word) ?? []);
  const [currency, other] = [...new Set(named)].sort((a, b) => b.length - a.length);
  if (other !== undefined && (/^[A-Z]{3}$/.test(other) || currency === "EUR" || currency === "GBP")) return undefined;
  // Accounts put a loss in brackets, and prose any number.
  const isBracketed = leading.includes("(") && following.includes(")");
  if (words.includes("(") !== words.includes(")") || (isBracketed && !isMoney && /\D/.test(digits))) return undefined;
  const isAside = (word: string): boolean => TERMS.has(word) || UNITS.has(word);
  if (isBracketed && isMoney && words.slice(words.indexOf("("), words.indexOf(")")).some(isAside)) return undefined;
  const said = { currency, power: 0, isNegative: isBracketed && isMoney };
  let isNext = true;
  for (const [index, word] of words.entries()) {
    const isAfter = index >= leading.length;
    const neighbour = {
      word,
      isAfter,
      isNext: isAfter && isNext,
      precedesCurrency: CURRENCIES.has(words[index + 1] ?? ""),
    };
    const effect = word === "(" || word === ")" ? 0 : effectOf(neighbour, { digits, after, currency, isMoney });
    if (effect === undefined || (effect === "negates" && said.isNegative)) return undefined;
    if (effect === "negates") said.isNegative = true;
    else said.power += effect;
    if (isAfter) isNext &&= CURRENCIES.has(word) || SCALES.has(word);
  }
  return said;
}

/** Reads `1,234.50`, `1.234,50 €`, `(12.00)`, `88.10 DR`, `$2.5 million`, `£450 per month` or `1 1/2`. */
export function readAmount(written: string, isMoney: boolean): Readings {
  const text = plainValue(written.replace(/[¼-¾⅐-⅞]/, (fraction) => ` ${fraction.normalize("NFKC")}`));
  const [, before = "", spaced, after = ""] = PARTS.exec(text) ?? [];
  if (isMoney && PERCENTAGE.test(text)) return NO_READINGS;
  if (spaced === undefined) return readFraction(text, isMoney && !/[¼-¾⅐-⅞]/.test(written));
  if (!isMoney && !/\S/.test(before) && MILLIONS_OR_METRES.test(written)) return NO_READINGS;
  // OCR puts a space beside a separator.
  const digits = spaced.replace(isMoney ? / ?([.,]) ?(?=\d\d)/g : / ?([.,]) ?(?=\d{3})/g, "$1");
  const said = readSurroundings(before, digits, after, isMoney);
  if (said === undefined) return NO_READINGS;
  const readings = new Map<Convention, number>();
  for (const [convention, pattern] of NUMERALS) {
    const [, whole, fraction = "", exponent = "0"] = pattern.exec(digits) ?? [];
    if (whole === undefined) continue;
    const units = whole.replace(/\D/g, "");
    // More digits than a number holds would come back changed.
    if ((units + fraction.replace(/0+$/, "")).replace(/^0+/, "").length > 15) continue;
    const size = Number(`${units || 0}.${fraction || 0}e${Number(exponent) + said.power}`);
    if (Number.isFinite(size)) readings.set(convention, said.isNegative && size > 0 ? -size : size);
  }
  // Dollars, pounds, yen and the like are never written with a comma and three decimals.
  const groupsByComma = /^[-( ]*(?:us)?[$£] ?$/.test(before) || GROUPED_BY_COMMA.test(said.currency ?? "");
  if (readings.size > 1 && groupsByComma && digits.includes(",")) readings.delete("decimal comma");
  return readings;
}

/** `24/7` and `£450/500` are no fractions: one is less than 1, and in a price it follows a whole number. */
function readFraction(text: string, needsWhole: boolean): Readings {
  const [, before = "", whole, above, below, after = ""] = FRACTION.exec(text) ?? [];
  if (!(Number(above) < Number(below)) || (needsWhole && whole === undefined)) return NO_READINGS;
  const said = readSurroundings(before, "", after, false);
  const size = Number(whole ?? 0) + Number(above) / Number(below);
  return onlyReading(said && (said.isNegative ? -size : size) * 10 ** said.power);
}

/** An amount's currency: its ISO code, or else its sign, where several currencies share that. */
export function currencyOf(written: string): string | undefined {
  const [, before = "", digits, after = ""] = PARTS.exec(plainValue(written)) ?? [];
  return digits === undefined ? undefined : readSurroundings(before, digits, after, true)?.currency;
}

const CURRENCY = anyOf(
  [...CURRENCIES.keys()].filter((name) => name !== "ft").map((name) => name.replace(/[$.]/g, "\\$&")),
);

/** Matches, sticky, where a number starts; the group is the sign and currency before it. */
export const BEFORE_AMOUNT = new RegExp(
  String.raw`(?<=((?:(?<![\w.,%)-])-)?(?:(?:(?<![a-z])|(?![a-z]))${CURRENCY}\.? ?-?)?))`,
  "y",
);

/** Matches, sticky, where a number ends; the groups are its scale or sign, and its currency. */
export const AFTER_AMOUNT = new RegExp(
  String.raw`((?: ?${anyOf(SCALES.keys())}(?![a-z]))+|[mb](?![a-z&])|(?<=[.,]\d\d)(?:-(?![\w-])| ?[cd]r(?![a-z])))?(\.? ?${CURRENCY}(?![a-z]|\.?\d))?`,
  "y",
);
