import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { BlankLabelsChoice, ItemColumns, LabelColumns } from "../files/columns.js";
import { FirstRows } from "../files/findings.js";
import { Provenance } from "../files/provenance.js";
import { Upload } from "../files/upload.js";
import { binding } from "../hooks/use-fields.js";
import { Button } from "../parts/buttons.js";
import { Input, Select } from "../parts/controls.js";
import { listed, TEXT_FORMATS } from "../words.js";
import { Step } from "./steps.js";

function check(fields) {
  return ["/api/previews/items", { ...fields, no_labels: fields.label_columns?.length === 0 || undefined }];
}

function summary({ added, unchanged, blank, labels }) {
  return [
    `Found ${plural(added, "item")}, ${labels ? "with the machine’s labels" : "and no machine labels"}.`,
    !labels && "If a column holds them, pick it below.",
    blank > 0 && `Left out: ${plural(blank, "row")} with no text.`,
    unchanged > 0 && `Counted once: ${plural(unchanged, "repeated row")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function Example() {
  return html`
    <div class="example stack tight">
      <p class="muted small">A sheet like this is all you need. The labels can also come later.</p>
      <table aria-label="An example sheet">
        <thead><tr><th>id</th><th>text</th><th>model’s code</th></tr></thead>
        <tbody>
          <tr><td>1</td><td>It got too expensive for what it is</td><td>Price</td></tr>
          <tr><td>2</td><td>Nobody ever answered the phone</td><td>Service</td></tr>
        </tbody>
      </table>
    </div>`;
}

function AboutItems({ report: { columns, candidates, format }, bind }) {
  const groups = [...new Set([...candidates.cluster, ...columns.context, ...columns.meta])];
  const hint = "Texts from one user, document or prompt are alike, and the intervals then allow for it.";
  const likely =
    candidates.cluster.length > 0
      ? ` In this file, that could be ${listed(candidates.cluster.slice(0, 3))}.`
      : "";
  return html`
    <div class="grid">
      ${
        groups.length > 0 &&
        html`<${Select} label="Do several items come from one source?" hint=${hint + likely} ...${bind("cluster")}
          none="No, each stands alone" options=${groups.map((name) => [name, `Yes, by ${name}`])} />`
      }
      <${Select} label="Show texts as" options=${TEXT_FORMATS} ...${bind("format")} value=${bind("format").value || format} />
    </div>`;
}

export function ProjectName(props) {
  return html`<${Input} label="Project name" required maxlength="1000" ...${props} />`;
}

export function FileStep({ start, file, onFile, onAbout, onSubmit, onSkip }) {
  const bind = binding(start.about, onAbout);
  const name = html`<${ProjectName} ...${bind("name")} />`;
  return html`
    <${Step} name="File" title="Start from a spreadsheet"
      about="One row for each text, with the code that the machine gave it." />
    ${
      !file &&
      start.fileName &&
      html`<${Notice} title="Pick up where you left off">
        Choose <bdi>${start.fileName}</bdi> again. What you had entered is kept.
      <//>`
    }
    <div class="card stack">
      <${Upload} title="Drop your file here" chosen=${file} initial=${start.choices} onFile=${onFile} check=${check}
        summary=${summary} submit="Continue" final=${false} onSubmit=${onSubmit}
        options=${(report, choices) => report.labels && html`<${BlankLabelsChoice} choices=${choices} />`}>
        ${(report, choices) => html`
          <${ItemColumns} report=${report} choices=${choices} isNew />
          <${LabelColumns} report=${report} choices=${choices} />
          <${FirstRows} report=${report} />
          ${report.labels && html`<p class="muted small">The labels stay hidden here, in case you will code too.</p>`}
          <hr />
          <${AboutItems} report=${report} bind=${bind} />
          ${report.labels ? html`<${Provenance} bind=${bind}>${name}<//>` : html`<div class="grid">${name}</div>`}`}
      <//>
    </div>
    ${!file && html`<${Example} /><div class="row centred"><${Button} look="small" onClick=${onSkip}>Start without a file<//></div>`}`;
}
