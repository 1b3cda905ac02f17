import { createHistory } from "./history.js";
import { forgetLink, rememberLink } from "./links.js";
import { createOutbox } from "./outbox.js";
import { createQueue } from "./queue.js";
import { connect } from "./server.js";
import { createStore } from "./store.js";

const PACE_WINDOW = 30;

/**
 * Joins the parts that hold one coder's state. `briefing` has the brief, and whether its instructions are
 * `unread` since they changed. `pace` has the coder's own counts and recent seconds per item.
 */
export async function openSession(token) {
  const server = connect(token, { onEdition });
  const brief = await server.brief().catch((error) => {
    if (!error.temporary) forgetLink(token);
    throw error;
  });
  rememberLink(token, brief);
  // Not the token, so that answers left unsent under a revoked link go out with its replacement.
  const owner = JSON.stringify([brief.project_id, brief.coder]);
  const briefing = createStore({ brief, unread: false });
  const pace = createStore({ progress: brief.progress, seconds: [] });
  const onProgress = (progress) => pace.set({ progress });
  // By assignment, the version that the server gave to what this browser sent.
  const savedVersions = new Map();
  let lastAnswer = null;

  const outbox = createOutbox({ server, owner, onSaved, onRefused: reloadHistory });
  const history = createHistory({ server, outbox });
  const queue = createQueue({ server, outbox, holdSeconds: brief.hold_seconds, onProgress });

  function reloadHistory() {
    outbox.emptied().then(history.reload);
  }

  function onEdition(latest) {
    const { brief: before, unread } = briefing.state;
    briefing.set({ brief: latest, unread: unread || latest.instructions !== before.instructions });
    reloadHistory();
  }

  function onSaved({ assignment, version, progress, next }) {
    savedVersions.set(assignment, version);
    onProgress(progress);
    queue.offer(next);
  }

  function send(item, body, version, { next = false } = {}) {
    outbox.add(item, { ...body, next }, version);
    history.add({ ...item, ...body, version });
  }

  function answer(item, body) {
    send(item, body, 0, { next: true });
    lastAnswer = { assignment: item.assignment, at: Date.now() };
    pace.set({ seconds: [...pace.state.seconds, body.seconds].slice(-PACE_WINDOW) });
    queue.answered();
  }

  const revise = (item, body) =>
    send(item, body, Math.max(item.version, savedVersions.get(item.assignment) ?? 0));

  /** A lead's own link may change only its last answer, and only for a moment. */
  function mayRevise(item) {
    if (brief.undo_seconds === null) return true;
    return (
      item.assignment === lastAnswer?.assignment && Date.now() - lastAnswer.at < brief.undo_seconds * 1000
    );
  }

  reloadHistory();
  // Another tab may have added answers while this one was out of sight.
  document.addEventListener("visibilitychange", () => document.hidden || history.reload());

  return { token, server, briefing, owner, pace, outbox, history, queue, answer, revise, mayRevise };
}
