import { ApiError } from "../../shared/api.js";
import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { NewRunFields } from "../files/run-choice.js";
import { filledIn, useFields } from "../hooks/use-fields.js";
import { DialogButton } from "../parts/buttons.js";
import { FormDialog } from "../parts/form.js";
import { nextId } from "../words.js";

function readParameters(text) {
  try {
    return JSON.parse(text);
  } catch {
    const detail = 'Write them as JSON, such as {"temperature": 0}, or leave them blank.';
    throw new ApiError({ status: 422, title: "The parameters cannot be read", detail });
  }
}

function NewRunDialog({ onClose }) {
  const { api, address, runs, refresh } = useProject();
  const { values, bind } = useFields({ name: nextId("run", runs) });

  async function create() {
    const { name, parameters, ...provenance } = filledIn(values);
    await api.post(`${address}/runs`, {
      id: name.trim(),
      parameters: parameters && readParameters(parameters),
      ...provenance,
    });
    await refresh();
  }

  return html`
    <${FormDialog} wide title="An empty run" submit="Create the run" byButtonOnly onSubmit=${create} onClose=${onClose}>
      <p class="muted">Record the model and its prompt now, and a script sends the labels later. This record cannot be edited.</p>
      <${NewRunFields} bind=${bind} />
    <//>`;
}

export function NewRunButton() {
  const dialog = (close) => html`<${NewRunDialog} onClose=${close} />`;
  return html`<${DialogButton} icon="plus" dialog=${dialog}>New empty run<//>`;
}
