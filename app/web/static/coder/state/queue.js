import { RETRY_MS } from "./outbox.js";
import { createStore } from "./store.js";

// A key that bounces must land on the item just answered, so the next one never shows sooner than this.
const BOUNCE_MS = 20;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * The item that is this coder's to answer now. `phase` is one of:
 * loading, item, saving (the item is answered), moved (it is no longer theirs), held, done, failed.
 */
export function createQueue({ server, outbox, holdSeconds, onProgress }) {
  const store = createStore({ phase: "loading", item: null, error: null });
  // Only the answer to the latest request may change the screen.
  let turn = 0;
  let timer = null;
  let active = false;

  function advanceIn(ms) {
    // An item claimed by a tab that nobody is looking at would be kept from the other coders.
    timer = setTimeout(() => document.hidden || advance(), ms);
  }

  function show({ item, retryAfter }) {
    if (item) {
      onProgress(item.progress);
      store.set({ phase: "item", item, error: null });
      return;
    }
    store.set({ phase: retryAfter ? "held" : "done", item: null, error: null });
    if (retryAfter) advanceIn(retryAfter * 1000);
  }

  async function advance() {
    const mine = ++turn;
    clearTimeout(timer);
    try {
      const [next] = await Promise.all([outbox.emptied().then(server.next), pause(BOUNCE_MS)]);
      if (mine === turn) show(next);
    } catch (error) {
      if (mine !== turn) return;
      store.set({ phase: "failed", item: null, error });
      if (error.temporary) advanceIn(RETRY_MS);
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
    if (next && mine === turn && next.item?.assignment !== store.state.item?.assignment) {
      store.set({ phase: "moved", item: null });
    }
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

  return Object.assign(store, { advance, answered });
}
