import { count, plural } from "../../shared/format.js";
import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { useFields } from "../hooks/use-fields.js";
import { byId, Check, IdInput, Input, Picks, Select } from "../parts/controls.js";
import { Criteria, USUAL_CRITERIA } from "../plan/criteria.js";
import { go } from "../router.js";
import { listed, nextId } from "../words.js";
import { columnOptions, IdColumn, LabelColumns } from "./columns.js";
import { formOf } from "./sending.js";
import { Upload } from "./upload.js";

function summary({ items, double_coded, coders, layout }) {
  const names = Object.keys(coders);
  const by = names.length > 8 ? plural(names.length, "coder") : listed(names);
  return `${plural(items, "item")} answered by ${by}, ${count(double_coded)} of them double-coded. ${layout}`;
}

/** Human answers that were collected elsewhere. They become a closed sample. */
export function AnswersUpload() {
  const { api, address, project, labelledRuns, samples, link, refresh } = useProject();
  const { values, bind } = useFields({
    sample: nextId("imported", samples),
    run: labelledRuns.at(-1)?.id,
    ...USUAL_CRITERIA,
  });
  const route = `${address}/answers/upload`;

  async function store({ file, fields }) {
    const { sample } = await api.post(route, formOf(file, { ...fields, ...values }));
    await refresh();
    go(link("overview", { sample, question: null, run: null }));
  }

  const options = (_, choices) =>
    html`
    <${Input} label="Coder’s name" hint="If the file holds one coder’s answers." ...${choices.bind("coder")} />
    <${Input} label="Also stands for no answer" placeholder="Such as -99" value=${choices.values.missing?.join(",")}
      onChange=${(text) => choices.set({ missing: text.split(",") })} />`;
  return html`
    <p class="muted">
      Analyse a study that was coded elsewhere. It gets every figure but no verdict, and the annex says that its
      answers are not verified blind.
    </p>
    <${Upload} title="Drop a file of human answers here" submit="Import the answers" summary=${summary} options=${options}
      check=${(fields) => [route, { ...fields, ...values, dry_run: true }]} onSubmit=${store}>
      ${(report, choices) => html`
        <div class="grid thirds">
          <${IdColumn} report=${report} choices=${choices} />
          <${Select} label="Column that names the coder" none="Found from the file" options=${columnOptions(report)}
            ...${choices.bind("coder_column")} />
          <${Picks} label="Or a column for each coder" options=${columnOptions(report)} none="Found from the file"
            ...${choices.bind("coder_columns")} value=${choices.values.coder_columns ?? []} />
        </div>
        <${LabelColumns} human report=${report} choices=${choices} questions=${project.questions} />
        ${
          (report.not_random || choices.values.picked_by_labels) &&
          html`<${Check} label="These items were picked at random within each of the machine’s labels"
            ...${choices.bind("picked_by_labels")} />`
        }
        <hr />
        <div class="grid">
          <${IdInput} label="Name of the sample" required ...${bind("sample")} />
          <${Select} label="Run to score" none="None" options=${byId(labelledRuns)} ...${bind("run")} />
          <${Criteria} bind=${bind} />
        </div>`}
    <//>`;
}
