import { plural } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { DialogButton } from "../parts/buttons.js";
import { codeOptions, Select } from "../parts/controls.js";
import { Card } from "../parts/layout.js";
import { CellDialog } from "../review/coded-items.js";
import { codeLabel } from "../words.js";

const roughly = (share) => `${Math.round(share * 100)}%`;

function CellButton({ cell, question, children }) {
  const dialog = (close) => html`<${CellDialog} cell=${cell} question=${question} onClose=${close} />`;
  return html`<${DialogButton} look="small" dialog=${dialog}>${children}<//>`;
}

function Pair({ pair, question }) {
  const [machine, human] = pair.codes;
  const label = (id) => codeLabel(question, id);
  const definition = (id) => html`
    <div class="definition">
      <strong><bdi>${label(id)}</bdi></strong>
      <p class="user-text" dir="auto">${question.codes.find((code) => code.id === id).definition ?? "It has no definition."}</p>
    </div>`;
  return html`
    <hr />
    <div>
      <h3>The machine says <bdi>${label(machine)}</bdi> where coders say <bdi>${label(human)}</bdi></h3>
      <p class="muted small">
        ${`${plural(pair.items, "item")}, making ${roughly(pair.share)} of all confusions. ${roughly(pair.one_way)} of it goes this way.`}
      </p>
    </div>
    <div class="grid">${pair.codes.map(definition)}</div>
    <div class="row">
      <${CellButton} cell=${{ human, machine }} question=${question}>Read these items<//>
      ${pair.one_way < 1 && html`<${CellButton} cell=${{ human: machine, machine: human }} question=${question}>Read those that go the other way<//>`}
    </div>`;
}

export function Conflation({ conflation: { summary, pairs }, question }) {
  const { link } = useProject();
  return html`
    <${Card} title="Are some codes taken for each other?">
      <p>${summary}</p>
      ${pairs.map((pair) => html`<${Pair} key=${JSON.stringify(pair.codes)} pair=${pair} question=${question} />`)}
      ${
        pairs.length > 0 &&
        html`<p class="muted small">To mend it, <a href=${link("codeframe")}>sharpen the definitions</a>, run the machine again, and compare the runs.</p>`
      }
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
