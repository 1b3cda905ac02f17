import { count } from "../../shared/format.js";
import { html, useLayoutEffect, useRef } from "../../shared/preact.js";
import { LIST_ID, optionId } from "./code-list.js";

export function SearchBox({ query, total, found, cursor, onInput }) {
  const input = useRef(null);

  // A letter searches even after a click has taken the focus elsewhere.
  useLayoutEffect(() => {
    function redirect(event) {
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      const elsewhere = event.target.closest("input, textarea") || document.querySelector("dialog[open]");
      if (modified || elsewhere || !/^[\p{L}\d]$/u.test(event.key)) return;
      input.current.focus();
      if (/\p{L}/u.test(event.key)) event.stopPropagation();
    }
    addEventListener("keydown", redirect, { capture: true });
    return () => removeEventListener("keydown", redirect, { capture: true });
  }, []);

  return html`
    <input ref=${input} class="code-search" type="text" role="combobox" dir="auto" value=${query}
      placeholder="Type to search ${count(total)} codes" aria-label="Search the codes" aria-autocomplete="list"
      aria-controls=${LIST_ID} aria-expanded=${found > 0} aria-activedescendant=${optionId(cursor)}
      autocomplete="off" autocapitalize="off" spellcheck=${false}
      onInput=${(event) => onInput(event.target.value)} />`;
}
