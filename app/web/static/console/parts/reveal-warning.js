import { html } from "../../shared/preact.js";
import { Notice } from "../../shared/ui.js";
import { listed } from "../words.js";

/** Comes before anything that shows labels or answers. `open` holds the ids of samples still open to coders. */
export function RevealWarning({ open }) {
  return html`
    <${Notice} tone="warning" title="This is logged as a reveal">
      Coders can still work on ${listed(open)}. The annex will say, for good, that a lead saw labels or answers
      before coding ended. To keep the record clean, close the sample first, under Overview.
    <//>`;
}
