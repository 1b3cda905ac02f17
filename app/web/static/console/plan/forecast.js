import { count, plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { Button } from "../parts/buttons.js";
import { Stat, Stats } from "../parts/figures.js";
import { More, Sentences } from "../parts/layout.js";
import { column, countColumn, numberColumn, Table } from "../parts/table.js";
import { codeLabel, decimal, headlineName, listed, NOTHING, plusMinus } from "../words.js";

const LIKELY = 0.75;

function inWords({ size, population, seen, practice, unrepresented, looks, run, goal }) {
  const sentences = [
    `Your coders will see ${count(size)} of ${plural(population, "item")}, in random order.`,
    seen > 0 &&
      `Earlier samples hold ${count(seen)} others, which are not drawn again: the rest are weighted to stand for them.`,
    unrepresented > 0 &&
      `Left out, because earlier samples hold every one like them: ${plural(unrepresented, "item")}.`,
    practice > 0 && `Left out as practice: ${plural(practice, "item")}.`,
    !run &&
      "With no run, you get your coders’ agreement, and figures but no verdict for any run that you add later.",
    run && goal === "drift" && "Once they are coded, the wave joins the trend.",
    run &&
      goal !== "drift" &&
      `Figures update live, and the verdict is checked at ${listed(looks.map(({ items }) => count(items)))} items.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function Precision({ plan: { expected, simple, coefficient, goal, run }, inPoints }) {
  const name = headlineName(coefficient);
  if (!run)
    return html`<${Stat} label="Precision of coders’ ${name}" value=${plusMinus(expected.benchmark)}>95% interval<//>`;
  const points = (width) => (width === null ? NOTHING : `±${(100 * width).toFixed(1)} points`);
  const [label, figure, write] =
    expected.finding !== null
      ? ["the finding", "finding", inPoints ? points : plusMinus]
      : goal === "human_level"
        ? ["the gap to humans", "gap", plusMinus]
        : [name, "headline", plusMinus];
  return html`<${Stat} label="Precision of ${label}" value=${write(expected[figure])}>simple random: ${write(simple[figure])}<//>`;
}

/** Nobody knows the machine's agreement yet, so for a threshold it helps more to say what would pass. */
function Prospect({ plan: { goal, chance, passes_from, coefficient } }) {
  const name = headlineName(coefficient);
  if (goal === "threshold") {
    return (
      passes_from !== null &&
      html`<${Stat} label="Should pass if ${name} is" value=${decimal(passes_from)}>or more<//>`
    );
  }
  const [label, condition] =
    goal === "drift"
      ? ["Chance of an alarm", `within four waves, if ${name} falls by 0.2`]
      : ["Chance of showing it", "if agreement is as expected"];
  const shown = chance > 0.99 ? "Over 99%" : `${Math.round(100 * chance)}%`;
  return html`<${Stat} label=${label} value=${shown}>${condition}<//>`;
}

function Details({ plan: { strata, expected, simple }, question }) {
  const spread = [
    column("Stratum", ({ id, codes }) =>
      codes.length === 1 ? id.replace(codes[0], () => codeLabel(question, codes[0])) : id,
    ),
    countColumn("Population", "population"),
    countColumn("Drawn", "size"),
    numberColumn("Double-coded", (stratum) => count(Math.round(stratum.double_coded))),
    numberColumn("Weight", ({ weight }) => weight.toFixed(1)),
  ];
  const figures = [
    ["Machine against humans", (widths) => widths.headline],
    ["Between humans", (widths) => widths.benchmark],
    ["The gap", (widths) => widths.gap],
    ...question.codes.map(({ id, label }) => [`Recall of ${label}`, (widths) => widths.recall[id] ?? null]),
  ];
  const precision = [
    column("Figure", ([name]) => name),
    numberColumn("This plan", ([, of]) => plusMinus(of(expected))),
    numberColumn("Simple random", ([, of]) => plusMinus(of(simple))),
  ];
  return html`
    <${More} title="How the items are spread"><${Table} label="Planned strata" columns=${spread} rows=${strata} /><//>
    <${More} title="Precision of each figure"><${Table} label="Expected precision" columns=${precision} rows=${figures} /><//>`;
}

/** What a plan promises. */
export function Forecast({ plan, question, inPoints, onResize }) {
  const { chance, size_needed: needed } = plan;
  const showsChance = chance !== null && plan.expected.finding === null;
  return html`
    ${
      !plan.representative &&
      html`<${Notice} tone="warning" title="This sample could give no verdict">
        Earlier samples hold all of some kinds of item, so what is left cannot stand for the whole. Import more items first.
      <//>`
    }
    <${Stats}>
      <${Stat} label="Answers needed" value=${count(plan.answers)}>on ${plural(plan.size, "item")}<//>
      <${Precision} plan=${plan} inPoints=${inPoints} />
      ${showsChance && html`<${Prospect} plan=${plan} />`}
    <//>
    <p>${inWords(plan)}</p>
    ${
      showsChance &&
      plan.goal !== "threshold" &&
      chance < LIKELY &&
      needed > plan.size &&
      html`<div class="row">
        <p>About ${count(needed)} items would raise the chance to 80%.</p>
        <${Button} look="small" onClick=${() => onResize(needed)}>Plan for ${count(needed)}<//>
      </div>`
    }
    ${plan.notes.length > 0 && html`<div class="definition small"><${Sentences} of=${plan.notes} /></div>`}
    ${(plan.run || plan.strata.length > 1) && html`<${Details} plan=${plan} question=${question} />`}`;
}
