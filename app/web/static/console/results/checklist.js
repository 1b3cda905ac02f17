import { Icon } from "../../shared/icon.js";
import { html } from "../../shared/preact.js";
import { Card } from "../parts/layout.js";

export function Checklist({ checks }) {
  const line = ({ title, met, evidence }) => html`
    <li class=${met ? "met" : ""}>
      <${Icon} name=${met ? "success" : "ring"} />
      <div>
        <strong><span class="visually-hidden">${met ? "Met: " : "Not met: "}</span>${title}</strong>
        <p class="muted small">${evidence}</p>
      </div>
    </li>`;
  const met = checks.filter((check) => check.met).length;
  return html`
    <${Card} title="The protocol’s checklist" about="${met} of ${checks.length} met, going by the stored record.">
      <ul class="checklist plain">${checks.map(line)}</ul>
    <//>`;
}
