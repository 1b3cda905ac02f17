import { path } from "../../shared/api.js";
import { html, useState } from "../../shared/preact.js";
import { ErrorNotice, Notice } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { filledIn, useFields } from "../hooks/use-fields.js";
import { useLatest } from "../hooks/use-latest.js";
import { Button } from "../parts/buttons.js";
import { byId, byName, byVersion, Check, Select } from "../parts/controls.js";
import { download } from "../parts/download.js";
import { FormDialog } from "../parts/form.js";
import { Card, PageHead } from "../parts/layout.js";
import { RevealWarning } from "../parts/reveal-warning.js";
import { Working } from "../parts/working.js";

const FORMATS = Object.entries({
  xlsx: "Excel",
  csv: "CSV",
  sav: "SPSS",
  parquet: "Parquet",
  jsonl: "JSON Lines",
});
const VALUES = Object.entries({ labels: "Their labels", ids: "Their ids" });
const LAYOUTS = Object.entries({
  delimited: "In one cell",
  mentions: "A column for each mention",
  indicators: "0 or 1 for each code",
});
const SHAPES = Object.entries({ long: "A row for each rating", wide: "A column for each rater" });

/** `reveals` is {sample, run} for a file that shows labels item by item. It warns first if that would cost anything. */
function ExportButton({ address, query, reveals, look, children }) {
  const { api, address: project } = useProject();
  const [asking, setAsking] = useState(false);
  const [notice, setNotice] = useState(null);
  const cost = useLatest(
    async () => reveals && api.get(`${project}/reveal-cost`, reveals),
    [JSON.stringify(reveals)],
  );

  async function save() {
    const response = await download(api, address, filledIn(query));
    setNotice(response.headers.get("Blindpair-Notice"));
  }
  const action = useAction(async () => {
    // Coding may have begun since the page was opened.
    if (reveals && (await api.get(`${project}/reveal-cost`, reveals)).unblinds.length > 0) setAsking(true);
    else await save();
  });
  return html`
    <div class="row">
      <${Button} icon="download" look=${look} aria-busy=${action.busy} onClick=${action.run}>${children}<//>
      ${action.busy && html`<${Working} otherwise="Preparing the file" />`}
    </div>
    ${cost.data && html`<p class="muted small">${cost.data.text}</p>`}
    ${action.error && html`<${ErrorNotice} error=${action.error} />`}
    ${notice && html`<${Notice} tone="warning" title="Some cells were altered">${decodeURIComponent(notice)}<//>`}
    ${
      asking &&
      html`<${FormDialog} title="Export while coding is open?" submit="Export, and log the reveal" onClose=${() => setAsking(false)} onSubmit=${save}>
        <${RevealWarning} ...${reveals} />
      <//>`
    }`;
}

function Sources({ bind }) {
  const { labelledRuns, samples } = useProject();
  const runs = [...(samples.some(({ run }) => run) ? [["", "The sampled runs"]] : []), ...byId(labelledRuns)];
  return html`
    ${labelledRuns.length > 1 && html`<${Select} label="Labels from" options=${runs} ...${bind("run")} />`}
    ${samples.length > 1 && html`<${Select} label="Answers from" none="Every sample" options=${byId(samples)} ...${bind("sample")} />`}`;
}

function Analysis({ format }) {
  const { address } = useProject();
  const { values, bind } = useFields({ texts: false });
  return html`
    <${Card} title="The data set for analysis"
      about="Every item with its label, its human answer, and a corrected value for each code. The plain mean of that value in any group is the group’s corrected share, in R, Python, SPSS or a pivot table.">
      <div class="choices"><${Sources} bind=${bind} /></div>
      <${Check} label="With the texts" ...${bind("texts")} />
      <${ExportButton} look="primary" address="${address}/exports/analysis" query=${{ ...values, format }} reveals=${filledIn({ run: values.run })}>Export for analysis<//>
    <//>`;
}

function Coded({ format }) {
  const { address, project, labelledRuns, samples } = useProject();
  const run = samples.some((sample) => sample.run) ? "" : labelledRuns.at(-1)?.id;
  const { values, bind } = useFields({ run, values: "labels", layout: "delimited", texts: true });
  return html`
    <${Card} title="The coded data set"
      about="Every item with your adjudicated code, else the coders’, else the machine’s, and which it was. Use it to look items up: its counts still carry the machine’s errors.">
      <div class="choices">
        <${Sources} bind=${bind} />
        <${Select} label="Write codes as" options=${VALUES} ...${bind("values")} />
        ${project.questions.some(({ kind }) => kind === "multiple") && html`<${Select} label="Several codes" options=${LAYOUTS} ...${bind("layout")} />`}
      </div>
      <${Check} label="With the texts and the other columns" ...${bind("texts")} />
      <${ExportButton} address="${address}/exports/coded" query=${{ ...values, format }} reveals=${filledIn({ run: values.run })}>Export the coded data<//>
    <//>`;
}

function Ratings({ format }) {
  const { address, labelledRuns, samples, query } = useProject();
  const { values, bind } = useFields({ sample: query.sample, shape: "long" });
  const { sample: id, ...options } = values;
  const sample = samples.find((each) => each.id === id) ?? samples.at(-1);
  return html`
    <${Card} title="Every rating, with its weight" about="Labels and answers with strata and inclusion probabilities, so that R or Stata can reproduce the figures.">
      <div class="choices">
        ${samples.length > 1 && html`<${Select} label="Sample" options=${byId(samples)} ...${bind("sample")} value=${sample.id} />`}
        ${labelledRuns.length > 1 && html`<${Select} label="Run" none="The sample’s own" options=${byId(labelledRuns)} ...${bind("run")} />`}
        ${sample.questions.length > 1 && html`<${Select} label="Question" none="All" options=${byName(sample.questions)} ...${bind("question")} />`}
        <${Select} label="Shape" options=${SHAPES} ...${bind("shape")} />
      </div>
      <${ExportButton} address=${address + path`/samples/${sample.id}/exports/ratings`} query=${{ ...options, format }}
        reveals=${filledIn({ sample: sample.id, run: options.run })}>Export the ratings<//>
    <//>`;
}

function Codeframe({ format }) {
  const { address, codeframes } = useProject();
  const { values, bind } = useFields({ version: codeframes.length });
  const versions = byVersion(codeframes);
  return html`
    <${Card} title="The codeframe" about="Codes, definitions, examples and nets. It reveals no label or answer.">
      ${versions.length > 1 && html`<div class="choices"><${Select} label="Version" options=${versions} ...${bind("version")} /></div>`}
      <${ExportButton} address="${address}/exports/codeframe" query=${{ ...values, format }}>Export the codeframe<//>
    <//>`;
}

export default function ExportsPage() {
  const { project, samples } = useProject();
  const { values, bind } = useFields({ format: "xlsx" });
  return html`
    <${PageHead} title="Exports" about="Files that show labels or answers are recorded in the audit log." />
    <div class="choices"><${Select} label="Format" options=${FORMATS} ...${bind("format")} /></div>
    ${samples.length > 0 && html`<${Analysis} format=${values.format} />`}
    ${project.item_count > 0 && html`<${Coded} format=${values.format} />`}
    ${samples.length > 0 && html`<${Ratings} format=${values.format} />`}
    <${Codeframe} format=${values.format} />`;
}
