import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { usePages } from "../hooks/use-pages.js";
import { Loaded } from "../parts/layout.js";
import { actionsColumn, column, Pager, Table, textColumn } from "../parts/table.js";
import { asText } from "../words.js";

const ITEMS_A_PAGE = 10;

/** Items as coders would see them. Their hidden columns may hold a label, so those are never shown. */
export function ItemList({ shown = [], unlabelledBy, action }) {
  const { api, address, project } = useProject();
  const load = (cursor) =>
    api.get(`${address}/items`, { limit: ITEMS_A_PAGE, cursor, unlabelled_by: unlabelledBy });
  const pages = usePages(load, [project.item_count, JSON.stringify(shown)]);
  const columns = [
    column("Id", ({ id }) => id, "id"),
    textColumn("Text", ({ text }) => text),
    ...shown.map((name) => column(name, ({ context, meta }) => asText({ ...meta, ...context }[name] ?? ""))),
    action && actionsColumn(action),
  ];
  const list = ({ items }) =>
    items.length
      ? html`<${Table} label="Items" columns=${columns} rows=${items} />`
      : html`<p class="muted">This run has labelled every item.</p>`;
  return html`
    <${Loaded} state=${pages}>${list}<//>
    <${Pager} pages=${pages} />`;
}
