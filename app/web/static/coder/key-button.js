import { html } from "../shared/preact.js";

/** The key for a control. Where letters search the codes, the stylesheet shows the Alt that they then need. */
export function Key({ name }) {
  const alt = /^[A-Z]$/.test(name) && html`<span class="alt">Alt </span>`;
  return html`<kbd class="hint" aria-hidden="true">${alt}${name}</kbd>`;
}

/** A button that shows its key. A click leaves the focus where it was, so that Enter still means "confirm". */
export function KeyButton({ shortcut: name, look = "quiet small", children, ...rest }) {
  return html`
    <button type="button" class="button ${look}" onMouseDown=${(event) => event.preventDefault()} ...${rest}>
      ${children}${name && html`<${Key} name=${name} />`}
    </button>`;
}
