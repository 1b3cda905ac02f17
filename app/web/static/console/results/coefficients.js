// The tables of coefficients, for a sample and for the calculator alike.
import { count } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Figure, figureColumn } from "../parts/figures.js";
import { Card, Sentences } from "../parts/layout.js";
import { column, numberColumn, Table } from "../parts/table.js";
import { decimal, listed, percent } from "../words.js";

export const COEFFICIENTS = {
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

const writerOf = (name) => (name === "raw_agreement" ? percent : decimal);

/** `groups` names the raters that get a column. */
export function Coefficients({ level, groups, about }) {
  const given = Object.keys(COEFFICIENTS).filter((name) => groups.some((raters) => level[raters][name]));
  const cell = (raters) => (name) =>
    level[raters][name] && html`<${Figure} of=${level[raters][name]} write=${writerOf(name)} />`;
  const columns = [
    column("Coefficient", (name) => COEFFICIENTS[name]),
    ...groups.map((raters) => numberColumn(RATERS[raters], cell(raters))),
  ];
  return html`<${Card} title="Coefficients" about=${about}><${Table} label="Coefficients" columns=${columns} rows=${given} /><//>`;
}

export function Pairs({ pairs, coefficient }) {
  const rows = pairs.filter((pair) => pair.raw_agreement.n > 0);
  if (rows.length === 0) return null;
  const figure = (name) => figureColumn(COEFFICIENTS[name], (pair) => pair[name], writerOf(name));
  const columns = [
    column("Raters", ({ raters }) => listed(raters)),
    numberColumn("Items", (pair) => count(pair.raw_agreement.n)),
    figure(rows[0][coefficient] ? coefficient : "cohen_kappa"),
    figure("raw_agreement"),
  ];
  return html`<${Card} title="Each pair of raters"><${Table} label="Figures by pair" columns=${columns} rows=${rows} /><//>`;
}

export function Method({ agreement: { method, warnings } }) {
  return html`<${Card} title="Method"><p>${method}</p>${warnings.length > 0 && html`<${Sentences} of=${warnings} />`}<//>`;
}
