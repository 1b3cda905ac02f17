import { useRef, useState } from "../../shared/preact.js";

/** Something the lead sets going: {run, busy, error}. A second press while it runs does nothing. */
export function useAction(act) {
  const [state, setState] = useState({ busy: false });
  const running = useRef(false);

  async function run(...values) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await act(...values);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
    running.current = false;
  }

  return { ...state, run };
}
