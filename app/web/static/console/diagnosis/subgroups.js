import { plural } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { useLoad } from "../../shared/use-load.js";
import { useProject } from "../context.js";
import { byName, Select } from "../parts/controls.js";
import { figureColumn } from "../parts/figures.js";
import { Card, Loaded } from "../parts/layout.js";
import { column, countColumn, Table } from "../parts/table.js";
import { useFigures } from "../results/use-figures.js";
import { asText, capital, headlineName } from "../words.js";

function Groups({ by }) {
  function table({ groups, unlisted, coefficient }) {
    const columns = [
      column(by, ({ value }) => asText(value ?? "") || "(blank)"),
      countColumn("Sampled items", "items"),
      figureColumn(
        `${capital(headlineName(coefficient))}, with its 95% interval`,
        (group) => group.machine_human,
      ),
    ];
    // A group with no figure is left out: were it one item, its value could be the machine's rationale.
    const rows = groups.filter((group) => group.machine_human.value !== null);
    const leftOut = unlisted + groups.length - rows.length;
    return html`
      ${rows.length > 0 && html`<${Table} label="Agreement by ${by}" columns=${columns} rows=${rows} />`}
      ${leftOut > 0 && html`<p class="muted small">Left out, with too little coded to give a figure: ${plural(leftOut, "group")}.</p>`}`;
  }
  return html`<${Loaded} state=${useFigures("subgroups", { by })}>${table}<//>`;
}

export function Subgroups() {
  const { api, address } = useProject();
  const columns = useLoad(() => api.get(`${address}/columns`), []);
  const [by, setBy] = useState("");

  function choice({ context, meta }) {
    const names = [...meta, ...context];
    if (names.length === 0)
      return html`<p class="muted">The items have no other columns to group them by.</p>`;
    return html`
      <div class="choices"><${Select} label="Group by" none="Choose a column…" options=${byName(names)} value=${by} onChange=${setBy} /></div>
      ${by && html`<${Groups} key=${by} by=${by} />`}`;
  }

  return html`
    <${Card} title="Does the machine do worse on some items?" about="Its agreement with your coders by wave, language or any other column.">
      <${Loaded} state=${columns}>${choice}<//>
    <//>`;
}
