import { html, render } from "../shared/preact.js";
import { takeToken } from "../shared/token.js";
import { Loading } from "../shared/ui.js";
import { useLoad } from "../shared/use-load.js";
import { BadLink, Failure } from "./screens/interruptions.js";
import { openSession } from "./state/session.js";
import { Frame } from "./top-bar.js";
import { Workspace } from "./workspace.js";

function App({ token }) {
  const { data: session, error, reload } = useLoad(() => openSession(token), [token]);
  if (session) return html`<${Workspace} session=${session} />`;
  return html`<${Frame}>${error ? html`<${Failure} error=${error} retry=${reload} />` : html`<${Loading} />`}<//>`;
}

const token = takeToken("coder");
render(
  token ? html`<${App} token=${token} />` : html`<${Frame}><${BadLink} /><//>`,
  document.getElementById("app"),
);
