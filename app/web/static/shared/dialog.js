import { Icon } from "./icon.js";
import { html, useId, useLayoutEffect, useRef } from "./preact.js";

/** A modal dialog, open for as long as it is rendered. The browser traps focus and closes it on Escape. */
export function Dialog({ title, onClose, wide = false, children }) {
  const dialog = useRef(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    // Closing before removal is what returns focus to where it was.
    return () => element.close();
  }, []);

  function cancel(event) {
    // A file input's own cancel event bubbles up to here.
    if (event.target === dialog.current) onClose();
  }

  return html`
    <dialog ref=${dialog} class="dialog ${wide ? "wide" : ""}" aria-labelledby=${titleId} onCancel=${cancel}>
      <div class="dialog-head">
        <h2 id=${titleId}>${title}</h2>
        <button type="button" class="button quiet small" aria-label="Close" onClick=${onClose}>
          <${Icon} name="close" />
        </button>
      </div>
      <div class="dialog-body stack">${children}</div>
    </dialog>`;
}
