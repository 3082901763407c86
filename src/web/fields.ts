import { computed } from "@preact/signals";
import type { FieldSettings } from "../formats/project/manifest.js";
import { status } from "./server.js";

/** As many as styles/colours.css has. */
const COLOURS = 7;
/** The keys of the first fields. */
export const FIELD_KEYS = [..."1234567890"];

const spelled = computed(() => JSON.stringify(status.value?.fields ?? []));
/** Changes only when the fields do, though each status brings a new list. */
export const fields = computed((): readonly string[] => JSON.parse(spelled.value));

const spelledColumns = computed(() =>
  JSON.stringify(fields.value.filter((_, place) => status.value!.settings[place]?.item)),
);
/** The fields that are columns of the line items. */
export const itemColumns = computed((): readonly string[] => JSON.parse(spelledColumns.value));

export function settingsOf(field: string): FieldSettings {
  return status.value!.settings[fields.value.indexOf(field)] ?? {};
}

export function colourAt(place: number): string {
  return `colour-${(place + COLOURS) % COLOURS}`;
}

/** The class that gives an element a field's colour. What is no field gets the last, which is grey. */
export function colourOf(field: string): string {
  return colourAt(fields.value.indexOf(field));
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

const root = computed(() => status.value?.root ?? "");

/** An id without the folders that every document shares. */
export function shortName(id: string): string {
  return id.startsWith(root.value) ? id.slice(root.value.length) : id;
}
