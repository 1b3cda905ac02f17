// The disagreements, opened one at a time, since an opened item is frozen.
import { useKeys } from "../../shared/keys.js";
import { html, useLayoutEffect, useState } from "../../shared/preact.js";
import { Empty, ErrorNotice, Loading } from "../../shared/ui.js";
import { useScope } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { Button } from "../parts/buttons.js";
import { Disagreement } from "./disagreement.js";

/** The items seen so far and the place among them, so that going back opens nothing new. */
function useWalk(adjudicated, onChange) {
  const { api, address, asked } = useScope();
  const { question } = asked;
  const [walk, setWalk] = useState({ seen: [], place: -1, cursor: null });
  const action = useAction((step) => step());

  async function forward(from) {
    const { seen, place, cursor } = from;
    const next = { ...from, place: Math.min(place + 1, seen.length) };
    if (next.place === seen.length && (cursor !== null || place < 0)) {
      const page = await api.post(`${address}/review/queue`, { question, adjudicated, cursor, limit: 1 });
      Object.assign(next, { seen: [...seen, ...page.items], cursor: page.next_cursor });
    }
    setWalk(next);
  }

  async function decide(value, note) {
    const item = walk.seen[walk.place];
    await api.put(`${address}/adjudications`, { item: item.item, question, value, note });
    onChange();
    const decided = { ...walk, seen: walk.seen.with(walk.place, { ...item, adjudicated: value, note }) };
    setWalk(decided);
    if (value !== null) await forward(decided);
  }

  return {
    ...walk,
    error: action.error,
    forward: () => action.run(() => forward(walk)),
    back: () => action.run(() => setWalk({ ...walk, place: Math.max(0, walk.place - 1) })),
    decide: (value, note) => action.run(() => decide(value, note)),
  };
}

export function Queue({ adjudicated, question, left, onChange, onRestart }) {
  const walk = useWalk(adjudicated, onChange);
  const item = walk.seen[walk.place];
  useLayoutEffect(() => {
    walk.forward();
  }, []);
  useKeys({ ArrowLeft: walk.back, ArrowRight: walk.forward });

  if (walk.place < 0)
    return walk.error
      ? html`<${ErrorNotice} error=${walk.error} retry=${walk.forward} />`
      : html`<${Loading} />`;
  return html`
    ${
      item
        ? html`<${Disagreement} key=${item.item} item=${item} question=${question} onDecide=${walk.decide} />`
        : html`<${Empty} icon="check" tone="success" level="3" title="That was the last one">
            <p>Your decisions are in the coded data set, under Exports.</p>
            ${left > 0 && !adjudicated && html`<${Button} onClick=${onRestart}>Go through the undecided ones<//>`}
          <//>`
    }
    ${walk.error && html`<${ErrorNotice} error=${walk.error} />`}
    <div class="row spread">
      <${Button} look="quiet small" disabled=${walk.place === 0} onClick=${walk.back}><kbd aria-hidden="true">←</kbd>Back<//>
      <${Button} look="quiet small" disabled=${!item} onClick=${walk.forward}>Next, without deciding<kbd aria-hidden="true">→</kbd><//>
    </div>`;
}
