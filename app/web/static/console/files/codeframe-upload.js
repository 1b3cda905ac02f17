import { Dialog } from "../../shared/dialog.js";
import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { KINDS } from "../codeframe/draft.js";
import { questionOptions, Select } from "../parts/controls.js";
import { column, Table, textColumn } from "../parts/table.js";
import { columnOptions } from "./columns.js";
import { Upload } from "./upload.js";

const PARTS = { code: "Code", label: "Label", definition: "Definition", examples: "Examples", net: "Net" };
const COLUMNS = [
  column("Code", (code) => code.id),
  column("Label", (code) => code.label),
  textColumn("Definition", (code) => code.definition),
];

const codesIn = (report) => report.questions.flatMap((question) => question.codes);
const summary = (report) =>
  `${plural(codesIn(report).length, "code")} for ${plural(report.questions.length, "question")}.`;

/** Reads a codeframe into the editor, which is where it gets saved. `questions` are those already there. */
export function CodeframeUpload({ questions, onRead, onClose }) {
  const [first] = questions;
  const check = (fields) => ["/api/previews/codeframe", { question: first.id, ...fields }];

  /** A file that does not say what kind a question is leaves it the kind that it was. */
  function take({ report, choices }) {
    const isStated = (read) => choices.kind || report.columns.kind || read.kind !== "single";
    const alone = questions.length === 1 && report.questions.length === 1;
    const before = (read) => (alone ? first : questions.find(({ id }) => id === read.id));
    const kindOf = (read) => (isStated(read) ? read : (before(read) ?? read)).kind;
    onRead(report.questions.map((read) => ({ ...read, kind: kindOf(read) })));
    onClose();
  }

  const part = (report, choices, [name, words]) => html`
    <${Select} label="${words} column" none=${report.columns[name] ? "Find it" : "None found"} options=${columnOptions(report)}
      ...${choices.bind(`${name}_column`)} value=${choices.values[`${name}_column`] ?? report.columns[name]} />`;
  return html`
    <${Dialog} wide title="Codeframe from a file" onClose=${onClose}>
      <p class="muted">A row for each code. Columns for its label, definition, examples, net and question are optional.</p>
      <${Upload} title="Drop the codeframe here" submit="Use these codes" summary=${summary} check=${check} onSubmit=${take} keepsRows=${false}
        options=${(_, choices) => html`<${Select} label="Kind of question" ...${choices.bind("kind")}
          none="As the file says, or unchanged" options=${Object.entries(KINDS)} />`}>
        ${(report, choices) => html`
          <div class="grid thirds">
            ${Object.entries(PARTS).map((each) => part(report, choices, each))}
            ${
              questions.length > 1 &&
              !report.columns.question &&
              html`<${Select} label="Question" ...${choices.bind("question")} value=${choices.values.question ?? first.id}
                options=${questionOptions(questions)} />`
            }
          </div>
          ${report.questions.length > 0 && html`<${Table} label="Codes in the file" columns=${COLUMNS} rows=${codesIn(report)} most=${8} />`}`}
      <//>
    <//>`;
}
