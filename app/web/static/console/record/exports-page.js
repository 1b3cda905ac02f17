import { path } from "../../shared/api.js";
import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { filledIn, useFields } from "../hooks/use-fields.js";
import { DialogButton } from "../parts/buttons.js";
import { byId, byVersion, Check, Select } from "../parts/controls.js";
import { DownloadButton, download } from "../parts/download.js";
import { FormDialog } from "../parts/form.js";
import { Card, PageHead } from "../parts/layout.js";
import { RevealWarning } from "../parts/reveal-warning.js";

const FORMATS = Object.entries({ xlsx: "Excel", csv: "CSV", sav: "SPSS", jsonl: "JSON Lines" });
const VALUES = Object.entries({ labels: "Their labels", ids: "Their ids" });
const LAYOUTS = Object.entries({
  delimited: "In one cell",
  mentions: "A column for each mention",
  indicators: "0 or 1 for each code",
});
const SHAPES = Object.entries({ long: "A row for each rating", wide: "A column for each rater" });

/** An export that shows labels item by item. While any of `samples` is open, it warns first. */
function RevealButton({ address, query, samples, children }) {
  const { api } = useProject();
  const open = samples.filter((sample) => !sample.closed_at).map(({ id }) => id);
  if (open.length === 0) return html`<${DownloadButton} address=${address} query=${query}>${children}<//>`;
  const dialog = (close) => html`
    <${FormDialog} title="Export while coding is open?" submit="Export, and log the reveal" onClose=${close}
      onSubmit=${() => download(api, address, query)}>
      <${RevealWarning} open=${open} />
    <//>`;
  return html`<${DialogButton} icon="download" dialog=${dialog}>${children}<//>`;
}

function Coded({ format }) {
  const { address, project, labelledRuns, samples } = useProject();
  const run = samples.at(-1)?.run ?? labelledRuns.at(-1)?.id;
  const { values, bind } = useFields({ run, values: "labels", layout: "delimited", texts: true });
  return html`
    <${Card} title="The coded data set"
      about="Every item by your own id, with your adjudicated code where there is one, else the coders’, else the machine’s, and which it was.">
      <div class="choices">
        ${labelledRuns.length > 1 && html`<${Select} label="Labels from" options=${byId(labelledRuns)} ...${bind("run")} />`}
        ${samples.length > 1 && html`<${Select} label="Answers from" options=${[["", "Every sample"], ...byId(samples)]} ...${bind("sample")} />`}
        <${Select} label="Write codes as" options=${VALUES} ...${bind("values")} />
        ${project.questions.some(({ kind }) => kind === "multiple") && html`<${Select} label="Several codes" options=${LAYOUTS} ...${bind("layout")} />`}
      </div>
      <${Check} label="With the texts and the other columns" ...${bind("texts")} />
      <div class="row">
        <${RevealButton} address="${address}/exports/coded" query=${filledIn({ ...values, format })} samples=${samples}>Export the coded data<//>
      </div>
    <//>`;
}

function Ratings({ format }) {
  const { address, project, labelledRuns, samples, query } = useProject();
  const { values, bind } = useFields({ sample: query.sample, shape: "long" });
  const { sample: id, ...options } = values;
  const sample = samples.find((each) => each.id === id) ?? samples.at(-1);
  return html`
    <${Card} title="Every rating, with its weight" about="Labels and answers with strata and inclusion probabilities, so that R or Stata can reproduce the figures.">
      <div class="choices">
        ${samples.length > 1 && html`<${Select} label="Sample" options=${byId(samples)} ...${bind("sample")} value=${sample.id} />`}
        ${labelledRuns.length > 1 && html`<${Select} label="Run" options=${[["", "The sample’s own"], ...byId(labelledRuns)]} ...${bind("run")} />`}
        ${project.questions.length > 1 && html`<${Select} label="Question" options=${[["", "All"], ...byId(project.questions)]} ...${bind("question")} />`}
        <${Select} label="Shape" options=${SHAPES} ...${bind("shape")} />
      </div>
      <div class="row">
        <${RevealButton} address=${address + path`/samples/${sample.id}/exports/ratings`} query=${filledIn({ ...options, format })}
          samples=${[sample]}>Export the ratings<//>
      </div>
    <//>`;
}

function Codeframe({ format }) {
  const { address, codeframes } = useProject();
  const { values, bind } = useFields({ version: codeframes.length });
  const versions = byVersion(codeframes);
  return html`
    <${Card} title="The codeframe" about="Codes, definitions, examples and nets. It reveals no label or answer.">
      ${versions.length > 1 && html`<div class="choices"><${Select} label="Version" options=${versions} ...${bind("version")} /></div>`}
      <div class="row"><${DownloadButton} address="${address}/exports/codeframe" query=${{ ...values, format }}>Export the codeframe<//></div>
    <//>`;
}

export default function ExportsPage() {
  const { project, samples } = useProject();
  const { values, bind } = useFields({ format: "xlsx" });
  return html`
    <${PageHead} title="Exports" about="Files that show labels or answers are recorded in the audit log." />
    <div class="choices"><${Select} label="Format" options=${FORMATS} ...${bind("format")} /></div>
    ${project.item_count > 0 && html`<${Coded} format=${values.format} />`}
    ${samples.length > 0 && html`<${Ratings} format=${values.format} />`}
    <${Codeframe} format=${values.format} />`;
}
