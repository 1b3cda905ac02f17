import { useState } from "../../shared/preact.js";

/** A form's values. `bind(name)` gives a control its value and its onChange. */
export function useFields(initial) {
  const [values, setValues] = useState(initial);
  const set = (changes) => setValues((before) => ({ ...before, ...changes }));
  const bind = (name) => ({ value: values[name], onChange: (value) => set({ [name]: value }) });
  return { values, set, bind };
}

/** The values that were filled in, so that the server's defaults stand for the rest. */
export function filledIn(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => (value ?? "") !== ""));
}
