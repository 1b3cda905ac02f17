"""What a coder and a submitter can learn, whatever they ask."""

import json
import random

import pytest
from scipy.stats import kruskal, mannwhitneyu
from sqlalchemy import text

from app.db.address import open_database
from app.db.migrate import back_up
from tests.support.project import Coder, Project, ok, question, refused
from tests.support.server import Server

CODES = ["price", "service", "other"]
MARKER = "HIDDEN-MARKER"


def labels(count, seed=0):
    rng = random.Random(seed)
    return {f"i{n}": rng.choices(CODES, [8, 1, 1])[0] for n in range(count)}


QUESTIONS = [
    question(),
    {**question("better", ["first", "second"]), "pair": {"first": "one", "second": "two"}},
    {"id": "score", "kind": "number", "minimum": 0, "maximum": 100, "text": "comment"},
]


def answers_to(item, reason, better="first", score=50):
    given = {"reason": reason, "better": better, "score": score}
    return {id: None if reason is None else given[id] for id in item["questions"]}


def everything_received(coder):
    """A coder's whole session, as the bytes of every status, header and body."""
    received = []

    def call(method, path, **options):
        reply = coder.http.request(method, f"/api/coding{path}", **options)
        headers = [pair for pair in reply.headers.raw if pair[0] != b"date"]
        received.append((reply.status_code, headers, reply.content))
        return reply

    call("GET", "/brief")
    call("GET", "/codeframes/1")
    call("GET", "/practice")
    while (served := call("POST", "/next")).status_code == 200:
        path = f"/assignments/{served.json()['assignment']}"
        for choice in ("nonsense", "price", "price", None if len(received) % 3 == 0 else "service"):
            body = {"answers": answers_to(served.json(), choice), "skip": "not_an_answer"}
            call("PUT", path, json={**body, "next": len(received) % 2 == 0})
    call("GET", "/answers", params={"limit": 3})
    call("GET", "/brief")
    return received


def test_changing_every_label_and_every_other_answer_changes_no_byte_that_a_coder_receives(tmp_path):
    """Two copies of one database, which differ only in what a coder must not know."""
    original, machine = f"sqlite:///{tmp_path / 'original.db'}", labels(200)
    chat = json.dumps([{"role": "user", "content": "**Why?**"}])
    with Server(original) as server:
        project = Project(server, *QUESTIONS, format="chat")
        texts = [{"one": "A", "two": "B", "comment": "C" * (n % 2)} for n in range(200)]
        items = [{"id": id, "text": chat, "texts": texts[n]} for n, id in enumerate(machine)]
        ok(project.post("/items", items=items))
        project.add_run({id: {"reason": code, "better": "first", "score": 5} for id, code in machine.items()})
        ok(
            project.put(
                "/practice",
                items=[{"item": "i1", "answers": {"reason": "price", "better": "first", "score": 5}}],
            )
        )
        project.draw(run="run-1", question="reason", size=40, double_coded=15)
        other, invitation = project.coder("other"), project.invite("observed", "coder")
        for _ in range(25):
            served = other.next()
            ok(other.answer(served, answers_to(served, "price")))
        back_up(open_database(original), tmp_path / "changed.db")
        expected = everything_received(Coder(project, invitation))

    changed = f"sqlite:///{tmp_path / 'changed.db'}"
    with open_database(changed).write() as tx:
        for id, value in {
            "reason": "iif(value = '\"other\"', NULL, '\"other\"')",
            "better": "'\"second\"'",
            "score": "item / 2",
        }.items():
            tx.execute(text(f"UPDATE labels SET value = {value}, confidence = item WHERE question = '{id}'"))
        tx.execute(text("UPDATE sample_items SET stratum = (stratum + 1) % 3"))
    with Server(changed) as project.server:
        other.http = project.server.client(other.token)
        for own in ok(other.http.get("/api/coding/answers"))["answers"]:
            ok(other.answer(own, answers_to(own, "other", "second", 99), note=MARKER, flagged=True))
        assert {row["value"] for row in project.stored_answers()} == {"other", "second", 99}
        project.add_run({"i0": "other"}, id="run-2")
        assert everything_received(Coder(project, invitation)) == expected
    assert len(expected) > 100
    assert {
        b'"swapped":true' in body for *_, body in expected if b'"edition"' in body and b"swapped" in body
    } == {True, False}


def test_sides_are_drawn_for_each_assignment_whatever_the_label(server):
    project = Project(server, QUESTIONS[1])
    machine = {f"i{n}": ["first", "second"][n % 2] for n in range(120)}
    ok(
        project.post(
            "/items", items=[{"id": id, "text": id, "texts": {"one": "A", "two": "B"}} for id in machine]
        )
    )
    project.add_run(machine)
    project.draw(run="run-1", size=120, double_coded=120)
    sides = {id: [] for id in machine}
    for coder in (project.coder("a"), project.coder("b")):
        while served := coder.next():
            sides[served["text"]].append(served["swapped"])
            ok(coder.answer(served, "first"))
    # Each of the eight has one chance in four, for each of 60 items.
    assert len({(machine[id], *both) for id, both in sides.items()}) == 8


def test_serving_order_and_assignment_ids_are_independent_of_stratum_and_double_coding(project):
    machine = labels(3000)
    project.draw_from(machine, size=300, double_coded=100)
    first, served = project.coder("first"), []
    while item := first.next():
        served.append(item)
        ok(first.answer(item, "price"))
    doubled = set(project.coder("second").code(lambda _: "price"))
    places = {code: [n for n, item in enumerate(served) if machine[item["text"]] == code] for code in CODES}
    assert kruskal(*places.values()).pvalue > 0.01
    twice, once = (
        [n for n, item in enumerate(served) if (item["text"] in doubled) == is_] for is_ in (True, False)
    )
    assert mannwhitneyu(twice, once).pvalue > 0.01
    ids = [item["assignment"] for item in served]
    assert sorted(ids) != ids
    assert len(set(map(len, ids))) == 1
    # Each item moves the coder's own count by one, and nothing else, whether or not it is double-coded.
    assert [item["progress"] for item in served] == [
        {**served[0]["progress"], "answered": n} for n in range(300)
    ]


@pytest.fixture
def marked(project):
    """The marker is in a meta column, a rationale, an invalid label, a prompt and a coder's note."""
    project.add_items("abc", meta={"secret": MARKER})
    ok(project.post("/runs", id="run-1", model=MARKER, prompt=MARKER))
    rows = [{"item": item, "answers": {"reason": MARKER}, "rationale": MARKER} for item in "abc"]
    ok(project.post("/runs/run-1/labels", labels=rows))
    project.draw(run="run-1")
    other = project.coder("other")
    ok(other.answer(other.next(), "price", note=MARKER))
    return project


def test_no_route_or_page_shows_a_coder_a_hidden_marker(marked):
    coder = marked.coder()
    fill = {
        "project": marked.id,
        "sample": "s",
        "run": "run-1",
        "version": 1,
        "assignment": coder.next()["assignment"],
    }
    probes = {"include": "meta", "fields": "*", "sort": "stratum", "run": "run-1", "coder": "other"}
    replies = [coder.http.get(page) for page in ("/", "/code", "/docs", "/openapi.json")]
    for path, operations in replies[-1].json()["paths"].items():
        address = path.format_map({name: fill.get(name, "other") for name in _names(path)})
        body = {"answers": {"reason": "price"}}
        replies += [coder.http.request(method, address, params=probes, json=body) for method in operations]
    assert sum(reply.is_success for reply in replies) >= 10
    for reply in replies:
        assert MARKER not in reply.text + str(reply.headers)


def _names(path):
    return [part[1:-1] for part in path.split("/") if part.startswith("{")]


def test_a_coders_routes_take_no_parameter_that_could_filter_sort_or_count(server):
    paths = ok(server.client().get("/openapi.json"))["paths"]
    operations = [each for path in paths if path.startswith("/api/coding") for each in paths[path].values()]
    names = {parameter["name"] for each in operations for parameter in each.get("parameters", [])}
    assert names == {"assignment", "version", "task", "limit", "cursor"}


def test_nothing_that_a_submitter_reads_shows_the_sample_or_an_answer(project):
    machine = labels(30)
    project.add_items(machine, meta={"human_code": MARKER})
    project.add_run(machine)
    submitter = project.member("submitter")

    def read():
        paths = ("", "/codeframes", "/items", "/items?unlabelled_by=run-1", "/runs", "/runs/run-1")
        replies = [ok(submitter.get(project.path + path)) for path in paths]
        for item, code in machine.items():
            body = {"labels": [{"item": item, "answers": {"reason": code}}]}
            replies.append(ok(submitter.post(f"{project.path}/runs/run-1/labels", json=body)))
        return replies

    before = read()
    project.draw(run="run-1", size=10)
    project.coder().code(lambda _: "other")
    assert read() == before
    assert MARKER not in str(before)


def test_a_context_column_that_mirrors_the_labels_is_refused_until_it_is_hidden(project):
    machine = labels(40)
    items = [
        {"id": id, "text": id, "context": {"gpt": code.title(), "shop": "A"}} for id, code in machine.items()
    ]
    ok(project.post("/items", items=items))
    ok(project.post("/runs", id="run-1", model="m"))
    rows = [{"item": item, "answers": {"reason": code}} for item, code in machine.items()]
    refused(project.post("/runs/run-1/labels", labels=rows), 422, "'gpt'", "mirrors")
    ok(project.put("/columns", context=["shop"]))
    assert ok(project.post("/runs/run-1/labels", labels=rows))["added"] == 40
    refused(project.put("/columns", context=["shop", "gpt"]), 422, "'gpt'")
    project.draw(run="run-1")
    assert project.coder().next()["context"] == {"shop": "A"}


def test_a_mirror_among_a_few_items_is_caught_at_the_draw(project):
    machine = {"a": "price", "b": "service", "c": "other"}
    ok(
        project.post(
            "/items", items=[{"id": id, "text": id, "context": {"x": code}} for id, code in machine.items()]
        )
    )
    project.add_run(machine)
    refused(project.post("/samples", id="s"), 422, "'x'", "'run-1'")


def test_a_recoded_mirror_is_refused_and_a_merely_related_column_is_not(project):
    machine, rng = labels(300), random.Random(1)
    meta = {
        id: {"recoded": CODES.index(code) + 1, "related": code if rng.random() < 0.7 else rng.choice(CODES)}
        for id, code in machine.items()
    }
    ok(project.post("/items", items=[{"id": id, "text": id, "meta": meta[id]} for id in machine]))
    project.add_run(machine)
    refused(project.put("/columns", context=["recoded"]), 422, "'recoded'")
    assert ok(project.put("/columns", context=["related"]))["context"] == ["related"]


def test_with_two_codes_a_respelt_mirror_is_refused_and_a_constant_column_is_not(server):
    project = Project(server, question(codes=["yes", "no"]))
    machine = {f"i{n}": "yes" if n % 25 == 0 else "no" for n in range(300)}
    columns = {id: {"consent": "no", "guess": code == "yes"} for id, code in machine.items()}
    columns["i0"]["edited"] = "yes"
    ok(project.post("/items", items=[{"id": id, "text": id, "meta": columns[id]} for id in machine]))
    project.add_run(machine)
    ok(project.put("/columns", context=["consent", "edited"]))
    refused(project.put("/columns", context=["guess"]), 422, "'guess'")
