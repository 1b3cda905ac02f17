import { useSlipGuard } from "../../item/guard.js";
import { numberKeys, useKeys } from "../../shared/keys.js";
import { html, useLayoutEffect, useState } from "../../shared/preact.js";
import { Badge } from "../../shared/ui.js";
import { Button } from "../parts/buttons.js";
import { AnswerInput, emptyAnswer, Input } from "../parts/controls.js";
import { FormDialog } from "../parts/form.js";
import { same } from "../same.js";
import { codeLabel } from "../words.js";
import { ItemText } from "./opening.js";

function OtherAnswer({ question, onDecide, onClose }) {
  const [value, setValue] = useState(emptyAnswer(question));
  return html`
    <${FormDialog} title="Another answer" submit="Decide" onSubmit=${() => onDecide(value)} onClose=${onClose}>
      <${AnswerInput} label="Your answer" autofocus question=${question} value=${value} onChange=${setValue} />
    <//>`;
}

/** One item and the answers that it got, with nothing to say whose is whose. */
export function Disagreement({ item, question, note, onNote, onSaveNote, onDecide }) {
  const [choosing, setChoosing] = useState(false);
  const box = useSlipGuard();
  const focusItem = () => box.current.focus({ preventScroll: true });
  useLayoutEffect(() => {
    focusItem();
    // After a long text the page may be scrolled past the start of this one.
    if (box.current.getBoundingClientRect().top < 0) box.current.scrollIntoView();
  }, []);

  const decided = item.adjudicated;
  const isOwn = decided !== null && !item.options.some((option) => same(option, decided));
  const options = isOwn ? [...item.options, decided] : item.options;
  useKeys({
    ...numberKeys(options, onDecide),
    o: () => setChoosing(true),
    n: () => box.current.querySelector(".options input").focus(),
  });

  const option = (value, index) => html`
    <button type="button" class="option" onClick=${() => onDecide(value)}>
      ${index < 9 && html`<kbd aria-hidden="true">${index + 1}</kbd>`}
      <span>
        <strong><bdi>${codeLabel(question, value)}</bdi></strong>
        <span class="muted small user-text" dir="auto">${question.codes.find(({ id }) => id === value)?.definition}</span>
      </span>
      ${same(value, decided) && html`<${Badge} tone="success" icon="check">${item.adjudicated_by ? `Decided by ${item.adjudicated_by}` : "Your decision"}<//>`}
    </button>`;

  function leaveNote({ key, isComposing }) {
    if (isComposing || !["Enter", "Escape"].includes(key)) return;
    focusItem();
    if (onSaveNote) onSaveNote();
  }

  return html`
    <div class="disagreement" ref=${box} tabindex="-1" role="group" aria-label="Disagreement on item ${item.item}">
      <${ItemText} item=${item} question=${question} look="disputed" />
      <div class="stack tight options">
        ${options.map(option)}
        <button type="button" class="option" onClick=${() => setChoosing(true)}><kbd aria-hidden="true">O</kbd>Another answer…</button>
        <${Input} quiet label="Note" placeholder="A note on the decision (N)" value=${note} onChange=${onNote} onKeyDown=${leaveNote} />
        ${onSaveNote && html`<div><${Button} look="small" onClick=${onSaveNote}>Save the note<//></div>`}
        ${decided !== null && html`<div class="flush"><${Button} look="quiet small" onClick=${() => onDecide(null)}>Take the decision back<//></div>`}
      </div>
      ${choosing && html`<${OtherAnswer} question=${question} onDecide=${onDecide} onClose=${() => setChoosing(false)} />`}
    </div>`;
}
