"""Requests that collide, sent to two servers on one database so that no lock in memory can help."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest

from app.changes.batches import project_lock
from app.db.address import open_database
from tests.faults.work import (
    CODES,
    Team,
    at_once,
    code_for,
    machine_labels,
    meanwhile,
    new_items,
    query,
    wait_until,
)
from tests.support.databases import scratch_database
from tests.support.project import Project, ok, question
from tests.support.server import Server

HOLD_SECONDS = 0.05


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with scratch_database(tmp_path_factory.mktemp("races")) as url:
        pair = [Server(url, hold_seconds=HOLD_SECONDS) for _ in range(2)]
        try:
            # Both find the database empty, and both set out to migrate it.
            yield at_once(Server.start, pair)
        finally:
            for server in pair:
                server.__exit__()


@pytest.fixture
def project(servers):
    return Project(servers[0])


def post_at_once(servers, path, bodies):
    sent = zip(cycle(servers), bodies)
    return at_once(lambda pair: pair[0].admin.post(path, json=pair[1]), sent)


def statuses(replies):
    return Counter(reply.status_code for reply in replies)


def test_holds_that_lapse_under_load_never_overfill_an_item(servers, project):
    project.draw_from(machine_labels(40), double_coded=25, coders_per_item=3)
    team = Team(project, 12, servers)

    def dawdle(coder):
        rng = random.Random(coder.id)
        for _ in range(12):
            if served := coder.next():
                time.sleep(rng.choice([0, 3 * HOLD_SECONDS]))
                # Two coders skip and revise; a third skip would take the item off the queue.
                choices = rng.sample([*CODES, None], 2) if coder in team.coders[:2] else [rng.choice(CODES)]
                for code in choices:
                    team.answer(coder, served, code, may_refuse={409})

    at_once(dawdle, team.coders)
    time.sleep(HOLD_SECONDS)
    for coder in team.coders:
        team.work(coder)
    team.check_complete()
    assert team.refusals[409], "no hold passed to another coder, so nothing was tested"


def test_one_coder_in_many_tabs_holds_one_item_and_answers_it_once(servers, project):
    project.draw_from(machine_labels(10), double_coded=10)
    token = project.coder().token
    tabs = [server.client(token) for server in servers * 3]
    for _ in range(10):
        (assignment,) = set(at_once(lambda tab: ok(tab.post("/api/coding/next"))["assignment"], tabs))
        path, body = f"/api/coding/assignments/{assignment}", {"answers": {"reason": "price"}}
        assert statuses(at_once(lambda tab, path=path, body=body: tab.put(path, json=body), tabs)) == {200: 6}
        rows = query(
            project.server.database_url, "SELECT pk FROM answers WHERE assignment = :a", a=assignment
        )
        assert len(rows) == 1


def test_a_closed_sample_takes_no_answer_and_loses_none_when_reopened(servers, project):
    project.draw_from(machine_labels(120), double_coded=60)
    team = Team(project, 8, servers)
    with meanwhile(*(lambda coder=coder: team.work(coder, may_refuse={409}) for coder in team.coders)):
        for _ in range(6):
            closed = ok(project.post("/samples/s/close"))["progress"]
            time.sleep(0.05)
            assert (len(team.stored()), closed["due"]) == (closed["answered"], 0)
            ok(project.post("/samples/s/reopen"))
            time.sleep(0.03)
    for coder in team.coders:
        team.work(coder)
    team.check_complete()


def test_a_review_shows_the_very_answers_that_it_froze(servers, project):
    project.draw_from(machine_labels(12), double_coded=0)
    coder = project.coder()
    for _ in range(12):
        served, codes = coder.next(), cycle(CODES)
        ok(coder.answer(served, next(codes), flagged=True))
        with meanwhile(lambda served=served, codes=codes: coder.answer(served, next(codes), flagged=True)):
            reply = servers[1].admin.post(f"{project.path}/samples/s/review/items", json={"view": "noted"})
        shown = {each["item"]: each["answers"][0]["value"] for each in ok(reply)["items"]}
        assert served["text"] in shown
        assert shown == {row["item"]: row["value"] for row in project.stored_answers()}


def test_top_ups_during_coding_each_count_once(servers, project):
    project.draw_from(machine_labels(200), size=30, double_coded=15)
    team = Team(project, 8, servers)
    with meanwhile(*(lambda coder=coder: team.work(coder, may_refuse={409}) for coder in team.coders)):
        for size in (50, 70, 90):
            replies = post_at_once(servers, f"{project.path}/samples/s/top-up", [{"size": size}] * 4)
            assert {ok(reply)["size"] for reply in replies} == {size}
    for coder in team.coders:
        team.work(coder)
    team.check_complete()
    assert [each["size"] for each in ok(project.get("/samples/s"))["top_ups"]] == [50, 70, 90]


@pytest.mark.parametrize("attempt", range(3))
def test_deleting_a_project_while_it_is_coded_refuses_the_coders_and_leaves_nothing(servers, attempt):
    project = Project(servers[attempt % 2])
    project.draw_from(machine_labels(300), double_coded=300)
    team, seen, url = Team(project, 12, servers), Counter(), project.server.database_url
    ((pk,),) = query(url, "SELECT pk FROM projects WHERE id = :id", id=project.id)

    def code(coder):
        reply = coder.http.post("/api/coding/next")
        if reply.status_code == 200:
            reply = coder.answer(reply.json(), code_for(coder.id))
        seen[reply.status_code] += 1

    with meanwhile(*(lambda coder=coder: code(coder) for coder in team.coders)):
        wait_until(lambda: seen[200] > 12)
        ok(project.request("DELETE", "", params={"name": f"Study {project.id}"}))
        wait_until(lambda: seen[401] > 12)
    assert max(seen) < 500, seen
    for table in ("items", "assignments", "members", "samples", "runs", "audit_log"):
        assert query(url, f"SELECT count(*) FROM {table} WHERE project_pk = :pk", pk=pk) == [(0,)]


def test_the_same_request_sent_in_parallel_succeeds_each_time_and_acts_once(servers):
    def eight_times(path, body):
        return [ok(reply) for reply in post_at_once(servers, path, [body] * 8)]

    path = "/api/projects/twice"
    eight_times("/api/projects", {"id": "twice", "name": "Twice", "questions": [question()]})
    items = new_items(2_100)
    assert sum(each["added"] for each in eight_times(f"{path}/items", {"items": items})) == 2_100
    eight_times(f"{path}/runs", {"id": "run-1", "model": "model-1"})
    labels = [{"item": item["id"], "answers": {"reason": code_for(item["id"])}} for item in items]
    assert (
        sum(each["added"] for each in eight_times(f"{path}/runs/run-1/labels", {"labels": labels})) == 2_100
    )
    invitations = eight_times(f"{path}/members", {"id": "coder-1", "role": "coder"})
    (token,) = [each["token"] for each in invitations if each["token"]]
    drawn = eight_times(f"{path}/samples", {"id": "s", "run": "run-1"})
    assert {(each["seed"], each["progress"]["due"]) for each in drawn} == {(drawn[0]["seed"], 520)}
    assert ok(servers[1].client(token).post("/api/coding/next"))["text"]


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/items", lambda n: {"items": [{"id": "same", "text": f"text {n}"}]}),
        ("/runs", lambda n: {"id": "same", "model": f"model-{n}"}),
        ("/samples", lambda n: {"id": "same", "seed": n}),
    ],
    ids=["item", "run", "sample"],
)
def test_of_parallel_requests_for_one_id_with_different_content_one_wins(servers, project, route, body):
    project.add_items(machine_labels(20))
    assert statuses(post_at_once(servers, project.path + route, map(body, range(8)))) == {200: 1, 409: 7}


def test_a_draw_sees_all_of_an_import_or_none_of_it(servers, project):
    project.add_items(machine_labels(10))
    populations = []

    def draw():
        body = {"id": f"s{len(populations)}", "size": 5, "reuse_items": True}
        populations.append(ok(servers[1].admin.post(f"{project.path}/samples", json=body))["population"])

    with meanwhile(draw):
        ok(project.post("/items", items=new_items(10_000)))
    draw()
    assert set(populations) <= {10, 10_010}
    assert populations[-1] == 10_010


def test_a_crowd_of_scripts_that_waits_for_a_long_import_does_not_stop_coders(project):
    project.draw_from(machine_labels(3))
    coder, url = project.coder(), project.server.database_url
    coder.http.timeout = 20
    ((pk,),) = query(url, "SELECT pk FROM projects WHERE id = :id", id=project.id)
    db = open_database(url)
    with ThreadPoolExecutor(64) as pool, project_lock(db, pk):
        waiting = [pool.submit(project.add_items, [f"late-{n}"]) for n in range(64)]
        time.sleep(1)
        assert len(coder.code(code_for)) == 3
        assert not any(each.done() for each in waiting)
    db.engine.dispose()
    assert [each.result()["added"] for each in waiting] == [1] * 64
