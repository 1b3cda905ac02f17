// A codeframe while it is being edited. A question or code with no id yet gets one from its words when saved.
import { ApiError } from "../../shared/api.js";
import { linesOf } from "../words.js";

export const KINDS = {
  single: "One code",
  ordinal: "A scale, lowest first",
  multiple: "Any number of codes",
};

const LONGEST_ID = 100;
const newKey = () => String(Math.random());

export function newCode(label = "", definition = "") {
  return { key: newKey(), id: "", label, definition, examples: "", parent: "", exclusive: false, merged: [] };
}

export function newQuestion() {
  return { key: newKey(), id: "", prompt: "", kind: "single", codes: [newCode(), newCode()] };
}

export function toDraft(question) {
  const codes = question.codes.map((code) => ({
    ...newCode(code.label, code.definition ?? ""),
    id: code.id,
    saved: code,
    examples: code.examples.join("\n"),
    parent: code.parent ?? "",
    exclusive: code.exclusive,
  }));
  return { ...question, key: newKey(), codes };
}

/** The draft, with a file's questions in place of those that have the same id. */
export function withQuestions(draft, questions) {
  const read = new Map(questions.map((question) => [question.id, toDraft(question)]));
  const replaced = draft.map((old) => {
    const fresh = read.get(old.id);
    read.delete(old.id);
    return fresh ? { ...old, kind: fresh.kind, codes: fresh.codes, prompt: fresh.prompt || old.prompt } : old;
  });
  return [...replaced, ...read.values()];
}

/** Takes a code out, and records that it and all that it had absorbed are now the code `intoKey`. */
export function mergeCode(codes, gone, intoKey) {
  const absorbed = [...(gone.saved ? [gone.id] : []), ...gone.merged];
  return codes
    .filter((code) => code.key !== gone.key)
    .map((code) => (code.key === intoKey ? { ...code, merged: [...code.merged, ...absorbed] } : code));
}

export function moved(list, index, step) {
  return list.with(index, list[index + step]).with(index + step, list[index]);
}

function withIds(things, words) {
  const taken = new Set(things.map(({ id }) => id));
  return things.map((thing) => {
    if (thing.id) return thing;
    const stem = words(thing).trim().replace(/\s+/g, " ").slice(0, LONGEST_ID);
    let id = stem;
    for (let number = 2; taken.has(id); number += 1) id = `${stem} ${number}`;
    taken.add(id);
    return { ...thing, id };
  });
}

function toCode({ id, label, definition, examples, parent, exclusive, saved }) {
  // An example may hold a line break of its own, so untouched ones are not split again.
  const untouched = saved?.examples.join("\n") === examples;
  const lines = untouched ? saved.examples : linesOf(examples);
  return { id, label, definition: definition || null, examples: lines, parent: parent || null, exclusive };
}

/** The body of a save: {questions, mapping}. Rows left blank are dropped. */
export function fromDraft(draft) {
  const questions = withIds(draft, ({ prompt }) => prompt || "question").map((question) => {
    const codes = question.codes.filter((code) => code.id || code.label.trim());
    if (codes.length === 0) {
      const detail = `Give “${question.prompt || question.id}” at least one code, or remove the question.`;
      throw new ApiError({ status: 422, title: "A question has no codes", detail });
    }
    return { ...question, codes: withIds(codes, ({ label }) => label) };
  });
  const merges = ({ codes }) => codes.flatMap((code) => code.merged.map((old) => [old, code.id]));
  return {
    questions: questions.map(({ id, prompt, kind, codes }) => ({
      id,
      prompt,
      kind,
      codes: codes.map(toCode),
    })),
    mapping: Object.fromEntries(
      questions
        .filter((each) => merges(each).length)
        .map((each) => [each.id, Object.fromEntries(merges(each))]),
    ),
  };
}
