import { count } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { Button } from "./buttons.js";

/**
 * A column is {head, cell(row), look}, or false to leave it out. The first one heads its row.
 * Rows past `most` wait behind a button.
 */
export function Table({ label, columns, rows, most = 25 }) {
  const [all, setAll] = useState(false);
  const shown = columns.filter(Boolean);
  const cell = (row) => (column, index) =>
    index === 0
      ? html`<th scope="row" class=${column.look}><bdi>${column.cell(row)}</bdi></th>`
      : html`<td class=${column.look}>${column.cell(row)}</td>`;
  const head = ({ head, look }) =>
    html`<th scope="col" class=${look}><span class=${look === "actions" ? "visually-hidden" : ""}>${head}</span></th>`;
  return html`
    <div class="table-scroll" tabindex="0" role="region" aria-label=${label}>
      <table>
        <thead><tr>${shown.map(head)}</tr></thead>
        <tbody>${(all ? rows : rows.slice(0, most)).map((row) => html`<tr>${shown.map(cell(row))}</tr>`)}</tbody>
      </table>
    </div>
    ${
      rows.length > most &&
      html`<div><${Button} look="small" onClick=${() => setAll(!all)}>
        ${all ? "Show fewer" : `Show all ${count(rows.length)}`}
      <//></div>`
    }`;
}

export const column = (head, cell, look) => ({ head, cell, look });
export const numberColumn = (head, cell) => column(head, cell, "number");
export const countColumn = (head, name) => numberColumn(head, (row) => count(row[name]));
export const actionsColumn = (cell) => column("Actions", (row) => html`<div>${cell(row)}</div>`, "actions");
export const textColumn = (head, cell) =>
  column(head, (row) => html`<div class="user-text excerpt" dir="auto">${cell(row)}</div>`, "prose");

/** The buttons for a usePages. */
export function Pager({ pages }) {
  if (!pages.previous && !pages.next) return null;
  return html`
    <div class="row end">
      <span class="muted small">Page ${pages.number}</span>
      <${Button} look="small" disabled=${!pages.previous} onClick=${pages.previous}>Previous<//>
      <${Button} look="small" disabled=${!pages.next} onClick=${pages.next}>Next<//>
    </div>`;
}
