import { createHistory } from "./history.js";
import { createOutbox } from "./outbox.js";
import { createQueue } from "./queue.js";
import { connect } from "./server.js";
import { createStore } from "./store.js";

const PACE_WINDOW = 30;

/** Joins the parts that hold one coder's state. `pace` has their own counts and recent seconds per item. */
export async function openSession(token) {
  const server = connect(token);
  const brief = await server.brief();
  // Not the token, so that answers left unsent under a revoked link go out with its replacement.
  const owner = JSON.stringify([brief.project_id, brief.coder]);
  const pace = createStore({ progress: brief.progress, seconds: [] });
  const onProgress = (progress) => pace.set({ progress });
  let lastAnswer = null;

  const outbox = createOutbox({
    server,
    owner,
    onSaved: (saved) => onProgress(saved.progress),
    onRefused: () => outbox.emptied().then(history.reload),
  });
  const history = createHistory({ server, outbox });
  const queue = createQueue({ server, outbox, holdSeconds: brief.hold_seconds, onProgress });

  function revise(item, body) {
    outbox.add(item, body);
    history.add({ ...item, ...body });
  }

  function answer(item, body) {
    revise(item, body);
    lastAnswer = { assignment: item.assignment, at: Date.now() };
    pace.set({ seconds: [...pace.state.seconds, body.seconds].slice(-PACE_WINDOW) });
    queue.answered();
  }

  /** A lead's own link may change only its last answer, and only for a moment. */
  function mayRevise(item) {
    if (brief.undo_seconds === null) return true;
    return (
      item.assignment === lastAnswer?.assignment && Date.now() - lastAnswer.at < brief.undo_seconds * 1000
    );
  }

  outbox.emptied().then(history.reload);
  // Another tab may have added answers while this one was out of sight.
  document.addEventListener("visibilitychange", () => document.hidden || history.reload());

  return { server, brief, owner, pace, outbox, history, queue, answer, revise, mayRevise };
}
