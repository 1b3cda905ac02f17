import { html } from "../../shared/preact.js";
import { CodeframeUpload } from "../files/codeframe-upload.js";
import { binding } from "../hooks/use-fields.js";
import { Button, DialogButton } from "../parts/buttons.js";
import { Input, Select } from "../parts/controls.js";
import { CodeList } from "./code-list.js";
import { KINDS, newQuestion } from "./draft.js";
import { Bounds, Subject } from "./question-options.js";

// The questions share these rows. A browser takes seconds to draw ten times as many.
const ROWS = 600;

/**
 * `usesOf(question)` gives a Map of how often the machine used each code; `extra(question, bind)` more fields.
 * `texts` names the items' texts, if they have several.
 */
export function CodeframeEditor({ draft, onChange, onFile, usesOf, extra, canMerge, texts = [] }) {
  const most = Math.ceil(ROWS / draft.length);

  function questionCard(question, index) {
    const bind = binding(question, (changes) => onChange(draft.with(index, { ...question, ...changes })));
    return html`
      <section key=${question.key} class="card stack" aria-label="Question ${index + 1}">
        <div class="question-head">
          <${Input} label="Question that coders see" placeholder=${question.id} required=${!question.id} ...${bind("prompt")} />
          <${Select} label="The answer is" options=${Object.entries(KINDS)} ...${bind("kind")} />
          ${!question.saved && html`<${Input} label="Short name, for files" pattern="[^=]*" placeholder="From the question" ...${bind("id")} />`}
        </div>
        ${extra?.(question, bind)}
        <${Subject} question=${question} texts=${texts} bind=${bind} />
        ${
          question.kind === "number"
            ? html`<${Bounds} question=${question} bind=${bind} />`
            : html`<${CodeList} question=${question} uses=${usesOf?.(question)} most=${most} canMerge=${canMerge} onChange=${bind("codes").onChange} />`
        }
        ${
          draft.length > 1 &&
          html`<div class="flush"><${Button} look="quiet small" icon="close" onClick=${() => onChange(draft.toSpliced(index, 1))}>Remove this question<//></div>`
        }
      </section>`;
  }

  const named = draft.map((question) => ({ ...question, id: question.id || "question" }));
  return html`
    ${draft.map(questionCard)}
    <div class="row flush">
      <${Button} look="quiet small" icon="plus" onClick=${() => onChange([...draft, newQuestion()])}>Add a question<//>
      <${DialogButton} look="quiet small" icon="upload"
        dialog=${(close) => html`<${CodeframeUpload} questions=${named} onRead=${onFile} onClose=${close} />`}>
        Take the codes from a file
      <//>
    </div>`;
}
