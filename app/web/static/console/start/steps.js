import { Icon } from "../../shared/icon.js";
import { html } from "../../shared/preact.js";
import { PageHead } from "../parts/layout.js";

const STEPS = ["File", "Codeframe", "Sample", "Coders"];

/** The head of a step in the guided start. */
export function Step({ name, title, about }) {
  const current = STEPS.indexOf(name);
  const step = (words, index) => html`
    <li class=${index < current ? "done" : ""} aria-current=${index === current ? "step" : undefined}>
      <span class="step-mark">${index < current ? html`<${Icon} name="check" />` : index + 1}</span>
      <span class="step-name">${words}</span>
    </li>`;
  return html`
    <ol class="steps plain" aria-label="Steps">${STEPS.map(step)}</ol>
    <${PageHead} title=${title} about=${about} />`;
}
