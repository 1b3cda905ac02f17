// Turning the lead's choices of columns into an upload's fields.
import { filledIn } from "../hooks/use-fields.js";

/** The value of the id menu that asks for ids to be made. No column's name holds a control character. */
export const MADE_IDS = "\u0001";

export function formOf(file, fields) {
  const form = new FormData();
  form.append("file", file);
  for (const [name, value] of Object.entries(filledIn(fields))) {
    for (const each of [value].flat()) form.append(name, each);
  }
  return form;
}

/** A slot is one question's columns: {question, columns, confidence, rationale}. */
function slotFields(slots) {
  const used = slots.filter((slot) => slot.columns.length);
  const entries = (columnsOf) =>
    used.flatMap((slot) =>
      columnsOf(slot)
        .filter(Boolean)
        .map((column) => (slot.question ? `${slot.question}=${column}` : column)),
    );
  return {
    label_columns: entries((slot) => slot.columns),
    confidence_columns: entries((slot) => [slot.confidence]),
    rationale_columns: entries((slot) => [slot.rationale]),
  };
}

/** Only what the lead chose is sent. The server finds the rest, the same way every time. */
export function fieldsOf({ id, slots, ...rest }) {
  return {
    ...rest,
    ...(id === MADE_IDS ? { make_ids: true } : { id_column: id }),
    ...(slots && slotFields(slots)),
  };
}
