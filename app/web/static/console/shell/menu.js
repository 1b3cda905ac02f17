import { html, useLayoutEffect, useState } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { Button } from "../parts/buttons.js";
import { GROUPS } from "./pages.js";

/** A column beside the page, which folds behind a button on a phone. */
export function Menu({ current }) {
  const { link } = useProject();
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => setOpen(false), [current]);

  const marked = current.under ?? current.name;
  const entry = ({ name, title }) =>
    html`<li><a href=${link(name)} aria-current=${name === marked ? "page" : undefined}>${title}</a></li>`;
  const group = ([title, pages]) => html`
    <div>
      <p class="eyebrow">${title}</p>
      <ul class="plain" aria-label=${title}>${pages.map(entry)}</ul>
    </div>`;
  return html`
    <nav class="menu" aria-label="Project">
      <${Button} look="quiet small" icon="menu" aria-expanded=${open} onClick=${() => setOpen(!open)}>Menu<//>
      <div class="menu-groups">${Object.entries(GROUPS).map(group)}</div>
    </nav>`;
}
