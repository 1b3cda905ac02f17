import { html, useLayoutEffect, useRef } from "../../shared/preact.js";
import { ErrorNotice } from "../../shared/ui.js";
import { Awaited, Working } from "./working.js";

/** A page's heading. It takes the focus on arrival, as a page load would. */
export function PageHead({ title, badge, about, children }) {
  const heading = useRef(null);
  useLayoutEffect(() => {
    document.title = `${title} · Blindpair`;
    heading.current.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title]);
  return html`
    <div class="heading">
      <div>
        <div class="title"><h1 ref=${heading} tabindex="-1">${title}</h1>${badge}</div>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      ${children && html`<div class="row">${children}</div>`}
    </div>`;
}

export function Card({ title, about, actions, children }) {
  return html`
    <section class="card stack">
      <div class="heading">
        <div>
          <h2><bdi>${title}</bdi></h2>
          ${about && html`<p class="muted small">${about}</p>`}
        </div>
        ${actions && html`<div class="row">${actions}</div>`}
      </div>
      ${children}
    </section>`;
}

export function More({ title, children }) {
  return html`<details class="more"><summary>${title}</summary><div class="stack">${children}</div></details>`;
}

/** Shows `children(data)` once it is loaded. After a passing fault the last data stays, under the error. */
export function Loaded({ state: { data, error, behind, reload }, children }) {
  if (data === undefined && !error) return html`<${Awaited} />`;
  const usable = data !== undefined && (!error || error.temporary);
  return html`${error && html`<${ErrorNotice} error=${error} retry=${reload} />`}${behind && html`<${Working} />`}${usable && children(data)}`;
}

/** Several states as one for Loaded, whose data is the list of theirs. */
export function together(...states) {
  return {
    data: states.every(({ data }) => data !== undefined) ? states.map(({ data }) => data) : undefined,
    error: states.find(({ error }) => error)?.error,
    reload: () => states.map((state) => state.reload()),
  };
}

/** Names and values. A pair with no value is left out. */
export function Facts({ pairs }) {
  const given = pairs.filter(([, value]) => value || value === 0);
  return html`
    <dl class="facts">
      ${given.map(([name, value]) => html`<div><dt>${name}</dt><dd><bdi>${value}</bdi></dd></div>`)}
    </dl>`;
}

export function Sentences({ of }) {
  if (of.length === 1) return html`<p>${of[0]}</p>`;
  return html`<ul class="sentences">${of.map((sentence) => html`<li>${sentence}</li>`)}</ul>`;
}
