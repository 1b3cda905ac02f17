import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Empty } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { usePages } from "../hooks/use-pages.js";
import { Loaded, PageHead } from "../parts/layout.js";
import { column, Pager, Table, textColumn } from "../parts/table.js";
import { asText, listed, moment } from "../words.js";

const ENTRIES_A_PAGE = 25;
const secret = ({ member, role }) => `${role === "submitter" ? "token" : "link"} for ${member}`;

const SENTENCES = {
  drawn: ({ sample, size, run }) => `Drew ${sample}: ${plural(size, "item")}${run ? ` of ${run}` : ""}`,
  topped_up: ({ sample, size }) => `Topped up ${sample} to ${plural(size, "item")}`,
  closed: ({ sample, unanswered }) => `Closed ${sample}, with ${plural(unanswered, "answer")} still due`,
  reopened: ({ sample }) => `Reopened ${sample}`,
  revealed: ({ what, sample }) => `Revealed labels or answers: ${what}${sample ? ` of ${sample}` : ""}`,
  opened_for_review: ({ sample, items }) => `Opened and froze ${plural(items, "item")} of ${sample}`,
  adjudicated: ({ sample, item }) => `Adjudicated item ${item} of ${sample}`,
  answers_imported: ({ sample, answers }) => `Imported ${plural(answers, "answer")} as ${sample}`,
  codeframe_corrected: ({ labels }) =>
    `Corrected ${listed(labels.map(({ from, to }) => `“${from}” to “${to}”`))}`,
  codeframe_changed: ({ version }) => `Saved version ${version} of the codeframe`,
  context_changed: ({ context }) => `Set the context to ${listed(context) || "nothing"}`,
  labels_mapped: ({ run, count, raw, value }) =>
    `Mapped “${raw}” to ${asText(value)} in ${run}: ${plural(count, "label")}`,
  token_issued: (detail) => `Made a ${detail.role}’s ${secret(detail)}`,
  token_replaced: (detail) => `Made a new ${secret(detail)}`,
  token_revoked: ({ member }) => `Revoked the access of ${member}`,
};

const COLUMNS = [
  column("When", ({ at }) => moment(at), "nowrap plain-head"),
  column("Who", ({ actor }) => actor),
  textColumn("What", ({ action, detail }) => SENTENCES[action]?.(detail) ?? `${action}: ${asText(detail)}`),
];

export default function AuditPage() {
  const { api, address } = useProject();
  const pages = usePages((cursor) => api.get(`${address}/audit`, { limit: ENTRIES_A_PAGE, cursor }));
  const log = ({ entries }) =>
    entries.length
      ? html`<${Table} label="Entries" columns=${COLUMNS} rows=${entries} /><${Pager} pages=${pages} />`
      : html`<${Empty} icon="clock" title="Nothing is logged yet"><p>The first entry comes with a draw or an invitation.</p><//>`;
  return html`
    <${PageHead} title="Audit log" about="Draws, reveals, and changes to the codeframe or to access, newest first. Nobody can edit it." />
    <div class="card stack"><${Loaded} state=${pages}>${log}<//></div>`;
}
