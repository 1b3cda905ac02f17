// A finding as it is read: what to conclude, then both results, then how they were reached.
import { count } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { More, Sentences } from "../parts/layout.js";
import { codeLabel, percent } from "../words.js";
import { evenly, Plot } from "./plot.js";

const MOST_SENTENCES = 6;
const CHANGES = ["overturned", "revealed"];
const CLEAR = [...CHANGES, "resized", "holds"];

const points = (value) => `${value > 0 ? "+" : ""}${(100 * value).toFixed(1)}`.replace("-", "−");
const groupName = (value) => value ?? "(blank)";

function Conclusion({ effects }) {
  const judged = effects.filter(({ conclusion }) => conclusion !== "unknown");
  if (judged.length === 0) return null;
  const among = (...kinds) => judged.filter(({ conclusion }) => kinds.includes(conclusion));
  const changed = among(...CHANGES);
  const [tone, title] = [
    changed.length && ["warning", "The labels alone would mislead you"],
    among("uncertain").length && ["warning", "The answers cannot confirm all that the labels suggest"],
    among("resized").length && ["warning", "The labels get the size wrong"],
    among("holds").length && ["success", "The conclusion holds"],
    ["info", "Nothing clear shows"],
  ].find(Boolean);
  const telling = [...new Set([...changed, ...among("uncertain"), ...among(...CLEAR)])];
  const shown = (telling.length ? telling : judged).slice(0, MOST_SENTENCES);
  return html`<${Notice} tone=${tone} title=${title}><${Sentences} of=${shown.map(({ sentence }) => sentence)} /><//>`;
}

function Footnotes({ found }) {
  const { population, coded, notes, method, invalid } = found;
  return html`
    <p class="muted small">
      From ${count(population)} items, of which ${count(coded)} have a human answer. Lines are 95% intervals.
      “As precise as” is how many human answers you would need without the labels${found.signals.length > 0 ? ` and these columns: ${found.signals.join(", ")}` : ""}.
      ${invalid > 0 && ` The machine gave no valid label to ${percent(invalid)} of the items.`}
      ${found.not_an_answer?.value > 0 && ` About ${percent(found.not_an_answer.value)} of the items are not an answer, and have no code.`}
    </p>
    ${notes.map((note) => html`<p class="muted small">${note}</p>`)}
    <${More} title="How to report this"><p>${method}</p><//>`;
}

export function SharesResult({ found, question }) {
  const { by, groups, differences, trends, number } = found;
  const only = ({ codes, nets }) => [...codes, ...nets][0];
  const rows = by
    ? groups.map((group) => ({ ...only(group), name: groupName(group.value) }))
    : [
        ...found.codes.map((share) => ({
          ...share,
          name: number ? "Mean" : codeLabel(question, share.code),
        })),
        ...found.nets.map((share) => ({ ...share, name: `${share.code} (net)` })),
      ];
  const gaps = differences.map((each) => ({ ...each, name: `${each.group} minus ${each.against}` }));
  const plot = html`<${Plot} label="Differences" head=${number ? "Difference" : "Difference in points"} rows=${gaps}
    write=${number ? evenly(gaps) : points} withZero />`;
  return html`
    <${Conclusion} effects=${trends.length ? trends : differences} />
    <${Plot} label=${number ? "Means" : "Shares"} head=${by ?? (number ? "Figure" : "Code")} rows=${rows} write=${number ? evenly(rows) : percent} />
    ${gaps.length > 0 && (trends.length ? html`<${More} title="Differences between the groups">${plot}<//>` : plot)}
    <${Footnotes} found=${found} />`;
}

export function RegressionResult({ found, question }) {
  const [intercept, ...terms] = found.terms;
  const rows = terms.map((term) => ({ ...term, name: codeLabel(question, term.term) }));
  const references = Object.entries(found.references).map(([name, value]) => `${name}=${value}`);
  const head = found.model === "logistic" ? "Term, in log odds" : "Term";
  return html`
    <${Conclusion} effects=${terms} />
    <${Plot} label="Terms" head=${head} rows=${rows} write=${evenly(rows)} withZero />
    <p class="muted small">
      ${references.length > 0 && `Categories are compared with ${references.join(" and ")}. `}
      ${intercept.corrected.value !== null && `The corrected intercept is ${evenly([intercept])(intercept.corrected.value)}.`}
    </p>
    <${Footnotes} found=${found} />`;
}
