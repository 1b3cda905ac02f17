// The guided start's first half, before there is a project. All but the file itself survives a reload.
import { html, useLayoutEffect, useState } from "../../shared/preact.js";
import { useSession } from "../context.js";
import { binding, useFields } from "../hooks/use-fields.js";
import { go, projectLink } from "../router.js";
import { Frame } from "../shell/frame.js";
import { CodeframeStep, proposedDraft } from "./codeframe-step.js";
import { createProject } from "./creation.js";
import { FileStep, ProjectName } from "./file-step.js";

const KEPT = "blindpair:start";
const NO_FILE = { columns: { labels: [] } };
const FRESH = {
  fileName: null,
  choices: {},
  about: {},
  slots: null,
  proposed: null,
  draft: null,
  begun: null,
};

export default function NewProject() {
  const { api } = useSession();
  const { values: start, set } = useFields(() => JSON.parse(sessionStorage.getItem(KEPT)) ?? FRESH);
  const [file, setFile] = useState(null);
  const [read, setRead] = useState(null);
  useLayoutEffect(() => sessionStorage.setItem(KEPT, JSON.stringify(start)), [start]);

  function chooseFile(chosen) {
    setFile(chosen);
    if (chosen.name === start.fileName) {
      // After a reload it is the same file. Otherwise it was mended, and its columns may have changed.
      if (file) set({ choices: {} });
      return;
    }
    const name = chosen.name.replace(/\.[^.]+$/, "").replace(/[_-]+/g, " ");
    set({ fileName: chosen.name, choices: {}, about: { ...start.about, name } });
  }

  function confirmColumns({ report, choices }) {
    const slots = choices.slots?.every((slot) => !slot.columns.length) ? [] : report.columns.labels;
    const questions = slots.length ? report.questions : [];
    const proposed = JSON.stringify(questions);
    // Edits to the codeframe stay for as long as the file proposes the same one.
    set({
      choices,
      slots,
      proposed,
      draft: proposed === start.proposed ? start.draft : proposedDraft(questions),
    });
    setRead(report);
  }

  async function create() {
    const id = await createProject(api, file, start, (begun) => set({ begun }));
    sessionStorage.removeItem(KEPT);
    go(projectLink(id, "start"));
  }

  const setAbout = (changes) => set({ about: { ...start.about, ...changes } });
  const codeframeStep = () => html`
    <${CodeframeStep} start=${start} report=${read} onChange=${(draft) => set({ draft })}
      onBack=${() => setRead(null)} onSubmit=${create}>
      ${!file && html`<div class="card"><${ProjectName} ...${binding(start.about, setAbout)("name")} /></div>`}
    <//>`;
  const fileStep = () => html`
    <${FileStep} start=${start} file=${file} onFile=${chooseFile} onAbout=${setAbout} onSubmit=${confirmColumns}
      onSkip=${() => confirmColumns({ report: NO_FILE, choices: {} })} />`;
  return html`<${Frame} trail="New project" look="guided">${read ? codeframeStep() : fileStep()}<//>`;
}
