import { useLayoutEffect, useRef, useState } from "../../shared/preact.js";

const STORAGE_KEY = "blindpair:draft";

export const BLANK = { answers: {}, open: 0, note: "", flagged: false };

function startingDraft(item, openLast) {
  if (item.answers) {
    const open = openLast ? item.questions.length - 1 : 0;
    return { answers: item.answers, open, note: item.note ?? "", flagged: item.flagged };
  }
  const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  return kept?.assignment === item.assignment ? kept.draft : BLANK;
}

/** What has been entered for an item so far. For a new item it outlasts a reload or a step back. */
export function useDraft(item, openLast) {
  const [draft, setDraft] = useState(() => startingDraft(item, openLast));

  useLayoutEffect(() => {
    if (!item.answers)
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ assignment: item.assignment, draft }));
  }, [draft]);

  return [draft, (changes) => setDraft((current) => ({ ...current, ...changes }))];
}

/** A function that gives the seconds for which the component has been in sight. */
export function useStopwatch() {
  const watch = useRef({ counted: 0, since: performance.now() }).current;

  useLayoutEffect(() => {
    function lap() {
      if (document.hidden) watch.counted += performance.now() - watch.since;
      watch.since = performance.now();
    }
    document.addEventListener("visibilitychange", lap);
    return () => document.removeEventListener("visibilitychange", lap);
  }, []);

  return () => Math.round(watch.counted + performance.now() - watch.since) / 1000;
}
