import { useEffect, useLayoutEffect, useRef, useState } from "../../shared/preact.js";
import { useLoad } from "../../shared/use-load.js";

/**
 * Like useLoad, but the last answer stays on screen until the next one comes, so that nothing jumps.
 * It is `behind` while that answer is to other inputs.
 * A new `stamp` loads again, but lets a load finish first: while people code, a slow one would never be shown.
 */
export function useLatest(load, inputs, stamp) {
  const [loadedFor, setLoadedFor] = useState(stamp);
  const state = useLoad(load, [...inputs, loadedFor]);
  useLayoutEffect(() => {
    if (!state.loading) setLoadedFor(stamp);
  }, [stamp, state.loading]);
  const last = useRef({ inputs });
  if (state.data !== undefined) last.current = { data: state.data, inputs };
  const behind = state.loading && inputs.some((input, index) => input !== last.current.inputs[index]);
  return { ...state, data: last.current.data, behind };
}

/** `value`, once it has stopped changing for a moment. */
export function useSettled(value) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 300);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
