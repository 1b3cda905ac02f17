// What the server found in a file.
import { count, plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { Sentences } from "../parts/layout.js";
import { column, Table, textColumn } from "../parts/table.js";

const FIRST_ROWS = 4;

// The server writes for scripts too: it names fields, and lists every column that could be the text.
const REWORDINGS = [
  [/^The text could be in .*/s, "Several columns hold text. Under Text column, choose the one to be coded."],
  ["set skip_unknown_items", "tick “Leave out rows whose item is not in the project”"],
  ["set blank_labels to unlabelled", "say so under “How the file is read”"],
];
const reworded = (message) => REWORDINGS.reduce((text, [old, fresh]) => text.replace(old, fresh), message);

export function Problems({ report: { problems, warnings } }) {
  const byRow = problems.filter(({ row }) => row !== null);
  const general = problems.filter(({ row }) => row === null).map(({ message }) => reworded(message));
  const columns = [column("Row", ({ row }) => row), column("Problem", ({ message }) => reworded(message))];
  return html`
    ${general.length > 0 && html`<${Notice} tone="warning" title="Before you go on"><${Sentences} of=${general} /><//>`}
    ${
      byRow.length > 0 &&
      html`
        <${Notice} tone="danger" title="${plural(byRow.length, "problem")} in the file">
          Nothing is imported until they are mended. Change the columns here, or correct the file and choose it again.
        <//>
        <${Table} label="Problems by row" columns=${columns} rows=${byRow} most=${8} />`
    }
    ${warnings.length > 0 && html`<${Notice}><${Sentences} of=${warnings.map(reworded)} /><//>`}`;
}

/** Only what coders will see. Any other column could give away a label to a lead who also codes. */
export function FirstRows({ report: { file, columns, problems } }) {
  if (!columns.text) return null;
  const names = file.columns.map(({ name }) => name);
  const cell = (name) => (row) => row.cells[names.indexOf(name)];
  const context = problems.length ? [] : columns.context.filter((name) => names.includes(name));
  const shown = [
    columns.id ? column(columns.id, cell(columns.id), "id") : column("Row", ({ row }) => row, "id"),
    textColumn(columns.text, cell(columns.text)),
    ...context.map((name) => column(name, cell(name))),
  ];
  const rows = file.first_rows.filter((row) => cell(columns.text)(row)?.trim()).slice(0, FIRST_ROWS);
  return html`<${Table} label="The first rows" columns=${shown} rows=${rows} />`;
}

const sentence = (parts) => `${parts.filter(Boolean).join(", ")}.`;

export function itemsFound({ added, unchanged, blank }) {
  return sentence([
    plural(added, "new item"),
    unchanged && `${count(unchanged)} already there`,
    blank && `${plural(blank, "blank row")} left out`,
  ]);
}

export function labelsFound({ labels }) {
  if (!labels) return "";
  return sentence([
    plural(labels.added, "new label"),
    labels.replaced && `${count(labels.replaced)} replaced`,
    labels.unchanged && `${count(labels.unchanged)} already there`,
    labels.invalid && `${count(labels.invalid)} outside the codeframe`,
    labels.failed && plural(labels.failed, "failed call"),
  ]);
}
