import { Icon } from "../../shared/icon.js";
import { html, useEffect, useState } from "../../shared/preact.js";

/** A button, or with `href` a link that looks like one. */
export function Button({ look = "", icon, children, ...rest }) {
  const inside = html`${icon && html`<${Icon} name=${icon} />`}${children}`;
  if (rest.href) return html`<a class="button ${look}" ...${rest}>${inside}</a>`;
  return html`<button type="button" class="button ${look}" ...${rest}>${inside}</button>`;
}

/** A button that opens `dialog(close)`. */
export function DialogButton({ dialog, children, ...rest }) {
  const [open, setOpen] = useState(false);
  return html`
    <${Button} onClick=${() => setOpen(true)} ...${rest}>${children}<//>
    ${open && dialog(() => setOpen(false))}`;
}

function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page served over plain HTTP, as on an office network, has no clipboard object.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  return document.execCommand("copy") ? Promise.resolve() : Promise.reject();
}

export function CopyButton({ text, children, ...rest }) {
  const [outcome, setOutcome] = useState(null);
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(null), 2500);
    return () => clearTimeout(timer);
  }, [outcome]);
  const press = () =>
    copy(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Select it and copy by hand"),
    );
  return html`
    <${Button} icon=${outcome === "Copied" ? "check" : "copy"} onClick=${press} ...${rest}>
      <span aria-live="polite">${outcome ?? children}</span>
    <//>`;
}
