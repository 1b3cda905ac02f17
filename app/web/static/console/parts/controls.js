// Labelled controls. Each takes `value` and calls `onChange` with the new value itself.

import { labelOf } from "../../coder/answers.js";
import { html, useId, useState } from "../../shared/preact.js";
import { questionName } from "../words.js";
import { Button } from "./buttons.js";

function Labelled({ label, hint, quiet, children }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id} class=${quiet ? "visually-hidden" : "field-label"}>${label}</label>
      ${children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      ${hint && html`<span id="${id}-hint" class="field-hint">${hint}</span>`}
    </div>`;
}

/** With `rows` it takes several lines. With `quiet` only a screen reader gets the label. */
export function Input({ label, hint, quiet, value, onChange, ...rest }) {
  const type = (event) => onChange(event.target.value);
  return html`
    <${Labelled} label=${label} hint=${hint} quiet=${quiet}>
      ${(ids) => html`<${rest.rows ? "textarea" : "input"} dir="auto" value=${value ?? ""} onInput=${type} ...${ids} ...${rest} />`}
    <//>`;
}

/** A name that becomes an id, which has to fit in an address. */
export function IdInput(props) {
  return html`<${Input} pattern="[^\\/]+" title="Any name without a slash" maxlength="128" ...${props} />`;
}

/** `options` are [value, words] pairs. `none` is the words for a blank one before them. */
export function Select({ label, hint, quiet, none, options, value, onChange, ...rest }) {
  const all = none ? [["", none], ...options] : options;
  return html`
    <${Labelled} label=${label} hint=${hint} quiet=${quiet}>
      ${(ids) => html`
        <select value=${value ?? ""} onChange=${(event) => onChange(event.target.value)} ...${ids} ...${rest}>
          ${all.map(([option, words]) => html`<option value=${option}>${words}</option>`)}
        </select>`}
    <//>`;
}

export const byName = (names) => names.map((name) => [name, name]);
export const byId = (things) => things.map(({ id }) => [id, id]);
export const byVersion = (codeframes) => codeframes.map(({ version }) => [version, `Version ${version}`]);
export const questionOptions = (questions) => questions.map((each) => [each.id, questionName(each)]);
export const codeOptions = (question) => question.codes.map((code) => [code.id, labelOf(question, code)]);

export function Check({ label, value, onChange, ...rest }) {
  return html`
    <label class="check">
      <input type="checkbox" checked=${Boolean(value)} onChange=${(event) => onChange(event.target.checked)} ...${rest} />
      <span>${label}</span>
    </label>`;
}

/** A few options side by side, of which one is chosen. */
export function Switch({ label, options, value, onChange }) {
  return html`
    <div class="switch" role="group" aria-label=${label}>
      ${options.map(
        ([option, words]) =>
          html`<button type="button" aria-pressed=${option === value} onClick=${() => onChange(option)}>${words}</button>`,
      )}
    </div>`;
}

/** Any number of a long list of options: those chosen, and a menu of the rest. */
export function Picks({ label, hint, options, value, onChange, none = "None" }) {
  const words = new Map(options);
  const rest = options.filter(([option]) => !value.includes(option));
  const add = (event) => {
    onChange([...value, event.target.value]);
    event.target.value = "";
  };
  const pick = (chosen) => html`
    <${Button} look="small pick" aria-label="Remove ${words.get(chosen) ?? chosen}"
      onClick=${() => onChange(value.filter((other) => other !== chosen))}>
      <bdi>${words.get(chosen) ?? chosen}</bdi><span aria-hidden="true">×</span>
    <//>`;
  return html`
    <${Labelled} label=${label} hint=${hint}>
      ${(ids) => html`
        <div class="picks">
          ${value.map(pick)}
          <select onChange=${add} ...${ids}>
            <option value="">${value.length ? "Add…" : none}</option>
            ${rest.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
          </select>
        </div>`}
    <//>`;
}

function NumberAnswer({ question: { minimum, maximum }, value, onChange, ...rest }) {
  // What is typed is kept apart from its value, or "1.0" would lose its zero on the way to "1.05".
  const [typed, setTyped] = useState("");
  function type(text) {
    setTyped(text);
    onChange(text === "" ? "" : Number(text));
  }
  return html`<${Input} type="number" step="any" required min=${minimum} max=${maximum} placeholder="${minimum} to ${maximum}"
    value=${typed !== "" && Number(typed) === value ? typed : value} onChange=${type} ...${rest} />`;
}

/** One answer to a question: a number, a code, or a list of codes if it is a multiple one. */
export function AnswerInput({ question, value, ...rest }) {
  if (question.kind === "number")
    return html`<${NumberAnswer} question=${question} value=${value} ...${rest} />`;
  const options = codeOptions(question);
  if (question.kind === "multiple") {
    return html`<${Picks} options=${options} value=${value ?? []} none="No code" ...${rest} />`;
  }
  return html`<${Select} required none="Choose a code…" options=${options} value=${value} ...${rest} />`;
}

export const emptyAnswer = (question) => (question.kind === "multiple" ? [] : "");
