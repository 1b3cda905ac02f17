import { html, useState } from "../../shared/preact.js";
import { useScope } from "../context.js";
import { Button } from "../parts/buttons.js";
import { Facts } from "../parts/layout.js";
import { asText } from "../words.js";

// The samples whose lead has agreed to freeze items since this page was loaded.
const agreed = new Set();

/**
 * Showing an item freezes its answers, so `children` load nothing until the lead has been told and agrees.
 * Where they have just `askedFor` these very items, having agreed once is enough.
 */
export function Opening({ action, askedFor, children }) {
  const { address, sample } = useScope();
  const [opened, setOpened] = useState(askedFor && (sample.imported || agreed.has(address)));
  if (opened) return children;

  function open() {
    agreed.add(address);
    setOpened(true);
  }

  return html`
    <p class="muted">
      An item that you open is frozen: coders can no longer change or add an answer to it. Items on which an answer
      is still due stay hidden${sample.closed_at ? "." : " until it is given or you close the sample."}
    </p>
    <div><${Button} look="primary" onClick=${open}>${action}<//></div>`;
}

export function ItemText({ item, look = "" }) {
  const context = Object.entries(item.context).map(([name, value]) => [name, asText(value)]);
  return html`
    <div class="stack tight">
      <p class="muted small">Item <bdi>${item.item}</bdi></p>
      <p class="user-text ${look}" dir="auto">${item.text}</p>
      ${context.length > 0 && html`<${Facts} pairs=${context} />`}
    </div>`;
}
