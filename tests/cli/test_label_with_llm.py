import json
import re
import subprocess
import sys

import pytest

from examples import label_with_llm
from tests.support.mock_server import mock_server
from tests.support.project import Project, ok, question


class Script:
    """The example, with a submitter's token, against a model that `answer(text, prompt)` plays."""

    def __init__(self, project, monkeypatch):
        self.project = project
        self._monkeypatch = monkeypatch
        monkeypatch.setenv("BLINDPAIR_URL", project.server.url)
        monkeypatch.setenv("BLINDPAIR_TOKEN", project.invite("script", "submitter")["token"])
        monkeypatch.setenv("LLM_API_KEY", "key-1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(self, answer, *extra, model="model-1"):
        """Gives the message that it stopped with, if any. `answer` may give a status, or one with a body."""
        self.asked = []

        def reply(request):
            prompt, text = (message["content"] for message in json.loads(request.body)["messages"])
            self.asked.append(text)
            said = answer(text, prompt)
            if isinstance(said, tuple):
                return said
            if isinstance(said, int):
                return said, {}
            return 200, {"choices": [{"message": {"content": said}}]}

        with mock_server(reply) as self.llm:
            options = ["--endpoint", f"{self.llm.url}/v1", "--model", model, *extra]
            self._monkeypatch.setattr(sys, "argv", ["label_with_llm.py", self.project.id, "run-1", *options])
            try:
                return label_with_llm.main()
            except SystemExit as stopped:
                return stopped.code

    def counts(self):
        labels = ok(self.project.get("/runs/run-1"))["labels"]
        return [(each["valid"], each["invalid"], each["failed"]) for each in labels]


@pytest.fixture
def script(project, monkeypatch):
    project.add_items("abcdefgh")
    return Script(project, monkeypatch)


def test_replies_are_matched_outages_waited_out_and_failed_calls_retried_next_time(script):
    limited = iter([429, 503, "service"])
    replies = {"a": "Price.", "b": "no idea", "c": 500, "d": None}
    assert "retry" in script.run(lambda text, _: next(limited) if text == "e" else replies.get(text, "other"))
    assert script.counts() == [(5, 1, 2)]
    first = script.llm.requests[0]
    assert (first.path, first.headers["Authorization"]) == ("/v1/chat/completions", "Bearer key-1")
    assert ok(script.project.get("/runs/run-1"))["prompt"] == json.loads(first.body)["messages"][0]["content"]

    assert script.run(lambda *_: "price") is None
    assert script.asked == ["c", "d"]
    assert script.counts() == [(7, 1, 0)]


def test_it_goes_on_where_it_was_stopped(script, monkeypatch):
    def interrupt_at_d(_llm, _settings, _prompt, item, _question):
        if item.id == "d":
            raise KeyboardInterrupt
        return "price"

    with monkeypatch.context() as patch:
        patch.setattr(label_with_llm, "ask", interrupt_at_d)
        assert "Stopped" in script.run(lambda *_: "price")
    assert script.counts() == [(3, 0, 0)]
    assert script.run(lambda *_: "price") is None
    assert script.asked == list("defgh")


def test_another_model_cannot_finish_a_run(script):
    assert "LLM_API_KEY" in script.run(lambda *_: 401)
    assert "another model" in script.run(lambda *_: "price", model="model-2")
    assert script.counts() == []


def test_it_stops_when_every_call_fails_and_gets_past_items_that_always_do(script):
    script.project.add_items("ijklmn")
    for asked in ("abcdefghij", "abcdefghijklmn"):
        assert script.run(lambda text, _: 400 if text < "l" else "price")
        assert script.asked == list(asked)
    assert script.counts() == [(3, 0, 11)]


def test_odd_and_cut_off_replies_are_failed_calls(script):
    replies = {
        "a": (400, [{"error": {"message": "Blocked"}}]),
        "b": (200, {"choices": None}),
        "c": (200, {"choices": [{"message": {"content": "price"}, "finish_reason": "length"}]}),
    }
    assert "retry" in script.run(lambda text, _: replies.get(text, "price"))
    assert script.counts() == [(5, 0, 3)]


@pytest.mark.parametrize(("extra", "sent"), [((), {}), (("--temperature", "0"), {"temperature": 0})])
def test_a_temperature_is_sent_and_recorded_only_if_given(script, extra, sent):
    script.run(lambda *_: "price", *extra)
    assert json.loads(script.llm.requests[0].body).keys() - {"model", "messages"} == sent.keys()
    assert ok(script.project.get("/runs/run-1"))["parameters"] == sent


def test_an_item_with_one_failed_question_may_get_other_labels_next_time(server, monkeypatch):
    project = Project(server, question(), question("topics", ["x", "y"], "multiple"))
    project.add_items("a")
    script = Script(project, monkeypatch)
    assert "retry" in script.run(lambda _, prompt: 400 if "JSON list" in prompt else "price")
    assert script.run(lambda _, prompt: '["y", "x"]' if "JSON list" in prompt else "service") is None
    assert script.counts() == [(1, 0, 0), (1, 0, 0)]


def test_the_model_is_shown_what_a_coder_is_and_can_tell_twin_labels_apart(server, monkeypatch):
    twins = question(
        codes=[{"id": net, "label": "Other", "parent": f"All {net}"} for net in ("fees", "staff")]
    )
    pair = question("better", ["a", "b"]) | {"text": "task", "pair": {"a": "one", "b": "two"}}
    project = Project(server, twins, pair)
    texts = {"task": "Greet", "aside": "Hm", "one": "Hello", "two": ""}
    project.add_items(["Main"], texts=texts, context={"shop": "North"}, meta={"secret": "x"})
    script = Script(project, monkeypatch)
    assert script.run(lambda _, prompt: re.findall(r"^- (.+)", prompt, re.MULTILINE)[-1]) is None
    assert script.counts() == [(1, 0, 0), (1, 0, 0)]
    assert "- staff\n  Label: Other\n  Net: All staff" in ok(project.get("/runs/run-1"))["prompt"]
    assert script.asked == [
        "shop: North\nMain\ntask: Greet\naside: Hm\none: Hello",
        "shop: North\nMain\ntask: Greet\na: Hello\nb: ",
    ]


def test_every_page_of_items_is_labelled_once(script, monkeypatch):
    monkeypatch.setattr("blindpair.client.transport._PAGE_ROWS", 3)
    assert script.run(lambda *_: "price") is None
    assert script.asked == list("abcdefgh")


@pytest.mark.usefixtures("shell")
def test_it_runs_as_a_script_and_names_the_settings_that_it_lacks():
    arguments = ["churn", "run-1", "--endpoint", "unused", "--model", "m"]
    done = subprocess.run(
        [sys.executable, label_with_llm.__file__, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "set BLINDPAIR_URL and BLINDPAIR_TOKEN" in done.stderr
