import { html, useState } from "../../shared/preact.js";
import { codeOptions, Select } from "../parts/controls.js";
import { Card } from "../parts/layout.js";
import { CellButton, CellDialog } from "../review/coded-items.js";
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

/** A multiple question has no heat map, so its items are opened a code at a time. */
export function ErrorsByCode({ question }) {
  const [code, setCode] = useState(question.codes[0].id);
  return html`
    <${Card} title="Read the items behind a code">
      <div class="choices"><${Select} label="Code" options=${codeOptions(question)} value=${code} onChange=${setCode} /></div>
      <div class="row">
        <${CellButton} cell=${{ human: code, machine: null }} question=${question}>The machine missed it<//>
        <${CellButton} cell=${{ human: null, machine: code }} question=${question}>Only the machine gave it<//>
        <${CellButton} cell=${{ human: code, machine: code }} question=${question}>Both gave it<//>
      </div>
    <//>`;
}
