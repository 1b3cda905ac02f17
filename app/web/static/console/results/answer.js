// The answer to "can these labels be trusted?", in plain words. It words the server's verdict and adds none.
import { count } from "../../shared/format.js";
import { Icon } from "../../shared/icon.js";
import { html } from "../../shared/preact.js";
import { Badge } from "../../shared/ui.js";
import { useProject, useScope } from "../context.js";
import { Button } from "../parts/buttons.js";
import { More } from "../parts/layout.js";
import { decimal, exact, headlineName, questionName, range } from "../words.js";
import { CloseOrReopenButton, TopUpButton } from "./sample-actions.js";

const LOOKS = {
  pending: { tone: "info", icon: "clock", title: "Too early to say" },
  pass: { tone: "success", icon: "success", title: "The machine’s labels pass" },
  fail: { tone: "danger", icon: "danger", title: "The machine’s labels fall short" },
  inconclusive: { tone: "warning", icon: "warning", title: "This sample cannot tell" },
};
const UNDECIDED = { pending: "Pending", inconclusive: "Inconclusive" };
const ON_THRESHOLD = {
  badges: { ...UNDECIDED, pass: "Pass", fail: "Fail" },
  pass: "Agreement is clearly above it. This is final.",
  fail: "Agreement is clearly below it. This is final.",
  inconclusive: "The answers do not settle it either way.",
};
const AT_HUMAN_LEVEL = {
  badges: { ...UNDECIDED, pass: "Yes", fail: "No" },
  pass: "The machine is within your margin of the coders, or better.",
  fail: "Your coders agree clearly better with each other.",
  inconclusive: "The double-coded items do not settle it either way.",
};

function headline({ verdict, n, run }, sample) {
  if (n.coded === 0 && !sample.closed_at) return { ...LOOKS.pending, title: "Waiting for the first answers" };
  if (!run) return { tone: "info", icon: "info", title: "Your coders alone, with no verdict" };
  if (!verdict.applies) return { tone: "info", icon: "info", title: "Figures only, with no verdict" };
  return LOOKS[verdict.outcome];
}

function inWords({ coefficient, machine_human, human_human, n }, sample) {
  if (n.coded === 0) return "Figures appear here as your coders answer.";
  const [machine, humans] = [machine_human[coefficient], human_human[coefficient]];
  const name = headlineName(coefficient);
  const withInterval = (figure) =>
    `${decimal(figure.value)}${figure.low === null ? "" : ` (95% interval ${range(figure)})`}`;
  const opening = sample.progress.due > 0 ? "So far the" : "The";
  return [
    machine.value !== null &&
      `${opening} machine agrees with your coders at ${name} ${withInterval(machine)}.`,
    humans.value !== null &&
      `Your coders agree with each other at ${machine.value === null ? `${name} ` : ""}${withInterval(humans)}.`,
    machine.value === null && humans.value === null
      ? machine.reason
      : "1 is full agreement, and 0 is no better than chance.",
  ]
    .filter(Boolean)
    .join(" ");
}

function Decision({ title, decision, words }) {
  const { tone, icon } = LOOKS[decision.outcome];
  return html`
    <div class="decision">
      <div class="row spread"><h3>${title}</h3><${Badge} tone=${tone} icon=${icon}>${words.badges[decision.outcome]}<//></div>
      <p class="muted small">${words[decision.outcome] ?? `It is judged only at planned looks. The next is at ${count(decision.next_look)} items.`}</p>
      <${More} title="Why"><p class="muted small">${decision.reason}</p><//>
    </div>`;
}

function NextStep({ agreement: { verdict, n, run, question } }) {
  const { link } = useProject();
  const { sample } = useScope();
  const to = (page, words, look = "", query = {}) =>
    html`<${Button} look=${look} href=${link(page, query)}>${words}<//>`;
  if (n.coded === 0 && !sample.closed_at) return to("members", "Get links for coders");
  if (!run) return to("runs", "Go to the runs");
  if (!verdict.applies) return to("plan", "Draw a fresh sample for a verdict", "", { run, question });
  if (verdict.outcome === "pass") return to("annex", "Get the annex", "primary");
  if (verdict.outcome === "fail") return to("diagnosis", "See what went wrong", "primary");
  if (verdict.outcome === "pending") return null;
  if (sample.closed_at && n.coded < n.planned) return html`<${CloseOrReopenButton} />`;
  return sample.top_ups.length === 0 && html`<${TopUpButton} look="primary" />`;
}

export function Answer({ agreement, question }) {
  const { sample } = useScope();
  const { verdict } = agreement;
  const { tone, icon, title } = headline(agreement, sample);
  const decisions = html`
    <div class="grid">
      <${Decision} title="Above your threshold of ${exact(verdict.threshold)}?" decision=${verdict} words=${ON_THRESHOLD} />
      <${Decision} title="At human level?" decision=${verdict.human_level} words=${AT_HUMAN_LEVEL} />
    </div>`;
  return html`
    <section class="card stack answer" aria-label="The answer">
      <div class="answer-head">
        <span class="empty-icon ${tone}"><${Icon} name=${icon} /></span>
        <div>
          <p class="muted small"><bdi>${questionName(question)}</bdi>${agreement.run && html` · <bdi>${agreement.run}</bdi>`}</p>
          <h2 aria-live="polite">${title}</h2>
        </div>
        <${NextStep} agreement=${agreement} />
      </div>
      <p class="answer-words">${inWords(agreement, sample)}</p>
      ${verdict.applies ? decisions : html`<p class="muted">${verdict.reason}</p>`}
    </section>`;
}
