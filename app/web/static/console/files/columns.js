// The menus that say which column is which. Each shows the lead's choice, or else what the server found.

import { html } from "../../shared/preact.js";
import { binding } from "../hooks/use-fields.js";
import { Button } from "../parts/buttons.js";
import { byId, byName, Input, Picks, Select } from "../parts/controls.js";
import { More } from "../parts/layout.js";
import { MADE_IDS } from "./sending.js";

const NO_SLOT = { question: null, columns: [], confidence: null, rationale: null };

export function columnOptions({ file }) {
  return file.columns.map(({ name, label }) => [name, label ? `${name}: ${label.slice(0, 70)}` : name]);
}

export const cleared = (choices) =>
  Object.fromEntries(Object.keys(choices.values).map((name) => [name, undefined]));

export function IdColumn({ report, choices, required }) {
  const undecided = !report.columns.id && (required || report.candidates?.id.length > 1);
  const options = [...(required ? [] : [[MADE_IDS, "None: number the rows"]]), ...columnOptions(report)];
  const value = choices.values.id ?? report.columns.id ?? (undecided ? "" : MADE_IDS);
  return html`<${Select} label="Id column" ...${choices.bind("id")} value=${value}
    none=${!value && "Choose a column…"} options=${options} />`;
}

/** A project that exists has its pairs in its codeframe, so only one that `isNew` is asked for them. */
export function ItemColumns({ report, choices, isNew }) {
  const options = columnOptions(report);
  const holdsText = ([name]) => report.candidates.text.includes(name);
  const likeliestFirst = options.toSorted((one, other) => holdsText(other) - holdsText(one));
  const pair = choices.values.pair_columns ?? [];
  const found = [report.columns.text ?? [], report.columns.texts]
    .flat()
    .filter((name) => !pair.includes(name));
  const text = choices.values.text_column ?? found[0];
  const more = (choices.values.text_columns ?? found.slice(1)).filter((name) => name !== text);
  const others = likeliestFirst.filter(([name]) => name !== text);
  const several = html`
    <div class="grid thirds">
      <${Picks} label="More open ends to code" options=${others} value=${more} hint="Each gets its own question."
        onChange=${(names) => choices.set({ text_column: text, text_columns: names })} />
      ${
        isNew &&
        html`<${Picks} label="Two responses to compare" options=${others} hint="Coders see them side by side."
          ...${choices.bind("pair_columns")} value=${pair} />`
      }
    </div>`;
  const isLikely = report.candidates.text.length > 1 || more.length > 0 || pair.length > 0;
  return html`
    <div class="grid thirds">
      <${IdColumn} report=${report} choices=${choices} />
      <${Select} label="Text column" ...${choices.bind("text_column")} value=${text}
        none=${!text && "Choose a column…"} options=${likeliestFirst} />
      <${Picks} label="Also shown to coders" options=${options} none="Nothing else"
        ...${choices.bind("context_columns")} value=${choices.values.context_columns ?? report.columns.context} />
    </div>
    ${isLikely ? several : html`<${More} title="Several texts in a row">${several}<//>`}`;
}

function Slot({ slot, read, options, questions, human, onChange }) {
  const bind = binding(slot, (changes) => onChange({ ...slot, ...changes }));
  // With no project yet, a question is named after its first column.
  const name = (columns) => (questions ? slot.question : columns[0]?.replaceAll("=", " "));
  const optional = [["", "None"], ...options];
  return html`
    <div class="grid thirds">
      <${Picks} label=${human ? "Answer columns" : "Machine’s labels"} options=${options} value=${slot.columns}
        hint=${slot.columns.length > 1 && "Read together, as one question’s codes."}
        onChange=${(columns) => onChange({ ...slot, columns, question: name(columns) })} />
      ${
        questions?.length > 1 &&
        html`<${Select} label="Question" none="As the file says" options=${byId(questions)} ...${bind("question")} />`
      }
      ${
        !human &&
        slot.columns.length > 0 &&
        html`
          <${Select} label="Its confidence" options=${optional} ...${bind("confidence")} value=${slot.confidence ?? read?.confidence} />
          <${Select} label="Its rationale" options=${optional} ...${bind("rationale")} value=${slot.rationale ?? read?.rationale} />`
      }
    </div>`;
}

/** The columns of labels, or of `human` answers. `questions` are the project's, if there is one yet. */
export function LabelColumns({ report, choices, questions, human }) {
  const found = choices.values.slots ?? report.columns.labels;
  const slots = found.length ? found : [NO_SLOT];
  const set = (changed) => choices.set({ slots: changed });
  const roomForMore = slots.at(-1).columns.length > 0 && slots.length < (questions?.length ?? Infinity);
  return html`
    ${slots.map(
      (
        slot,
        index,
      ) => html`<${Slot} slot=${slot} read=${report.columns.labels[index]} options=${columnOptions(report)} questions=${questions}
        human=${human} onChange=${(changed) => set(slots.with(index, changed))} />`,
    )}
    ${
      roomForMore &&
      html`<div class="flush"><${Button} look="quiet small" icon="plus" onClick=${() => set([...slots, NO_SLOT])}>
        Columns for another question
      <//></div>`
    }`;
}

export function SheetChoice({ report, choices }) {
  if (report.file.sheets.length < 2) return null;
  // Another sheet has other columns, so every earlier choice goes.
  return html`
    <div class="grid thirds">
      <${Select} label="Sheet" options=${byName(report.file.sheets)}
        value=${choices.values.sheet ?? report.file.sheet} onChange=${(sheet) => choices.set({ ...cleared(choices), sheet })} />
    </div>`;
}

export function EncodingChoice({ report, choices }) {
  return html`<${Input} label="Encoding" placeholder=${report?.file.encoding} ...${choices.bind("encoding")}
    hint="If letters look wrong, try utf-8 or windows-1252." />`;
}

export function BlankLabelsChoice({ choices }) {
  const options = [
    ["failed", "Failed calls, which count against it"],
    ["unlabelled", "Not labelled, and left out of samples"],
  ];
  return html`<${Select} label="The machine’s blank labels are" options=${options} ...${choices.bind("blank_labels")}
    value=${choices.values.blank_labels ?? "failed"} />`;
}
