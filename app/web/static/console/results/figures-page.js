import { count } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { useScope } from "../context.js";
import { useFields } from "../hooks/use-fields.js";
import { Select, Switch } from "../parts/controls.js";
import { Figure, figureColumn } from "../parts/figures.js";
import { Card, Loaded, Sentences } from "../parts/layout.js";
import { column, countColumn, numberColumn, Table } from "../parts/table.js";
import { codeLabel, decimal, listed, percent } from "../words.js";
import { useFigures } from "./use-figures.js";

const COEFFICIENTS = {
  cohen_kappa: "Cohen’s kappa",
  linear_kappa: "Linear kappa",
  quadratic_kappa: "Quadratic kappa",
  fleiss_kappa: "Fleiss’ kappa",
  krippendorff_alpha: "Krippendorff’s alpha",
  gwet_ac1: "Gwet’s AC1",
  gwet_ac2: "Gwet’s AC2",
  raw_agreement: "Raw agreement",
};
const RATERS = {
  machine_human: "Machine and coders",
  human_human: "Between coders",
  all_raters: "All raters",
};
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

function Coefficients({ level }) {
  const given = Object.keys(COEFFICIENTS).filter(
    (name) => level.machine_human[name] ?? level.all_raters[name],
  );
  const cell = (raters) => (name) =>
    level[raters][name] &&
    html`<${Figure} of=${level[raters][name]} write=${name === "raw_agreement" ? percent : decimal} />`;
  const columns = [
    column("Coefficient", (name) => COEFFICIENTS[name]),
    ...Object.entries(RATERS).map(([raters, head]) => numberColumn(head, cell(raters))),
  ];
  return html`<${Table} label="Coefficients" columns=${columns} rows=${given} />`;
}

function Figures({ agreement, ofNets }) {
  const { sample, questionIn } = useScope();
  const { coefficient, warnings } = agreement;
  const level = (ofNets && agreement.nets) || agreement;
  const question = questionIn(agreement.codeframe_version);
  const codes = [
    column(ofNets ? "Net" : "Code", ({ code }) => codeLabel(question, code)),
    figureColumn("Recall", (row) => row.recall),
    figureColumn("Precision", (row) => row.precision),
    figureColumn("F1", (row) => row.f1),
    figureColumn("Kappa", (row) => row.cohen_kappa),
    figureColumn("Share", (row) => row.prevalence, percent),
  ];
  const pairs = [
    column("Raters", ({ raters }) => listed(raters)),
    numberColumn("Items", (pair) => count(pair.raw_agreement.n)),
    figureColumn(COEFFICIENTS[coefficient], (pair) => pair[coefficient] ?? pair.cohen_kappa),
    figureColumn("Raw agreement", (pair) => pair.raw_agreement, percent),
  ];
  return html`
    <${Card} title="Coefficients" about="The verdict rests on ${COEFFICIENTS[coefficient]}."><${Coefficients} level=${level} /><//>
    <${Card} title=${ofNets ? "Each net" : "Each code"}><${Table} label="Figures by code" columns=${codes} rows=${level.codes} /><//>
    ${level.pairs.length > 0 && html`<${Card} title="Each pair of raters"><${Table} label="Figures by pair" columns=${pairs} rows=${level.pairs} /><//>`}
    <${Card} title="Strata"><${Table} label="Strata" columns=${STRATA} rows=${sample.strata} /><//>
    <${Card} title="Method">
      <p>${agreement.method}</p>
      ${warnings.length > 0 && html`<${Sentences} of=${warnings} />`}
    <//>`;
}

export function FiguresPage() {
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
