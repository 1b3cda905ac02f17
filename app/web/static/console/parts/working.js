import { count } from "../../shared/format.js";
import { html, useEffect, useState } from "../../shared/preact.js";
import { Loading, Progress } from "../../shared/ui.js";
import { useSession } from "../context.js";

const FIRST_LOOK_MS = 1500;
const PAUSE_MS = 700;
// The request that is waited for may have left a little before this component appeared.
const SLACK_SECONDS = 1;

/** Null at first. Then the seconds `waited`, with the oldest request since this began that says how far it is. */
function useJob(api) {
  const [job, setJob] = useState(null);
  useEffect(() => {
    if (!api) return;
    const began = performance.now();
    let wanted = true;
    let timer = setTimeout(look, FIRST_LOOK_MS);
    async function look() {
      // The request that is being waited for reports any fault itself.
      const { jobs } = await api.get("/api/work").catch(() => ({ jobs: [] }));
      if (!wanted) return;
      const waited = (performance.now() - began) / 1000;
      setJob({ ...jobs.find(({ step, seconds }) => step && seconds <= waited + SLACK_SECONDS), waited });
      timer = setTimeout(look, PAUSE_MS);
    }
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [api]);
  return job;
}

/**
 * Render it while a request runs. Once that takes a while, it shows how far the server has got or, if the
 * server does not say, the words in `otherwise`. Where there is no count, the seconds show that it is alive.
 */
export function Working({ otherwise = "Still working" }) {
  const job = useJob(useSession()?.api);
  if (!job) return null;
  const { step = otherwise, done, total, waited } = job;
  const extent = done ? `: ${count(done)}${total ? ` of ${count(total)}` : ""}` : "…";
  return html`
    <div class="working stack tight" role="status">
      <span class="muted small">${step + extent}${!done && html`<span aria-hidden="true"> ${Math.round(waited)} s</span>`}</span>
      ${total > 1 && html`<${Progress} value=${done} max=${total} label=${step} />`}
    </div>`;
}

/** Stands in for something that has not come yet. */
export function Awaited({ label }) {
  return html`<${Loading} label=${label} /><${Working} />`;
}
