import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { useProject, useScope } from "../context.js";
import { Button } from "../parts/buttons.js";
import { Sentences } from "../parts/layout.js";

export function Stale({ reasons }) {
  const { labelledRuns, link } = useProject();
  const { sample } = useScope();
  if (reasons.length === 0) return null;
  return html`
    <${Notice} tone="warning" title="This validation is stale">
      <${Sentences} of=${reasons} />
      <p>Its results still hold for what was drawn. To validate the project as it is now, draw a fresh sample.</p>
      <div class="row">
        <${Button} look="small" href=${link("plan", { run: null })}>Plan a fresh sample<//>
        ${sample.run && labelledRuns.at(-1).id !== sample.run && html`<${Button} look="small" href=${link("comparison")}>Compare the runs<//>`}
      </div>
    <//>`;
}
