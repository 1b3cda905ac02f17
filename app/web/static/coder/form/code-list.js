import { Icon } from "../../shared/icon.js";
import { html, useLayoutEffect, useRef } from "../../shared/preact.js";
import { Key } from "../key-button.js";

export const LIST_ID = "codes";
export const PROMPT_ID = "prompt";
export const optionId = (index) => (index === null ? undefined : `code-${index}`);

function Option({ code, index, keyed, multiple, chosen, current, showNet, onChoose }) {
  // The second click of a double click would land on the next question or item.
  const click = (event) => (multiple || event.detail < 2) && onChoose(code);
  return html`
    <div id=${optionId(index)} class="code ${current ? "current" : ""}" role="option" aria-selected=${chosen}
      onClick=${click}>
      <span class="code-key">${keyed && html`<${Key} name=${index + 1} />`}</span>
      <span class="code-words">
        <span class="code-label" dir="auto">${code.label}</span>
        ${showNet && code.parent && html` <span class="code-aside" dir="auto">${code.parent}</span>`}
        ${multiple && code.exclusive && html` <span class="code-aside">on its own</span>`}
        ${code.definition && html`<span class="code-detail user-text" dir="auto">${code.definition}</span>`}
        ${code.examples.map((example) => html`<q class="code-detail user-text" dir="auto">${example}</q>`)}
      </span>
      <span class="code-mark ${multiple ? "box" : ""}">${chosen && html`<${Icon} name="check" />`}</span>
    </div>`;
}

/** Puts each run of options with the same net under its name. */
function grouped(codes, options) {
  const runs = [];
  codes.forEach((code, index) => {
    if (runs.at(-1)?.net !== code.parent) runs.push({ net: code.parent, options: [] });
    runs.at(-1).options.push(options[index]);
  });
  return runs.map(({ net, options }) =>
    net
      ? html`
        <div class="net" role="group" aria-label=${net}>
          <div class="net-name eyebrow" dir="auto" aria-hidden="true">${net}</div>
          ${options}
        </div>`
      : options,
  );
}

/** `ranked` lists search results, which are in order of fit and so cannot be grouped. */
export function CodeList({ codes, chosen, cursor, multiple, keyed, ranked, onChoose }) {
  const list = useRef(null);

  useLayoutEffect(() => {
    list.current.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }, [cursor, codes[0]]);

  const options = codes.map(
    (code, index) => html`
      <${Option} key=${code.id} code=${code} index=${index} keyed=${keyed && index < 9} multiple=${multiple}
        chosen=${chosen.includes(code.id)} current=${index === cursor} showNet=${ranked} onChoose=${onChoose} />`,
  );
  return html`
    <div ref=${list} id=${LIST_ID} class="codes" role="listbox" tabindex="0" hidden=${codes.length === 0}
      aria-labelledby=${PROMPT_ID} aria-multiselectable=${multiple} aria-activedescendant=${optionId(cursor)}>
      ${ranked ? options : grouped(codes, options)}
    </div>`;
}
