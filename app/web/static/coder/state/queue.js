import { createStore } from "./store.js";

/**
 * The item that is this coder's to answer now. `phase` is one of:
 * loading, item, saving (the item is answered), moved (it is no longer theirs), held, done, failed.
 * `showing` counts the items shown.
 */
export function createQueue({ server, outbox, holdSeconds, onProgress }) {
  const store = createStore({ phase: "loading", item: null, error: null, showing: 0 });
  // Only the answer to the latest request may change the screen.
  let turn = 0;
  let timer = null;
  let active = false;
  let offered = null;

  function advanceIn(ms) {
    // An item claimed by a tab that nobody is looking at would be kept from the other coders.
    timer = setTimeout(() => document.hidden || advance(), ms);
  }

  function show({ item, retryAfter }) {
    if (item) {
      onProgress(item.progress);
      store.set({ phase: "item", item, error: null, showing: store.state.showing + 1 });
      return;
    }
    store.set({ phase: retryAfter ? "held" : "done", item: null, error: null });
    if (retryAfter) advanceIn(retryAfter * 1000);
  }

  async function advance() {
    const mine = ++turn;
    clearTimeout(timer);
    offered = null;
    try {
      await outbox.emptied();
      const next = await server.next(offered);
      if (mine === turn) show(next);
    } catch (error) {
      if (mine !== turn) return;
      store.set({ phase: "failed", item: null, error });
    }
  }

  function answered() {
    store.set({ phase: "saving" });
    advance();
  }

  // An answered item stays on screen while it is saved, but not for as long as a connection can be down.
  outbox.watch(({ trouble }) => {
    if (trouble && store.state.phase === "saving") store.set({ phase: "loading", item: null });
  });

  // The item is never swapped here: a key meant for the old one could land on the new one.
  async function renewHold() {
    const mine = turn;
    // A failed renewal needs no message. If the trouble lasts, saving the answer will report it.
    const next = await server.next().catch(() => null);
    if (!next || mine !== turn) return;
    const { item } = store.state;
    if (next.item?.assignment !== item?.assignment) store.set({ phase: "moved", item: null });
    else if (next.item?.edition !== item?.edition) store.set({ item: next.item });
  }

  // Only a coder who is at work keeps their hold, so that an open tab does not keep an item overnight.
  for (const type of ["keydown", "pointermove", "pointerdown", "wheel"]) {
    addEventListener(type, () => (active = true), { capture: true, passive: true });
  }
  setInterval(
    () => {
      if (active && store.state.phase === "item") renewHold();
      active = false;
    },
    (holdSeconds * 1000) / 3,
  );

  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    if (store.state.phase === "item") renewHold();
    if (["held", "done", "failed"].includes(store.state.phase)) advance();
  });

  return Object.assign(store, { advance, answered, offer: (item) => (offered = item) });
}
