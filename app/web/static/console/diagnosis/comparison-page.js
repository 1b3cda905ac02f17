import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Empty, Notice } from "../../shared/ui.js";
import { useProject, useScope } from "../context.js";
import { useFields } from "../hooks/use-fields.js";
import { Button } from "../parts/buttons.js";
import { byId, Select } from "../parts/controls.js";
import { EstimateStat, Stats } from "../parts/figures.js";
import { Card, Loaded } from "../parts/layout.js";
import { useFigures } from "../results/use-figures.js";
import { CodedItems } from "../review/coded-items.js";
import { capital, headlineName, signed } from "../words.js";

function finding({ run, against, difference: { low, high } }) {
  if (low === null) return "There is nothing to compare yet";
  if (low > 0) return `${run} agrees better with your coders`;
  if (high < 0) return `${against} agrees better with your coders`;
  return "This sample shows no clear difference";
}

function Comparison({ comparison }) {
  const { link } = useProject();
  const { sample, questionIn } = useScope();
  const { run, against, question, changed_items } = comparison;
  const untested = run === sample.run ? against : run;
  const about = `${capital(headlineName(comparison.coefficient))} against the same human answers, on the items that both runs labelled.`;
  return html`
    <${Card} title=${finding(comparison)} about=${about}>
      <${Stats}>
        <${EstimateStat} label=${run} of=${comparison.first} />
        <${EstimateStat} label=${against} of=${comparison.second} />
        <${EstimateStat} label="Paired difference" of=${comparison.difference} write=${signed} />
      <//>
      <${Notice} title="${untested} gets figures here, but no verdict">
        <p>${`It may have been tuned to this sample, and the best of ${plural(comparison.runs_tried, "run")} looks better than it is.`}</p>
        <${Button} look="small" href=${link("plan", { run: untested, question })}>Draw a fresh sample for it<//>
      <//>
    <//>
    <${Card} title="What changed" about="The two runs label ${plural(changed_items, "sampled item")} differently.">
      ${changed_items > 0 && html`<${CodedItems} view="changed" wanted=${{ run, against }} question=${questionIn(comparison.codeframe_version)} />`}
    <//>`;
}

function Compared({ pair }) {
  return html`<${Loaded} state=${useFigures("comparison", pair)}>${(comparison) => html`<${Comparison} comparison=${comparison} />`}<//>`;
}

export default function ComparisonPage() {
  const { labelledRuns, link } = useProject();
  const { sample } = useScope();
  const against = sample.run ?? labelledRuns[0]?.id;
  const { values, bind } = useFields({});
  if (labelledRuns.length < 2) {
    return html`
      <div class="card">
        <${Empty} title="A comparison needs two runs">
          <p>After changing the model or the prompt, add the new labels as a run. It is scored at once on the answers that you already have.</p>
          <${Button} look="primary" href=${link("runs")}>Go to the runs<//>
        <//>
      </div>`;
  }
  const pair = { run: labelledRuns.findLast(({ id }) => id !== against).id, against, ...values };
  return html`
    <div class="choices">
      <${Select} label="Run" options=${byId(labelledRuns)} ...${bind("run")} value=${pair.run} />
      <${Select} label="Against" options=${byId(labelledRuns)} ...${bind("against")} value=${pair.against} />
    </div>
    ${pair.run === pair.against ? html`<${Notice}>Choose two different runs.<//>` : html`<${Compared} key=${JSON.stringify(pair)} pair=${pair} />`}`;
}
