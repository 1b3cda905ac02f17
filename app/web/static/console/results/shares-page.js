import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { useScope } from "../context.js";
import { figureColumn } from "../parts/figures.js";
import { Card, Loaded } from "../parts/layout.js";
import { column, numberColumn, Table } from "../parts/table.js";
import { codeLabel, percent } from "../words.js";
import { Chart } from "./chart.js";
import { useFigures } from "./use-figures.js";

function Shares({ shares }) {
  const { questionIn, stamp } = useScope();
  const question = questionIn(shares.codeframe_version);
  const columns = [
    column("Code", ({ code }) => codeLabel(question, code)),
    shares.run && numberColumn("The machine’s share", ({ machine }) => percent(machine)),
    figureColumn("Corrected share, with its 95% interval", ({ corrected }) => corrected, percent),
  ];
  return html`
    ${
      shares.left_out_share > 0 &&
      html`<${Notice} tone="warning">
        The corrected shares leave out ${percent(shares.left_out_share)} of the items, whose strata have no answer yet.
      <//>`
    }
    <${Card} title="How common each code really is"
      about="The share of all ${plural(shares.population, "item")} that your coders would give each code, estimated from the sample.">
      <${Chart} name="shares" stamp=${stamp} />
      <${Table} label="Shares" columns=${columns} rows=${shares.codes} />
      ${shares.invalid > 0 && html`<p class="muted small">The machine gave no valid code to ${percent(shares.invalid)} of the items.</p>`}
    <//>`;
}

export default function SharesPage() {
  return html`<${Loaded} state=${useFigures("shares")}>${(shares) => html`<${Shares} shares=${shares} />`}<//>`;
}
