import { html, render } from "../shared/preact.js";
import { takeToken } from "../shared/token.js";
import { App } from "./shell/app.js";

render(html`<${App} token=${takeToken("console", { remember: true })} />`, document.getElementById("app"));
