// The live view: the answer first, then what it rests on.
import { html } from "../../shared/preact.js";
import { useScope } from "../context.js";
import { EstimateStat, Stats } from "../parts/figures.js";
import { Card, Loaded, Sentences } from "../parts/layout.js";
import { capital, headlineName, percent, signed } from "../words.js";
import { Answer } from "./answer.js";
import { Chart } from "./chart.js";
import { Checklist } from "./checklist.js";
import { ErrorsByCode, HeatMap } from "./heat-map.js";
import { SampleProgress } from "./progress.js";
import { Stale } from "./stale.js";
import { useAgreement, useFigures } from "./use-figures.js";

function Headline({ agreement: { coefficient, machine_human, human_human, gap, run }, stamp }) {
  const name = headlineName(coefficient);
  const raw = (run ? machine_human : human_human).raw_agreement;
  return html`
    <${Card} title="${capital(name)}, with its interval" about="Agreement beyond chance, weighted back to all the items.">
      <${Stats}>
        ${run && html`<${EstimateStat} label="Machine and coders" of=${machine_human[coefficient]} />`}
        <${EstimateStat} label="Human benchmark" of=${human_human[coefficient]} />
        ${run && html`<${EstimateStat} label="Gap" of=${gap} write=${signed} />`}
        <${EstimateStat} label="Raw agreement" of=${raw} write=${percent} />
      <//>
      <${Chart} name="headline" stamp=${stamp} />
      ${run && html`<h3>How the interval narrows</h3><${Chart} name="history" stamp=${stamp} />`}
    <//>`;
}

function Details({ question, stamp }) {
  return html`
    <${question.kind === "multiple" ? ErrorsByCode : HeatMap} question=${question} stamp=${stamp} />
    <${Card} title="Code by code"
      about="Recall: of what coders gave a code, how much the machine found. Precision: of what the machine gave it, how much coders confirmed.">
      <${Chart} name="codes" stamp=${stamp} />
    <//>`;
}

function Live({ agreement, stamp }) {
  const question = useScope().questionIn(agreement.codeframe_version);
  const checklist = useFigures("checklist", {}, stamp);
  const started = agreement.n.coded > 0;
  return html`
    <${Answer} agreement=${agreement} question=${question} />
    <${Stale} reasons=${agreement.stale} />
    ${started && html`<${Headline} agreement=${agreement} stamp=${stamp} />`}
    <${SampleProgress} />
    ${started && agreement.run && html`<${Details} question=${question} stamp=${stamp} />`}
    ${started && agreement.warnings.length > 0 && html`<${Card} title="Warnings"><${Sentences} of=${agreement.warnings} /><//>`}
    <${Loaded} state=${checklist}>${({ checks }) => html`<${Checklist} checks=${checks} />`}<//>`;
}

export default function OverviewPage() {
  const live = useAgreement();
  return html`<${Loaded} state=${live}>${(agreement) => html`<${Live} agreement=${agreement} stamp=${live.stamp} />`}<//>`;
}
