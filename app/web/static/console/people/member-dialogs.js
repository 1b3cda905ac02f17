import { ApiError, path } from "../../shared/api.js";
import { html } from "../../shared/preact.js";
import { useProject, useSession } from "../context.js";
import { useFields } from "../hooks/use-fields.js";
import { DialogButton } from "../parts/buttons.js";
import { Check, IdInput, Input, Select } from "../parts/controls.js";
import { FormDialog } from "../parts/form.js";
import { enter } from "../shell/sign-in.js";

const ROLES = [
  ["coder", "Coder: codes items, blind"],
  ["lead", "Lead: sees and manages this project"],
  ["submitter", "Submitter: a script that sends labels"],
];

const secretOf = ({ role }) => (role === "submitter" ? "token" : "link");

function useIsMe(member) {
  const { me } = useSession();
  return me.role === member.role && me.name === member.id;
}

export function OwnLinkCost() {
  return html`
    <p class="muted small">
      A lead has access to the labels, so a sample that they code counts as unblinded, even if it passes, and the
      annex says so. Their link can undo only its last answer.
    </p>`;
}

export function InviteDialog({ members, onClose }) {
  const { values, bind } = useFields({ id: "", role: "coder", is_lead: false });
  const isCoder = values.role === "coder";

  function invite() {
    const id = values.id.trim();
    if (members.data.members.some((member) => member.id === id)) {
      const detail = "Choose another name, or make that member a new link from the list.";
      throw new ApiError({ status: 409, title: "That name is taken", detail });
    }
    return members.invite([{ id, role: values.role, is_lead: isCoder && values.is_lead }]);
  }

  return html`
    <${FormDialog} title="Invite a member" submit="Make the ${secretOf(values)}" onSubmit=${invite} onClose=${onClose}>
      <${IdInput} label="Name" required autofocus ...${bind("id")} />
      <${Select} label="Role" options=${ROLES} ...${bind("role")} />
      ${isCoder && html`<${Check} label="This is me, or another lead" ...${bind("is_lead")} />`}
      ${isCoder && values.is_lead && html`<${OwnLinkCost} />`}
    <//>`;
}

export function ReplaceLink({ member, members }) {
  const secret = secretOf(member);
  const isMe = useIsMe(member);

  async function replace() {
    const { role, token } = await members.replace(member);
    if (isMe) enter(role, token);
  }

  const dialog = (close) => html`
    <${FormDialog} title="A new ${secret} for ${member.id}?" submit="Make a new ${secret}" onSubmit=${replace} onClose=${close}>
      <p>Any earlier ${secret} stops working at once. ${isMe ? "This browser is signed in with the new one." : "Their work stays."}</p>
    <//>`;
  return html`<${DialogButton} look="small" aria-label="New ${secret} for ${member.id}" dialog=${dialog}>New ${secret}<//>`;
}

export function Revoke({ member, members }) {
  if (useIsMe(member) || !member.active) return null;
  const dialog = (close) => html`
    <${FormDialog} title="Revoke the ${secretOf(member)} of ${member.id}?" submit="Revoke it" look="danger"
      onSubmit=${() => members.revoke(member)} onClose=${close}>
      <p>It stops working at once, and an item that they hold goes to another coder. Their work stays, and you can make them a new one later.</p>
    <//>`;
  return html`<${DialogButton} look="quiet small" aria-label="Revoke ${member.id}" dialog=${dialog}>Revoke<//>`;
}

function ExcludeDialog({ coder, onDone, onClose }) {
  const { api, address } = useProject();
  const { values, bind } = useFields({ reason: "" });

  async function exclude() {
    await api.post(address + path`/members/${coder}/exclude`, values);
    await onDone();
  }

  return html`
    <${FormDialog} title="Exclude ${coder}?" submit="Exclude this coder" look="danger" byButtonOnly onSubmit=${exclude} onClose=${onClose}>
      <p>Their answers stop counting in every sample, their link stops working, and their items go to the other coders. Each sample is then judged anew.</p>
      <p>This cannot be undone. The annex gives your reason, with the figures and any verdict from before.</p>
      <${Input} label="Reason" required autofocus maxlength="1000" hint="The annex gives coders other names, so leave theirs out." ...${bind("reason")} />
    <//>`;
}

export function ExcludeButton({ coder, onDone, look = "small" }) {
  const dialog = (close) => html`<${ExcludeDialog} coder=${coder} onDone=${onDone} onClose=${close} />`;
  return html`<${DialogButton} look=${look} aria-label="Exclude ${coder}" dialog=${dialog}>Exclude<//>`;
}
