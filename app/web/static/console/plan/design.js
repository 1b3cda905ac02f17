// A sample's design: where its form starts, and the requests that it becomes.
import { filledIn } from "../hooks/use-fields.js";
import { nextId } from "../words.js";
import { USUAL_CRITERIA } from "./criteria.js";

export function firstDesign({ project, labelledRuns, samples, query }) {
  const run = labelledRuns.find(({ id }) => id === query.run) ?? labelledRuns.at(-1);
  const labelled = run?.labels.filter(({ valid }) => valid > 0).map(({ question }) => question) ?? [];
  const known = (id) => project.questions.some((question) => question.id === id);
  return {
    id: nextId("sample", samples),
    run: run?.id ?? "",
    question: [query.question, ...labelled].find(known) ?? project.questions[0].id,
    sizing: "size",
    size: String(Math.min(400, project.item_count)),
    half_width: "0.05",
    figure: "headline",
    double_coded: String(Math.min(120, project.item_count)),
    coders_per_item: "2",
    method: "stratified",
    priority: [],
    kappa: "0.75",
    ...USUAL_CRITERIA,
  };
}

export const isStratified = ({ run, method, sizing }) =>
  Boolean(run) && method === "stratified" && sizing !== "census";

/** What a plan and a draw have in common. */
function drawing(design) {
  const { run, question, double_coded, coders_per_item, codeframe_version } = design;
  const { priority, split_by_confidence, split_by_run } = design;
  return {
    ...{ run, question, double_coded, coders_per_item, codeframe_version },
    method: design.sizing === "census" ? "census" : design.method,
    ...(isStratified(design) && { priority, split_by_confidence, split_by_run }),
  };
}

export function toPlan(design) {
  const { sizing, size, half_width, figure, kappa, human_kappa } = design;
  const extent = { size: { size }, precision: { half_width, figure } }[sizing];
  return filledIn({ ...drawing(design), ...extent, kappa, human_kappa });
}

export function toDraw(design, { size, double_coded }) {
  const { id, seed, threshold, margin } = design;
  return filledIn({ ...drawing(design), id, seed, threshold, margin, size, double_coded });
}
