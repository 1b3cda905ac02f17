import { count } from "../../shared/format.js";
import { Icon } from "../../shared/icon.js";
import { html, useState } from "../../shared/preact.js";
import { Button } from "../parts/buttons.js";
import { Check, Input, Select } from "../parts/controls.js";
import { listed } from "../words.js";

function Merge({ others, onMerge }) {
  const [into, setInto] = useState("");
  return html`
    <div class="inline">
      <${Select} quiet label="Code to merge it into" value=${into} onChange=${setInto}
        options=${[["", "Merge into…"], ...others.map(({ key, label }) => [key, label])]} />
      <${Button} disabled=${!into} onClick=${() => onMerge(into)}>Merge<//>
    </div>`;
}

/** One code: its label and definition, and the rest behind a button. `actions` change the list around it. */
export function CodeRow({ code, number, question, uses, onChange, actions }) {
  const [open, setOpen] = useState(false);
  const bind = (name) => ({ value: code[name], onChange: (value) => onChange({ ...code, [name]: value }) });
  const opensNet = code.parent !== (question.codes[number - 2]?.parent ?? "");
  const notes = [
    code.exclusive && question.kind === "multiple" && "Exclusive",
    code.merged.length > 0 && `Takes in ${listed(code.merged)}`,
  ].filter(Boolean);

  const rest = () => html`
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
          ${question.kind === "multiple" && html`<${Check} label="Cannot go with another code" ...${bind("exclusive")} />`}
        </div>
      </div>
      <div class="row">
        <${Button} icon="up" disabled=${number === 1} onClick=${() => actions.move(-1)}>Move up<//>
        <${Button} icon="down" disabled=${number === question.codes.length} onClick=${() => actions.move(1)}>Move down<//>
        ${
          actions.merge &&
          code.saved &&
          html`<${Merge} others=${question.codes.filter((other) => other !== code && other.label)} onMerge=${actions.merge} />`
        }
        
      </div>
    </div>`;

  return html`
    <li class="code-row">
      ${opensNet && html`<p class="code-net eyebrow"><bdi>${code.parent || "No net"}</bdi></p>`}
      <span class="code-number" aria-hidden="true">${number}</span>
      <${Input} quiet label="Label of code ${number}" placeholder="Label" onPaste=${actions.paste} ...${bind("label")} />
      <${Input} quiet label="Definition of code ${number}" placeholder="When does it apply?" rows="1" ...${bind("definition")} />
      <span class="code-uses muted small">${uses !== undefined && html`${count(uses)}<span class="visually-hidden"> labels</span>`}</span>
      <${Button} look="quiet small" aria-label="More about code ${number}" title="Examples, net, order and merging"
        aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name=${open ? "up" : "down"} />
      <//>
      <${Button} look="quiet small" icon="close" aria-label="Remove code ${number}" title="Remove"
        disabled=${question.codes.length === 1} onClick=${actions.remove} />
      ${!open && notes.length > 0 && html`<p class="code-notes muted small"><bdi>${notes.join(" · ")}</bdi></p>`}
      ${open && rest()}
    </li>`;
}
