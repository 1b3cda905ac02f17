// An item's `answers` map each question to a code id, a list of code ids, or null where it was skipped.

const EXCERPT_CHARACTERS = 140;

export const isMultiple = (question) => question.kind === "multiple";

export const chosenIds = (value) => [value ?? []].flat();

export const isSkip = (answers) => Object.values(answers).every((value) => value === null);

/** A value in words. */
export function describe(question, value) {
  if (value === null) return "Skipped";
  const ids = chosenIds(value);
  const labels = question.codes.filter((code) => ids.includes(code.id)).map((code) => code.label);
  return labels.length ? labels.join(" · ") : "None of these";
}

/** The chosen ids after `code` is toggled. An exclusive code stands alone. */
export function toggle(question, ids, code) {
  if (ids.includes(code.id)) return ids.filter((id) => id !== code.id);
  if (code.exclusive) return [code.id];
  const exclusive = question.codes.filter((other) => other.exclusive).map((other) => other.id);
  return [...ids.filter((id) => !exclusive.includes(id)), code.id];
}

const canonical = (value) => (Array.isArray(value) ? value.toSorted() : value);

export const sameValue = (one, other) => JSON.stringify(canonical(one)) === JSON.stringify(canonical(other));

/** Equal for equal answers, in whatever order their questions and codes come. */
export function fingerprint(answers) {
  const questions = Object.keys(answers).sort();
  return JSON.stringify(questions.map((question) => [question, canonical(answers[question])]));
}

const characters = new Intl.Segmenter();

/** The start of a text, never cut inside an emoji or between a letter and its accent. */
export function excerpt(text) {
  if (text.length <= EXCERPT_CHARACTERS) return text;
  return `${text.slice(0, characters.segment(text).containing(EXCERPT_CHARACTERS).index)}…`;
}
