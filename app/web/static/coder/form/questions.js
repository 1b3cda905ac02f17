import { Icon } from "../../shared/icon.js";
import { html } from "../../shared/preact.js";
import { describe } from "../answers.js";
import { CodePicker } from "./code-picker.js";

function ClosedQuestion({ question, value, onOpen }) {
  const answered = value !== undefined;
  return html`
    <button type="button" class="closed-question ${answered ? "answered" : ""}" onClick=${onOpen}>
      <span class="code-mark">${answered && html`<${Icon} name="check" />`}</span>
      <span class="closed-prompt" dir="auto">${question.prompt}</span>
      ${answered && html`<strong dir="auto">${describe(question, value)}</strong>`}
    </button>`;
}

/**
 * An item's questions, one open at a time. `draft` is {answers, open}.
 * `onComplete(answers)` is called as soon as every question has an answer.
 */
export function Questions({ questions, draft, update, onComplete }) {
  const { answers, open } = draft;
  const question = questions[open];
  const several = questions.length > 1;
  const given = new Map(Object.entries(answers));
  const unanswered = questions.filter((other) => other !== question && !given.has(other.id));

  function confirm(value) {
    const all = { ...answers, [question.id]: value };
    const next = unanswered.find((other) => questions.indexOf(other) > open) ?? unanswered[0];
    update({ answers: all, open: next ? questions.indexOf(next) : open });
    if (!next) onComplete(all);
  }

  // With its last code toggled off, a question is unanswered again. "None of these" has to be said.
  function change(ids) {
    if (ids.length) given.set(question.id, ids);
    else given.delete(question.id);
    update({ answers: Object.fromEntries(given) });
  }

  return html`
    <section class="questions card" aria-label="Questions">
      ${questions.map((other, index) =>
        other === question
          ? html`
            <${CodePicker} key=${other.id} question=${question} value=${given.get(question.id)}
              position=${several && `Question ${index + 1} of ${questions.length}`} last=${unanswered.length === 0}
              onChange=${change} onConfirm=${confirm} onSkip=${several && (() => confirm(null))} />`
          : html`
            <${ClosedQuestion} key=${other.id} question=${other} value=${given.get(other.id)}
              onOpen=${() => update({ open: index })} />`,
      )}
    </section>`;
}
