import { useKeys } from "../shared/keys.js";
import { html, useLayoutEffect, useMemo } from "../shared/preact.js";

const SHORT_CHARACTERS = 280;
// Such as "Response 1:" or "German:" at the start of a paragraph.
const LEAD_IN = /(?<=^|\n\n)(\p{Lu}[\p{L}\d ]{0,23}:)(?=\s)/u;

/** A text made of named parts gets their names in bold. Its characters stay as they are. */
function withLeadIns(text) {
  const parts = text.split(LEAD_IN);
  if (parts.length < 5) return text;
  return parts.map((part, index) => (index % 2 ? html`<strong>${part}</strong>` : part));
}

function Context({ context }) {
  const entries = Object.entries(context);
  if (entries.length === 0) return null;
  return html`
    <dl class="context">
      ${entries.map(
        ([name, value]) => html`
          <div>
            <dt dir="auto">${name}</dt>
            <dd class="user-text" dir="auto">${typeof value === "string" ? value : JSON.stringify(value)}</dd>
          </div>`,
      )}
    </dl>`;
}

/** It stays in place from item to item, so that a screen reader reads out each new text. */
export function ItemView({ item }) {
  const text = useMemo(() => withLeadIns(item.text), [item.text]);

  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, [item.assignment, item.id]);

  // The focus is on the codes, where these keys would scroll the list and not the text.
  const turnPage = (direction) => () => scrollBy(0, direction * innerHeight * 0.7);
  useKeys({ PageDown: turnPage(1), PageUp: turnPage(-1) });

  return html`
    <article class="item card" aria-label="Item" aria-live="polite" aria-atomic="true">
      <p class="item-text user-text ${item.text.length <= SHORT_CHARACTERS ? "short" : ""}" dir="auto">${text}</p>
      ${!item.text.trim() && html`<p class="muted">This item has no text.</p>`}
      <${Context} context=${item.context} />
    </article>`;
}
