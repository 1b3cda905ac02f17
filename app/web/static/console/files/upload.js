import { html, useState } from "../../shared/preact.js";
import { ErrorNotice, Notice } from "../../shared/ui.js";
import { useSession } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { useFields } from "../hooks/use-fields.js";
import { useLatest, useSettled } from "../hooks/use-latest.js";
import { Button } from "../parts/buttons.js";
import { Check } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { More } from "../parts/layout.js";
import { Awaited, Working } from "../parts/working.js";
import { cleared, EncodingChoice, SheetChoice } from "./columns.js";
import { copyOf, DropZone } from "./drop-zone.js";
import { Problems } from "./findings.js";
import { fieldsOf, formOf } from "./sending.js";

function Checked({
  file,
  initial,
  final = true,
  keepsRows = true,
  check,
  summary,
  options,
  submit,
  onSubmit,
  children,
}) {
  const { api } = useSession();
  const choices = useFields(initial ?? {});
  const wanted = JSON.stringify(check(fieldsOf(choices.values), choices.values));
  const asked = useSettled(wanted);
  const preview = useLatest(() => {
    const [address, fields] = JSON.parse(asked);
    return api.post(address, formOf(file, fields));
  }, [asked]);

  const report = preview.data;
  const checking = preview.loading || asked !== wanted;
  const sound = report && !preview.error && report.problems.length === 0;
  if (!report && !preview.error) return html`<${Awaited} label="Reading the file…" />`;
  const send = () => onSubmit({ file, report, choices: choices.values, fields: fieldsOf(choices.values) });
  return html`
    <${Form} submit=${submit} byButtonOnly=${final} disabled=${checking || !sound} onSubmit=${send}
      beside=${html`<span class="muted small" role="status">${checking ? "Checking the file…" : ""}</span>`}>
      ${sound && html`<${Notice} tone="success">${summary(report)}<//>`}
      ${preview.error ? html`<${ErrorNotice} error=${preview.error} retry=${preview.reload} />` : html`<${Problems} report=${report} onChoose=${choices.set} />`}
      ${report && html`<${SheetChoice} report=${report} choices=${choices} />`}
      ${report && children(report, choices)}
      <${More} title="How the file is read">
        <div class="grid"><${EncodingChoice} report=${report} choices=${choices} />${report && options?.(report, choices)}</div>
        ${report?.file.header_rows > 0 && keepsRows && html`<${Check} label="Keep rows that look like previews, rejected work, totals or footnotes" ...${choices.bind("all_rows")} />`}
        ${Object.keys(choices.values).length > 0 && html`<div class="flush"><${Button} look="quiet small" onClick=${() => choices.set(cleared(choices))}>Undo my choices<//></div>`}
      <//>
      ${preview.loading && html`<${Working} />`}
    <//>`;
}

/**
 * Drop a file, see what would come of it, adjust, and go ahead.
 * `check(fields, choices)` gives the [address, fields] of a request that stores nothing.
 * `children(report, choices)` and `options(report, choices)` give the controls, and `summary(report)` a sentence.
 */
export function Upload({ title, chosen = null, onFile, ...rest }) {
  const [{ file, turn }, setChosen] = useState({ file: chosen, turn: 0 });
  const choose = useAction(async (onDisk) => {
    const file = await copyOf(onDisk);
    onFile?.(file);
    setChosen({ file, turn: turn + 1 });
  });
  return html`
    <${DropZone} file=${file} title=${title} onFile=${choose.run} />
    ${choose.error && html`<${Notice} tone="danger" title="That could not be read">Choose one file, and not a folder.<//>`}
    ${file && html`<${Checked} key=${turn} file=${file} ...${rest} />`}`;
}
