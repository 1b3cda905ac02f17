import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from app.db.address import open_database
from tests.support.databases import scratch_database
from tests.support.project import Project, ok, question, refused
from tests.support.server import Server

HOLD_SECONDS = 1.5


@pytest.fixture(scope="module")
def hasty_server(tmp_path_factory):
    with (
        scratch_database(tmp_path_factory.mktemp("hasty")) as url,
        Server(url, hold_seconds=HOLD_SECONDS, undo_seconds=HOLD_SECONDS) as server,
    ):
        yield server


def open_sample(project, size=1, double_coded=0, **design):
    project.add_items([f"i{n}" for n in range(size)])
    project.draw(size=size, double_coded=double_coded, **design)


def values(project):
    return sorted((row["item"], row["coder"], row["value"]) for row in project.stored_answers())


def test_an_item_that_needs_two_coders_goes_to_exactly_two_of_five_who_ask_at_once(project):
    open_sample(project, double_coded=1)
    coders = [project.coder(f"c{n}") for n in range(5)]
    with ThreadPoolExecutor(5) as pool:
        replies = list(pool.map(lambda coder: coder.http.post("/api/coding/next"), coders))
    assert Counter(reply.status_code for reply in replies) == {200: 2, 204: 3}
    assert all("retry-after" in reply.headers for reply in replies if reply.status_code == 204)


def test_an_answer_brings_the_next_item_only_if_asked_and_a_repeat_brings_the_same(project):
    open_sample(project, size=3)
    coder, other = project.coder(), project.coder("other")
    first = coder.next()
    second = ok(coder.answer(first, "price", next=True))["next"]
    assert (second["progress"]["answered"], second["text"] != first["text"]) == (1, True)
    assert second == ok(coder.answer(first, "price", next=True))["next"] == coder.next()

    assert "next" not in ok(coder.answer(second, "price"))
    last = other.next()
    assert "next" not in ok(coder.answer(second, "service", next=True))
    assert ok(other.answer(last, None, next=True)).keys() == {"assignment", "version", "progress"}
    assert ok(coder.answer(second, "service", next=True))["next"]["text"] == last["text"]


def test_each_sample_is_checked_by_its_own_codeframe(project):
    open_sample(project, size=2)
    coder = project.coder()
    refused(coder.answer(coder.next(), "speed"), 422, "speed")
    ok(project.put("/codeframe", questions=[question(codes=["price", "service", "other", "speed"])]))
    project.draw("later", size=2, double_coded=0)
    refused(coder.answer(coder.next(), "speed"), 422, "speed")
    ok(project.post("/samples/s/close"))
    assert ok(coder.answer(coder.next(), "speed", next=True))["next"]["codeframe"] == 2


def test_a_refused_answer_claims_no_item(project):
    open_sample(project, size=2)
    coder = project.coder()
    refused(coder.answer(coder.next(), "nonsense", next=True), 422, "nonsense")
    assert project.coder("other").next()


def test_the_same_item_is_served_until_it_is_answered_even_to_parallel_requests(project):
    open_sample(project, size=10, double_coded=10)
    coder = project.coder()
    with ThreadPoolExecutor(6) as pool:
        served = list(pool.map(lambda _: coder.next(), range(6)))
    assert len({each["assignment"] for each in served}) == 1
    ok(coder.answer(served[0], "price"))
    assert coder.next()["text"] != served[0]["text"]


def test_one_coder_never_gets_both_places_of_an_item(project):
    open_sample(project, size=12, double_coded=5)
    first, second = project.coder("a").code(lambda _: "price"), project.coder("b").code(lambda _: "price")
    assert len(first) == len(set(first)) == 12
    assert len(second) == len(set(second)) == 5
    reply = project.coder("c").http.post("/api/coding/next")
    assert reply.status_code == 204
    assert "retry-after" not in reply.headers


def test_an_abandoned_item_passes_on_and_a_late_answer_never_overfills_it(hasty_server):
    project = Project(hasty_server)
    open_sample(project)
    a, b = project.coder("a"), project.coder("b")
    left = a.next()
    waiting = b.http.post("/api/coding/next")
    assert waiting.status_code == 204
    time.sleep(int(waiting.headers["retry-after"]))
    ok(b.answer(b.next(), "service"))
    refused(a.answer(left, "price"), 409, "another coder")
    assert values(project) == [("i0", "b", "service")]


def test_a_late_answer_counts_while_any_place_on_the_item_is_free(hasty_server):
    project = Project(hasty_server)
    open_sample(project, double_coded=1)
    a, b = project.coder("a"), project.coder("b")
    left = a.next()
    time.sleep(HOLD_SECONDS)
    taken = b.next()
    assert taken["assignment"] == left["assignment"]
    ok(a.answer(left, "price"))
    ok(b.answer(taken, "service"))
    assert values(project) == [("i0", "a", "price"), ("i0", "b", "service")]
    assert project.coder("c").next() is None


def test_a_skipped_item_goes_to_another_coder_and_not_back(project):
    open_sample(project)
    a, b = project.coder("a"), project.coder("b")
    assert ok(a.answer(a.next(), None, note="Unreadable"))["progress"]["skipped"] == 1
    assert a.next() is None
    assert b.code(lambda _: "price") == ["i0"]
    assert values(project) == [("i0", "b", "price")]


def test_an_item_that_three_coders_skip_is_uncodable(project):
    open_sample(project)
    coders = [project.coder(f"c{n}") for n in range(4)]
    assert [len(coder.code(lambda _: None)) for coder in coders] == [1, 1, 1, 0]
    assert ok(project.get("/samples/s"))["progress"]["uncodable"] == 1


def test_a_skip_and_an_answer_can_each_be_revised_into_the_other(project):
    open_sample(project)
    a = project.coder("a")
    served = a.next()
    ok(a.answer(served, None))
    progress = ok(a.answer(served, "price"))["progress"]
    assert (progress["answered"], progress["skipped"]) == (1, 0)
    assert values(project) == [("i0", "a", "price")]
    ok(a.answer(served, None))
    assert values(project) == []
    assert project.coder("b").next()["text"] == "i0"


def test_skipping_one_question_keeps_the_answer_to_the_other(server):
    project = Project(server, question(), question("tone", ["bad", "good"], "ordinal"))
    open_sample(project)
    coder = project.coder()
    served = coder.next()
    refused(coder.answer(served, {"reason": "price"}), 422, "'tone'", "null to skip")
    ok(coder.answer(served, {"reason": "price", "tone": None}))
    assert [(row["question"], row["value"]) for row in project.stored_answers()] == [("reason", "price")]
    assert project.agreement(question="tone")["uncodable_share"] == 1


def test_an_answer_sent_twice_at_once_counts_once_and_leaves_the_next_item_alone(project):
    open_sample(project, size=2)
    coder = project.coder()
    served = coder.next()
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: ok(coder.answer(served, "price")), range(4)))
    assert {reply["progress"]["answered"] for reply in replies} == {1}
    assert values(project) == [(served["text"], coder.id, "price")]


def test_the_latest_revision_counts(project):
    open_sample(project, size=2)
    coder = project.coder()
    served = coder.next()
    for code in ("price", "service", "price"):
        ok(coder.answer(served, code))
    assert values(project) == [(served["text"], coder.id, "price")]
    assert [own["answers"] for own in ok(coder.http.get("/api/coding/answers"))["answers"]] == [
        {"reason": "price"}
    ]


def test_an_answer_that_arrives_after_a_newer_one_from_its_device_changes_nothing(project):
    open_sample(project)
    coder = project.coder()
    served = coder.next()
    # The third repeats the first, so it stores no answer, yet it must still keep the second out.
    for sequence, code in [(1, "price"), (3, "price"), (2, "service"), (2, None)]:
        ok(coder.answer(served, code, origin={"device": "desk", "sequence": sequence}))
        assert values(project) == [("i0", "coder-1", "price")]
    ok(coder.answer(served, "other", origin={"device": "phone", "sequence": 0}))
    assert values(project) == [("i0", "coder-1", "other")]


def test_an_answer_that_waited_gives_way_only_to_a_later_one_from_elsewhere(project):
    open_sample(project)
    coder = project.coder()
    served = coder.next()
    waited = {"device": "desk", "age_seconds": 600}
    ok(coder.answer(served, "price", origin={**waited, "sequence": 1}))
    ok(coder.answer(served, "service", origin={**waited, "sequence": 2}))
    ok(coder.answer(served, "other"))
    refused(coder.answer(served, "price", origin={**waited, "sequence": 3}), 409, "another device")
    assert values(project) == [("i0", "coder-1", "other")]


def test_between_devices_it_counts_when_an_answer_was_given_and_not_when_it_arrived(project):
    open_sample(project)
    coder = project.coder()
    served = coder.next()

    def send(code, device, sequence, minutes_ago):
        origin = {"device": device, "sequence": sequence, "age_seconds": 60 * minutes_ago}
        return coder.answer(served, code, origin=origin)

    ok(send("price", "desk", 1, minutes_ago=60))
    ok(send("service", "phone", 1, minutes_ago=50))
    ok(send("service", "phone", 2, minutes_ago=10))
    ok(send("service", "desk", 2, minutes_ago=40))
    refused(send("other", "tablet", 1, minutes_ago=30), 409, "another device")
    assert values(project) == [("i0", "coder-1", "service")]


def test_a_revised_skip_fills_the_dropped_place_and_leaves_the_other_on_offer(project):
    open_sample(project, double_coded=1)
    coders = [project.coder(f"coder-{n}") for n in range(4)]
    for coder in coders[:3]:
        served = coder.next()
        ok(coder.answer(served, None))
    ok(coders[2].answer(served, "price"))
    assert coders[3].code(lambda _: "price") == ["i0"]


def test_own_answers_come_newest_first_in_pages(project):
    open_sample(project, size=5)
    coder = project.coder()
    texts, listed, cursor = coder.code(lambda _: "price"), [], ""
    while cursor is not None:
        page = ok(coder.http.get("/api/coding/answers", params={"limit": 2, "cursor": cursor}))
        listed, cursor = listed + [own["text"] for own in page["answers"]], page["next_cursor"]
    assert listed == texts[::-1]


def test_a_wrong_answer_is_refused_and_stores_nothing(server):
    project = Project(server, question("tags", ["a", "b", {"id": "none", "exclusive": True}], "multiple"))
    open_sample(project)
    coder = project.coder()
    served = coder.next()
    refused(coder.answer(served, ["a", "z"]), 422, "'z'", "'a', 'b', 'none'")
    refused(coder.answer(served, ["a", "none"]), 422, "exclusive")
    refused(coder.answer(served, {"tags": ["a"], "tone": "x"}), 422, "'tone'")
    refused(project.coder("other").answer(served, ["a"]), 404)
    assert values(project) == []
    ok(coder.answer(served, ["b", "a", "b"]))
    assert values(project) == [("i0", coder.id, ["a", "b"])]


def test_a_closed_sample_takes_no_answers_until_it_is_reopened(project):
    open_sample(project, size=3)
    coder = project.coder()
    done = coder.next()
    ok(coder.answer(done, "price"))
    served = coder.next()
    ok(project.post("/samples/s/close"))
    assert coder.next() is None
    refused(coder.answer(served, "price"), 409, "closed")
    refused(coder.answer(done, "service"), 409, "closed")
    ok(coder.answer(done, "price"))
    ok(project.post("/samples/s/reopen"))
    assert len(coder.code(lambda _: "price")) == 2


def test_a_leads_own_link_can_undo_only_its_last_answer_and_only_briefly(hasty_server):
    project = Project(hasty_server)
    open_sample(project, size=3)
    lead = project.coder(is_lead=True)
    first = lead.next()
    ok(lead.answer(first, "price"))
    ok(lead.answer(first, "service"))
    second = lead.next()
    ok(lead.answer(second, "price"))
    refused(lead.answer(first, "other"), 409, "last answer")
    time.sleep(HOLD_SECONDS)
    refused(lead.answer(second, "other"), 409, "last answer")
    ok(lead.answer(second, "price"))


def test_an_item_counts_once_by_its_latest_answer(project):
    project.draw_from({"a": "price", "b": "price"}, double_coded=0)
    coder = project.coder()
    served = coder.next()
    for choice in (None, "price", "service", "service", None, "price"):
        saved = ok(coder.answer(served, choice))["progress"]
        assert (saved["answered"], saved["skipped"]) == ((1, 0) if choice else (0, 1))
    assert coder.next()["progress"] == saved


def test_progress_holds_a_coders_own_counts_only(project):
    open_sample(project, size=10, double_coded=4)
    a, b = project.coder("a"), project.coder("b")
    a.code(lambda _: "price", most=2)
    before = ok(a.http.get("/api/coding/brief"))
    b.code(lambda _: "price", most=5)
    assert before["progress"] == {"answered": 2, "skipped": 0, "share": 7, "most": 10}
    assert ok(a.http.get("/api/coding/brief")) == before


def test_a_device_that_has_not_seen_an_answer_cannot_replace_it(project):
    open_sample(project)
    coder = project.coder()
    served = coder.next()

    def send(code, device, version):
        return coder.answer(served, code, origin={"device": device, "sequence": 1, "version": version})

    assert ok(send("price", "phone", 0))["version"] == 1
    refused(send("service", "laptop", 0), 409, "You answered this elsewhere")
    assert ok(send("other", "phone", 0))["version"] == 2
    refused(send("service", "laptop", 1), 409, "elsewhere")
    ok(send("service", "laptop", 2))
    assert values(project) == [("i0", "coder-1", "service")]


def test_a_link_that_was_in_use_stops_working_the_moment_it_is_replaced(project):
    open_sample(project, size=2)
    coder = project.coder()
    for send in (lambda served: coder.answer(served, "price"), lambda served: coder.answer(served, 1, x=1)):
        served = coder.next()
        token = ok(project.post("/members/coder-1/token"))["token"]
        refused(send(served), 401)
        refused(coder.http.post("/api/coding/next"), 401)
        coder.http = project.server.client(token)
    assert values(project) == []


def test_an_answer_that_must_wait_for_another_writer_holds_up_no_other_request(project):
    open_sample(project)
    coder, reader = project.coder("a"), project.coder("b")
    served, db = coder.next(), open_database(project.server.database_url)
    reader.http.timeout = 20
    with ThreadPoolExecutor(1) as pool:
        # Like a program that knows nothing of Blindpair's own turns.
        with db.engine.begin() as other:
            if db.engine.name == "sqlite":
                other.exec_driver_sql("BEGIN IMMEDIATE")
            other.execute(text("UPDATE members SET id = id WHERE id = 'a'"))
            saving = pool.submit(coder.answer, served, "price")
            time.sleep(0.2)
            ok(reader.http.get("/api/coding/brief"))
            assert not saving.done()
        ok(saving.result())
    db.engine.dispose()
