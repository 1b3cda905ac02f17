// What a question has besides its codes: the text that it is about, a pair, or the ends of a number's scale.
import { html } from "../../shared/preact.js";
import { byName, Check, Input, Select } from "../parts/controls.js";

export function Bounds({ question, bind }) {
  return html`
    <div class="choices">
      <${Input} label="Lowest answer" type="number" step="any" required ...${bind("minimum")} />
      <${Input} label="Highest answer" type="number" step="any" required min=${question.minimum} ...${bind("maximum")} />
    </div>`;
}

function Pair({ question: { pair, codes }, options, onChange }) {
  const labelled = codes.filter(({ label }) => label).map(({ key, label }) => [key, label]);
  const side = (place, index) => {
    const set = (name) => (value) => onChange(pair.with(index, { ...pair[index], [name]: value }));
    return html`
      <${Select} label="${place} text of the pair" options=${options} value=${pair[index].text} onChange=${set("text")} />
      <${Select} label="Code that prefers the ${place.toLowerCase()}" required none="Choose a code…" options=${labelled}
        value=${pair[index].key} onChange=${set("key")} />`;
  };
  return html`
    <div class="grid pair-fields">${["First", "Second"].map(side)}</div>
    <p class="muted small">Each coder gets the two in a random order, and the answer is stored by text, not by side.</p>`;
}

/** Shown only where items have named `texts`, or the question already names some. */
export function Subject({ question, texts, bind }) {
  const named = [question.text, ...(question.pair ?? []).map(({ text }) => text)].filter(Boolean);
  const options = byName([...new Set([...texts, ...named])]);
  if (options.length === 0) return null;
  const others = options.filter(([name]) => name !== question.text);
  const canPair = question.kind === "single" && others.length > 1;
  const setPair = bind("pair").onChange;
  const firstPair = () =>
    others.slice(-2).map(([text], index) => ({ text, key: question.codes[index]?.key }));
  return html`
    <div class="grid thirds">
      <${Select} label="It is about" none="The whole item" options=${options}
        hint=${question.text && "It is not asked where this text is blank."} ...${bind("text")} />
    </div>
    ${
      (canPair || question.pair) &&
      question.kind === "single" &&
      html`<${Check} label="It compares two texts, side by side" value=${question.pair} onChange=${(on) => setPair(on ? firstPair() : null)} />
        ${question.pair && html`<${Pair} question=${question} options=${options} onChange=${setPair} />`}`
    }`;
}
