import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { Card } from "../parts/layout.js";
import { CellButton } from "../review/coded-items.js";
import { codeLabel } from "../words.js";

const roughly = (share) => `${Math.round(share * 100)}%`;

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
      <h3>The machine says “<bdi>${label(machine)}</bdi>” where coders say “<bdi>${label(human)}</bdi>”</h3>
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
