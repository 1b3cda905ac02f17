import { html } from "../../shared/preact.js";
import { newQuestion, toDraft, withQuestions } from "../codeframe/draft.js";
import { CodeframeEditor } from "../codeframe/editor.js";
import { Button } from "../parts/buttons.js";
import { Select } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { Step } from "./steps.js";

const USUAL_PROMPT = "Which code fits this text?";

/** Each question's `source` names the slot of columns that holds its labels. */
export function proposedDraft(questions) {
  if (questions.length === 0) return [{ ...newQuestion(), id: "question", prompt: USUAL_PROMPT }];
  const prompt = (question) => question.prompt || (questions.length === 1 ? USUAL_PROMPT : "");
  return questions.map((question) => ({
    ...toDraft(question),
    prompt: prompt(question),
    source: question.id,
  }));
}

/** A file's only question is the sheet's only question, whatever each of them calls it. */
function withFile(draft, questions) {
  const [only] = draft;
  if (draft.length > 1 || questions.some(({ id }) => id === only.id)) return withQuestions(draft, questions);
  if (questions.length === 1) return withQuestions([{ ...only, id: questions[0].id }], questions);
  return questions.map(toDraft);
}

export function CodeframeStep({ start: { draft, slots }, report, onChange, onBack, onSubmit, children }) {
  const sources = [
    ["", "None in this file"],
    ...slots.map((slot) => [slot.question, slot.columns.join(", ")]),
  ];
  const source = (question, bind) =>
    slots.length > 0 &&
    (draft.length > 1 || !question.source) &&
    html`<div class="grid thirds"><${Select} label="Its machine labels" options=${sources} ...${bind("source")} /></div>`;
  const usesOf = ({ source }) => (source ? new Map(Object.entries(report.code_counts[source])) : undefined);
  const about = slots.length
    ? "These are what the machine said. Remove any that is no real code, add any that it never gave, and define them for your coders."
    : "List the codes that your coders choose from, or take them from a file.";

  return html`
    <${Step} name="Codeframe" title="Confirm the codeframe" about=${about} />
    <${Form} submit="Create the project" byButtonOnly onSubmit=${onSubmit}
      beside=${html`<${Button} look="quiet" onClick=${onBack}>Back<//>`}>
      ${children}
      <${CodeframeEditor} draft=${draft} onChange=${onChange} usesOf=${usesOf} extra=${source}
        onFile=${(questions) => onChange(withFile(draft, questions))} />
    <//>`;
}
