// How figures, codes and times are written.
import { labelOf } from "../coder/answers.js";

export const NOTHING = "–";

const minus = (text) => text.replace(/^-(?=[0.]+$)/, "").replace("-", "−");

/** An exact tie such as 0.625 goes to the even digit, as it does in the charts and the annex. */
function fixed(value, digits) {
  if (!Number.isInteger(value * 2 ** (digits + 1))) return value.toFixed(digits);
  const places = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return value.toLocaleString("en", { ...places, roundingMode: "halfEven" });
}

export const decimal = (value) => (value === null ? NOTHING : minus(fixed(value, 2)));
export const signed = (value) => (value >= 0.005 ? `+${decimal(value)}` : decimal(value));
export const percent = (share) => (share === null ? NOTHING : `${fixed(share * 100, 1)}%`);
export const roughly = (share) => `${fixed(share * 100, 0)}%`;
export const plusMinus = (width) => (width === null ? NOTHING : `±${width.toFixed(width < 0.02 ? 3 : 2)}`);
export const range = ({ low, high }, write = decimal) => `${write(low)} to ${write(high)}`;
export const pace = (seconds) => (seconds === null ? NOTHING : `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`);

/** A threshold or margin, with every digit that the lead gave it. */
export const exact = (value) => (Number(value.toFixed(2)) === value ? decimal(value) : minus(String(value)));

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);
export const linesOf = (text) => text.split(/\r?\n/).filter((line) => line.trim());
export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const day = (time) => new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
export const moment = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** The everyday name of the coefficient that a verdict rests on: "kappa" or "alpha". */
export const headlineName = (coefficient) => coefficient.split("_").at(-1);

export const TEXT_FORMATS = [
  ["plain", "Plain text, exactly as it is"],
  ["markdown", "Markdown, with code blocks"],
  ["chat", "Chats: lists of messages"],
];

export const METHODS = { stratified: "Stratified", simple: "Simple random", census: "Census" };

/** The items that a sample's `where` picks out. */
export const subset = (where) =>
  Object.entries(where ?? {})
    .map(([name, values]) => `${name} ${values.join(" or ")}`)
    .join(", ") || "All";

export const questionName = (question) => question.prompt || question.id;

/** An answer in words: the label of a code, the labels of a list of codes, or a number. */
export function codeLabel(question, value) {
  if (typeof value === "number") return minus(String(value));
  if (Array.isArray(value)) return value.map((id) => codeLabel(question, id)).join(" + ") || "No code";
  const code = question.codes.find(({ id }) => id === value);
  return code ? labelOf(question, code) : value;
}

const NAMES = new Intl.Collator("en", { numeric: true });

/** Rows in order of their coder's name, with coder-2 before coder-10. */
export const byCoder = (rows) => rows.toSorted((one, other) => NAMES.compare(one.coder, other.coder));

/** The first of stem-1, stem-2 and so on that none of `taken` has as its id. */
export function nextId(stem, taken) {
  const ids = new Set(taken.map((each) => each.id));
  let number = 1;
  while (ids.has(`${stem}-${number}`)) number += 1;
  return `${stem}-${number}`;
}
