import { html, useMemo, useState } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { useLeaveWarning } from "../hooks/use-leave-warning.js";
import { Button } from "../parts/buttons.js";
import { Form } from "../parts/form.js";
import { PageHead } from "../parts/layout.js";
import { listed } from "../words.js";
import { fromDraft, toDraft, withQuestions } from "./draft.js";
import { CodeframeEditor } from "./editor.js";
import { Versions } from "./versions.js";

const SAVED = {
  none: () => "Nothing had changed.",
  corrected: () => "The labels are corrected everywhere. There is no new version.",
  new_version: (version) => `Saved as version ${version}. Samples already drawn keep their own version.`,
};

/** The labels of the codes that a save would drop with nothing to take their place. */
function unmerged(questions, draft) {
  return questions.flatMap(({ id, codes }) => {
    const edited = draft.find((question) => question.id === id)?.codes ?? [];
    const kept = new Set(edited.flatMap((code) => [code.id, ...code.merged]));
    return codes.filter((code) => !kept.has(code.id)).map((code) => code.label);
  });
}

function CodeframeForm() {
  const { api, address, project, runs, refresh } = useProject();
  const stored = useMemo(
    () => project.questions.map((question) => ({ ...toDraft(question), saved: true })),
    [JSON.stringify(project.questions)],
  );
  const [edited, setEdited] = useState(null);
  const [outcome, setOutcome] = useState("");
  const draft = edited ?? stored;
  const lost = unmerged(project.questions, draft);
  useLeaveWarning(edited !== null);

  async function save() {
    const { change, version } = await api.put(`${address}/codeframe`, fromDraft(draft));
    await refresh();
    setEdited(null);
    setOutcome(SAVED[change](version));
  }

  const beside = html`
    ${edited && html`<${Button} look="quiet" onClick=${() => setEdited(null)}>Discard changes<//>`}
    <span class="muted" role="status">${!edited && outcome}</span>`;
  return html`
    <${Form} submit="Save the codeframe" byButtonOnly disabled=${!edited} onSubmit=${save} beside=${beside}>
      <${CodeframeEditor} canMerge draft=${draft} onChange=${setEdited}
        onFile=${(questions) => setEdited(withQuestions(draft, questions))} />
      ${
        lost.length > 0 &&
        runs.length > 0 &&
        html`<${Notice} tone="warning" title="Removed without a merge: ${listed(lost)}">
          Existing runs could not be scored against the new version. To keep them usable, discard this and merge
          each code into another.
        <//>`
      }
    <//>`;
}

export default function CodeframePage() {
  return html`
    <${PageHead} title="Codeframe"
      about="Correcting a label’s spelling changes nothing else. Any other edit makes a new version, and earlier results stay as they were." />
    <${CodeframeForm} />
    <${Versions} />`;
}
