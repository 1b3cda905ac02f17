import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import {
  byId,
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
import { Criteria } from "./criteria.js";
import { isStratified } from "./design.js";

const SIZINGS = [
  ["size", "By size"],
  ["precision", "By precision"],
  ["census", "Every item"],
];
const FIGURES = [
  ["headline", "Machine against humans"],
  ["gap", "Gap to the human benchmark"],
];
const METHODS = [
  ["stratified", "Stratified by the machine’s code"],
  ["simple", "Simple random"],
];

function Subject({ design: { set, bind }, questions }) {
  const { labelledRuns } = useProject();
  const chooseRun = (run) => set({ run, split_by_confidence: false, split_by_run: "" });
  return html`
    ${labelledRuns.length > 1 && html`<${Select} label="Run to validate" options=${[...byId(labelledRuns), ["", "None"]]} ...${bind("run")} onChange=${chooseRun} />`}
    ${
      questions.length > 1 &&
      html`<${Select} label="Main question" hint="The sample is planned for this one. Coders answer them all."
        options=${questionOptions(questions)} ...${bind("question")}
        onChange=${(question) => set({ question, priority: [] })} />`
    }`;
}

function Size({ design: { values, bind } }) {
  return html`
    <${Switch} label="How to set the size" options=${SIZINGS} ...${bind("sizing")} />
    ${
      values.sizing === "size" &&
      html`<${Input} label="Items to code" type="number" min="1" required hint="300 to 400 are enough to act on." ...${bind("size")} />`
    }
    ${
      values.sizing === "precision" &&
      html`
        <${Input} label="Wanted precision, ±" type="number" min="0.005" max="1" step="any" required
          hint="How far the interval may reach each way." ...${bind("half_width")} />
        <${Select} label="For the figure" options=${FIGURES} ...${bind("figure")} />`
    }
    <${Input} label="Double-coded items" type="number" min="0" required hint="These give the human benchmark." ...${bind("double_coded")} />`;
}

function Splits({ design: { values, bind } }) {
  const { labelledRuns } = useProject();
  const others = labelledRuns.filter(({ id }) => id !== values.run);
  return html`
    ${
      labelledRuns.find(({ id }) => id === values.run).has_confidence &&
      html`<${Check} label="Draw more where the machine was unsure" ...${bind("split_by_confidence")} />`
    }
    ${
      others.length > 0 &&
      html`<${Select} label="Draw more where this run disagrees" options=${[["", "None"], ...byId(others)]} ...${bind("split_by_run")} />`
    }`;
}

function Rest({ design }) {
  const { codeframes } = useProject();
  const { values, set, bind } = design;
  const kappa = { type: "number", min: "0.01", max: "0.99", step: "any" };
  return html`
    <${More} title="More settings">
      ${values.run && values.sizing !== "census" && html`<${Select} label="Method" options=${METHODS} ...${bind("method")} />`}
      <${Input} label="Coders for a double-coded item" type="number" min="1" max="20" required ...${bind("coders_per_item")} />
      <${Input} label="Expected agreement with the machine" hint="Only the forecast uses it." ...${kappa} ...${bind("kappa")} />
      <${Input} label="Expected agreement between coders" placeholder="The same" ...${kappa} ...${bind("human_kappa")} />
      ${
        codeframes.length > 1 &&
        html`<${Select} label="Codeframe that coders use" value=${values.codeframe_version ?? codeframes.length}
          options=${byVersion(codeframes)}
          onChange=${(version) => set({ codeframe_version: version, priority: [], question: codeframes[version - 1].questions[0].id })} />`
      }
      <${IdInput} label="Name of the sample" required ...${bind("id")} />
      <${Input} label="Seed" inputmode="numeric" pattern="[0-9]*" placeholder="Random" hint="The same seed repeats a draw." ...${bind("seed")} />
    <//>`;
}

export function DesignForm({ design, questions }) {
  const { values, bind } = design;
  const question = questions.find(({ id }) => id === values.question);
  return html`
    <section class="card stack" aria-label="Settings">
      <${Subject} design=${design} questions=${questions} />
      <${Size} design=${design} />
      ${values.run && html`<${Criteria} bind=${bind} />`}
      ${
        isStratified(values) &&
        html`
          <${Picks} label="Codes that matter, to get more items" options=${codeOptions(question)} ...${bind("priority")} />
          <${Splits} design=${design} />`
      }
      <${Rest} design=${design} />
    </section>`;
}
