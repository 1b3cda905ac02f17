import { Dialog } from "../../shared/dialog.js";
import { count } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Badge, Empty } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { AnswersUpload } from "../files/answers-upload.js";
import { Button, DialogButton } from "../parts/buttons.js";
import { Card, Facts, PageHead, Sentences } from "../parts/layout.js";
import { projectLink } from "../router.js";
import { day, exact, listed, METHODS } from "../words.js";

function Sample({ sample }) {
  const { project } = useProject();
  const state = sample.imported ? "Imported" : sample.closed_at ? "Closed" : "Open";
  const actions = html`
    <${Badge} tone=${sample.closed_at ? "" : "accent"}>${state}<//>
    <${Button} look="small" href=${projectLink(project.id, "overview", { sample: sample.id })}
      aria-label="See the results of ${sample.id}">See the results<//>`;
  const pairs = [
    ["Items", `${count(sample.size)} of ${count(sample.population)}`],
    ["Double-coded", `${count(sample.double_coded)}, by up to ${sample.coders_per_item} coders`],
    ["Run", sample.run ?? "None"],
    ["Question", project.questions.length > 1 && sample.question],
    ["Method", METHODS[sample.method]],
    ["Threshold", exact(sample.threshold)],
    ["Margin", exact(sample.margin)],
    ["Codeframe", `Version ${sample.codeframe_version}`],
    ["Topped up to", listed(sample.top_ups.map(({ size }) => count(size)))],
    ["Also in earlier samples", sample.overlap > 0 && count(sample.overlap)],
    ["Left out as unlabelled", sample.unlabelled > 0 && count(sample.unlabelled)],
    // A larger seed has lost digits by the time JavaScript has read it. The annex has them all.
    ["Seed", !sample.imported && Number.isSafeInteger(sample.seed) && String(sample.seed)],
    [sample.imported ? "Imported" : "Drawn", day(sample.created_at)],
  ];
  return html`
    <${Card} title=${sample.id} actions=${actions}>
      <${Facts} pairs=${pairs} />
      ${sample.notes.length > 0 && html`<div class="muted small"><${Sentences} of=${sample.notes} /></div>`}
    <//>`;
}

export default function SamplesPage() {
  const { project, samples, link } = useProject();
  const importing = (close) =>
    html`<${Dialog} wide title="Import human answers" onClose=${close}><${AnswersUpload} /><//>`;
  const hasItems = project.item_count > 0;
  return html`
    <${PageHead} title="Samples" about="A sample is a frozen draw of items for people to code.">
      ${hasItems && html`<${DialogButton} icon="upload" dialog=${importing}>Import human answers<//>`}
      <${Button} look="primary" icon="plus" href=${link(samples.length ? "plan" : "start")}>
        ${hasItems ? "Plan a sample" : "Import items"}
      <//>
    <//>
    ${samples.toReversed().map((sample) => html`<${Sample} sample=${sample} />`)}
    ${
      samples.length === 0 &&
      html`<div class="card"><${Empty} icon="flag" title="No sample yet">
        <p>Plan one for your coders, or import answers that people gave elsewhere.</p>
      <//></div>`
    }`;
}
