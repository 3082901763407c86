/** Where the user is: a view, and what is open in it. The address holds it all, so Back and reloading keep it. */
import { computed, signal } from "@preact/signals";
import { notice } from "../server.js";

export const VIEWS = ["Tag", "Review", "Table", "Patterns", "Progress", "Topics"] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  readonly view: View;
  readonly parameters: Readonly<Record<string, string | undefined>>;
}

type Parameters = Readonly<Record<string, string | number | undefined>>;

function addressOf(name: View, parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return `#${name.toLowerCase()}${query && `?${query}`}`;
}

function routeInAddress(): Route {
  const [name, query] = location.hash.slice(1).split("?");
  const view = VIEWS.find((known) => known.toLowerCase() === name) ?? "Tag";
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = signal(routeInAddress());
export const view = computed(() => route.value.view);

/** What was last open in each view. */
const lastParameters = new Map<View, Parameters>();
route.subscribe(({ view, parameters: { at, ...lasting } }) =>
  lastParameters.set(view, view === "Review" ? { part: lasting.part } : lasting),
);
view.subscribe(() => {
  notice.value = undefined;
});
addEventListener("hashchange", () => {
  route.value = routeInAddress();
});

export function linkTo(name: View): string {
  return addressOf(name, lastParameters.get(name) ?? {});
}

/** With "replace", Back passes over the place that is left. */
export function goTo(name: View, parameters: Parameters = {}, how: "push" | "replace" = "push"): void {
  const address = addressOf(name, parameters);
  history[how === "replace" || address === location.hash ? "replaceState" : "pushState"](null, "", address);
  route.value = routeInAddress();
}

/** Changes some of what is open in this view. */
export function setParameters(changed: Parameters): void {
  goTo(view.peek(), { ...route.peek().parameters, ...changed }, "replace");
}

/** Like `useState`, but kept in the address. */
export function useParameter(name: string): [string | undefined, (value: string | undefined) => void] {
  return [route.value.parameters[name], (value) => setParameters({ [name]: value })];
}
