import { html } from "../../shared/preact.js";
import { Card, PageHead } from "../parts/layout.js";
import { ProjectText } from "../record/project-text.js";
import { Practice } from "./practice.js";

export default function BriefingPage() {
  return html`
    <${PageHead} title="Briefing" about="What coders get before their first item. Both parts are optional." />
    <${Card} title="Instructions" about="Coders also see the codeframe, with its definitions and examples.">
      <${ProjectText} name="instructions" label="Instructions" quiet rows="6"
        placeholder="For example: if a text gives several reasons, code the first." />
    <//>
    <${Practice} />`;
}
