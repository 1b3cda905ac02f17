// An answer is written to localStorage before it is sent, and leaves only once the server has it.
// All tabs share the entries, one for each assignment. Web Locks would be the usual way to keep tabs in
// order, but browsers withhold them from a server reached by plain http on a local network.
import { ApiError } from "../../shared/api.js";
import { excerpt, fingerprint } from "../answers.js";
import { createStore } from "./store.js";

export const RETRY_MS = 2000;

const SUPERSEDED = {
  status: 409,
  detail: "You have answered this item again on another device since then, and that answer stands.",
};

/** State: `waiting` and `refused` entries, and `trouble`, the error that keeps the waiting ones unsent. */
export function createOutbox({ server, owner, onSaved, onRefused }) {
  const prefix = `blindpair:outbox:${owner}:`;
  const store = createStore({ waiting: [], refused: [], trouble: null });
  // The last entry that any tab wrote for an assignment, remembered after it has left storage.
  const newest = new Map();
  const untried = new Set();
  let sending = false;
  let retry = null;

  const read = (assignment) => JSON.parse(localStorage.getItem(prefix + assignment));
  const write = (entry) => localStorage.setItem(prefix + entry.assignment, JSON.stringify(entry));
  const remove = (entry) => localStorage.removeItem(prefix + entry.assignment);

  function refresh() {
    const entries = Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .map((key) => read(key.slice(prefix.length)))
      .filter(Boolean)
      .sort((one, other) => one.givenAt - other.givenAt);
    const waiting = entries.filter((entry) => !entry.refusal);
    const trouble = waiting.length ? store.state.trouble : null;
    store.set({ waiting, refused: entries.filter((entry) => entry.refusal), trouble });
    return waiting;
  }

  function add(item, body) {
    const earlier = read(item.assignment) ?? newest.get(item.assignment);
    const entry = {
      assignment: item.assignment,
      excerpt: excerpt(item.text),
      body,
      givenAt: Math.max(Date.now(), (earlier?.givenAt ?? 0) + 1),
      // The answers that this one may replace: those given before it, as far as this browser knows.
      replaces: [...(earlier?.replaces ?? []), fingerprint(item.answers ?? {}), fingerprint(body.answers)],
    };
    write(entry);
    newest.set(entry.assignment, entry);
    untried.add(entry.givenAt);
    flush();
  }

  async function deliver(entry) {
    // While an entry waited, the coder may have carried on elsewhere and been given the same item.
    if (!untried.delete(entry.givenAt)) {
      const current = await server.findAnswer(entry.assignment);
      if (current && !entry.replaces.includes(fingerprint(current.answers))) throw new ApiError(SUPERSEDED);
    }
    onSaved(await server.save(entry.assignment, entry.body));
  }

  /** A newer entry may have overtaken this one on its way from another tab. If so it is sent again. */
  function requeueNewer(entry) {
    const newer = read(entry.assignment) ?? newest.get(entry.assignment);
    const overtaken = newer?.givenAt > entry.givenAt;
    if (overtaken) write(newer);
    return overtaken;
  }

  async function send(entry) {
    try {
      await deliver(entry);
      if (!requeueNewer(entry)) remove(entry);
    } catch (error) {
      if (requeueNewer(entry)) return;
      // After a 401 the entry keeps waiting, because the coder's replacement link can still deliver it.
      if (!(error instanceof ApiError) || error.temporary || error.status === 401) throw error;
      write({ ...entry, refusal: error.message });
      onRefused();
    }
  }

  function flushLater() {
    clearTimeout(retry);
    retry = setTimeout(flush, RETRY_MS);
  }

  async function flush() {
    let [entry] = refresh();
    if (sending) return;
    sending = true;
    try {
      for (; entry; [entry] = refresh()) await send(entry);
    } catch (trouble) {
      store.set({ trouble });
      if (trouble.temporary) flushLater();
    } finally {
      sending = false;
    }
  }

  /** Resolves once nothing is waiting. */
  function emptied() {
    return new Promise((resolve) => {
      const stop = store.watch(({ waiting }) => {
        if (waiting.length) return;
        stop();
        resolve();
      });
      flush();
    });
  }

  function dismiss(entry) {
    if (read(entry.assignment)?.refusal) remove(entry);
    refresh();
  }

  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(prefix)) return;
    const entry = JSON.parse(newValue);
    if (entry && !(newest.get(entry.assignment)?.givenAt > entry.givenAt))
      newest.set(entry.assignment, entry);
    // The other tab sends its own entry. This one steps in only if it is still there later.
    if (refresh().length) flushLater();
  });
  addEventListener("online", flush);
  addEventListener("beforeunload", (event) => store.state.trouble?.temporary && event.preventDefault());
  flush();

  return Object.assign(store, { add, flush, emptied, dismiss });
}
