import { Dialog } from "../../shared/dialog.js";
import { isComposing, numberKeys, useKeys } from "../../shared/keys.js";
import { html, useState } from "../../shared/preact.js";
import { Field } from "../../shared/ui.js";
import { Key } from "../key-button.js";

const REASONS = [
  "The text is empty or unreadable",
  "I do not know the language",
  "No code fits",
  "I cannot decide",
];

export function SkipDialog({ onSkip, onClose }) {
  const [reason, setReason] = useState("");
  useKeys(numberKeys(REASONS, onSkip), { inDialog: true });

  function submit(event) {
    event.preventDefault();
    if (reason.trim()) onSkip(reason.trim());
  }

  const ignoreComposedEnter = (event) =>
    event.key === "Enter" && isComposing(event) && event.preventDefault();

  return html`
    <${Dialog} title="Why skip this item?" onClose=${onClose}>
      <p class="muted">It is offered to another coder, and the lead sees your reason.</p>
      <div class="stack tight">
        ${REASONS.map(
          (text, index) => html`
            <button type="button" class="button reason" onClick=${() => onSkip(text)}>
              <${Key} name=${index + 1} />${text}
            </button>`,
        )}
      </div>
      <form class="own-reason" onSubmit=${submit}>
        <${Field} label="Another reason">
          <input type="text" dir="auto" required maxlength="200" value=${reason}
            onInput=${(event) => setReason(event.target.value)} onKeyDown=${ignoreComposedEnter} />
        <//>
        <button type="submit" class="button primary">Skip</button>
      </form>
    <//>`;
}
