import { useLayoutEffect, useState } from "./preact.js";

/**
 * Run `load` now and whenever `inputs` change: {data, error, loading, reload}.
 * A reload keeps the last data on screen; new inputs drop it, and a late answer to old inputs is ignored.
 */
export function useLoad(load, inputs) {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState(null);

  // useEffect would wait for a frame, and a page loads in several steps.
  useLayoutEffect(() => {
    let wanted = true;
    const finish = (outcome) => wanted && setResult({ inputs, attempt, ...outcome });
    load().then(
      (data) => finish({ data }),
      (error) => finish({ error }),
    );
    return () => {
      wanted = false;
    };
  }, [...inputs, attempt]);

  const current = result?.inputs.every((input, index) => input === inputs[index]) ? result : null;
  return {
    data: current?.data,
    error: current?.error,
    loading: current?.attempt !== attempt,
    reload: () => setAttempt((count) => count + 1),
  };
}
