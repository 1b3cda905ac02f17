import { path } from "../../shared/api.js";
import { plural } from "../../shared/format.js";
import { html, useState } from "../../shared/preact.js";
import { ErrorNotice } from "../../shared/ui.js";
import { useProject } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { binding } from "../hooks/use-fields.js";
import { Button } from "../parts/buttons.js";
import { Check, IdInput } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { Card, Loaded } from "../parts/layout.js";
import { Working } from "../parts/working.js";
import { Invitation, LocalLinks, useMembers } from "../people/invitations.js";
import { OwnLinkCost, ReplaceLink } from "../people/member-dialogs.js";
import { nextId } from "../words.js";
import { Step } from "./steps.js";

const withOneMore = (coders) => [...coders, { id: nextId("coder", coders), is_lead: false }];

function Names({ sample, members }) {
  const { api, address, refresh } = useProject();
  const needed = sample.double_coded ? sample.coders_per_item : 1;
  const [coders, setCoders] = useState(() => Array.from({ length: needed }).reduce(withOneMore, []));
  const named = coders.filter(({ id }) => id.trim());

  function row(coder, index) {
    const bind = binding(coder, (changes) => setCoders(coders.with(index, { ...coder, ...changes })));
    return html`
      <div class="inline">
        <${IdInput} quiet label="Name of coder ${index + 1}" ...${bind("id")} />
        <${Check} label="This is me" ...${bind("is_lead")} />
      </div>`;
  }

  const invite = () =>
    members.invite(named.map((coder) => ({ ...coder, id: coder.id.trim(), role: "coder" })));
  // With no coders yet, nobody has seen the sample, and discarding it leaves no mark.
  const back = useAction(async () => {
    await api.delete(address + path`/samples/${sample.id}`);
    await refresh();
  });
  const more = html`
    <${Button} look="quiet" icon="plus" onClick=${() => setCoders(withOneMore(coders))}>Another coder<//>
    <${Button} look="quiet" disabled=${back.busy} onClick=${() => back.run()}>Back<//>`;
  return html`
    <${Card} title="Who will code?" about="Any names will do: the annex uses pseudonyms.">
      <${Form} submit="Make their links" disabled=${named.length === 0} onSubmit=${invite} beside=${more}>
        <div class="stack tight names">${coders.map(row)}</div>
        ${named.some(({ is_lead }) => is_lead) && html`<${OwnLinkCost} />`}
        ${needed > 1 && html`<p class="muted small">The human benchmark needs at least ${needed} different coders.</p>`}
        ${back.busy && html`<${Working} otherwise="Discarding the sample" />`}
        ${back.error && html`<${ErrorNotice} error=${back.error} />`}
      <//>
    <//>`;
}

function Links({ coders, members }) {
  const { link } = useProject();
  const row = (coder) =>
    members.issued.has(coder.id)
      ? html`<${Invitation} invitation=${members.issued.get(coder.id)} />`
      : html`<div class="row spread"><strong><bdi>${coder.id}</bdi></strong><${ReplaceLink} member=${coder} members=${members} /></div>`;
  return html`
    <${Card} title="Send each coder their own link" about="A link is shown only once. If one gets lost, make a new one: their answers stay.">
      ${coders.map(row)}
      <${LocalLinks} issued=${members.issued} />
    <//>
    <div class="row">
      <${Button} look="primary" href=${link("overview")}>Watch the results come in<//>
      <${Button} look="quiet" href=${link("briefing")}>Write instructions for coders<//>
    </div>`;
}

export function CodersStep({ sample }) {
  const members = useMembers();
  function step(data) {
    const coders = data.members.filter(({ role }) => role === "coder");
    return html`<${coders.length ? Links : Names} sample=${sample} coders=${coders} members=${members} />`;
  }
  return html`
    <${Step} name="Coders" title="Invite your coders"
      about="Your sample of ${plural(sample.size, "item")} is drawn. Coders need only their link: there is no account to make." />
    <${Loaded} state=${members}>${step}<//>`;
}
