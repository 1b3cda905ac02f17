import { path } from "../../shared/api.js";
import { html, useEffect, useRef, useState } from "../../shared/preact.js";
import { ProjectContext, useSession } from "../context.js";
import { Loaded, PageHead } from "../parts/layout.js";
import { projectLink } from "../router.js";
import { FinishStart } from "../start/finish-start.js";
import { Frame } from "./frame.js";
import { Menu } from "./menu.js";
import { pageNamed } from "./pages.js";
import { SamplePage } from "./sample-page.js";

async function loadProject(api, address) {
  const [project, ...lists] = await Promise.all(
    ["", "/codeframes", "/runs", "/samples"].map((part) => api.get(address + part)),
  );
  return Object.assign({ project }, ...lists);
}

/** Read afresh on every page, since a script or another lead may have added to it. */
function useProjectData(api, address, page) {
  const [state, setState] = useState({});
  const asked = useRef(0);
  async function reload() {
    const turn = ++asked.current;
    const news = await loadProject(api, address).then(
      (data) => ({ data, error: undefined }),
      (error) => ({ error }),
    );
    if (turn === asked.current) setState((before) => ({ ...before, ...news }));
  }
  useEffect(() => {
    reload();
  }, [page]);
  return { ...state, reload };
}

function Page({ name }) {
  const page = pageNamed(name);
  if (!page) return html`<${PageHead} title="No such page" about="Choose one from the menu." />`;
  return page.ofSample ? html`<${SamplePage} page=${page} />` : html`<${page.view} />`;
}

export function OpenProject({ id, page, query }) {
  const { api } = useSession();
  const address = path`/api/projects/${id}`;
  const state = useProjectData(api, address, page);
  if (!state.data || (state.error && !state.error.temporary)) {
    return html`
      <${Frame} look="narrow">
        ${state.error && html`<${PageHead} title="This project cannot be opened" />`}
        <${Loaded} state=${state} />
      <//>`;
  }

  // The sample, question and run in view follow the lead from page to page.
  const { sample, question, run } = pageNamed(page)?.ofSample ? query : { sample: query.sample };
  const link = (to, changes) => projectLink(id, to, { sample, question, run, ...changes });
  const context = { ...state.data, api, address, query, link, refresh: state.reload };
  const trail = state.data.project.name;
  return html`
    <${ProjectContext.Provider} value=${context}>
      ${
        page === "start"
          ? html`<${Frame} trail=${trail} look="guided"><${FinishStart} /><//>`
          : html`<${Frame} trail=${trail} menu=${html`<${Menu} current=${page} />`}><${Page} key=${page} name=${page} /><//>`
      }
    <//>`;
}
