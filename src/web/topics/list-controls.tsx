import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { status } from "../server.js";
import { useParameter } from "../shell/route.js";

const STEP = 30;

/** Changes whenever anything about topics does. */
export function topicNews(): readonly number[] {
  const { seeds, manifest, topics } = status.value!.changes;
  return [seeds, manifest, topics];
}

export interface ListControls {
  readonly query: { readonly search: string; readonly count: number };
  readonly searchBox: JSX.Element;
  /** The button under a list of which only the start is shown. */
  readonly more: (total: number) => JSX.Element | false;
}

/** The search box over a long list, and the button that lengthens it. */
export function useListControls(placeholder: string): ListControls {
  const [search = "", setSearch] = useParameter("search");
  const [count, setCount] = useState(STEP);
  const query = { search, count };
  return {
    query,
    searchBox: (
      <input
        type="search"
        aria-label="Search"
        placeholder={placeholder}
        dir="auto"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
    ),
    more: (total) =>
      total > query.count && (
        <button type="button" class="more" data-repeats onClick={() => setCount(count + STEP)}>
          Show more
        </button>
      ),
  };
}
