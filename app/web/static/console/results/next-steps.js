// What a lead can do next, and which of it a sample's answer calls for.
import { plural } from "../../shared/format.js";

/** A step's button says `action` and leads to `page`. One that is taken on the overview says how, as `here`. */
export const STEPS = {
  items: {
    title: "Bring in your items",
    why: "One row for each text, with the machine’s labels if you have them.",
    action: "Import items",
    page: "start",
  },
  pilot: {
    title: "Pilot the codeframe among people",
    why: "Two coders and a few dozen items show which definitions need work.",
    action: "Plan a pilot",
    page: "plan",
    query: { pilot: 1 },
  },
  revise: {
    title: "Sharpen the definitions",
    why: "Start with the codes that your coders take for each other.",
    action: "Edit the codeframe",
    page: "codeframe",
  },
  round: {
    title: "Try the codeframe on fresh items",
    why: "Another round shows whether your changes have helped.",
    action: "Plan another round",
    page: "plan",
    query: { pilot: 1 },
  },
  labels: {
    title: "Add the machine’s labels",
    why: "Import them from a file, or let a script send them.",
    action: "Go to the runs",
    page: "runs",
  },
  sample: {
    title: "Have people check the machine",
    why: "They code a sample without seeing its labels. The plan says how many answers that takes.",
    action: "Plan a sample",
    page: "plan",
  },
  links: {
    title: "Send your coders their links",
    why: "Each needs a link of their own, and no account.",
    action: "Get links for coders",
    page: "members",
  },
  wait: { title: "Let your coders go on", action: "Watch the progress", page: "overview", here: "wait" },
  coder: {
    title: "Look at the coder who stands out",
    why: "If their answers are careless, exclude them, and the sample is judged anew.",
    action: "Compare the coders",
    page: "diagnosis",
  },
  diagnose: {
    title: "Find out what goes wrong",
    why: "See where the machine and your coders differ, mend the prompt, and add a new run.",
    action: "See what went wrong",
    page: "diagnosis",
  },
  topUp: {
    title: "Settle it with more answers",
    why: "A top-up adds items to the sample, and gets one more look.",
    action: "Go to the sample",
    page: "overview",
    here: "top-up",
  },
  reopen: {
    title: "Let your coders finish",
    why: "The sample was closed before its answers could settle the matter.",
    action: "Go to the sample",
    page: "overview",
    here: "reopen",
  },
  fresh: { title: "Validate on a fresh sample", action: "Plan a fresh sample", page: "plan" },
  annex: {
    title: "Write it up",
    why: "The annex has your methods paragraph, and all that a reviewer will ask for.",
    action: "Get the annex",
    page: "annex",
  },
  findings: {
    title: "Find out what the labels say",
    why: "Labels that pass can still hide or invent a difference between groups. Findings correct for that.",
    action: "Go to the findings",
    page: "findings",
  },
  alarm: { title: "Find out when agreement fell", action: "See the trend", page: "trend" },
  wave: { title: "Check the new items", action: "Plan their sample", page: "plan" },
};

/** The step that could still get an inconclusive sample its verdict, if there is one. */
function settling({ goal }, n, sample) {
  if (sample.withdrawn_at) return null;
  if (sample.closed_at && n.coded < n.planned) return STEPS.reopen;
  return goal !== "drift" && sample.top_ups.length === 0 && !sample.exhausted && STEPS.topUp;
}

/** The planner's query for a small sample of the latest items that no sample covers. */
export function nextWave({ column, waves }, question) {
  const value = waves.at(-1)?.value;
  return { question, goal: "drift", sample: null, run: null, ...(value && { where: column, value }) };
}

function whileCoding({ sample: { progress, coders_per_item, double_coded } }) {
  if (progress.due === 0) return [];
  if (progress.coders.length < (double_coded ? coders_per_item : 1)) return [STEPS.links];
  return [{ ...STEPS.wait, why: `Still due: ${plural(progress.due, "answer")}.` }];
}

function afterPilot({ agreement: { answer }, labelledRuns }) {
  const validate = labelledRuns.length ? STEPS.sample : STEPS.labels;
  if (answer.outcome === "pending") return [];
  if (answer.outcome === "pass" || !answer.outcome) return [validate, STEPS.round];
  // A stale round's definitions have been revised already.
  return answer.stale ? [STEPS.round, validate] : [STEPS.revise, STEPS.round, validate];
}

function afterValidation({ sample, agreement: { answer, notices, run, n }, labelledRuns }) {
  const fresh = (why, of = run) => ({ ...STEPS.fresh, why, query: { run: of } });
  if (!answer.outcome) return [fresh(`Only a sample drawn for ${run} and coded here can give it a verdict.`)];

  const has = (kind) => notices.some((notice) => notice.kind === kind);
  const newest = has("newer_run") ? labelledRuns.at(-1).id : run;
  const changed =
    answer.stale && fresh("The result holds for what was drawn, and that has changed since.", newest);
  const again =
    changed ||
    (answer.unblinded &&
      fresh(
        "The record cannot show that this one was coded blind. That takes coders who are not leads, and no reveal while they code.",
      ));
  if (answer.outcome === "inconclusive" && answer.goal === "human_level" && has("weak_benchmark"))
    return [STEPS.revise, STEPS.round];
  const settle = settling(answer, n, sample) || again || fresh("This one can no longer settle it.");
  return {
    pass: [again, STEPS.annex, STEPS.findings],
    // Seeing the labels would have helped the machine, so that is no reason to try again.
    fail: [STEPS.diagnose, changed],
    inconclusive: [settle, STEPS.diagnose],
    pending: [],
  }[answer.outcome];
}

/** The steps for {sample, agreement, labelledRuns}, the most pressing first. */
export function stepsAfter(state) {
  const { answer, notices, question, run } = state.agreement;
  const after = run ? afterValidation(state) : afterPilot(state);
  const decided = answer.outcome === "pass" || answer.outcome === "fail";
  const steps = [
    notices.some(({ kind }) => kind === "odd_coder") && STEPS.coder,
    ...(decided ? [...after, ...whileCoding(state)] : [...whileCoding(state), ...after]),
  ];
  const about = { sample: state.sample.id, question };
  return steps.filter(Boolean).map((step) => ({ ...step, query: { ...about, ...step.query } }));
}
