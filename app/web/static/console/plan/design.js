// A sample's design: where its form starts, and the requests that it becomes.
import { fromLink, subjectOf } from "../findings/choices.js";
import { filledIn } from "../hooks/use-fields.js";
import { nextId } from "../words.js";
import { USUAL_CRITERIA } from "./criteria.js";

export const GOALS = {
  threshold: "A threshold is cleared",
  human_level: "Human level",
  drift: "A wave has not drifted",
};

const PILOT_ITEMS = 50;

/** A blank size is left to the plan, which finds what the goal needs. */
export function sizesFor(goal, hasRun) {
  if (!hasRun) return { size: String(PILOT_ITEMS), double_coded: String(PILOT_ITEMS) };
  const figure = goal === "human_level" ? "gap" : "headline";
  return goal === "threshold"
    ? { size: "400", double_coded: "120", figure }
    : { size: "", double_coded: "", figure };
}

export function firstDesign({ project, labelledRuns, samples, query }) {
  const run = query.pilot ? null : (labelledRuns.find(({ id }) => id === query.run) ?? labelledRuns.at(-1));
  const labelled = run?.labels.filter(({ valid }) => valid > 0).map(({ question }) => question) ?? [];
  const known = (id) => project.questions.some((question) => question.id === id);
  const goal = run && query.goal in GOALS ? query.goal : "threshold";
  return {
    id: nextId(run ? "sample" : "pilot", samples),
    run: run?.id ?? "",
    goal,
    question: [query.question, ...labelled].find(known) ?? project.questions[0].id,
    questions: [],
    column: query.where ?? "",
    cells: query.value ? [query.value] : [],
    sizing: "size",
    half_width: "0.05",
    figure: "headline",
    ...sizesFor(goal, Boolean(run)),
    coders_per_item: "2",
    method: "stratified",
    priority: [],
    split_by_confidence: true,
    kappa: "0.75",
    ...USUAL_CRITERIA,
    finding: fromLink(query),
    ...(query.figure === "finding" && { sizing: "precision", figure: "finding", stratify_by: query.by }),
  };
}

export const isStratified = ({ run, method, sizing }) =>
  Boolean(run) && method === "stratified" && sizing !== "census";

export const isForFinding = ({ run, sizing, figure }) =>
  Boolean(run) && sizing === "precision" && figure === "finding";

/** What a plan and a draw have in common. */
function drawing(design) {
  const { run, goal, question, questions, column, cells, threshold, margin } = design;
  const { double_coded, coders_per_item, codeframe_version, reuse_items } = design;
  const { priority, split_by_confidence, split_by_run, stratify_by } = design;
  return {
    ...{
      run,
      goal,
      question,
      threshold,
      margin,
      double_coded,
      coders_per_item,
      codeframe_version,
      reuse_items,
    },
    questions: questions.length > 0 ? [...new Set([question, ...questions])] : null,
    where: cells.length > 0 ? { [column]: cells } : null,
    method: design.sizing === "census" ? "census" : design.method,
    ...(design.method === "stratified" && { stratify_by }),
    // The server splits by confidence if the labels have one, unless it is told not to.
    ...(isStratified(design) && {
      priority,
      split_by_run,
      split_by_confidence: split_by_confidence ? null : false,
    }),
  };
}

export function toPlan(design, question) {
  const { sizing, size, half_width, figure, kappa, human_kappa } = design;
  const finding = filledIn({ ...subjectOf(design.finding, question), half_width });
  const precision = isForFinding(design) ? { finding } : { half_width, figure: design.run ? figure : null };
  return filledIn({ ...drawing(design), ...{ size: { size }, precision }[sizing], kappa, human_kappa });
}

export function toDraw(design, { size, double_coded }) {
  const { id, seed } = design;
  return filledIn({ ...drawing(design), id, seed, size, double_coded });
}
