import { plural } from "../../shared/format.js";
import { Icon } from "../../shared/icon.js";
import { html, useLayoutEffect } from "../../shared/preact.js";
import { useLoad } from "../../shared/use-load.js";
import { useSession } from "../context.js";
import { Button } from "../parts/buttons.js";
import { Loaded, PageHead } from "../parts/layout.js";
import { projectLink } from "../router.js";
import { day } from "../words.js";
import { Frame } from "./frame.js";

function ProjectLink({ project }) {
  return html`
    <li>
      <a class="card project-link" href=${projectLink(project.id)}>
        <span>
          <strong><bdi>${project.name}</bdi></strong>
          <span class="muted small">${plural(project.item_count, "item")} · started ${day(project.created_at)}</span>
        </span>
        <${Icon} name="forward" />
      </a>
    </li>`;
}

export default function Projects() {
  const { api } = useSession();
  const state = useLoad(() => api.get("/api/projects"), []);
  const none = state.data?.projects.length === 0;
  useLayoutEffect(() => {
    if (none) location.replace("#/new");
  }, [none]);

  return html`
    <${Frame} look="narrow">
      <${PageHead} title="Projects"><${Button} look="primary" icon="plus" href="#/new">New project<//><//>
      <${Loaded} state=${state}>
        ${({ projects }) => html`
          <ul class="plain stack tight">
            ${projects
              .toSorted((one, other) => other.created_at.localeCompare(one.created_at))
              .map((project) => html`<${ProjectLink} project=${project} />`)}
          </ul>`}
      <//>
    <//>`;
}
