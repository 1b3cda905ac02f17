// A project's pages, in the order of its menu.
import { CodeframePage } from "../codeframe/codeframe-page.js";
import { ItemsPage } from "../data/items-page.js";
import { RunsPage } from "../data/runs-page.js";
import { ComparisonPage } from "../diagnosis/comparison-page.js";
import { DiagnosisPage } from "../diagnosis/diagnosis-page.js";
import { BriefingPage } from "../people/briefing-page.js";
import { MembersPage } from "../people/members-page.js";
import { PlanPage } from "../plan/plan-page.js";
import { SamplesPage } from "../plan/samples-page.js";
import { AnnexPage } from "../record/annex-page.js";
import { AuditPage } from "../record/audit-page.js";
import { ExportsPage } from "../record/exports-page.js";
import { SettingsPage } from "../record/settings-page.js";
import { FiguresPage } from "../results/figures-page.js";
import { OverviewPage } from "../results/overview-page.js";
import { SharesPage } from "../results/shares-page.js";
import { ReviewPage } from "../review/review-page.js";

/** `ofSample` lists what the lead can choose there, beside the sample. */
export const GROUPS = {
  Results: [
    { name: "overview", title: "Overview", view: OverviewPage, ofSample: ["question", "run"] },
    { name: "diagnosis", title: "Diagnosis", view: DiagnosisPage, ofSample: ["question", "run"] },
    { name: "review", title: "Review", view: ReviewPage, ofSample: ["question"] },
    { name: "shares", title: "Corrected shares", view: SharesPage, ofSample: ["question", "run"] },
    { name: "comparison", title: "Compare runs", view: ComparisonPage, ofSample: ["question"] },
    { name: "figures", title: "All figures", view: FiguresPage, ofSample: ["question", "run"] },
    { name: "annex", title: "Annex", view: AnnexPage, ofSample: ["question", "run"] },
  ],
  "Set-up": [
    { name: "items", title: "Items", view: ItemsPage },
    { name: "codeframe", title: "Codeframe", view: CodeframePage },
    { name: "runs", title: "Runs", view: RunsPage },
    { name: "briefing", title: "Briefing", view: BriefingPage },
    { name: "samples", title: "Samples", view: SamplesPage },
    { name: "plan", under: "samples", view: PlanPage },
    { name: "members", title: "Members", view: MembersPage },
  ],
  Project: [
    { name: "exports", title: "Exports", view: ExportsPage },
    { name: "audit", title: "Audit log", view: AuditPage },
    { name: "settings", title: "Settings", view: SettingsPage },
  ],
};

export function pageNamed(name) {
  return Object.values(GROUPS)
    .flat()
    .find((page) => page.name === name);
}
