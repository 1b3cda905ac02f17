// How one codeframe differs from another, in sentences.
import { same } from "../same.js";
import { codeLabel, listed, questionName } from "../words.js";
import { KINDS } from "./draft.js";

const meaning = ({ label, ...rest }) => rest;
const subject = ({ text, pair }) => [text ?? null, pair ?? null];

function codeChanges(before, after, mapping) {
  const old = new Map(before.codes.map((code) => [code.id, code]));
  const kept = after.codes.filter(({ id }) => old.has(id));
  const added = after.codes.filter(({ id }) => !old.has(id));
  const relabelled = kept.filter(({ id, label }) => old.get(id).label !== label);
  const redefined = kept.filter((code) => !same(meaning(old.get(code.id)), meaning(code)));
  const stay = new Set(kept.map(({ id }) => id));
  const gone = before.codes.filter(({ id }) => !stay.has(id));
  const fate = ({ id, label }) =>
    Object.hasOwn(mapping, id)
      ? `Merged ${label} into ${codeLabel(after, mapping[id])}.`
      : `Removed ${label}.`;
  const definition = ({ id, label, definition }) =>
    definition && definition !== old.get(id).definition && redefined.length <= 3
      ? `${label} as “${definition}”`
      : label;
  return [
    added.length && `Added ${listed(added.map(({ label }) => label))}.`,
    ...relabelled.map(({ id, label }) => `Changed ${old.get(id).label} to ${label}.`),
    redefined.length && `Redefined ${listed(redefined.map(definition))}.`,
    ...gone.map(fate),
  ];
}

function questionChanges(before, after, mapping) {
  const name = `“${questionName(after)}”`;
  const isRescaled =
    after.kind === "number" && (before.minimum !== after.minimum || before.maximum !== after.maximum);
  return [
    before.prompt !== after.prompt && `Reworded “${questionName(before)}” as ${name}.`,
    before.kind !== after.kind && `The answer to ${name} is now: ${KINDS[after.kind].toLowerCase()}.`,
    isRescaled && `${name} runs from ${after.minimum} to ${after.maximum}.`,
    !same(subject(before), subject(after)) && `Changed which texts ${name} is about.`,
    ...codeChanges(before, after, mapping),
  ].filter(Boolean);
}

/** `mapping` has, by question, what each removed code was merged into. */
export function changes(before, after, mapping = {}) {
  const find = (questions, id) => questions.find((question) => question.id === id);
  const found = [
    ...after.flatMap((question) =>
      find(before, question.id)
        ? questionChanges(find(before, question.id), question, mapping[question.id] ?? {})
        : [`Added the question “${questionName(question)}”.`],
    ),
    ...before
      .filter(({ id }) => !find(after, id))
      .map((each) => `Removed the question “${questionName(each)}”.`),
  ];
  return found.length ? found : ["Changed the order."];
}
