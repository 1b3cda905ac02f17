import { html, useState } from "../../shared/preact.js";
import { useProject, useSession } from "../context.js";
import { DialogButton } from "../parts/buttons.js";
import { Input } from "../parts/controls.js";
import { FormDialog } from "../parts/form.js";
import { Card, Facts, PageHead } from "../parts/layout.js";
import { go } from "../router.js";
import { signOut } from "../shell/frame.js";
import { day } from "../words.js";
import { ProjectText } from "./project-text.js";

function DeleteDialog({ onClose }) {
  const { me } = useSession();
  const { api, address, project } = useProject();
  const [name, setName] = useState("");

  async function erase() {
    await api.delete(address, undefined, { name });
    // A lead's link went with the project.
    if (me.project) signOut();
    else go("#/");
  }

  return html`
    <${FormDialog} title="Delete this project?" submit="Delete it for good" look="danger" disabled=${name !== project.name}
      onSubmit=${erase} onClose=${onClose}>
      <p>To go ahead, type its name: <strong class="user-text" dir="auto">${project.name}</strong></p>
      <${Input} label="The project’s name" autofocus autocomplete="off" value=${name} onChange=${setName} />
    <//>`;
}

export default function SettingsPage() {
  const { project } = useProject();
  const pairs = [
    ["Id, for scripts", project.id],
    ["Started", day(project.created_at)],
  ];
  return html`
    <${PageHead} title="Settings" />
    <${Card} title="This project">
      <${Facts} pairs=${pairs} />
      <${ProjectText} name="name" label="Name" required maxlength="1000" hint="Coders see it, and so do readers of the annex." />
    <//>
    <${Card} title="Delete the project" about="Its texts, labels, answers and links are removed, and cannot be brought back. Export what you need first.">
      <div><${DialogButton} look="danger" dialog=${(close) => html`<${DeleteDialog} onClose=${close} />`}>Delete the project…<//></div>
    <//>`;
}
