import { html, useState } from "../../shared/preact.js";
import { Card } from "../parts/layout.js";
import { CellDialog } from "../review/coded-items.js";
import { Chart } from "./chart.js";

export function HeatMap({ question, stamp }) {
  const [cell, setCell] = useState(null);
  return html`
    <${Card} title="Where the machine and your coders differ"
      about="The diagonal is agreement. Choose a cell, by mouse or with the arrow keys and Enter, to read its items.">
      <${Chart} name="confusion" stamp=${stamp} onCell=${setCell} />
      ${cell && html`<${CellDialog} cell=${cell} question=${question} onClose=${() => setCell(null)} />`}
    <//>`;
}
