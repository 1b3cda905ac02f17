import { readJson } from "../../shared/api.js";
import { useLayoutEffect, useRef, useState } from "../../shared/preact.js";
import { useSession } from "../context.js";

const PAUSE_MS = 3000;

/** Asks again and again while the tab is visible, and reports only what is new. */
function poll(api, address, query, report) {
  let etag;
  let timer;
  let latest;

  async function ask() {
    clearTimeout(timer);
    latest?.abort();
    latest = new AbortController();
    const { signal } = latest;
    try {
      const response = await api.request("GET", address, { query, etag, signal });
      if (response.status !== 304) {
        const data = await readJson(response);
        if (signal.aborted) return;
        etag = response.headers.get("ETag");
        report({ data, stamp: etag, error: undefined });
      }
    } catch (error) {
      if (signal.aborted) return;
      etag = undefined;
      report({ error });
      if (!error.temporary) return;
    }
    timer = setTimeout(askIfSeen, PAUSE_MS);
  }

  function askIfSeen() {
    if (!document.hidden) ask();
  }

  function stop() {
    clearTimeout(timer);
    latest.abort();
    document.removeEventListener("visibilitychange", askIfSeen);
  }

  document.addEventListener("visibilitychange", askIfSeen);
  ask();
  return { ask, stop };
}

/** A route's answer, kept up to date: {data, stamp, error, reload}. The stamp changes when the data does. */
export function useLive(address, query = {}) {
  const { api } = useSession();
  const subject = JSON.stringify([address, query]);
  const [state, setState] = useState({});
  const polling = useRef(null);

  useLayoutEffect(() => {
    const report = (news) =>
      setState((before) => ({ ...(before.subject === subject && before), ...news, subject }));
    polling.current = poll(api, address, query, report);
    return polling.current.stop;
  }, [subject]);

  return { ...(state.subject === subject && state), reload: () => polling.current.ask() };
}
