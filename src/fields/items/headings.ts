// The usual headings of a table's columns, in English, German, French, Spanish, Italian, Dutch and Portuguese. They carry
// what the examples show of a column over to a table that words it differently.

/** Small and without accents. A `*` stands for the first part of a compound. The first kind that fits a heading wins. */
const USUAL_HEADINGS = {
  position: "pos position line lfd zeile ligne riga regel",
  code: "nr no num number nummer sku code codice codigo ref reference referenz ean gtin *nummer",
  date: "date datum fecha data valuta posted buchungstag buchung wert *datum",
  discount: "discount disc rabatt remise rem descuento dto sconto korting desconto",
  balance: "balance saldo solde kontostand",
  "paid out":
    "debit debits out withdrawal withdrawals withdrawn soll belastung ausgang cargo cargos debe addebiti uscite af debito",
  "paid in":
    "credit credits deposit deposits receipts haben gutschrift eingang abono abonos haber accrediti entrate bij credito",
  quantity:
    "qty quantity qnty hours hrs units count pcs menge anzahl anz stunden quantite qte cantidad cant uds quantita qta aantal quantidade qtd *menge",
  amount:
    "amount total sum subtotal extended ext value worth betrag summe gesamt gesamtpreis entgelt montant importe importo totale bedrag totaal valor *betrag *wert *summe",
  price: "price rate cost each preis prix pu unitaire tarif precio prezzo prijs tarief preco *preis *prijs",
  tax: "vat tax gst mwst ust steuer steuersatz tva taxe iva btw",
  unit: "unit uom um einheit unite unidad unita eenheid",
  description: `description item items product products service services details particulars article goods name narrative
    transaction payee artikel produkt leistung verwendungszweck buchungstext vorgang designation libelle produit
    descripcion concepto producto articulo descrizione prodotto causale omschrijving descricao produto *beschreibung *bezeichnung`,
} as const;

export type HeadingKind = keyof typeof USUAL_HEADINGS;

export const HEADING_KINDS = Object.keys(USUAL_HEADINGS) as HeadingKind[];

const HEADINGS = HEADING_KINDS.map((kind) => {
  const words = USUAL_HEADINGS[kind].split(/\s+/).join("|").replaceAll("*", String.raw`\S*`);
  // "In" alone is too common a word to list.
  return { kind, pattern: new RegExp(`(?:^| )(?:${words}${kind === "paid in" ? "|(?:paid|money) in" : ""})(?: |$)`) };
});

/** @example headingKind(["unit", "price"]) // "price" */
export function headingKind(words: readonly string[]): HeadingKind | undefined {
  const heading = words.join(" ");
  return HEADINGS.find(({ pattern }) => pattern.test(heading))?.kind;
}
