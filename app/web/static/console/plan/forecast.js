import { count, plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Stat, Stats } from "../parts/figures.js";
import { More, Sentences } from "../parts/layout.js";
import { column, countColumn, numberColumn, Table } from "../parts/table.js";
import { codeLabel, headlineName, listed, plusMinus } from "../words.js";

function inWords({ size, population, unlabelled, looks }, hasRun) {
  return [
    `Your coders will see ${count(size)} of ${plural(population, "item")}, in random order.`,
    unlabelled > 0 && `Left out, because the run has no label for them: ${plural(unlabelled, "item")}.`,
    hasRun
      ? `Figures update live, and the verdict is checked at ${listed(looks.map(({ items }) => count(items)))} items.`
      : "With no run, you get your coders’ agreement, and figures but no verdict for any run that you add later.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a plan promises. */
export function Forecast({ plan, question, hasRun }) {
  const { expected, simple } = plan;
  const name = headlineName(plan.coefficient);
  const strata = [
    column("Stratum", ({ id }) => codeLabel(question, id)),
    countColumn("Population", "population"),
    countColumn("Drawn", "size"),
    numberColumn("Double-coded", (stratum) => count(Math.round(stratum.double_coded))),
    numberColumn("Weight", ({ weight }) => weight.toFixed(1)),
  ];
  const recall = [
    column("Code", ({ label }) => label),
    numberColumn("This plan", ({ id }) => plusMinus(expected.recall[id] ?? null)),
    numberColumn("Simple random", ({ id }) => plusMinus(simple.recall[id] ?? null)),
  ];
  const precision = hasRun
    ? html`
        <${Stat} label="Precision of ${name}" value=${plusMinus(expected.headline)}>simple random: ${plusMinus(simple.headline)}<//>
        <${Stat} label="Of the gap to humans" value=${plusMinus(expected.gap)}>the benchmark: ${plusMinus(expected.benchmark)}<//>`
    : html`<${Stat} label="Precision of coders’ ${name}" value=${plusMinus(expected.benchmark)}>95% interval<//>`;
  return html`
    <${Stats}>
      <${Stat} label="Answers needed" value=${count(plan.answers)}>on ${plural(plan.size, "item")}<//>
      ${precision}
    <//>
    <p>${inWords(plan, hasRun)}</p>
    ${plan.notes.length > 0 && html`<div class="definition small"><${Sentences} of=${plan.notes} /></div>`}
    ${
      hasRun &&
      html`
        <${More} title="How the items are spread"><${Table} label="Planned strata" columns=${strata} rows=${plan.strata} /><//>
        <${More} title="Precision of each code’s recall"><${Table} label="Expected precision of recall" columns=${recall} rows=${question.codes} /><//>`
    }`;
}
