import { createApi, path, readJson } from "../../shared/api.js";

// A connection that dies silently would otherwise hold up every later answer.
const TIMEOUT_MS = 20_000;
const ANSWERS_PER_PAGE = 50;

/** Every call that the page makes. Items come back with the `questions` of their codeframe version. */
export function connect(token) {
  const api = createApi(token);
  const codeframes = new Map();

  const request = (method, address, options) =>
    api.request(method, `/api/coding/${address}`, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const call = (...details) => request(...details).then(readJson);

  async function withQuestions(item) {
    if (!codeframes.has(item.codeframe)) {
      codeframes.set(item.codeframe, await call("GET", path`codeframes/${item.codeframe}`));
    }
    return { ...item, questions: codeframes.get(item.codeframe).questions };
  }

  // One at a time, so that each version is fetched once.
  async function allWithQuestions(items) {
    const complete = [];
    for (const item of items) complete.push(await withQuestions(item));
    return complete;
  }

  async function next() {
    const response = await request("POST", "next");
    const item = await readJson(response);
    if (item) return { item: await withQuestions(item) };
    return { item: null, retryAfter: Number(response.headers.get("Retry-After")) };
  }

  async function answers(cursor = null) {
    const page = await call("GET", "answers", { query: { limit: ANSWERS_PER_PAGE, cursor } });
    return { items: await allWithQuestions(page.answers), cursor: page.next_cursor };
  }

  return {
    next,
    answers,
    brief: () => call("GET", "brief"),
    save: (assignment, body) => call("PUT", path`assignments/${assignment}`, { body }),
    practice: async () => allWithQuestions((await call("GET", "practice")).items),
    savePractice: (id, answers) => call("PUT", path`practice/${id}`, { body: { answers } }),
  };
}
