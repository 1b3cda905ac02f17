import { html, useEffect, useState } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { Button } from "../parts/buttons.js";
import { GROUPS, pageNamed } from "./pages.js";

/** A column beside the page, which folds behind a button on a phone. */
export function Menu({ current }) {
  const { link } = useProject();
  const [open, setOpen] = useState(false);
  useEffect(() => setOpen(false), [current]);

  const marked = pageNamed(current)?.under ?? current;
  const entry = ({ name, title }) =>
    html`<li><a href=${link(name)} aria-current=${name === marked ? "page" : undefined}>${title}</a></li>`;
  const group = ([title, pages]) => html`
    <div>
      <p class="eyebrow">${title}</p>
      <ul class="plain" aria-label=${title}>${pages.filter((page) => !page.under).map(entry)}</ul>
    </div>`;
  return html`
    <nav class="menu" aria-label="Project">
      <${Button} look="quiet small" icon="menu" aria-expanded=${open} onClick=${() => setOpen(!open)}>Menu<//>
      <div class="menu-groups">${Object.entries(GROUPS).map(group)}</div>
    </nav>`;
}
