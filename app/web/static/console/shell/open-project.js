import { path } from "../../shared/api.js";
import { html, useLayoutEffect, useRef, useState } from "../../shared/preact.js";
import { ProjectContext, useSession } from "../context.js";
import { Loaded, PageHead } from "../parts/layout.js";
import { projectLink } from "../router.js";
import { Frame } from "./frame.js";
import { Menu, Tabs } from "./menu.js";
import { pageNamed, placesFor } from "./places.js";
import { SamplePage } from "./sample-page.js";
import { useView } from "./use-view.js";

const editionOf = (project) => `${project.codeframe_version} ${project.codeframe_tag}`;

/** The codeframe's versions can run to megabytes, so those from `before` are kept until it changes. */
async function loadProject(api, address, before) {
  const get = (part) => api.get(address + part);
  const asking = get("");
  const isSame = async () => editionOf(await asking) === editionOf(before.project);
  const versions = async () => (before && (await isSame()) ? before : get("/codeframes"));
  const [project, { codeframes }, { runs }, { samples }] = await Promise.all([
    asking,
    versions(),
    get("/runs"),
    get("/samples"),
  ]);
  const labelledRuns = runs.filter((run) => run.labels.length > 0);
  const latest = samples.findLast((sample) => !sample.withdrawn_at);
  return { project, codeframes, samples, latest, runs, labelledRuns };
}

/** Read afresh on every page, since a script or another lead may have added to it. */
function useProjectData(api, address, page) {
  const [state, setState] = useState({});
  const asked = useRef(0);
  async function reload() {
    const turn = ++asked.current;
    const news = await loadProject(api, address, state.data).then(
      (data) => ({ data, error: undefined }),
      (error) => ({ error }),
    );
    if (turn === asked.current) setState((before) => ({ ...before, ...news }));
  }
  useLayoutEffect(() => {
    reload();
  }, [page]);
  return { ...state, reload };
}

function Page({ page, view }) {
  if (!view.data) return html`<${Loaded} state=${view} />`;
  return page.choices ? html`<${SamplePage} page=${page} view=${view.data} />` : html`<${view.data} />`;
}

export function OpenProject({ id, pageName, query }) {
  const { api } = useSession();
  const address = path`/api/projects/${id}`;
  const page = pageNamed(pageName);
  const state = useProjectData(api, address, page);
  const view = useView(page.load);
  if (!state.data || (state.error && !state.error.temporary)) {
    return html`
      <${Frame} look="narrow">
        ${state.error && html`<${PageHead} title="This project cannot be opened" />`}
        <${Loaded} state=${state} />
      <//>`;
  }

  // The sample, question and run in view follow the lead from page to page.
  const { sample, question, run } = page.choices ? query : { sample: query.sample };
  const link = (to, changes) => projectLink(id, to, { sample, question, run, ...changes });
  const context = { ...state.data, api, address, query, link, refresh: state.reload };
  const inView = state.data.samples.find((each) => each.id === sample) ?? state.data.latest;
  const places = placesFor({ ...context, sample: inView }, page);
  const layout = page.guided ? { look: "guided" } : { menu: html`<${Menu} places=${places} />` };
  return html`
    <${ProjectContext.Provider} value=${context}>
      <${Frame} trail=${state.data.project.name} ...${layout}>
        <${Tabs} places=${places} />
        <${Page} key=${pageName} page=${page} view=${view} />
      <//>
    <//>`;
}
