import { plural } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { Empty, Notice } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { ColumnsUpload } from "../files/columns-upload.js";
import { ItemsUpload } from "../files/items-upload.js";
import { useLatest } from "../hooks/use-latest.js";
import { byName, Picks, Select } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { Card, Loaded, PageHead } from "../parts/layout.js";
import { go } from "../router.js";
import { same } from "../same.js";
import { ImportButton } from "./import-button.js";
import { ItemList } from "./item-list.js";
import { Imports, WithdrawButton } from "./withdrawal.js";

function ContextColumns({ columns, onSaved }) {
  const { api, address } = useProject();
  const [chosen, setChosen] = useState(columns.context);
  const options = byName([...columns.context, ...columns.meta]);
  if (options.length === 0) return null;

  async function save() {
    await api.put(`${address}/columns`, { context: chosen });
    onSaved();
  }

  return html`
    <${Card} title="Context" about="Coders see the text, and only the columns that you pick here. One that gives away the machine’s labels is refused.">
      <${Form} submit="Save the context" look="" onSubmit=${save} disabled=${same(chosen, columns.context)}>
        <${Picks} label="Also shown to coders" options=${options} none="Nothing else" value=${chosen} onChange=${setChosen} />
      <//>
    <//>`;
}

function ItemsCard({ shown, onDone }) {
  const { project, runs, query, link } = useProject();
  const unlabelledBy = query.unlabelled_by;
  const options = [["", "Every item"], ...runs.map(({ id }) => [id, `Unlabelled by ${id}`])];
  const filter = html`<${Select} quiet label="Items to list" options=${options} value=${unlabelledBy}
    onChange=${(run) => go(link("items", { unlabelled_by: run }))} />`;
  return html`
    <${Card} title=${unlabelledBy ? "Unlabelled items" : plural(project.item_count, "item")} actions=${html`${runs.length > 0 && filter}<${WithdrawButton} what="chosen items" onDone=${onDone}>Withdraw by id…<//>`}
      about=${unlabelledBy && "Those where a label is missing. Failed calls count too, until a sample is drawn from the run."}>
      <${ItemList} key=${unlabelledBy} shown=${shown} unlabelledBy=${unlabelledBy}
        action=${({ id }) => html`<${WithdrawButton} look="quiet small" aria-label="Withdraw ${id}" what="the item ${id}" chosen=${{ items: [id] }} onDone=${onDone}>Withdraw<//>`} />
    <//>`;
}

function Items({ onDone }) {
  const { api, address, project } = useProject();
  const state = useLatest(() => api.get(`${address}/columns`), [project]);
  const cards = (columns) => html`
    <${ItemsCard} shown=${columns.context} onDone=${onDone} />
    <${ContextColumns} key=${JSON.stringify(columns)} columns=${columns} onSaved=${state.reload} />`;
  return html`<${Loaded} state=${state}>${cards}<//>`;
}

export default function ItemsPage() {
  const { project } = useProject();
  const [outcome, setOutcome] = useState(null);
  return html`
    <${PageHead} title="Items" about="The texts, as coders see them. Labels and hidden columns are not shown here.">
      ${project.item_count > 0 && html`<${ImportButton} look="" title="Add columns" upload=${ColumnsUpload} onDone=${setOutcome} />`}
      <${ImportButton} title="Import items" upload=${ItemsUpload} onDone=${setOutcome} />
    <//>
    ${outcome && html`<${Notice} tone="success">${outcome}<//>`}
    ${
      project.item_count
        ? html`<${Items} onDone=${setOutcome} />`
        : html`<div class="card"><${Empty} icon="upload" title="No items yet"><p>Import a file with one row for each text.</p><//></div>`
    }
    <${Imports} onDone=${setOutcome} />`;
}
