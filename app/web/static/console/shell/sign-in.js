import { ApiError, createApi } from "../../shared/api.js";
import { html, useState } from "../../shared/preact.js";
import { tokenInLink } from "../../shared/token.js";
import { Notice } from "../../shared/ui.js";
import { Input } from "../parts/controls.js";
import { Form } from "../parts/form.js";
import { PageHead } from "../parts/layout.js";
import { Frame } from "./frame.js";

const refusal = (title, detail) => new ApiError({ status: 401, title, detail });

/** Whose token this is. A coder is the one role that the server will not tell. */
export async function identify(token) {
  if (!/^[ -~]+$/.test(token)) {
    throw refusal("That is not a link or a token", "Copy the whole link again, and paste it here.");
  }
  const me = await createApi(token)
    .get("/api/me")
    .catch((error) => (error.status === 403 ? { role: "coder" } : Promise.reject(error)));
  if (me.role === "submitter") {
    throw refusal("That token is for a script", "It can only send labels. Ask for a lead's link.");
  }
  return me;
}

export function enter(role, token) {
  location.replace(`${role === "coder" ? "/code" : "/"}#${new URLSearchParams({ token })}`);
}

export function SignIn({ refused }) {
  const [pasted, setPasted] = useState("");

  async function signIn() {
    const token = tokenInLink(pasted.trim()) ?? pasted.trim();
    enter((await identify(token)).role, token);
  }

  return html`
    <${Frame} look="slim">
      <${PageHead} title="Sign in"
        about="Blindpair finds out whether a machine’s labels can be trusted, by having people code a sample blind." />
      ${refused && html`<${Notice} tone="warning" title="Your link does not work here">${refused.message}<//>`}
      <div class="card">
        <${Form} submit="Sign in" onSubmit=${signIn}>
          <${Input} label="Your link or token" required autocomplete="off" spellcheck=${false}
            hint="A coder’s link works here too, and opens the coding page." value=${pasted} onChange=${setPasted} />
        <//>
      </div>
      <p class="muted small">
        No link? Ask the project’s lead for one. If you run this server, <code>blindpair serve</code> printed
        yours when it started.
      </p>
    <//>`;
}
