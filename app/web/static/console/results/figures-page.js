import { html } from "../../shared/preact.js";
import { useScope } from "../context.js";
import { useFields } from "../hooks/use-fields.js";
import { Select, Switch } from "../parts/controls.js";
import { figureColumn } from "../parts/figures.js";
import { Card, Loaded } from "../parts/layout.js";
import { column, countColumn, Table } from "../parts/table.js";
import { codeLabel, percent } from "../words.js";
import { COEFFICIENTS, Coefficients, Method, Pairs } from "./coefficients.js";
import { useFigures } from "./use-figures.js";

const CONFIDENCES = [80, 90, 95, 99].map((level) => [level / 100, `${level}%`]);
const INTERVALS = [
  ["default", "Smoothed bootstrap"],
  ["percentile", "Percentile, to reproduce a paper"],
];
const LEVELS = [
  ["codes", "Codes"],
  ["nets", "Nets"],
];
const STRATA = [
  column("Stratum", ({ id }) => id),
  countColumn("Population", "population"),
  countColumn("Drawn", "size"),
  countColumn("Coded", "coded"),
  countColumn("To double-code", "double_coded"),
];

function Figures({ agreement, ofNets }) {
  const { sample, questionIn } = useScope();
  const { coefficient, run } = agreement;
  const level = (ofNets && agreement.nets) || agreement;
  const question = questionIn(agreement.codeframe_version);
  const groups = [...(run ? ["machine_human"] : []), "human_human", "all_raters"];
  const codes = [
    column(ofNets ? "Net" : "Code", ({ code }) => codeLabel(question, code)),
    run && figureColumn("Recall", (row) => row.recall),
    run && figureColumn("Precision", (row) => row.precision),
    run && figureColumn("F1", (row) => row.f1),
    run && figureColumn("Kappa", (row) => row.cohen_kappa),
    figureColumn("Share", (row) => row.prevalence, percent),
  ];
  return html`
    <${Coefficients} level=${level} groups=${groups} about="The headline figure is ${COEFFICIENTS[coefficient]}." />
    <${Card} title=${ofNets ? "Each net" : "Each code"}><${Table} label="Figures by code" columns=${codes} rows=${level.codes} /><//>
    <${Pairs} pairs=${level.pairs} coefficient=${coefficient} />
    <${Card} title="Strata"><${Table} label="Strata" columns=${STRATA} rows=${sample.strata} /><//>
    <${Method} agreement=${agreement} />`;
}

export default function FiguresPage() {
  const { values, bind } = useFields({ confidence: 0.95, interval: "default", level: "codes" });
  const { level, ...options } = values;
  const state = useFigures("agreement", options);
  return html`
    <div class="choices">
      <${Select} label="Confidence" options=${CONFIDENCES} ...${bind("confidence")} />
      <${Select} label="Intervals" options=${INTERVALS} ...${bind("interval")} />
      ${state.data?.nets && html`<${Switch} label="Level" options=${LEVELS} ...${bind("level")} />`}
    </div>
    <div class="stack loose">
      <${Loaded} state=${state}>${(agreement) => html`<${Figures} agreement=${agreement} ofNets=${level === "nets"} />`}<//>
    </div>`;
}
