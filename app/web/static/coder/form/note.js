import { isComposing } from "../../shared/keys.js";
import { html, useLayoutEffect, useRef } from "../../shared/preact.js";

// The server takes 20,000 characters, and a reason for skipping may go in front of the note.
const NOTE_LIMIT = 19_000;

/** It takes the focus each time that `summoned` goes up. */
export function Note({ value, summoned, onInput, onLeave }) {
  const field = useRef(null);

  useLayoutEffect(() => {
    if (summoned) field.current.focus();
  }, [summoned]);

  const leaveOnEscape = (event) => {
    if (event.key !== "Escape" || isComposing(event)) return;
    event.preventDefault();
    onLeave();
  };

  return html`
    <label class="field note">
      <span class="row spread">
        <span class="field-label">Note for the lead</span>
        <span class="field-hint hint">Saved with your answer. <kbd>Esc</kbd> returns to the codes.</span>
      </span>
      <textarea ref=${field} rows="2" dir="auto" maxlength=${NOTE_LIMIT} value=${value}
        onInput=${(event) => onInput(event.target.value)} onKeyDown=${leaveOnEscape} />
    </label>`;
}
