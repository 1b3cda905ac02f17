"""Label a Blindpair project's items through any OpenAI-compatible endpoint.

    export BLINDPAIR_URL=... BLINDPAIR_TOKEN=...    # a submitter's token
    export LLM_API_KEY=...                          # if the endpoint needs one
    python label_with_llm.py PROJECT RUN --endpoint https://HOST/v1 --model MODEL

Labels are submitted as they arrive. Run the same command again to go on after a stop, and to retry
failed calls. Copy it, and change the prompt to suit your model.
"""

import argparse
import os
import sys
import time

import httpx

import blindpair
from blindpair.errors import Problem
from blindpair.files.replies import read_reply

PAUSES = (1, 4, 15)
REPLIES = {
    "multiple": "a JSON list of every code that applies",
    "number": "one number from {0.minimum:g} to {0.maximum:g}",
}


def describe(code):
    """The model answers with the id, since two codes may share a label."""
    facts = [("Label", code.label != code.id and code.label), ("Net", code.parent)]
    facts += [("Definition", code.definition), *(("Example", example) for example in code.examples)]
    facts += [("Rule", code.exclusive and "never give it with another code")]
    return "\n".join([f"- {code.id}", *(f"  {name}: {fact}" for name, fact in facts if fact)])


def write_prompt(instructions, question):
    """The model gets what a coder gets: the instructions, the codes, and then the item."""
    codes = ["Codes:", *map(describe, question.codes)] if question.codes else []
    reply = REPLIES.get(question.kind, "one code").format(question)
    lines = [instructions, question.prompt or question.id, *codes]
    return "\n".join([*filter(None, lines), f"Reply with {reply}, and nothing else."])


def write_item(item, question):
    """A question about one of an item's named texts leaves the others out. A pair's go by their codes."""
    sides = {name: code for code, name in (question.pair or {}).items()}
    named = [name for name in item.texts if name not in sides and question.text in (None, name)]
    lines = [*(f"{name}: {value}" for name, value in item.context.items()), item.text]
    lines += [f"{sides.get(name, name)}: {item.texts.get(name, '')}" for name in (*named, *sides)]
    return "\n".join(filter(None, lines))


def send(llm, body):
    """Try again after a rate limit, an outage or a dropped connection."""
    for pause in PAUSES:
        try:
            response = llm.post("chat/completions", json=body)
        except httpx.TransportError:
            time.sleep(pause)
            continue
        if response.status_code != 429 and not response.is_server_error:
            return response
        asked = response.headers.get("retry-after", "")
        time.sleep(int(asked) if asked.isdigit() else pause)
    return llm.post("chat/completions", json=body)


def ask(llm, settings, prompt, item, question):
    """The model's reply as it came, or None. Blindpair matches it to a code, and keeps it if none fits."""
    messages = [
        {"role": "system", "content": prompt},
        {"role": "user", "content": write_item(item, question)},
    ]
    response = send(llm, {"messages": messages, **settings})
    if response.status_code in (401, 403, 404):
        sys.exit(f"Check --endpoint, --model and LLM_API_KEY. The endpoint said: {response.text}")
    try:
        reply = read_reply(response.json())
        if response.is_success and not reply.error:
            return reply.text
    except ValueError:
        pass
    print(f"Item {item.id!r} failed: {response.status_code} {response.text[:500]!r}", file=sys.stderr)
    return None


def label(project, llm, args):
    found = project.read()
    prompts = {each.id: write_prompt(found.instructions, each) for each in found.questions}
    parameters = {} if args.temperature is None else {"temperature": args.temperature}
    settings = {"model": args.model, **parameters}
    # This is refused if the run exists with another model or prompt, so that one run never mixes two.
    return project.label(
        args.run,
        lambda item, question: ask(llm, settings, prompts[question.id], item, question),
        only=project.sample(args.only_sample).items().items if args.only_sample else None,
        model=args.model,
        provider=llm.base_url.host,
        prompt="\n\n".join(prompts.values()),
        parameters=parameters,
        codeframe_version=found.codeframe_version,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project")
    parser.add_argument("run")
    parser.add_argument("--endpoint", required=True, help="the address before /chat/completions")
    parser.add_argument("--model", required=True)
    parser.add_argument("--temperature", type=float, help="sent only if given, since some models take none")
    parser.add_argument("--only-sample", help="label just this sample's coded items, with a lead's token")
    args = parser.parse_args()
    if not os.environ.get("BLINDPAIR_TOKEN"):
        parser.error("set BLINDPAIR_URL and BLINDPAIR_TOKEN")
    if not args.endpoint.startswith(("http://", "https://")):
        parser.error("--endpoint must start with https:// or http://")
    key = os.environ.get("LLM_API_KEY")
    llm = httpx.Client(
        base_url=args.endpoint, headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=120
    )
    try:
        stored = label(blindpair.Client().project(args.project), llm, args)
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")
    except httpx.TransportError as error:
        sys.exit(f"No answer from {error.request.url}: {error}. Run the same command to go on.")
    except Problem as problem:
        sys.exit(problem.detail)
    sent = stored.added + stored.replaced + stored.unchanged
    print(f"Labels submitted: {sent}. Invalid: {stored.invalid}, failed: {stored.failed}.")
    if stored.failed:
        sys.exit("Run the same command to retry the failed calls.")


if __name__ == "__main__":
    main()
