import { html, useEffect, useRef } from "../../shared/preact.js";
import { CodeframeUpload } from "../files/codeframe-upload.js";
import { Button, DialogButton } from "../parts/buttons.js";
import { Input, Select } from "../parts/controls.js";
import { CodeRow } from "./code-row.js";
import { KINDS, mergeCode, moved, newCode, newQuestion } from "./draft.js";

/** Lines pasted from a spreadsheet: a label, and after a tab its definition. */
function pastedCodes(event) {
  const lines = event.clipboardData
    .getData("text/plain")
    .split(/\r?\n/)
    .filter((line) => line.trim());
  return lines.length > 1 ? lines.map((line) => newCode(...line.split("\t"))) : [];
}

function Codes({ question, uses, canMerge, onChange }) {
  const { codes } = question;
  const list = useRef(null);
  const added = useRef(false);
  useEffect(() => {
    if (added.current) list.current.lastElementChild.querySelector("input").focus();
    added.current = false;
  }, [codes.length]);

  function add() {
    added.current = true;
    onChange([...codes, newCode()]);
  }

  const actions = (code, index) => ({
    move: (step) => onChange(moved(codes, index, step)),
    remove: () => onChange(codes.toSpliced(index, 1)),
    merge: canMerge && ((into) => onChange(mergeCode(codes, code, into))),
    paste(event) {
      const pasted = pastedCodes(event);
      if (pasted.length === 0) return;
      event.preventDefault();
      onChange(codes.toSpliced(index + 1, 0, ...pasted).filter((each) => each.id || each.label));
    },
  });

  return html`
    <div class="codes">
      <div class="code-row code-head" aria-hidden="true">
        <span /><span>Label</span><span>Definition, shown to coders</span><span class="code-uses">${uses && "Used"}</span>
      </div>
      <ol class="plain" ref=${list}>
        ${codes.map(
          (
            code,
            index,
          ) => html`<${CodeRow} key=${code.key} code=${code} number=${index + 1} question=${question}
            uses=${uses?.get(code.id)} actions=${actions(code, index)}
            onChange=${(changed) => onChange(codes.with(index, changed))} />`,
        )}
      </ol>
    </div>
    <div class="row spread">
      <${Button} look="small" icon="plus" onClick=${add}>Add a code<//>
      <span class="muted small">Or paste a list into any label.</span>
    </div>`;
}

/** `usesOf(question)` gives a Map of how often the machine used each code; `extra(question, bind)` more fields. */
export function CodeframeEditor({ draft, onChange, onFile, usesOf, extra, canMerge }) {
  function questionCard(question, index) {
    const bind = (name) => ({
      value: question[name],
      onChange: (value) => onChange(draft.with(index, { ...question, [name]: value })),
    });
    return html`
      <section key=${question.key} class="card stack" aria-label="Question ${index + 1}">
        <div class="question-head">
          <${Input} label="Question that coders see" placeholder=${question.id} required=${!question.id} ...${bind("prompt")} />
          <${Select} label="The answer is" options=${Object.entries(KINDS)} ...${bind("kind")} />
          ${!question.saved && html`<${Input} label="Short name, for files" pattern="[^=]*" placeholder="From the question" ...${bind("id")} />`}
        </div>
        ${extra?.(question, bind)}
        <${Codes} question=${question} uses=${usesOf?.(question)} canMerge=${canMerge} onChange=${bind("codes").onChange} />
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
