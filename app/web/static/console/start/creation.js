// Making the project and importing the file, if there is one. After a failure at any point, doing it again finishes the job.
import { path } from "../../shared/api.js";
import { fromDraft } from "../codeframe/draft.js";
import { fieldsOf, formOf } from "../files/sending.js";
import { nextId } from "../words.js";

const FIRST_RUN = "run-1";

function freeId(name, projects) {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60)
      .toWellFormed() ?? "project";
  return projects.some(({ id }) => id === stem) ? nextId(stem, projects) : stem;
}

async function emptyProject(api, name, questions, projects, earlier) {
  if (earlier?.item_count !== 0) {
    return (await api.post("/api/projects", { id: freeId(name, projects), name, questions })).id;
  }
  await api.patch(path`/api/projects/${earlier.id}`, { name });
  await api.put(path`/api/projects/${earlier.id}/codeframe`, { questions });
  return earlier.id;
}

/** Returns the project's id, which `onBegun` is told as soon as the project exists. */
export async function createProject(api, file, { about, choices, slots, draft, begun }, onBegun) {
  const { name, ...provenance } = about;
  const { questions } = fromDraft(draft);
  const { projects } = await api.get("/api/projects");
  const earlier = projects.find(({ id }) => id === begun);
  // An import is all or nothing, so an earlier try with items went through, and only its answer was lost.
  if (earlier?.item_count > 0 && earlier.name === name) return begun;

  const id = await emptyProject(api, name, questions, projects, earlier);
  onBegun(id);
  if (!file) return id;

  const labelled = draft.flatMap(({ source }, index) =>
    slots
      .filter((slot) => slot.question === source)
      .map((slot) => ({ ...slot, question: questions[index].id })),
  );
  const run = labelled.length ? { run: FIRST_RUN, ...provenance } : {};
  const fields = { ...fieldsOf({ ...choices, slots: labelled }), ...run };
  await api.post(path`/api/projects/${id}/items/upload`, formOf(file, fields));
  return id;
}
