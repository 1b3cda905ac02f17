import { Icon } from "../../shared/icon.js";
import { useKeys } from "../../shared/keys.js";
import { html, useRef, useState } from "../../shared/preact.js";
import { Badge } from "../../shared/ui.js";
import { fingerprint, isSkip } from "../answers.js";
import { KeyButton } from "../key-button.js";
import { focusCodes } from "./code-picker.js";
import { useDraft, useStopwatch } from "./draft.js";
import { Note } from "./note.js";
import { Questions } from "./questions.js";
import { SkipDialog } from "./skip-dialog.js";

const differs = (draft, item) =>
  fingerprint(draft.answers) !== fingerprint(item.answers) ||
  draft.note.trim() !== (item.note ?? "") ||
  draft.flagged !== item.flagged;

/** Hands one item's answer to `onSubmit`, at most once. An item with `answers` is being revised. */
export function AnswerForm({ item, owner, openLast, onSubmit, onBack, onForward }) {
  const [draft, change] = useDraft(item, owner, openLast);
  const [noteSummoned, setNoteSummoned] = useState(0);
  const [skipping, setSkipping] = useState(false);
  const submitted = useRef(false);
  const seconds = useStopwatch();
  const { questions } = item;

  const update = (changes) => submitted.current || change(changes);

  function submit(answers, note = draft.note) {
    if (submitted.current) return;
    submitted.current = true;
    onSubmit({ answers, note: note.trim() || null, flagged: draft.flagged, seconds: seconds() });
  }

  function complete(answers) {
    if (isSkip(answers) && !draft.note.trim()) setSkipping(true);
    else submit(answers);
  }

  function skip(reason) {
    setSkipping(false);
    const nothing = Object.fromEntries(questions.map((question) => [question.id, null]));
    submit(nothing, `${reason}\n${draft.note}`);
  }

  function leaveNote() {
    setNoteSummoned(0);
    focusCodes();
  }

  const back = () => (draft.open > 0 && !submitted.current ? update({ open: draft.open - 1 }) : onBack());
  const forward = () =>
    draft.open < questions.length - 1 ? update({ open: draft.open + 1 }) : onForward?.();
  const startSkip = () => setSkipping(!submitted.current);
  const writeNote = () => setNoteSummoned(noteSummoned + 1);
  const flag = () => update({ flagged: !draft.flagged });
  useKeys({ ArrowLeft: back, Backspace: back, ArrowRight: forward, s: startSkip, n: writeNote, f: flag });

  const changed = item.answers && !submitted.current && differs(draft, item);
  const whole = Object.keys(draft.answers).length === questions.length;

  return html`
    <${Questions} questions=${questions} draft=${draft} update=${update} onComplete=${complete} />
    <div class="actions">
      ${
        (noteSummoned > 0 || draft.note) &&
        html`<${Note} value=${draft.note} summoned=${noteSummoned} onInput=${(note) => update({ note })}
          onLeave=${leaveNote} />`
      }
      <div class="row">
        <${KeyButton} shortcut="←" onClick=${back}>Back<//>
        <${KeyButton} shortcut="S" onClick=${startSkip}>Skip<//>
        <${KeyButton} shortcut="N" onClick=${writeNote}>Note<//>
        <${KeyButton} shortcut="F" aria-pressed=${draft.flagged} onClick=${flag}>
          ${draft.flagged ? html`<${Icon} name="flag" />Flagged` : "Flag"}
        <//>
        ${
          changed &&
          html`
            <span class="row push">
              <${Badge} tone="warning" icon="warning">Changed, not saved<//>
              <${KeyButton} look="primary small" disabled=${!whole} onClick=${() => complete(draft.answers)}>
                Save changes
              <//>
            </span>`
        }
      </div>
    </div>
    ${skipping && html`<${SkipDialog} onSkip=${skip} onClose=${() => setSkipping(false)} />`}`;
}
