import json
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.support.mock_server import mock_server
from tests.support.project import Project, ok, question

SCRIPT = Path(__file__).parents[2] / "examples" / "label_with_llm.py"


class Script:
    """The example, with a submitter's token, against a model that `answer(text, prompt)` plays."""

    def __init__(self, shell, project):
        self.project = project
        token = project.invite("script", "submitter")["token"]
        self.env = shell.settings(url=project.server.url, token=token) | {"LLM_API_KEY": "key-1"}

    def run(self, answer, model="model-1"):
        self.asked = []

        def reply(request):
            prompt, text = (message["content"] for message in json.loads(request.body)["messages"])
            self.asked.append(text)
            said = answer(text, prompt)
            return (
                (said, {}) if isinstance(said, int) else (200, {"choices": [{"message": {"content": said}}]})
            )

        with mock_server(reply) as self.llm:
            arguments = [self.project.id, "run-1", "--endpoint", f"{self.llm.url}/v1", "--model", model]
            self.process = subprocess.Popen(
                [sys.executable, SCRIPT, *arguments], env=self.env, stderr=subprocess.PIPE, text=True
            )
            _, self.errors = self.process.communicate(timeout=120)
        assert "Traceback" not in self.errors
        return self.process.returncode

    def counts(self):
        labels = ok(self.project.get("/runs/run-1"))["labels"]
        return [(each["valid"], each["invalid"], each["failed"]) for each in labels]


@pytest.fixture
def script(shell, project):
    project.add_items("abcdefgh")
    return Script(shell, project)


def test_replies_are_matched_outages_waited_out_and_failed_calls_retried_next_time(script):
    limited = iter([429, 503, "service"])
    replies = {"a": "Price.", "b": "no idea", "c": 500, "d": None}
    assert script.run(lambda text, _: next(limited) if text == "e" else replies.get(text, "other")) == 1
    assert script.counts() == [(5, 1, 2)]
    first = script.llm.requests[0]
    assert (first.path, first.headers["Authorization"]) == ("/v1/chat/completions", "Bearer key-1")
    assert ok(script.project.get("/runs/run-1"))["prompt"] == json.loads(first.body)["messages"][0]["content"]

    assert script.run(lambda *_: "price") == 0
    assert script.asked == ["c", "d"]
    assert script.counts() == [(7, 1, 0)]


def test_it_goes_on_where_it_was_stopped(script):
    def interrupt_at_d(text, _prompt):
        if text == "d":
            script.process.send_signal(signal.SIGINT)
            script.process.wait()
        return "price"

    assert script.run(interrupt_at_d) == 1
    assert script.counts() == [(3, 0, 0)]
    assert script.run(lambda *_: "price") == 0
    assert script.asked == list("defgh")


def test_another_model_cannot_finish_a_run(script):
    assert script.run(lambda *_: 401) == 1
    assert "LLM_API_KEY" in script.errors
    assert script.run(lambda *_: "price", model="model-2") == 1
    assert "another model" in script.errors
    assert script.counts() == []


def test_it_stops_when_every_call_fails(script):
    assert script.run(lambda *_: 400) == 1
    assert script.asked == list("abcde")


def test_an_item_with_one_failed_question_may_get_other_labels_next_time(shell, server):
    project = Project(server, question(), question("topics", ["x", "y"], "multiple"))
    project.add_items("a")
    script = Script(shell, project)
    assert script.run(lambda _, prompt: 400 if "JSON list" in prompt else "price") == 1
    assert script.run(lambda _, prompt: '["y", "x"]' if "JSON list" in prompt else "service") == 0
    assert script.counts() == [(1, 0, 0), (1, 0, 0)]


def test_every_page_of_items_is_labelled_once(shell, project):
    ids = [f"item-{n}" for n in range(105)]
    project.add_items(ids)
    script = Script(shell, project)
    assert script.run(lambda *_: "price") == 0
    assert Counter(script.asked) == Counter(ids)
