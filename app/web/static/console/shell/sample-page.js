// What every page of results shares: the choice of sample, question and run, and the sample kept live.
import { path } from "../../shared/api.js";
import { html } from "../../shared/preact.js";
import { Badge, Empty } from "../../shared/ui.js";
import { ScopeContext, useProject } from "../context.js";
import { useLive } from "../hooks/use-live.js";
import { Button } from "../parts/buttons.js";
import { byId, Select } from "../parts/controls.js";
import { Loaded, PageHead } from "../parts/layout.js";
import { go } from "../router.js";
import { questionName } from "../words.js";

function NoSample() {
  const { project, link } = useProject();
  const [title, next] = project.item_count
    ? ["No sample yet", "Plan a sample"]
    : ["No items yet", "Import items"];
  return html`
    <div class="card">
      <${Empty} icon="flag" tone="accent" title=${title}>
        <p>Results appear here as soon as your coders start on a sample of the items.</p>
        <${Button} look="primary" href=${link("start")}>${next}<//>
      <//>
    </div>`;
}

function Status({ sample, error }) {
  if (error) return html`<${Badge} tone="warning" icon="warning">Not updating: no connection<//>`;
  if (sample.imported) return html`<${Badge} icon="upload">Imported answers<//>`;
  if (sample.closed_at) return html`<${Badge} icon="check">Closed to coders<//>`;
  return html`<${Badge} tone="accent" icon="clock">Open, updating live<//>`;
}

function Choices({ page, sample, questions, asked }) {
  const { samples, runs, link } = useProject();
  const choose = (name, others) => (value) => go(link(page.name, { ...others, [name]: value }));
  const runOptions = sample.run ? byId(runs) : [["", "None"], ...byId(runs)];
  const choices = [
    samples.length > 1 &&
      html`<${Select} key="sample" label="Sample" options=${byId(samples)} value=${sample.id}
        onChange=${choose("sample", { question: null, run: null })} />`,
    page.ofSample.includes("question") &&
      questions.length > 1 &&
      html`<${Select} key="question" label="Question" value=${asked.question} onChange=${choose("question")}
        options=${questions.map((question) => [question.id, questionName(question)])} />`,
    page.ofSample.includes("run") &&
      runOptions.length > 1 &&
      html`<${Select} key="run" label="Run" options=${runOptions} value=${asked.run} onChange=${choose("run")} />`,
  ];
  return choices.some(Boolean) && html`<div class="choices">${choices}</div>`;
}

function WithSample({ page, id }) {
  const { api, address: projectAddress, codeframes, query } = useProject();
  const address = projectAddress + path`/samples/${id}`;
  const live = useLive(address);

  function inView(sample) {
    const questionsIn = (version) => (codeframes[version - 1] ?? codeframes.at(-1)).questions;
    const questions = questionsIn(sample.codeframe_version);
    const question = questions.some(({ id }) => id === query.question) ? query.question : sample.question;
    const asked = { question, run: query.run ?? sample.run };
    const questionIn = (version) => questionsIn(version).find(({ id }) => id === question);
    const scope = { api, address, sample, stamp: live.stamp, asked, questionIn, refresh: live.reload };
    return html`
      <${Choices} page=${page} sample=${sample} questions=${questions} asked=${asked} />
      <${ScopeContext.Provider} value=${scope}><${page.view} key=${JSON.stringify([id, asked])} /><//>`;
  }

  return html`
    <${PageHead} title=${page.title}>${live.data && html`<${Status} sample=${live.data} error=${live.error} />`}<//>
    <${Loaded} state=${live}>${inView}<//>`;
}

export function SamplePage({ page }) {
  const { samples, query } = useProject();
  const id = query.sample ?? samples.at(-1)?.id;
  if (id) return html`<${WithSample} page=${page} id=${id} />`;
  return html`<${PageHead} title=${page.title} /><${NoSample} />`;
}
