import { html } from "../../shared/preact.js";
import { PageHead } from "../parts/layout.js";

export default function MissingPage() {
  return html`<${PageHead} title="No such page" about="Choose one from the menu." />`;
}
