import { Dialog } from "../../shared/dialog.js";
import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { DialogButton } from "../parts/buttons.js";
import { Card } from "../parts/layout.js";
import { actionsColumn, column, Table, textColumn } from "../parts/table.js";
import { codeLabel, listed, moment, questionName } from "../words.js";

const meaning = ({ label, ...rest }) => JSON.stringify(rest);

function questionChanges(before, after, mapping) {
  const old = new Map(before.codes.map((code) => [code.id, code]));
  const labels = (codes) => listed(codes.map((code) => code.label));
  const added = after.codes.filter((code) => !old.has(code.id));
  const redefined = after.codes.filter(
    (code) => old.has(code.id) && meaning(old.get(code.id)) !== meaning(code),
  );
  const gone = before.codes.filter((code) => !after.codes.some(({ id }) => id === code.id));
  const fate = ({ id, label }) =>
    Object.hasOwn(mapping, id)
      ? `Merged ${label} into ${codeLabel(after, mapping[id])}.`
      : `Removed ${label}.`;
  return [
    added.length && `Added ${labels(added)}.`,
    redefined.length && `Redefined ${labels(redefined)}.`,
    ...gone.map(fate),
  ].filter(Boolean);
}

function changes(before, after) {
  if (!before) return "The first version.";
  const find = (codeframe, id) => codeframe.questions.find((question) => question.id === id);
  const found = [
    ...after.questions.flatMap((question) =>
      find(before, question.id)
        ? questionChanges(find(before, question.id), question, after.mapping[question.id] ?? {})
        : [`Added the question “${questionName(question)}”.`],
    ),
    ...before.questions
      .filter(({ id }) => !find(after, id))
      .map((each) => `Removed the question “${questionName(each)}”.`),
  ];
  return found.join(" ") || "Changed a question’s wording, kind or order.";
}

function VersionDialog({ codeframe, onClose }) {
  const columns = [
    column("Code", (code) => code.label),
    textColumn("Definition", (code) => code.definition),
    column("Net", (code) => code.parent),
  ];
  return html`
    <${Dialog} wide title="Codeframe, version ${codeframe.version}" onClose=${onClose}>
      ${codeframe.questions.map(
        (question) => html`
          <h3><bdi>${questionName(question)}</bdi></h3>
          <${Table} label="Codes of ${question.id}" columns=${columns} rows=${question.codes} />`,
      )}
    <//>`;
}

export function Versions() {
  const { codeframes } = useProject();
  const columns = [
    column("Version", ({ version }) => version),
    column("Saved", ({ created_at }) => moment(created_at), "nowrap"),
    column("What changed", (codeframe) => changes(codeframes[codeframe.version - 2], codeframe), "prose"),
    actionsColumn(
      (codeframe) => html`<${DialogButton} look="small" aria-label="View version ${codeframe.version}"
        dialog=${(close) => html`<${VersionDialog} codeframe=${codeframe} onClose=${close} />`}>View<//>`,
    ),
  ];
  return html`<${Card} title="Versions"><${Table} label="Versions" columns=${columns} rows=${codeframes.toReversed()} /><//>`;
}
