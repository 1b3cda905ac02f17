import { html } from "../../shared/preact.js";
import { decimal, NOTHING, range } from "../words.js";
import { numberColumn } from "./table.js";

/** An estimate in a table: its value, then its interval. An undefined one says why. */
export function Figure({ of, write = decimal }) {
  if (of.value === null) {
    return html`<span class="muted" title=${of.reason}>${NOTHING}<span class="visually-hidden">${of.reason}</span></span>`;
  }
  return html`<span class="figure">${write(of.value)} ${of.low !== null && html`<small>${range(of, write)}</small>`}</span>`;
}

export const figureColumn = (head, estimate, write) =>
  numberColumn(head, (row) => html`<${Figure} of=${estimate(row)} write=${write} />`);

/** Large figures side by side. Each is a Stat. */
export function Stats({ children }) {
  return html`<dl class="stats">${children}</dl>`;
}

export function Stat({ label, value, children }) {
  return html`
    <div>
      <dt>${label}</dt>
      <dd class="stat-value">${value}</dd>
      <dd class="muted small">${children}</dd>
    </div>`;
}

export function EstimateStat({ label, of, write = decimal }) {
  const detail =
    of.low === null ? of.reason : html`95% interval <span class="range">${range(of, write)}</span>`;
  return html`<${Stat} label=${label} value=${write(of.value)}>${detail}<//>`;
}
