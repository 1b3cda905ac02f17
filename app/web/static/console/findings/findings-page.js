import { path } from "../../shared/api.js";
import { html } from "../../shared/preact.js";
import { Badge, Empty, ErrorNotice } from "../../shared/ui.js";
import { useLoad } from "../../shared/use-load.js";
import { useProject } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { useFields } from "../hooks/use-fields.js";
import { useLatest } from "../hooks/use-latest.js";
import { Button } from "../parts/buttons.js";
import { byId, questionOptions, Select } from "../parts/controls.js";
import { Card, Loaded, PageHead } from "../parts/layout.js";
import { actionsColumn, column, Table } from "../parts/table.js";
import { same } from "../same.js";
import { codeLabel } from "../words.js";
import { Choices, requestOf, toLink, valuesOf } from "./choices.js";
import { RegressionResult, SharesResult } from "./result.js";

function titleOf({ shares, regression }, question) {
  const { code, by, outcome } = shares ?? regression;
  const subject = code ? `“${codeLabel(question, code)}”` : question.id;
  if (regression) return outcome ? `${outcome}, explained by ${subject}` : `What goes with ${subject}`;
  if (question.kind === "number") return `The mean of ${subject}${by ? `, by ${by}` : ""}`;
  return code ? `The share of ${subject}${by ? `, by ${by}` : ""}` : "How common each code is";
}

function Finding({ request, found, question, kept }) {
  const { api, address, link } = useProject();
  const keep = useAction(() => api.post(`${address}/findings`, request).then(kept.reload));
  const isThis = (other) => same(valuesOf(other), valuesOf(request));
  const asked = request.shares ?? { ...request.regression, kind: "regression" };
  const plan = link("plan", { ...toLink(asked), run: found.run, figure: "finding" });
  const actions = html`
    ${(asked.code || question.kind === "number") && html`<${Button} look="quiet" href=${plan}>Plan a narrower interval<//>`}
    ${
      kept.data.findings.some((each) => isThis(each.request))
        ? html`<${Badge} tone="success" icon="check">Kept for the annex<//>`
        : html`<${Button} aria-busy=${keep.busy} onClick=${keep.run}>Keep for the annex<//>`
    }`;
  return html`
    <${Card} title=${titleOf(request, question)} actions=${actions}>
      ${keep.error && html`<${ErrorNotice} error=${keep.error} />`}
      <${request.shares ? SharesResult : RegressionResult} found=${found} question=${question} />
    <//>`;
}

function Kept({ kept, onShow }) {
  const { api, address } = useProject();
  const drop = useAction((id) => api.delete(`${address}/findings/${id}`).finally(kept.reload));
  const columns = [
    column("Finding", ({ title }) => title),
    actionsColumn(
      ({ id, title, request }) => html`
        <${Button} look="small" aria-label="Show ${title}" onClick=${() => onShow(request)}>Show<//>
        <${Button} look="small quiet" aria-label="Remove ${title}" onClick=${() => drop.run(id)}>Remove<//>`,
    ),
  ];
  return html`
    <${Card} title="Kept for the annex" about="Each has its own methods sentence there, and follows the answers as they come.">
      ${drop.error && html`<${ErrorNotice} error=${drop.error} />`}
      <${Table} label="Kept findings" columns=${columns} rows=${kept.data.findings} />
    <//>`;
}

/** It opens on the finding that was kept last. */
function Findings({ columns, kept }) {
  const { api, address, codeframes, samples, labelledRuns } = useProject();
  const fields = useFields(valuesOf(kept.data.findings.at(-1)?.request));
  const { values, set, bind } = fields;
  const chosen = samples.filter(({ id, withdrawn_at }) =>
    values.sample ? id === values.sample : !withdrawn_at,
  );
  const asked = chosen.flatMap((sample) =>
    codeframes[sample.codeframe_version - 1].questions.filter(({ id }) => sample.questions.includes(id)),
  );
  const questions = new Map(asked.map((each) => [each.id, each]));
  const question = questions.get(values.question) ?? questions.get(chosen.at(-1).question);
  const request = requestOf(
    question.id === values.question || !values.question ? values : { ...values, code: "" },
    question,
  );

  async function load() {
    if (!request) return null;
    const where = address + (request.sample ? path`/samples/${request.sample}` : "");
    const reply = request.shares
      ? api.get(`${where}/shares`, request.shares)
      : api.post(`${where}/regression`, request.regression);
    return { request, found: await reply };
  }
  const state = useLatest(load, [JSON.stringify(request)]);
  const groups = state.data?.found.groups?.map(({ value }) => value).filter(Boolean) ?? [];

  function show(result) {
    if (!result)
      return html`<${Empty} icon="bars" title="Choose a predictor"><p>The model is fitted as you choose.</p><//>`;
    const { question: id, codeframe_version: version } = result.found;
    const scored = codeframes[version - 1].questions.find((each) => each.id === id);
    return html`<${Finding} key=${JSON.stringify(result.request)} ...${result} question=${scored} kept=${kept} />`;
  }
  const first =
    questions.size > 1 &&
    html`<${Select} label="Question" options=${questionOptions([...questions.values()])} value=${question.id} onChange=${(id) => set({ question: id, code: "" })} />`;
  return html`
    <${Choices} fields=${fields} question=${question} columns=${columns} groups=${groups} first=${first}>
      ${samples.length > 1 && html`<${Select} label="Answers from" none="Every sample" options=${byId(samples)} ...${bind("sample")} />`}
      ${labelledRuns.length > 1 && html`<${Select} label="Labels from" none="The sampled run" options=${byId(labelledRuns)} ...${bind("run")} />`}
    <//>
    <${Loaded} state=${state}>${show}<//>
    ${kept.data.findings.length > 0 && html`<${Kept} kept=${kept} onShow=${(shown) => set(valuesOf(shown))} />`}`;
}

export default function FindingsPage() {
  const { api, address, samples, link } = useProject();
  const columns = useLoad(() => api.get(`${address}/columns`), []);
  const kept = useLoad(() => api.get(`${address}/findings`), []);
  const page = ({ context, meta }) =>
    html`<${Loaded} state=${kept}>${() => html`<${Findings} columns=${[...new Set([...meta, ...context])]} kept=${kept} />`}<//>`;
  return html`
    <${PageHead} title="Findings"
      about="What your coders would have found had they coded every item. Even labels that pass can hide or invent a difference." />
    ${
      samples.some(({ withdrawn_at }) => !withdrawn_at)
        ? html`<${Loaded} state=${columns}>${page}<//>`
        : html`<${Empty} icon="bars" title="Findings need human answers"><${Button} look="primary" href=${link("plan")}>Plan a sample<//><//>`
    }`;
}
