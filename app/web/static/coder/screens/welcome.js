import { PlainText } from "../../item/text.js";
import { Dialog } from "../../shared/dialog.js";
import { plural } from "../../shared/format.js";
import { useKeys } from "../../shared/keys.js";
import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { KeyButton } from "../key-button.js";

function Instructions({ brief }) {
  return html`
    ${brief.instructions && html`<${PlainText} look="instructions" text=${brief.instructions} /><hr />`}
    <ul class="ground-rules">
      <li><strong>Work alone.</strong> Go by the definitions, and do not discuss items with other
        coders or ask an AI.</li>
      <li><strong>Choose, and go on.</strong> Press a code’s number or tap it; in a long list, type its name. Your answer is
        saved and the next item appears.</li>
      <li><strong>Stop whenever you like.</strong> Your link, or a bookmark of this page, brings you back to where you were.</li>
    </ul>
    ${
      brief.undo_seconds !== null &&
      html`
        <${Notice} title="This is a lead’s own coder link">
          It can change only its last answer, within ${plural(brief.undo_seconds, "second")}.
          The annex says that this coder had access to machine labels.
        <//>`
    }`;
}

export function InstructionsDialog({ brief, onClose }) {
  return html`<${Dialog} title="Instructions" wide onClose=${onClose}><${Instructions} brief=${brief} /><//>`;
}

function workload({ answered, share }) {
  if (answered > 0) return `You have answered ${plural(answered, "item")} so far.`;
  return share > 0 ? `Your share is about ${plural(share, "item")}.` : "";
}

export function Welcome({ brief, onPractice, onStart, onSignOut }) {
  const { total, done } = brief.practice;
  const practiceDue = done < total;
  useKeys({ Enter: practiceDue ? onPractice : onStart });

  const buttons = practiceDue
    ? html`
      <${KeyButton} shortcut="Enter" look="primary" onClick=${onPractice}>
        Practise on ${plural(total - done, "item")}<//>
      <${KeyButton} look="quiet" onClick=${onStart}>Start coding<//>`
    : html`
      <${KeyButton} shortcut="Enter" look="primary" onClick=${onStart}>Start coding<//>
      ${total > 0 && html`<${KeyButton} look="quiet" onClick=${onPractice}>See the practice round again<//>`}`;

  return html`
    <div class="page narrow welcome stack loose">
      <div class="stack tight">
        <h1 dir="auto">${brief.project}</h1>
        <p class="muted">You are coding as <bdi>${brief.coder}</bdi>. ${workload(brief.progress)}</p>
      </div>
      <section class="card stack"><h2>Instructions</h2><${Instructions} brief=${brief} /></section>
      <div class="row">
        ${buttons}
        <${KeyButton} look="quiet small push" onClick=${onSignOut}>Forget my link on this computer<//>
      </div>
    </div>`;
}
