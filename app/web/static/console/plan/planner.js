import { plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { ErrorNotice, Notice } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { MapInvalidButton } from "../data/invalid-labels.js";
import { isInPoints } from "../findings/choices.js";
import { useFields } from "../hooks/use-fields.js";
import { useLatest, useSettled } from "../hooks/use-latest.js";
import { Form } from "../parts/form.js";
import { Card } from "../parts/layout.js";
import { Awaited } from "../parts/working.js";
import { firstDesign, toDraw, toPlan } from "./design.js";
import { DesignForm } from "./design-form.js";
import { Forecast } from "./forecast.js";

function Unmapped({ run }) {
  const { samples } = useProject();
  const invalid = run?.labels.reduce((sum, labels) => sum + labels.invalid, 0);
  if (!invalid || samples.some((sample) => sample.run === run.id)) return null;
  return html`
    <${Notice} tone="warning" title="${plural(invalid, "label")} outside the codeframe">
      <p>They count against the machine. If some only spell a code differently, map them now: the draw fixes the labels.</p>
      <${MapInvalidButton} run=${run} />
    <//>`;
}

function NoLabels() {
  const { link } = useProject();
  return html`
    <${Notice} tone="warning" title="There are no machine labels yet">
      A sample drawn now is a pilot: it shows how well your coders agree. To validate a machine, <a href=${link("runs")}>import its labels</a> first.
    <//>`;
}

/** A design, its forecast as the lead types, and the draw. */
export function Planner({ beside, onDrawn }) {
  const context = useProject();
  const { api, address, labelledRuns, codeframes, query, refresh } = context;
  const design = useFields(() => firstDesign(context));
  const { questions } = codeframes[(design.values.codeframe_version ?? codeframes.length) - 1];
  const run = labelledRuns.find(({ id }) => id === design.values.run);

  const main = questions.find(({ id }) => id === design.values.question);
  const wanted = JSON.stringify(toPlan(design.values, main));
  const asked = useSettled(wanted);
  const plan = useLatest(
    () => api.post(`${address}/plan`, JSON.parse(asked)),
    [asked, JSON.stringify(run?.labels)],
  );
  const behind = plan.loading || asked !== wanted;
  const question = questions.find(({ id }) => id === plan.data?.question);

  async function draw() {
    const sample = await api.post(`${address}/samples`, toDraw(design.values, plan.data));
    await refresh();
    onDrawn?.(sample);
  }

  function resize(size) {
    // Left blank, the double-coded items follow the goal, which for human level needs them all.
    design.set({
      sizing: "size",
      size: String(size),
      double_coded: "",
    });
  }

  function forecast() {
    if (plan.error)
      return html`<${ErrorNotice} error=${plan.error} retry=${plan.error.temporary && plan.reload} />`;
    if (!question) return html`<${Awaited} label="Working out the plan…" />`;
    const inPoints = isInPoints(JSON.parse(asked).finding ?? {}, question);
    return html`<div class="stack" aria-busy=${behind}><${Forecast} plan=${plan.data} question=${question} inPoints=${inPoints} onResize=${resize} /></div>`;
  }

  return html`
    ${labelledRuns.length || query.pilot ? html`<${Unmapped} run=${run} />` : html`<${NoLabels} />`}
    <div class="planner">
      <${Form} submit="Draw the sample" disabled=${behind || Boolean(plan.error)} onSubmit=${draw} byButtonOnly beside=${beside}>
        <${DesignForm} design=${design} questions=${questions} question=${main} />
        <${Card} title="What to expect">${forecast()}<//>
        <p class="muted small">A draw and its settings are final, but you can top the sample up or discard it.</p>
      <//>
    </div>`;
}
