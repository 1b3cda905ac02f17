// Agreement for ratings that are pasted from a spreadsheet, or dropped as a file. Nothing is stored.
import { plural } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { ErrorNotice } from "../../shared/ui.js";
import { useSession } from "../context.js";
import { columnOptions, SheetChoice } from "../files/columns.js";
import { copyOf, DropZone } from "../files/drop-zone.js";
import { Problems } from "../files/findings.js";
import { formOf } from "../files/sending.js";
import { useAction } from "../hooks/use-action.js";
import { binding, useFields } from "../hooks/use-fields.js";
import { Button } from "../parts/buttons.js";
import { Input, Picks, Select } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { Card, Facts, More, PageHead, Sentences } from "../parts/layout.js";
import { Working } from "../parts/working.js";
import { linesOf } from "../words.js";
import { Coefficients, Method, Pairs } from "./coefficients.js";

const SCALES = {
  nominal: "Codes",
  ordinal: "Codes in an order",
  multiple: "Several codes in a cell",
  interval: "Numbers",
  ratio: "Numbers with a true zero",
};
const MOST_NAMES = 20;

function some(names) {
  const rest = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

function Result({ question, layout, agreement }) {
  const { items, raters, scale, codes, left_out } = agreement.read;
  const facts = [
    ["Raters", some(raters)],
    ["Values", SCALES[scale]],
    ...(codes.length ? [[scale === "ordinal" ? "From low to high" : "Codes", some(codes)]] : []),
  ];
  return html`
    <${Card} title=${question ? `What was read for ${question}` : "What was read"} about="${plural(items, "item")}. ${layout}">
      <${Facts} pairs=${facts} />
      ${left_out.length > 0 && html`<div class="muted small"><${Sentences} of=${left_out} /></div>`}
    <//>
    <${Coefficients} level=${agreement} groups=${["all_raters"]} about="Intervals are 95%." />
    <${Pairs} pairs=${agreement.pairs} names=${agreement.names} coefficient=${agreement.coefficient} />
    <${Method} agreement=${agreement} />`;
}

function Columns({ report, choices }) {
  const { values, bind } = choices;
  const columns = columnOptions(report);
  const found = [["", "Found from the table"], ...columns];
  const picks = (name) => ({
    ...bind(name),
    value: values[name] ?? [],
    options: columns,
    none: "Found from the table",
  });
  return html`
    <${More} title="Say which column is which">
      <div class="grid thirds">
        <${Picks} label="A column for each rater" ...${picks("raters")} />
        <${Select} label="Or the column that names the rater" options=${found} ...${bind("rater_column")} />
        <${Picks} label="And the column with their rating" ...${picks("label_columns")} />
        <${Select} label="Id column" options=${found} ...${bind("id_column")} />
        <${Select} label="Question column" options=${found} ...${bind("question_column")} />
        <${Input} label="Also stands for no rating" placeholder="Such as -99" value=${values.missing?.join(",")}
          onChange=${(text) => choices.set({ missing: text.split(",") })} />
      </div>
    <//>`;
}

export default function CalculatorPage() {
  const { api } = useSession();
  const { values: given, set, bind } = useFields({ pasted: "", file: null, order: "" });
  const [stated, setStated] = useState({});
  const setSome = (changes) => setStated({ ...stated, ...changes });
  const choices = { values: stated, set: setSome, bind: binding(stated, setSome) };
  const [last, setLast] = useState(null);
  const isCurrent = last?.given === given && last.choices === choices.values;

  async function calculate(chosen = choices.values) {
    const file = given.file ?? new File([given.pasted], "pasted.tsv");
    const codes = chosen.scale === "ordinal" ? linesOf(given.order).map((code) => code.trim()) : [];
    const report = await api.post("/api/agreement/upload", formOf(file, { ...chosen, codes }));
    setLast({ given, choices: chosen, report });
  }

  const choose = useAction(async (fields) => {
    const chosen = { ...choices.values, ...fields };
    setStated(chosen);
    await calculate(chosen);
  });

  /** Other ratings have other columns, so only the scale stays. */
  function change(source) {
    set(source);
    setLast(null);
    setStated({ scale: stated.scale });
  }

  const take = useAction(async (onDisk) => change({ file: await copyOf(onDisk) }));
  const report = last?.report;
  return html`
    <${PageHead} title="Calculator" about="Agreement for ratings from anywhere. Nothing is stored." />
    <div class="card">
      <${Form} submit="Work out the agreement" onSubmit=${() => calculate()}
        beside=${given.file && html`<${Button} look="quiet" onClick=${() => change({ file: null })}>Paste instead<//>`}>
        <div class="grid ${given.file ? "" : "halves"}">
          ${
            !given.file &&
            html`<${Input} label="Ratings" rows="8" required spellcheck=${false} value=${given.pasted} onChange=${(pasted) => change({ pasted })}
              hint="Paste them with their header: a column for each rater, or a row for each rating." />`
          }
          <${DropZone} file=${given.file} title="Or drop a file here" onFile=${take.run} />
        </div>
        <div class="grid halves">
          <${Select} label="The values are" none="As the table shows" options=${Object.entries(SCALES)} ...${choices.bind("scale")} />
          ${
            choices.values.scale === "ordinal" &&
            html`<${Input} label="The codes, lowest first" rows="3" hint="One to a line. Numbers need no list." ...${bind("order")} />`
          }
        </div>
        ${report && html`<${SheetChoice} report=${report} choices=${choices} /><${Columns} report=${report} choices=${choices} />`}
        ${isCurrent && html`<${Problems} report=${report} onChoose=${choose.run} />`}
        ${choose.busy && html`<${Working} />`}
        ${(choose.error ?? take.error) && html`<${ErrorNotice} error=${choose.error ?? take.error} />`}
      <//>
    </div>
    ${
      isCurrent &&
      Object.entries(report.results).map(
        ([question, agreement]) =>
          html`<${Result} question=${question} layout=${report.layout} agreement=${agreement} />`,
      )
    }`;
}
