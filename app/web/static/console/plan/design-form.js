import { html } from "../../shared/preact.js";
import { useLoad } from "../../shared/use-load.js";
import { useProject } from "../context.js";
import { Choices, isInPoints, subjectOf, valuesOf } from "../findings/choices.js";
import { binding } from "../hooks/use-fields.js";
import {
  byId,
  byName,
  byVersion,
  Check,
  codeOptions,
  IdInput,
  Input,
  Picks,
  questionOptions,
  Select,
  Switch,
} from "../parts/controls.js";
import { More } from "../parts/layout.js";
import { Margin, Threshold } from "./criteria.js";
import { GOALS, isForFinding, isStratified, sizesFor } from "./design.js";
import { Subset } from "./subset.js";

const SIZINGS = [
  ["size", "By size"],
  ["precision", "By precision"],
  ["census", "Every item"],
];
const FIGURES = [
  ["headline", "Machine against humans"],
  ["gap", "The gap to humans"],
  ["finding", "A finding"],
];
const METHODS = [
  ["stratified", "Stratified by label"],
  ["simple", "Simple random"],
];

function Aim({ design: { values, set, bind } }) {
  const { labelledRuns, samples } = useProject();
  const hasBaseline = values.goal === "drift" || samples.some(({ run }) => run);
  const goals = Object.entries(GOALS).filter(([goal]) => goal !== "drift" || hasBaseline);
  function chooseRun(run) {
    const changesKind = Boolean(run) !== Boolean(values.run);
    set({
      run,
      split_by_run: "",
      ...(changesKind && { goal: "threshold", ...sizesFor("threshold", Boolean(run)) }),
    });
  }
  return html`
    ${
      labelledRuns.length > 0 &&
      html`<${Select} label="Run to validate" options=${[...byId(labelledRuns), ["", "None: a pilot among coders"]]}
        ...${bind("run")} onChange=${chooseRun} />`
    }
    ${
      values.run
        ? html`
          <${Select} label="What you want to show" options=${goals} ...${bind("goal")}
            onChange=${(goal) => set({ goal, ...sizesFor(goal, true) })} />
          ${values.goal === "threshold" && html`<${Threshold} bind=${bind} />`}
          ${values.goal === "human_level" && html`<${Margin} bind=${bind} />`}`
        : html`<${Threshold} bind=${bind} label="Reliability target" hint="The kappa, or alpha, that your coders should reach." />`
    }`;
}

function Questions({ design: { set, bind }, questions }) {
  const options = questionOptions(questions);
  return html`
    <${Select} label="Main question" hint="The sample is planned for this one." options=${options}
      ...${bind("question")} onChange=${(question) => set({ question, priority: [], finding: valuesOf() })} />
    <${Picks} label="Questions that coders answer" none="All of them" options=${options} ...${bind("questions")} />`;
}

function Precision({ design: { values, set, bind }, question, columns }) {
  const forFinding = isForFinding(values);
  const change = (changes) => set({ finding: { ...values.finding, ...changes } });
  const fields = { values: values.finding, set: change, bind: binding(values.finding, change) };
  const subject = subjectOf(values.finding, question);
  const hint = [
    forFinding &&
      subject.model &&
      `For the effect of ${subject.outcome ? "the code" : subject.predictors[0]}.`,
    forFinding && isInPoints(subject, question)
      ? "0.05 is five percentage points."
      : "How far the interval may reach each way.",
  ];
  return html`
    ${values.run && html`<${Select} label="For the figure" options=${FIGURES} ...${bind("figure")} />`}
    ${forFinding && html`<${Choices} fields=${fields} question=${question} columns=${columns} oneCode />`}
    <${Input} label="Wanted precision, ±" type="number" min=${forFinding ? 0 : 0.005} max=${forFinding ? undefined : 1} step="any" required
      hint=${hint.filter(Boolean).join(" ")} ...${bind("half_width")} />`;
}

function Size({ design, ...rest }) {
  const { values, bind } = design;
  const hint = values.run && values.goal === "threshold" && "300 to 400 are enough to act on.";
  const usual = { threshold: "120", human_level: "All of them", drift: "None" }[values.goal];
  return html`
    <${Switch} label="How to set the size" options=${SIZINGS} ...${bind("sizing")} />
    ${
      values.sizing === "size" &&
      html`<${Input} label="Items to code" type="number" min="1" hint=${hint}
        placeholder=${values.goal === "threshold" ? "400" : "As many as needed"} ...${bind("size")} />`
    }
    ${values.sizing === "precision" && html`<${Precision} design=${design} ...${rest} />`}
    <${Input} label="Double-coded items" type="number" min="0" placeholder=${usual}
      hint="These give the human benchmark." ...${bind("double_coded")} />`;
}

function Strata({ design: { values, bind }, question, columns }) {
  const { labelledRuns } = useProject();
  const byLabels = isStratified(values);
  const others = labelledRuns.filter(({ id }) => id !== values.run);
  const hasConfidence = labelledRuns.find(({ id }) => id === values.run)?.has_confidence;
  return html`
    <${More} title="Where to draw more">
      ${values.run && html`<${Select} label="Method" options=${METHODS} ...${bind("method")} />`}
      ${byLabels && question.codes.length > 0 && html`<${Picks} label="Codes that matter, to get more items" options=${codeOptions(question)} ...${bind("priority")} />`}
      ${values.method === "stratified" && columns.length > 0 && html`<${Select} label="Draw enough from each group of" none="No column" options=${byName(columns)} ...${bind("stratify_by")} />`}
      ${byLabels && others.length > 0 && html`<${Select} label="Draw more where this run disagrees" none="None" options=${byId(others)} ...${bind("split_by_run")} />`}
      ${byLabels && hasConfidence && html`<${Check} label="Draw more where the machine was unsure" ...${bind("split_by_confidence")} />`}
    <//>`;
}

function Rest({ design }) {
  const { codeframes, samples } = useProject();
  const { values, set, bind } = design;
  const kappa = { type: "number", min: "0.01", max: "0.99", step: "any" };
  function chooseVersion(version) {
    const question = codeframes[version - 1].questions[0].id;
    set({ codeframe_version: version, question, questions: [], priority: [], finding: valuesOf() });
  }
  return html`
    <${More} title="More settings">
      ${values.run && values.goal !== "threshold" && html`<${Threshold} bind=${bind} />`}
      ${values.run && values.goal !== "human_level" && html`<${Margin} bind=${bind} />`}
      <${Input} label="Coders for a double-coded item" type="number" min="1" max="20" required ...${bind("coders_per_item")} />
      ${values.run && html`<${Input} label="Expected agreement with the machine" hint="Only the forecast uses it." ...${kappa} ...${bind("kappa")} />`}
      <${Input} label="Expected agreement between coders" placeholder=${values.kappa} ...${kappa} ...${bind("human_kappa")} />
      ${
        codeframes.length > 1 &&
        html`<${Select} label="Codeframe that coders use" value=${values.codeframe_version ?? codeframes.length}
          options=${byVersion(codeframes)} onChange=${chooseVersion} />`
      }
      ${samples.length > 0 && html`<${Check} label="Draw from the items of earlier samples too" ...${bind("reuse_items")} />`}
      <${IdInput} label="Name of the sample" required ...${bind("id")} />
      <${Input} label="Seed" inputmode="numeric" pattern="[0-9]*" placeholder="Random" hint="The same seed repeats a draw." ...${bind("seed")} />
    <//>`;
}

export function DesignForm({ design, questions, question }) {
  const { api, address } = useProject();
  const { data } = useLoad(() => api.get(`${address}/columns`), [address]);
  const columns = data ? [...data.meta, ...data.context] : [];
  const hasStrata = design.values.sizing !== "census" && (design.values.run || columns.length > 0);
  return html`
    <section class="card stack" aria-label="Settings">
      <${Aim} design=${design} />
      ${questions.length > 1 && html`<${Questions} design=${design} questions=${questions} />`}
      ${columns.length > 0 && html`<${Subset} design=${design} columns=${columns} />`}
      <${Size} design=${design} question=${question} columns=${columns} />
      ${hasStrata && html`<${Strata} design=${design} question=${question} columns=${columns} />`}
      <${Rest} design=${design} />
    </section>`;
}
