import { count } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { binding } from "../hooks/use-fields.js";
import { Button } from "../parts/buttons.js";
import { Check, Input, Select } from "../parts/controls.js";
import { linesOf, listed } from "../words.js";
import { mergeCode, moved, newCode } from "./draft.js";

function Merge({ others, onMerge }) {
  const [into, setInto] = useState("");
  return html`
    <div class="inline">
      <${Select} quiet label="Code to merge it into" value=${into} onChange=${setInto}
        none="Merge into…" options=${others.map(({ key, label }) => [key, label])} />
      <${Button} disabled=${!into} onClick=${() => onMerge(into)}>Merge<//>
    </div>`;
}

function Details({ code, index, codes, kind, canMerge, bind, edit }) {
  const move = (step) => () => edit((all) => moved(all, index, step));
  const merge = (into) => edit((all) => mergeCode(all, code, into));
  const others = codes.filter((other) => other !== code && other.label);
  return html`
    <div class="code-rest stack">
      <div class="grid">
        <${Input} label="Examples" rows="3" hint="One to a line." ...${bind("examples")} />
        <div class="stack tight">
          <${Input} label="Net" hint="Codes with the same net are shown together." ...${bind("parent")} />
          ${
            code.saved
              ? html`<p class="muted small">Its id in files and scripts: <code>${code.id}</code></p>`
              : html`<${Input} label="Id in files and scripts" placeholder=${code.label} ...${bind("id")} />`
          }
          ${kind === "multiple" && html`<${Check} label="Cannot go with another code" ...${bind("exclusive")} />`}
        </div>
      </div>
      <div class="row">
        <${Button} icon="up" disabled=${index === 0} onClick=${move(-1)}>Move up<//>
        <${Button} icon="down" disabled=${index === codes.length - 1} onClick=${move(1)}>Move down<//>
        ${canMerge && code.saved && html`<${Merge} others=${others} onMerge=${merge} />`}
      </div>
    </div>`;
}

/** Lines pasted from a spreadsheet: a label, and after a tab its definition. */
function pastedCodes(event) {
  const lines = linesOf(event.clipboardData.getData("text/plain"));
  return lines.length > 1 ? lines.map((line) => newCode(...line.split("\t"))) : [];
}

/**
 * One code: its label and definition, and the rest behind a button. `edit(change)` puts `change(codes)` in
 * place of the list. Only an open row is given that list, as `openAmong`.
 */
export function CodeRow({ code, index, kind, uses, opensNet, isOnly, canMerge, openAmong, onOpen, edit }) {
  const number = index + 1;
  const open = openAmong !== null;
  const bind = binding(code, (changes) => edit((codes) => codes.with(index, { ...code, ...changes })));
  const notes = [
    code.exclusive && kind === "multiple" && "Exclusive",
    code.merged.length > 0 && `Takes in ${listed(code.merged)}`,
  ].filter(Boolean);

  function paste(event) {
    const pasted = pastedCodes(event);
    if (pasted.length === 0) return;
    event.preventDefault();
    edit((codes) => codes.toSpliced(index + 1, 0, ...pasted).filter((each) => each.id || each.label));
  }

  return html`
    <li class="code-row">
      ${opensNet && html`<p class="code-net eyebrow"><bdi>${code.parent || "No net"}</bdi></p>`}
      <span class="code-number" aria-hidden="true">${number}</span>
      <${Input} quiet label="Label of code ${number}" placeholder="Label" onPaste=${paste} ...${bind("label")} />
      <${Input} quiet label="Definition of code ${number}" placeholder="When does it apply?" rows="1" ...${bind("definition")} />
      <span class="code-uses muted small">${uses !== undefined && html`${count(uses)}<span class="visually-hidden"> labels</span>`}</span>
      <${Button} look="quiet small" icon=${open ? "up" : "down"} aria-label="More about code ${number}"
        title="Examples, net, order and merging" aria-expanded=${open} onClick=${() => onOpen(open ? null : code.key)} />
      <${Button} look="quiet small" icon="close" aria-label="Remove code ${number}" title="Remove"
        disabled=${isOnly} onClick=${() => edit((codes) => codes.toSpliced(index, 1))} />
      ${!open && notes.length > 0 && html`<p class="code-notes muted small"><bdi>${notes.join(" · ")}</bdi></p>`}
      ${open && html`<${Details} codes=${openAmong} ...${{ code, index, kind, canMerge, bind, edit }} />`}
    </li>`;
}
