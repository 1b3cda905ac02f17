"""Coders are served by one process, and each other request by one of its own."""

import asyncio
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial

import httpx
import psutil
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

from app import progress
from app.api.relay import Loaded, Relay
from app.api.work import serve_in_turn
from app.models.projects import DELETED
from tests.faults.work import has_ended, machine_labels, new_items, query, wait_until
from tests.support.databases import scratch_database
from tests.support.project import Project, ok, refused
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with scratch_database(tmp_path_factory.mktemp("processes")) as url, Server(url) as running:
        yield running


def template_of(server):
    children = server.processes[0].children()
    (template,) = (
        each for each in children if not has_ended(each) and "--multiprocessing-fork" in each.cmdline()
    )
    return template


@contextmanager
def suspended(processes):
    def each(act):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                act(process)

    each(psutil.Process.suspend)
    try:
        yield
    finally:
        each(psutil.Process.resume)


@contextmanager
def unfinished_request(server, project):
    """Yields its future reply, and the worker that has it, which is then the only one."""
    send = threading.Event()

    def slow_body():
        yield b'{"name": '
        send.wait()
        yield b'"New"}'

    with ThreadPoolExecutor(1) as pool:
        headers = {"Content-Type": "application/json"}
        reply = pool.submit(project.request, "PATCH", "", content=slow_body(), headers=headers)
        try:
            wait_until(lambda: ok(server.admin.get("/api/work"))["jobs"])
            wait_until(lambda: len(template_of(server).children()) == 1)
            yield reply, template_of(server).children()[0]
        finally:
            send.set()


def test_coders_work_while_the_leads_processes_do_nothing_at_all(server, project):
    project.draw_from(machine_labels(5), double_coded=0)
    coder, template = project.coder(), template_of(server)
    with suspended([template, *template.children()]):
        assert len(coder.code(lambda _text: "price")) == 5
        assert server.client().get("/code").status_code == 200
    assert len(project.stored_answers()) == 5


def test_a_request_that_keeps_its_interpreter_holds_up_no_other_read_or_write(server, project):
    with unfinished_request(server, project) as (reply, worker), suspended([worker]):
        project.draw_from(machine_labels(5), double_coded=0)
        assert ok(project.get())["item_count"] == 5
        assert not reply.done()
    assert ok(reply.result())["name"] == "New"


def test_a_request_whose_worker_dies_is_told_to_try_again_and_that_works(server, project):
    with unfinished_request(server, project) as (reply, worker):
        assert [job["path"] for job in ok(server.admin.get("/api/work"))["jobs"]] == [project.path]
        worker.kill()
    refused(reply.result(), 503, "again")
    assert ok(project.get())["name"] != "New"


def test_a_deletion_is_finished_when_its_worker_dies(server, project):
    project.draw_from(machine_labels(5), double_coded=0)
    run = partial(query, server.database_url, id=project.id, gone=f"{DELETED}x")
    with unfinished_request(server, Project(server)) as (_, worker):
        # This is all that a deletion has done when it is accepted.
        assert run("UPDATE projects SET id = :gone WHERE id = :id RETURNING pk")
        worker.kill()
    wait_until(lambda: not run("SELECT pk FROM projects WHERE id = :gone"))


def test_requests_are_served_after_every_idle_process_has_died(server, project):
    template = template_of(server)
    for process in [*template.children(), template]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        wait_until(partial(has_ended, process))
    ok(server.admin.get("/api/health"))
    assert ok(project.get())["id"] == project.id


def test_watchers_who_waited_together_share_one_reply_while_answers_come_in(server, project):
    project.draw_from(machine_labels(2_000), double_coded=0)
    coder, leads = project.coder(), [project.member("lead", f"lead-{n}") for n in range(6)]
    template = template_of(server)
    with ThreadPoolExecutor(len(leads)) as pool:
        with suspended([template, *template.children()]):
            coder.code(lambda _text: "price", most=3)
            replies = [pool.submit(lead.get, f"{project.path}/samples/s") for lead in leads]
            wait_until(lambda: all(ok(lead.get("/api/work"))["jobs"] for lead in leads))
        while not all(reply.done() for reply in replies):
            coder.code(lambda _text: "price", most=1)
    (answered,) = {ok(reply.result())["progress"]["answered"] for reply in replies}
    assert answered >= 3
    coder.code(lambda _text: "price", most=1)
    assert ok(project.get("/samples/s"))["progress"]["answered"] == len(project.stored_answers())


def test_downloads_that_nobody_reads_hold_up_nothing(server, project):
    ok(project.post("/items", items=new_items(150, length=100_000)))
    address = f"{project.path}/exports/coded"
    with ExitStack() as paused:
        unread = [paused.enter_context(server.admin.stream("GET", address)) for _ in range(17)]
        whole = server.admin.get(address).content
        assert len(whole) > 15_000_000
        assert unread[0].read() == whole


@pytest.mark.parametrize(("projects", "each"), [(1, 4), (3, 2)])
def test_a_tokens_request_beyond_its_share_waits_its_turn_and_nobody_elses_does(server, projects, each):
    project, *others = (Project(server) for _ in range(projects))
    lead, send = project.member("lead"), threading.Event()

    def slow_body():
        send.wait()
        yield b'{"name": "New"}'

    def under_way(count):
        wait_until(lambda: len(ok(server.admin.get("/api/work"))["jobs"]) == count)

    with ThreadPoolExecutor(projects * each + 1) as pool:
        try:
            headers = {"Content-Type": "application/json"}
            for busy in [project, *others] * each:
                pool.submit(busy.request, "PATCH", "", content=slow_body(), headers=headers)
            under_way(projects * each)
            last = pool.submit(project.get)
            under_way(projects * each + 1)
            assert ok(lead.get(project.path))["name"] != "New"
            assert not last.done()
        finally:
            send.set()
    ok(last.result())


def slow_app():
    async def process_id(_request):
        progress.report("Sleeping", 1, 2)
        await asyncio.sleep(0.5)
        return JSONResponse(os.getpid())

    return Loaded(Starlette(routes=[Route("/{name}", process_id)]), recover=print)


def echoing_app():
    async def echo(request):
        return JSONResponse(len(await request.body()))

    async def break_off(_request):
        return StreamingResponse(b"%d" % (1 // n) for n in (1, 0))

    return Loaded(
        Starlette(routes=[Route("/", echo, methods=["POST"]), Route("/", break_off)]), recover=print
    )


def growing_app():
    kept = []

    async def grow(request):
        kept.append(b"x" * 50 * 2**20)
        return JSONResponse(os.getpid(), headers=request.query_params)

    return Loaded(Starlette(routes=[Route("/", grow)]), recover=print)


def broken_app():
    raise ImportError


@asynccontextmanager
async def relayed(load, idle_seconds=60):
    relay = Relay(load, idle_seconds)
    transport = httpx.ASGITransport(partial(serve_in_turn, relay))
    async with relay.running(), httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        yield client


@pytest.mark.parametrize("can_copy", [True, False])
def test_an_idle_worker_is_let_go_but_never_during_a_request_and_the_next_starts_another(
    can_copy, monkeypatch
):
    async def ask_twice():
        async with relayed(slow_app, idle_seconds=0.1) as client:
            first = ok(await client.get("/a"))
            with suppress(psutil.NoSuchProcess):
                await asyncio.to_thread(wait_until, partial(has_ended, psutil.Process(first)))
            assert ok(await client.get("/a")) != first

    monkeypatch.setattr("app.api.workers._CAN_COPY", can_copy)
    asyncio.run(ask_twice())


def test_those_who_read_one_address_share_its_worker_and_others_have_their_own():
    async def ask():
        async with relayed(slow_app) as client:
            return [ok(each) for each in await asyncio.gather(*(client.get(f"/{name}") for name in "abab"))]

    a, b, *again = asyncio.run(ask())
    assert a != b
    assert again == [a, b]


@pytest.mark.parametrize(("headers", "workers"), [({}, 2), ({"etag": "kept"}, 1)])
def test_a_worker_that_has_grown_is_replaced_unless_it_keeps_the_replies(headers, workers):
    async def ask():
        async with relayed(growing_app) as client:
            return [ok(await client.get("/", params=headers)) for _ in range(4)]

    assert len(set(asyncio.run(ask()))) == workers


def test_a_workers_progress_reaches_the_server():
    async def watch():
        async with relayed(slow_app) as client:
            reply, seen = asyncio.create_task(client.get("/a")), set()
            while not reply.done():
                seen |= {(job.step, job.done, job.total) for job in progress.jobs_of("")}
                await asyncio.sleep(0.01)
            return seen

    assert ("Sleeping", 1, 2) in asyncio.run(watch())


def test_a_worker_that_cannot_start_is_an_error_and_not_a_wait():
    async def ask():
        async with relayed(broken_app) as client:
            return await client.get("/a")

    refused(asyncio.run(ask()), 503, "again")


def test_a_reply_that_breaks_off_is_an_error_and_a_stalled_upload_is_given_up(monkeypatch):
    async def stalling():
        yield b"a"
        await asyncio.Event().wait()

    async def ask():
        async with relayed(echoing_app) as client:
            refused(await client.get("/"), 503, "again")
            assert (await client.post("/", content=stalling())).is_error
            assert ok(await client.post("/", content=b"ab")) == 2

    monkeypatch.setattr("app.api.relay._STALLED_SECONDS", 0.1)
    asyncio.run(ask())


@pytest.mark.parametrize("again", [False, True])
def test_ctrl_c_says_that_it_waits_for_a_request_and_a_second_drops_it(tmp_path, again):
    with scratch_database(tmp_path) as url, Server(url) as server:
        with unfinished_request(server, Project(server)) as (reply, _):
            others = server.processes[1:]
            server.process.send_signal(signal.SIGINT)
            wait_until(lambda: "Press Ctrl+C again" in server.log)
            if again:
                server.process.send_signal(signal.SIGINT)
                server.process.wait(timeout=60)
        assert server.process.wait(timeout=60) == (130 if again else 0)
        assert reply.exception() if again else ok(reply.result())["name"] == "New"
        wait_until(lambda: all(map(has_ended, others)))
        assert "Traceback" not in server.log


def test_every_process_ends_when_the_server_is_killed(server, project):
    with unfinished_request(server, project):
        others = server.processes[1:]
        server.process.kill()
        server.process.wait()
        wait_until(lambda: all(map(has_ended, others)))
    server.start()
