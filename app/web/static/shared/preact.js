// The one place that names the vendored versions. Every component imports from here.
import htm from "../vendor/htm-3.1.1.js";
import { h } from "../vendor/preact-11.3.0.js";

export { createContext, Fragment, render } from "../vendor/preact-11.3.0.js";
export * from "../vendor/preact-hooks-11.3.0.js";

export const html = htm.bind(h);
