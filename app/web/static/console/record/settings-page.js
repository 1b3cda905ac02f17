import { html, useState } from "../../shared/preact.js";
import { useProject, useSession } from "../context.js";
import { binding } from "../hooks/use-fields.js";
import { useLatest } from "../hooks/use-latest.js";
import { useLeaveWarning } from "../hooks/use-leave-warning.js";
import { DialogButton } from "../parts/buttons.js";
import { byName, Input, Select } from "../parts/controls.js";
import { Form, FormDialog } from "../parts/form.js";
import { Card, Facts, PageHead } from "../parts/layout.js";
import { go } from "../router.js";
import { signOut } from "../shell/frame.js";
import { day, TEXT_FORMATS } from "../words.js";

/** A form for some of the project's fields. Only those that were edited are sent. */
function Settings({ submit, children }) {
  const { api, address, project, refresh } = useProject();
  const [edits, setEdits] = useState({});
  const [saved, setSaved] = useState(false);
  const changed = Object.entries(edits).some(([name, value]) => value !== (project[name] ?? ""));
  useLeaveWarning(changed);

  async function save() {
    await api.patch(address, edits);
    await refresh();
    setEdits({});
    setSaved(true);
  }

  return html`
    <${Form} submit=${submit} look="" disabled=${!changed} onSubmit=${save}
      beside=${html`<span class="muted" role="status">${saved && !changed && "Saved."}</span>`}>
      ${children(binding({ ...project, ...edits }, (changes) => setEdits({ ...edits, ...changes })))}
    <//>`;
}

function AboutItems() {
  const { api, address, project } = useProject();
  const { data } = useLatest(() => api.get(`${address}/columns`), []);
  const columns = new Set([project.cluster ?? [], data?.context ?? [], data?.meta ?? []].flat());
  return html`
    <${Card} title="Its items">
      <${Settings} submit="Save these settings">
        ${(bind) => html`
          <div class="grid">
            <${Select} label="Show texts as" options=${TEXT_FORMATS} hint="For coders, and in Review." ...${bind("format")} />
            <${Select} label="Items are grouped by" none="Nothing: each stands alone" options=${byName([...columns])} ...${bind("cluster")}
              hint="A user, document or prompt that several items share. Intervals then allow for it, in samples drawn from now on." />
          </div>`}
      <//>
    <//>`;
}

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
      <${Settings} submit="Save the name">
        ${(bind) => html`<${Input} label="Name" required maxlength="1000" hint="Coders see it, and so do readers of the annex." ...${bind("name")} />`}
      <//>
    <//>
    <${AboutItems} />
    <${Card} title="Delete the project" about="Its texts, labels, answers and links are removed, and cannot be brought back. Export what you need first.">
      <div><${DialogButton} look="danger" dialog=${(close) => html`<${DeleteDialog} onClose=${close} />`}>Delete the project…<//></div>
    <//>`;
}
