import { useState } from "../../shared/preact.js";
import { useLatest } from "./use-latest.js";

/** One page at a time of a route that takes a cursor. `previous` and `next` are null at the ends. */
export function usePages(load, inputs = []) {
  const [cursors, setCursors] = useState([null]);
  const state = useLatest(() => load(cursors.at(-1)), [cursors, ...inputs]);
  const turn = (turned) => () => !state.loading && setCursors(turned);
  const cursor = state.data?.next_cursor;
  return {
    ...state,
    number: cursors.length,
    previous: cursors.length > 1 ? turn(cursors.slice(0, -1)) : null,
    next: cursor ? turn([...cursors, cursor]) : null,
  };
}
