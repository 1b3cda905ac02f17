// Agreement for ratings pasted from a spreadsheet. Nothing is stored.
import { ApiError } from "../../shared/api.js";
import { plural } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { useFields } from "../hooks/use-fields.js";
import { Input, Select } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { PageHead } from "../parts/layout.js";
import { linesOf, listed } from "../words.js";
import { Coefficients, Method, Pairs } from "./coefficients.js";

const SCALES = Object.entries({
  nominal: "Codes",
  ordinal: "Codes in an order",
  multiple: "Several codes, with ; between them",
  interval: "Numbers",
  ratio: "Numbers with a true zero",
});
const FOR_PAIRS = { nominal: "cohen_kappa", ordinal: "quadratic_kappa" };

const split = (text, mark) => text.split(mark).map((part) => part.trim());

function toRequest({ pasted, scale, order }) {
  const [raters = [], ...rows] = linesOf(pasted).map((line) => split(line, "\t"));
  if (raters.length < 2 || rows.some((row) => row.length !== raters.length)) {
    const detail = "Copy two or more whole columns from a spreadsheet, each with its rater’s name on top.";
    throw new ApiError({ status: 422, title: "These are not columns of ratings", detail });
  }
  const rating = (cell) => (scale === "multiple" ? split(cell, ";").filter(Boolean) : cell);
  const ratings = rows.map((row) => row.map((cell) => (cell ? rating(cell) : null)));
  const codes = scale === "ordinal" && order.trim() ? linesOf(order).map((code) => code.trim()) : null;
  return { raters, ratings, scale, codes };
}

function Result({ request: { raters, ratings, scale }, agreement }) {
  const about = `${plural(ratings.length, "item")}, rated by ${listed(raters)}. Intervals are 95%.`;
  return html`
    <${Coefficients} level=${agreement} groups=${["all_raters"]} about=${about} />
    <${Pairs} pairs=${agreement.pairs} coefficient=${FOR_PAIRS[scale] ?? "krippendorff_alpha"} />
    <${Method} agreement=${agreement} />`;
}

export default function CalculatorPage() {
  const { api } = useProject();
  const { values, bind } = useFields({ pasted: "", scale: "nominal", order: "" });
  const [result, setResult] = useState(null);

  async function calculate() {
    const request = toRequest(values);
    setResult({ values, request, agreement: await api.post("/api/agreement", request) });
  }

  return html`
    <${PageHead} title="Calculator" about="Agreement for ratings from anywhere, with every item weighted alike. Nothing is stored." />
    <div class="card">
      <${Form} submit="Work out the agreement" onSubmit=${calculate}>
        <${Input} label="Ratings" rows="8" required spellcheck=${false} ...${bind("pasted")}
          hint="Paste one column for each rater, with their name on top, and no column of ids. Leave a missing rating blank: NA would count as a code." />
        <div class="grid halves">
          <${Select} label="The values are" options=${SCALES} ...${bind("scale")} />
          ${
            values.scale === "ordinal" &&
            html`<${Input} label="The codes, lowest first" rows="3" hint="One to a line. Numbers need no list." ...${bind("order")} />`
          }
        </div>
      <//>
    </div>
    ${result?.values === values && html`<${Result} ...${result} />`}`;
}
