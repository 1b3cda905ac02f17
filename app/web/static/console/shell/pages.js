// A project's pages, in the order of its menu. A page's modules are fetched when it is first opened.

const FIGURES = ["question", "run"];

/** `choices` marks a page of one sample, and lists what else the lead chooses there. */
const page = (name, title, load, choices) => ({ name, title, load, choices });

export const GROUPS = {
  Results: [
    page("overview", "Overview", () => import("../results/overview-page.js"), FIGURES),
    page("diagnosis", "Diagnosis", () => import("../diagnosis/diagnosis-page.js"), FIGURES),
    page("review", "Review", () => import("../review/review-page.js"), ["question"]),
    page("shares", "Corrected shares", () => import("../results/shares-page.js"), FIGURES),
    page("comparison", "Compare runs", () => import("../diagnosis/comparison-page.js"), ["question"]),
    page("figures", "All figures", () => import("../results/figures-page.js"), FIGURES),
    page("annex", "Annex", () => import("../record/annex-page.js"), FIGURES),
  ],
  "Set-up": [
    page("items", "Items", () => import("../data/items-page.js")),
    page("codeframe", "Codeframe", () => import("../codeframe/codeframe-page.js")),
    page("runs", "Runs", () => import("../data/runs-page.js")),
    page("briefing", "Briefing", () => import("../people/briefing-page.js")),
    page("samples", "Samples", () => import("../plan/samples-page.js")),
    page("members", "Members", () => import("../people/members-page.js")),
  ],
  Project: [
    page("exports", "Exports", () => import("../record/exports-page.js")),
    page("calculator", "Calculator", () => import("../results/calculator-page.js")),
    page("audit", "Audit log", () => import("../record/audit-page.js")),
    page("settings", "Settings", () => import("../record/settings-page.js")),
  ],
};

const PAGES = [
  ...Object.values(GROUPS).flat(),
  { name: "plan", under: "samples", load: () => import("../plan/plan-page.js") },
  { name: "start", guided: true, load: () => import("../start/finish-start.js") },
];
const MISSING = { load: () => import("./missing-page.js") };

export function pageNamed(name) {
  return PAGES.find((each) => each.name === name) ?? MISSING;
}
