import { plural } from "../../shared/format.js";
import { useKeys } from "../../shared/keys.js";
import { html, useEffect, useState } from "../../shared/preact.js";
import { Loading, Notice } from "../../shared/ui.js";
import { AnswerForm } from "../form/answer-form.js";
import { ItemView } from "../item-view.js";
import { KeyButton } from "../key-button.js";
import { pause } from "../state/queue.js";
import { useStore } from "../state/store.js";
import { Done, Failure, Held, Moved } from "./interruptions.js";

// Long enough to see that the change was taken, and for a key pressed twice to miss the next item.
const SHOW_REVISION_MS = 200;
const SHOW_REMARK_MS = 4000;

function useRemark() {
  const [remark, setRemark] = useState(null);
  useEffect(() => {
    const timer = remark && setTimeout(() => setRemark(null), SHOW_REMARK_MS);
    return () => clearTimeout(timer);
  }, [remark]);
  return [remark, setRemark];
}

function RevisingBanner({ onLeave }) {
  useKeys({ Escape: onLeave });
  return html`
    <div class="banner">
      <${Notice}>
        <span class="row spread">
          <span>
            <strong>An earlier answer.</strong> Choose again to change it.
          </span>
          <${KeyButton} shortcut="Esc" look="small" onClick=${onLeave}>Return to coding<//>
        </span>
      <//>
    </div>`;
}

function Interruption({ session, onBack }) {
  const { queue, outbox } = session;
  const { phase, error } = queue.state;
  const { trouble } = useStore(outbox);
  const { progress } = useStore(session.pace);
  useKeys({ ArrowLeft: onBack, Backspace: onBack });
  const failure = trouble ?? error;
  if (failure)
    return html`<${Failure} error=${failure} retry=${queue.advance} retrying=${failure.temporary} />`;
  if (phase === "moved") return html`<${Moved} onContinue=${queue.advance} />`;
  if (phase === "held") return html`<${Held} onCheck=${queue.advance} />`;
  if (phase === "done")
    return html`<${Done} progress=${progress} onCheck=${queue.advance} onBack=${onBack} />`;
  return html`<${Loading} />`;
}

/** The current item, an earlier one that is being revised, or the reason why there is none. */
export function Coding({ session, revising, setRevising }) {
  const { brief, history } = session;
  const { phase, item: current } = useStore(session.queue);
  const [remark, setRemark] = useRemark();

  async function back() {
    const item = await history.before(revising?.item);
    if (!item) setRemark(history.state.error?.message ?? "There is no earlier answer.");
    else if (session.mayRevise(item)) setRevising({ item, openLast: true });
    else
      setRemark(
        `A lead’s link can change only its last answer, within ${plural(brief.undo_seconds, "second")}.`,
      );
  }

  function forward() {
    const item = history.after(revising.item);
    setRevising(item && { item, openLast: false });
  }

  async function revise({ seconds: _, ...body }) {
    session.revise(revising.item, body);
    await pause(SHOW_REVISION_MS);
    setRevising((open) => (open === revising ? null : open));
  }

  const answer = (body) => session.answer(current, body);
  const saving = phase === "saving" && !revising;
  const item = revising?.item ?? current;
  // A refused answer can bring the same assignment back, and that needs a fresh form too.
  const form = revising
    ? html`<${AnswerForm} key=${revising} ...${revising} onSubmit=${revise} onBack=${back} onForward=${forward} />`
    : html`<${AnswerForm} key=${item} item=${item} owner=${session.owner} onSubmit=${answer} onBack=${back} />`;

  return html`
    ${
      item
        ? html`
          <div class="page desk ${saving ? "saving" : ""}">
            <h1 class="visually-hidden">Coding</h1>
            ${revising && html`<${RevisingBanner} onLeave=${() => setRevising(null)} />`}
            <${ItemView} item=${item} />
            ${form}
          </div>`
        : html`<${Interruption} session=${session} onBack=${back} />`
    }
    <div role="status">${remark && html`<p class="remark">${remark}</p>`}</div>`;
}
