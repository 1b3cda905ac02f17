import { useLayoutEffect, useState } from "../../shared/preact.js";

/** State that outlives components: `state` to read, `set` to change part of it, `watch` to be told. */
export function createStore(initial) {
  const watchers = new Set();
  const store = {
    state: initial,
    set(changes) {
      store.state = { ...store.state, ...changes };
      for (const watcher of watchers) watcher(store.state);
    },
    watch(watcher) {
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
  };
  return store;
}

export function useStore(store) {
  const [, show] = useState(store.state);
  useLayoutEffect(() => store.watch(show), [store]);
  return store.state;
}
