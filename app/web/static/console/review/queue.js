// The disagreements, opened one at a time, since an opened item is frozen.
import { useKeys } from "../../shared/keys.js";
import { html, useLayoutEffect, useState } from "../../shared/preact.js";
import { Empty, ErrorNotice } from "../../shared/ui.js";
import { useScope } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { useLeaveWarning } from "../hooks/use-leave-warning.js";
import { Button } from "../parts/buttons.js";
import { Awaited } from "../parts/working.js";
import { Disagreement } from "./disagreement.js";

const decisionOf = (item) => ({ value: item.adjudicated, note: item.note });

/**
 * The items seen so far and the place among them, so that going back opens nothing new.
 * `notes` has what was typed for each item and is not saved yet.
 */
function useWalk(adjudicated, onChange) {
  const { api, address, asked } = useScope();
  const { question } = asked;
  const [walk, setWalk] = useState({ seen: [], place: -1, cursor: null });
  const [notes, setNotes] = useState(new Map());
  const action = useAction((step) => step());
  const item = walk.seen[walk.place];
  const noteOf = (each) => notes.get(each.item) ?? each.note ?? "";
  const isUnsaved = (each) => noteOf(each).trim() !== (each.note ?? "");
  const withItem = (latest) => ({ ...walk, seen: walk.seen.with(walk.place, latest) });
  const open = (wanted) => api.post(`${address}/review/queue`, { question, limit: 1, ...wanted });
  useLeaveWarning(walk.seen.some(isUnsaved));

  async function forward(from) {
    const { seen, place, cursor } = from;
    const next = { ...from, place: Math.min(place + 1, seen.length) };
    if (next.place === seen.length && (cursor !== null || place < 0)) {
      const page = await open({ adjudicated, cursor });
      Object.assign(next, { seen: [...seen, ...page.items], cursor: page.next_cursor });
    }
    setWalk(next);
  }

  /** Returns the walk as it then stands. If another lead got there first, theirs is shown. */
  async function save(value) {
    const note = value === null ? "" : noteOf(item).trim();
    try {
      await api.put(`${address}/adjudications`, {
        item: item.item,
        question,
        value,
        note,
        replaces: decisionOf(item),
      });
    } catch (error) {
      const [theirs] = error.status === 409 ? (await open({ item: item.item })).items : [];
      if (theirs) setWalk(withItem(theirs));
      throw error;
    } finally {
      onChange();
    }
    const saved = withItem({ ...item, adjudicated: value, note: note || null, adjudicated_by: null });
    setWalk(saved);
    return saved;
  }

  async function decide(value) {
    const saved = await save(value);
    if (value !== null) await forward(saved);
  }

  const noteToSave = item && item.adjudicated !== null && isUnsaved(item);
  const saveNote = async () => (noteToSave ? save(item.adjudicated) : walk);
  const back = (from) => setWalk({ ...from, place: Math.max(0, from.place - 1) });

  return {
    item,
    place: walk.place,
    error: action.error,
    note: item && noteOf(item),
    setNote: (note) => setNotes(new Map(notes).set(item.item, note)),
    saveNote: noteToSave && (() => action.run(saveNote)),
    forward: () => action.run(() => saveNote().then(forward)),
    back: () => action.run(() => saveNote().then(back)),
    decide: (value) => action.run(() => decide(value)),
  };
}

export function Queue({ adjudicated, question, left, onChange, onRestart }) {
  const walk = useWalk(adjudicated, onChange);
  const { item } = walk;
  useLayoutEffect(() => {
    walk.forward();
  }, []);
  useKeys({ ArrowLeft: walk.back, ArrowRight: walk.forward });

  if (walk.place < 0)
    return walk.error
      ? html`<${ErrorNotice} error=${walk.error} retry=${walk.forward} />`
      : html`<${Awaited} />`;
  return html`
    ${
      item
        ? html`<${Disagreement} key=${item.item} item=${item} question=${question} note=${walk.note} onNote=${walk.setNote}
            onSaveNote=${walk.saveNote} onDecide=${walk.decide} />`
        : html`<${Empty} icon="check" tone="success" level="3" title="That was the last one">
            <p>Your decisions are in the coded data set, under Exports.</p>
            ${left > 0 && !adjudicated && html`<${Button} onClick=${onRestart}>Go through the undecided ones<//>`}
          <//>`
    }
    ${walk.error && html`<${ErrorNotice} error=${walk.error} />`}
    <div class="row spread">
      <${Button} look="quiet small" disabled=${walk.place === 0} onClick=${walk.back}><kbd aria-hidden="true">←</kbd>Back<//>
      <${Button} look="quiet small" disabled=${!item} onClick=${walk.forward}>${item?.adjudicated === null ? "Next, without deciding" : "Next"}<kbd aria-hidden="true">→</kbd><//>
    </div>`;
}
