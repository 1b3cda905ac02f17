import { html } from "../../shared/preact.js";
import { useProject } from "../context.js";
import { CopyButton } from "../parts/buttons.js";
import { nextId } from "../words.js";

// JSON's way of writing a string is also Python's, so no id can break out of its quotes.
const script = (address, token, run) => `import json
from urllib.parse import urlencode
from urllib.request import Request, urlopen

PROJECT = ${JSON.stringify(address)}
TOKEN = ${JSON.stringify(token)}
RUN = {"id": ${JSON.stringify(run)}, "model": "your model's name", "prompt": "your prompt"}


def label(text, question):
    """Ask your model here. Return a code's id, a list of them, or None if the call failed."""
    raise NotImplementedError


def call(path, body=None):
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    with urlopen(Request(PROJECT + path, body and json.dumps(body).encode(), headers)) as response:
        return json.load(response)


questions = call("")["questions"]
call("/runs", RUN)
query = {"limit": 50, "unlabelled_by": RUN["id"]}  # A second start goes on where the first stopped.
while True:
    page = call("/items?" + urlencode(query))
    labels = [
        {"item": item["id"], "answers": {each["id"]: label(item["text"], each) for each in questions}}
        for item in page["items"]
    ]
    print(call(f"/runs/{RUN['id']}/labels", {"labels": labels}))
    if not page["next_cursor"]:
        break
    query["cursor"] = page["next_cursor"]
`;

export function Snippet({ token }) {
  const { address, runs } = useProject();
  const text = script(location.origin + address, token, nextId("run", runs));
  return html`
    <div class="row spread">
      <p class="muted small">A Python script with this token in it. Fill in <code>label</code>, and it sends the labels.</p>
      <${CopyButton} look="small" text=${text}>Copy the script<//>
    </div>
    <pre class="snippet" tabindex="0" role="region" aria-label="The script">${text}</pre>`;
}
