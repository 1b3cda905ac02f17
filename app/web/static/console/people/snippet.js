import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { CopyButton } from "../parts/buttons.js";
import { nextId } from "../words.js";

// JSON's way of writing a string is also Python's, so no id can break out of its quotes.
const script = (address, token, run, begin) => `import json
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

PROJECT = ${JSON.stringify(address)}
TOKEN = ${JSON.stringify(token)}
RUN = ${JSON.stringify(run)}


def label(text, question):
    """Ask your model here. Return a code's id, a list of them, or None if the call failed."""
    raise NotImplementedError


def call(path, body=None):
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    with urlopen(Request(PROJECT + path, body and json.dumps(body).encode(), headers)) as response:
        return json.load(response)


${begin}questions = call("")["questions"]
query = {"limit": 50, "unlabelled_by": RUN}  # A second start goes on where the first stopped.
while True:
    page = call("/items?" + urlencode(query))
    labels = [
        {"item": item["id"], "answers": {each["id"]: label(item["text"], each) for each in questions}}
        for item in page["items"]
    ]
    print(call(f"/runs/{quote(RUN)}/labels", {"labels": labels}))
    if not page["next_cursor"]:
        break
    query["cursor"] = page["next_cursor"]
`;

const CREATE_RUN = `call("/runs", {"id": RUN, "model": "your model's name", "prompt": "your prompt"})\n`;

/** A script that fills the project's empty run, or else creates one. */
export function Snippet({ token }) {
  const { address, runs } = useProject();
  const emptyRun = runs.findLast((each) => each.labels.length === 0);
  const run = emptyRun?.id ?? nextId("run", runs);
  const text = script(location.origin + address, token, run, emptyRun ? "" : CREATE_RUN);
  return html`
    <div class="row spread">
      <p class="muted small">A Python script with this token in it. Fill in <code>label</code>, and it sends the labels to <bdi>${run}</bdi>.</p>
      <${CopyButton} look="small" text=${text}>Copy the script<//>
    </div>
    <pre class="snippet" tabindex="0" role="region" aria-label="The script">${text}</pre>`;
}
