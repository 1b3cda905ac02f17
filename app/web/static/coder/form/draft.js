import { useLayoutEffect, useRef, useState } from "../../shared/preact.js";

// A skipped assignment passes to another coder, whose link may be opened in this same tab.
const storageKey = (owner) => `blindpair:draft:${owner}`;

export const BLANK = { answers: {}, open: 0, note: "", flagged: false };

function startingDraft(item, owner, openLast) {
  if (item.answers) {
    const open = openLast ? item.questions.length - 1 : 0;
    return { answers: item.answers, open, note: item.note ?? "", flagged: item.flagged };
  }
  const kept = JSON.parse(sessionStorage.getItem(storageKey(owner)));
  return kept?.assignment === item.assignment ? kept.draft : BLANK;
}

/** What has been entered for an item so far. For a new item it outlasts a reload or a step back. */
export function useDraft(item, owner, openLast) {
  const [draft, setDraft] = useState(() => startingDraft(item, owner, openLast));

  useLayoutEffect(() => {
    if (item.answers) return;
    sessionStorage.setItem(storageKey(owner), JSON.stringify({ assignment: item.assignment, draft }));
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
