"""Coders are served by one process, and everyone else by a second."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from app.api.relay import Relay
from tests.faults.work import has_ended, machine_labels, wait_until
from tests.support.databases import scratch_database
from tests.support.project import Project, ok, refused
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with scratch_database(tmp_path_factory.mktemp("processes")) as url, Server(url) as running:
        yield running


def worker_of(server):
    (worker,) = (each for each in server.processes if "--multiprocessing-fork" in each.cmdline())
    return worker


def test_coders_work_while_the_leads_process_does_nothing_at_all(server, project):
    project.draw_from(machine_labels(5), double_coded=0)
    coder, worker = project.coder(), worker_of(server)
    worker.suspend()
    try:
        assert len(coder.code(lambda _text: "price")) == 5
        assert server.client().get("/code").status_code == 200
    finally:
        worker.resume()
    assert len(project.stored_answers()) == 5


def test_a_request_whose_worker_dies_is_told_to_try_again_and_that_works(server):
    worker = worker_of(server)

    def endless_upload():
        yield b"{"
        wait_until(lambda: has_ended(worker))
        yield b"}"

    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(server.admin.post, "/api/projects", content=endless_upload())
        wait_until(lambda: ok(server.admin.get("/api/work"))["jobs"])
        assert [job["path"] for job in ok(server.admin.get("/api/work"))["jobs"]] == ["/api/projects"]
        worker.kill()
        refused(reply.result(), 503, "again")
    assert ok(Project(server).get())["item_count"] == 0


def test_a_callers_fifth_request_waits_its_turn_and_nobody_elses_does(server, project):
    other, send = project.member("lead"), threading.Event()

    def slow_body():
        send.wait()
        yield b'{"name": "New"}'

    def under_way(count):
        wait_until(lambda: len(ok(server.admin.get("/api/work"))["jobs"]) == count)

    with ThreadPoolExecutor(5) as pool:
        try:
            headers = {"Content-Type": "application/json"}
            for _ in range(4):
                pool.submit(project.request, "PATCH", "", content=slow_body(), headers=headers)
            under_way(4)
            fifth = pool.submit(project.get)
            under_way(5)
            assert ok(other.get(project.path))["name"] != "New"
        finally:
            send.set()
    assert ok(fifth.result())["name"] == "New"


def slow_app():
    async def process_id(_request):
        await asyncio.sleep(0.3)
        return JSONResponse(os.getpid())

    return Starlette(routes=[Route("/", process_id)])


def test_an_idle_worker_is_let_go_but_never_during_a_request_and_the_next_starts_another():
    async def ask_twice():
        relay = Relay(slow_app, idle_seconds=0.1)
        async with relay.running(), httpx.AsyncClient(transport=httpx.ASGITransport(relay)) as client:
            first = ok(await client.get("http://127.0.0.1/"))
            await asyncio.to_thread(wait_until, lambda: not psutil.pid_exists(first))
            assert ok(await client.get("http://127.0.0.1/")) != first

    asyncio.run(ask_twice())


def test_the_worker_ends_when_the_server_is_killed(server):
    ok(server.admin.get("/api/me"))
    worker = worker_of(server)
    server.process.kill()
    server.process.wait()
    wait_until(lambda: has_ended(worker))
    server.start()
