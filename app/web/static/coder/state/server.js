import { loadMarkdown } from "../../item/text.js";
import { createApi, path, readJson, unreachable } from "../../shared/api.js";
import { withSides } from "./sides.js";

// A connection that dies silently would otherwise hold up every later answer.
const TIMEOUT_MS = 20_000;

/** Every call that the page makes. Items come back with their `questions` in full, ready to show. */
export function connect(token, { onEdition }) {
  const api = createApi(token);
  const codeframes = new Map();
  let edition = null;

  const request = (method, address, options) =>
    api.request(method, `/api/coding/${address}`, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const call = (...details) => request(...details).then(readJson);

  async function complete(item) {
    if (item.format !== "plain") await loadMarkdown().catch(() => null);
    const codeframe =
      codeframes.get(item.codeframe) ?? (await call("GET", path`codeframes/${item.codeframe}`));
    codeframes.set(item.codeframe, codeframe);
    const asked = codeframe.questions.filter(({ id }) => item.questions.includes(id));
    return { ...item, ...withSides(asked, item.swapped) };
  }

  // One at a time, so that each version is fetched once.
  async function completeAll(items) {
    const completed = [];
    for (const item of items) completed.push(await complete(item));
    return completed;
  }

  async function brief() {
    const latest = await call("GET", "brief");
    if (edition !== null && latest.edition !== edition) {
      codeframes.clear();
      onEdition(latest);
    }
    edition = latest.edition;
    return latest;
  }

  async function receive(item) {
    if (item.edition !== edition) await brief();
    return { item: await complete(item) };
  }

  /** `offered` is the item that came with the last answer's receipt, if any did. */
  async function next(offered) {
    if (offered) return receive(offered);
    const response = await request("POST", "next");
    const item = await readJson(response);
    return item ? receive(item) : { item: null, retryAfter: Number(response.headers.get("Retry-After")) };
  }

  async function answers(cursor, limit) {
    const page = await call("GET", "answers", { query: { limit, cursor } });
    return { items: await completeAll(page.answers), cursor: page.next_cursor };
  }

  async function save(assignment, body) {
    const saved = await call("PUT", path`assignments/${assignment}`, { body });
    // A proxy's own "OK" does not mean that the answer is stored.
    return saved?.assignment === assignment ? saved : unreachable();
  }

  return {
    brief,
    next,
    answers,
    save,
    practice: async () => completeAll((await call("GET", "practice")).items),
    savePractice: (id, answers) => call("PUT", path`practice/${id}`, { body: { answers } }),
  };
}
