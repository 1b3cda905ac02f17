"""kill -9 in the middle of a write: what was acknowledged stays, the rest is unseen, and a retry works."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest
from sqlalchemy import make_url

from tests.faults.stalling import END_OF_DRAW, END_OF_IMPORT, stalled_at
from tests.faults.work import Team, code_for, machine_labels, new_items, query, wait_until
from tests.support.databases import scratch_database
from tests.support.project import Project, ok, refused
from tests.support.server import Server

ROWS = 10_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with scratch_database(tmp_path_factory.mktemp("crashes")) as url, Server(url) as running:
        yield running


def crash_during(server, send, under_way, last_write=END_OF_IMPORT):
    with stalled_at(last_write, server.database_url), ThreadPoolExecutor(1) as pool:
        reply = pool.submit(send)
        wait_until(lambda: reply.done() or under_way())
        server.kill()
    server.start()
    with pytest.raises(httpx.TransportError):
        reply.result()


def has_grown(server, table):
    def rows():
        return query(server.database_url, f"SELECT count(*) FROM {table}")

    before = rows()
    return lambda: rows() > before


def is_storing_a_draw(server):
    url = make_url(server.database_url)
    if url.get_backend_name() != "sqlite":
        return query(
            url, "SELECT 1 FROM pg_locks WHERE relation = 'assignments'::regclass AND mode ~ 'RowEx'"
        )
    with closing(sqlite3.connect(url.database, timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_every_acknowledged_answer_survives_and_each_coder_carries_on(server, project):
    project.draw_from(machine_labels(100), double_coded=60)
    team, in_flight = Team(project, 8), {}

    def code_until_cut_off(coder):
        with suppress(httpx.TransportError):
            while served := coder.next():
                in_flight[coder] = served
                team.answer(coder, served, code_for(served["text"], coder.id))

    for answers in (30, 80):
        with ThreadPoolExecutor(8) as pool:
            coding = pool.map(code_until_cut_off, team.coders)
            wait_until(lambda answers=answers: len(team.acknowledged) >= answers)
            server.kill()
            list(coding)
        server.start()
        assert team.acknowledged.items() <= team.stored().items()
        for coder, served in in_flight.items():
            team.answer(coder, served, code_for(served["text"], coder.id))
    team.finish()
    team.check_complete()


def test_an_import_that_was_cut_off_is_invisible_and_can_be_sent_again(server, project):
    project.add_items(["earlier"])
    items = new_items(ROWS)
    crash_during(server, lambda: project.post("/items", items=items), has_grown(server, "items"))

    assert [item["id"] for item in ok(project.get("/items"))["items"]] == ["earlier"]
    assert project.draw()["population"] == 1
    items[0]["text"] = "A text that was mended before the retry"
    assert ok(project.post("/items", items=items)) == {"added": ROWS, "unchanged": 0}
    assert ok(project.get())["item_count"] == ROWS + 1


def test_labels_that_were_cut_off_are_invisible_and_can_be_sent_again(server, project):
    labels = machine_labels(ROWS)
    project.add_items(labels)
    crash_during(server, lambda: project.add_run(labels), has_grown(server, "labels"))

    assert ok(project.get("/runs/run-1"))["labels"] == []
    refused(project.post("/samples", id="s", run="run-1"), 422, "no labels")
    assert project.add_run(labels)["added"] == ROWS
    assert project.draw(run="run-1")["population"] == ROWS


def test_a_draw_that_was_cut_off_is_invisible_and_can_be_sent_again(server):
    project = Project(server)
    project.add_items(machine_labels(3_000))
    coder = project.coder()
    design = {"size": 3_000, "double_coded": 3_000, "coders_per_item": 10}
    crash_during(server, lambda: project.draw(**design), lambda: is_storing_a_draw(server), END_OF_DRAW)

    assert ok(project.get("/samples"))["samples"] == []
    assert coder.next() is None
    assert project.draw(**design)["progress"]["due"] == 30_000
    assert coder.next()
