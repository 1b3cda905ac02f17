import { html, useState } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { useLeaveWarning } from "../hooks/use-leave-warning.js";
import { Input } from "../parts/controls.js";
import { Form } from "../parts/form.js";

/** Edits the project's name or its instructions. */
export function ProjectText({ name, ...input }) {
  const { api, address, project, refresh } = useProject();
  const [typed, setTyped] = useState(null);
  const changed = typed !== null && typed !== project[name];
  const [saved, setSaved] = useState(false);
  useLeaveWarning(changed);

  async function save() {
    await api.patch(address, { [name]: typed });
    await refresh();
    setSaved(true);
  }

  return html`
    <${Form} submit="Save the ${name}" look="" disabled=${!changed} onSubmit=${save}
      beside=${html`<span class="muted" role="status">${saved && !changed && "Saved."}</span>`}>
      <${Input} value=${typed ?? project[name]} onChange=${setTyped} ...${input} />
    <//>`;
}
