// What the lead asks: the controls, and the request that they make.
import { html } from "../../shared/preact.js";
import { filledIn } from "../hooks/use-fields.js";
import { byName, codeOptions, Picks, Select, Switch } from "../parts/controls.js";
import { More } from "../parts/layout.js";

const KINDS = Object.entries({ shares: "Shares and differences", regression: "Regression" });
const MODELS = Object.entries({ linear: "Linear", logistic: "Logistic" });
const TARGETS = Object.entries({ process: "Items like these", corpus: "Just these items" });

const NOTHING_ASKED = {
  kind: "shares",
  sample: "",
  question: "",
  run: "",
  code: "",
  by: "",
  against: "",
  outcome: "",
  predictors: [],
  categorical: [],
  model: "linear",
  weights: "",
  target: "process",
};

/** The controls' values for a kept finding's request. */
export function valuesOf({ sample, shares, regression } = {}) {
  return {
    ...NOTHING_ASKED,
    ...filledIn({ sample, ...shares, ...regression }),
    ...(regression && { kind: "regression" }),
  };
}

// A link to the plan carries the controls' values, with a list's entries on lines of their own.
export const toLink = (asked) =>
  Object.fromEntries(Object.entries(asked).map(([name, value]) => [name, [value].flat().join("\n")]));

export function fromLink(query) {
  const read = ([name, blank]) => [
    name,
    query[name] && Array.isArray(blank) ? query[name].split("\n") : query[name] || blank,
  ];
  return Object.fromEntries(Object.entries(NOTHING_ASKED).map(read));
}

/** What a finding and its plan have in common. A regression with nothing to explain it by has no model. */
export function subjectOf(values, question, needsCode = true) {
  const { kind, by, against, outcome, predictors, model, weights, target } = values;
  const code = values.code || (needsCode ? question.codes[0]?.id : "");
  const categorical = values.categorical.filter((name) => predictors.includes(name));
  const terms = (outcome || predictors.length > 0) && { outcome, predictors, categorical, model };
  return filledIn({ code, weights, target, ...(kind === "shares" ? { by, against } : terms) });
}

/** Whether a subject's figures are shares, and not log odds or amounts. */
export const isInPoints = ({ outcome, model }, question) =>
  question.codes.length > 0 && !outcome && model !== "logistic";

/** The request as it is kept, or null while a regression has no model. */
export function requestOf(values, question) {
  const { kind, sample, run, by } = values;
  const subject = subjectOf(values, question, kind === "regression" || by);
  if (kind === "regression" && !subject.model) return null;
  return filledIn({ sample, [kind]: filledIn({ question: question.id, run, ...subject }) });
}

/** `first` goes before the code, and the children among the rarer choices. */
export function Choices({ fields, question, columns, groups = [], oneCode, first, children }) {
  const { values, set, bind } = fields;
  const isShares = values.kind === "shares";
  const nets = [...new Set(question.codes.map(({ parent }) => parent).filter(Boolean))];
  const codes = [...codeOptions(question), ...nets.map((net) => [net, `${net} (net)`])];
  const everyCode = isShares && !values.by && !oneCode;
  const itself = codes.length ? "The code" : "The number";
  const explain = (outcome) =>
    set({ outcome, predictors: values.predictors.filter((name) => name !== outcome) });
  return html`
    ${columns.length > 0 && html`<div class="choices"><${Switch} label="Kind of finding" options=${KINDS} ...${bind("kind")} /></div>`}
    <div class="choices">
      ${first}
      ${codes.length > 0 && html`<${Select} label="Code" none=${everyCode && "Every code"} options=${codes} ...${bind("code")} value=${values.code || (everyCode ? "" : codes[0][0])} />`}
      ${isShares && columns.length > 0 && html`<${Select} label="Compare by" none="Nothing" options=${byName(columns)} value=${values.by} onChange=${(by) => set({ by, against: "" })} />`}
      ${isShares && groups.length > 2 && html`<${Select} label="Against" none="The first group" options=${byName(groups)} ...${bind("against")} />`}
      ${
        !isShares &&
        html`
          <${Select} label="What to explain" none=${itself} options=${byName(columns)} value=${values.outcome} onChange=${explain} />
          <${Picks} label=${values.outcome ? "Other predictors" : "Predictors"} options=${byName(columns.filter((name) => name !== values.outcome))} ...${bind("predictors")} />
          <${Select} label="Model" options=${MODELS} ...${bind("model")} />`
      }
    </div>
    <${More} title="More choices">
      <div class="choices">
        <${Select} label="Draw conclusions about" options=${TARGETS} ...${bind("target")} />
        ${children}
        ${columns.length > 0 && html`<${Select} label="Survey weights" none="None" options=${byName(columns)} ...${bind("weights")} />`}
        ${!isShares && values.predictors.length > 0 && html`<${Picks} label="Read as categories" options=${byName(values.predictors)} ...${bind("categorical")} />`}
      </div>
    <//>`;
}
