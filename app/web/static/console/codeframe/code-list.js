import { count } from "../../shared/format.js";
import { html, useCallback, useLayoutEffect, useMemo, useRef, useState } from "../../shared/preact.js";
import { Button } from "../parts/buttons.js";
import { CodeRow } from "./code-row.js";
import { newCode } from "./draft.js";

/** A row is drawn again only when its props change, so that a key press does not draw 500 of them. */
function KeptRow(props) {
  return useMemo(() => html`<${CodeRow} ...${props} />`, Object.values(props));
}

/** One question's codes. `uses` is a Map of how often the machine gave each. Those past `most` wait behind a button. */
export function CodeList({ question: { codes, kind }, uses, most, canMerge, onChange }) {
  const latest = useRef(null);
  latest.current = { codes, onChange };
  const edit = useCallback((change) => latest.current.onChange(change(latest.current.codes)), []);
  const [openKey, setOpenKey] = useState(null);
  const [all, setAll] = useState(false);
  // An open row may be moved down past the last one in sight.
  const shown = all
    ? codes
    : codes.slice(0, Math.max(most, codes.findIndex(({ key }) => key === openKey) + 1));

  const list = useRef(null);
  const added = useRef(false);
  useLayoutEffect(() => {
    if (added.current) list.current.lastElementChild.querySelector("input").focus();
    added.current = false;
  }, [codes.length]);

  function add() {
    added.current = true;
    setAll(true);
    onChange([...codes, newCode()]);
  }

  const row = (code, index) => html`
    <${KeptRow} key=${code.key} code=${code} index=${index} kind=${kind} uses=${uses?.get(code.id)}
      opensNet=${code.parent !== (codes[index - 1]?.parent ?? "")} isOnly=${codes.length === 1} canMerge=${canMerge}
      openAmong=${code.key === openKey ? codes : null} onOpen=${setOpenKey} edit=${edit} />`;
  return html`
    <div class="codes ${uses ? "counted" : ""}">
      <div class="code-row code-head" aria-hidden="true">
        <span /><span>Label</span><span>Definition, shown to coders</span><span class="code-uses">${uses && "Used"}</span>
      </div>
      <ol class="plain" ref=${list}>${shown.map(row)}</ol>
    </div>
    <div class="row spread">
      ${shown.length < codes.length && html`<${Button} look="small" onClick=${() => setAll(true)}>Show all ${count(codes.length)} codes<//>`}
      <${Button} look="small" icon="plus" onClick=${add}>Add a code<//>
      <span class="muted small">Or paste a list into any label.</span>
    </div>`;
}
