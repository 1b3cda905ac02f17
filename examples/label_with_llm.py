"""Label a Blindpair project's items through any OpenAI-compatible endpoint.

    export BLINDPAIR_URL=... BLINDPAIR_TOKEN=...    # a submitter's token
    export LLM_API_KEY=...                          # if the endpoint needs one
    python label_with_llm.py PROJECT RUN --endpoint https://HOST/v1 --model MODEL

Each label is submitted as it arrives. Run the same command again to go on after a stop, and to retry
failed calls. It needs httpx. Copy it, and change the prompt to suit your model.
"""

import argparse
import os
import sys
import time
from collections import Counter
from urllib.parse import quote

import httpx

PARAMETERS = {"temperature": 0}
PAGE_SIZE = 100
PAUSES = (1, 4, 15)
MOST_FAILURES_IN_A_ROW = 5


def write_prompt(instructions, question):
    """The model gets what a coder gets: the instructions, the codes, and then the item."""
    codes = []
    for code in question["codes"]:
        codes.append(
            f"- {code['label']}: {code['definition']}" if code["definition"] else f"- {code['label']}"
        )
        codes += [f"  Example: {example}" for example in code["examples"]]
    reply = "a JSON list of every code that applies" if question["kind"] == "multiple" else "one code"
    lines = [instructions, question["prompt"] or question["id"], "Codes:", *codes]
    return "\n".join([*filter(None, lines), f"Reply with {reply}, and nothing else."])


def send(client, method, path, **options):
    """Try again after a rate limit, an outage or a dropped connection."""
    for pause in PAUSES:
        try:
            response = client.request(method, path, **options)
        except httpx.TransportError:
            time.sleep(pause)
            continue
        if response.status_code != 429 and not response.is_server_error:
            return response
        asked = response.headers.get("retry-after", "")
        time.sleep(int(asked) if asked.isdigit() else pause)
    return client.request(method, path, **options)


def call(blindpair, method, path, **options):
    response = send(blindpair, method, path, **options)
    if not response.is_success:
        sys.exit(f"Blindpair answered {response.status_code}: {response.text}")
    return response.json()


def ask(llm, model, prompt, item):
    """The model's reply as it came, or None. Blindpair matches it to a code, and keeps it if none fits."""
    context = "".join(f"{name}: {value}\n" for name, value in item["context"].items())
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": context + item["text"]}]
    response = send(
        llm, "POST", "chat/completions", json={"model": model, "messages": messages, **PARAMETERS}
    )
    if response.status_code in (401, 403, 404):
        sys.exit(f"Check --endpoint, --model and LLM_API_KEY. The endpoint said: {response.text}")
    try:
        return response.json()["choices"][0]["message"]["content"]
    except (ValueError, LookupError):
        print(f"Item {item['id']!r} failed: {response.status_code} {response.text!r}", file=sys.stderr)
        return None


def items_to_label(blindpair, project, run):
    query = {"unlabelled_by": run, "limit": PAGE_SIZE}
    while True:
        page = call(blindpair, "GET", f"{project}/items", params=query)
        yield from page["items"]
        if not page["next_cursor"]:
            return
        query["cursor"] = page["next_cursor"]


def label(blindpair, llm, args, counts):
    project = f"api/projects/{quote(args.project, safe='')}"
    found = call(blindpair, "GET", project)
    prompts = {each["id"]: write_prompt(found["instructions"], each) for each in found["questions"]}
    run = {
        "id": args.run,
        "model": args.model,
        "provider": llm.base_url.host,
        "prompt": "\n\n".join(prompts.values()),
        "parameters": PARAMETERS,
        "codeframe_version": found["codeframe_version"],
    }
    # This is refused if the run exists with another model or prompt, so that one run never mixes two.
    call(blindpair, "POST", f"{project}/runs", json=run)
    labels = f"{project}/runs/{quote(args.run, safe='')}/labels"
    failures = 0
    for item in items_to_label(blindpair, project, args.run):
        answers = {question: ask(llm, args.model, prompt, item) for question, prompt in prompts.items()}
        failures = failures + 1 if None in answers.values() else 0
        if failures:
            # A stored label cannot change, so an item that will be asked again keeps none.
            answers = dict.fromkeys(answers)
        stored = call(blindpair, "POST", labels, json={"labels": [{"item": item["id"], "answers": answers}]})
        counts.update(items=1, invalid=stored["invalid"], failed=stored["failed"])
        if sys.stderr.isatty():
            print(f"{counts['items']} items", end="\r", file=sys.stderr)
        if failures == MOST_FAILURES_IN_A_ROW:
            sys.exit(f"{failures} items in a row failed. Mend the cause, and run this again.")


def connect(url, token):
    return httpx.Client(
        base_url=url, headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=120
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project")
    parser.add_argument("run")
    parser.add_argument("--endpoint", required=True, help="the address before /chat/completions")
    parser.add_argument("--model", required=True)
    args = parser.parse_args()
    url, token = os.environ.get("BLINDPAIR_URL"), os.environ.get("BLINDPAIR_TOKEN")
    if not url or not token:
        parser.error("set BLINDPAIR_URL and BLINDPAIR_TOKEN")
    counts = Counter()
    try:
        label(connect(url, token), connect(args.endpoint, os.environ.get("LLM_API_KEY")), args, counts)
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")
    except httpx.TransportError as error:
        sys.exit(f"No answer from {error.request.url}: {error}. Run the same command to go on.")
    finally:
        print("Items submitted: {items}. Labels invalid: {invalid}, failed: {failed}.".format_map(counts))
    if counts["failed"]:
        sys.exit("Run the same command to retry the failed calls.")


if __name__ == "__main__":
    main()
