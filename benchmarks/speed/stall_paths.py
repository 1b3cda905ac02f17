"""The heaviest things that a lead may do: their cost, and how long others wait meanwhile."""

import gc
import multiprocessing
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from benchmarks.speed import survey
from benchmarks.speed.timing import Measurement, meanwhile
from tests.support.files import upload
from tests.support.project import ok

_PAUSE_SECONDS = 0.03


def stalls(server, sizes):
    """The coders are two: one in the project that is worked on, and one in another."""
    size = sizes[1]
    busy, other = survey.labelled_project(server, 2 * size + 10_000), survey.labelled_project(server, 10_000)
    for project in (busy, other):
        project.draw("first", run="run-1", size=10_000)
    spans = {}
    with (
        _waits(partial(_code, server, busy.coder().token)) as own,
        _waits(partial(_code, server, other.coder().token)) as elsewhere,
        _waits(partial(_read, other.member("lead"), f"{other.path}/audit")) as lead,
    ):
        for name, job in _jobs(server, busy, size):
            start = time.monotonic()
            job()
            spans[name] = start, time.monotonic()
    for name, (start, end) in spans.items():
        yield Measurement(name, end - start)
        for who, waits in (("a coder's", own + elsewhere), ("another lead's", lead)):
            longest = max((to - since for since, to in waits if since < end and to > start), default=0)
            yield Measurement(f"… {who} longest wait", longest)


def _code(server, token, timed):
    http = server.client(token)
    # It ends when the coder's project is deleted.
    while (served := timed(partial(http.post, "/api/coding/next"))).status_code != 401:
        path = f"/api/coding/assignments/{ok(served)['assignment']}"
        timed(partial(http.put, path, json={"answers": {"reason": survey.CODES[0]}}))


def _read(http, path, timed):
    while True:
        ok(timed(partial(http.get, path)))


@contextmanager
def _waits(work):
    """Yields a list, which afterwards has the start and end of each request that `work` timed.

    It runs in a process of its own, or this one's uploads and downloads would be timed as the server's waits.
    """
    context = multiprocessing.get_context("fork")
    queue, waits = context.Queue(), []

    def timed(request):
        time.sleep(_PAUSE_SECONDS)
        start, reply = time.monotonic(), request()
        queue.put((start, time.monotonic()))
        return reply

    gc.freeze()
    process = context.Process(target=work, args=[timed])
    process.start()
    try:
        with meanwhile(lambda _: waits.extend(queue.get() for _ in range(queue.qsize())), pause=1):
            yield waits
            time.sleep(1.5)
        assert not process.exitcode
    finally:
        process.kill()


def _jobs(server, project, size):
    design = {"run": "run-1", "size": size, "double_coded": size, "coders_per_item": 3}
    yield f"Draw {size:,} items × 3 coders", partial(project.draw, **design)
    yield "Top it up by as many", lambda: ok(project.post("/samples/s/top-up", size=2 * size))
    for verb in ("close", "reopen"):
        yield f"{verb.title()} it", lambda verb=verb: ok(project.post(f"/samples/s/{verb}"))
    name = {"name": f"Study {project.id}"}
    yield "Delete its project", lambda: ok(project.request("DELETE", "", params=name))

    answered = survey.labelled_project(server, size)
    rows = ([row.id, *given] for row, given in zip(survey.rows(size), survey.ratings(size), strict=True))
    content = survey.as_csv([["id", "coder-1", "coder-2", "coder-3"], *rows])
    fields = {"sample": "s", "run": "run-1", "coder_columns": ["coder-1", "coder-2", "coder-3"]}
    yield f"Import {3 * size:,} answers", lambda: ok(upload(answered, "answers", content, **fields))
    yield "Their agreement", answered.agreement
    yield "Their annex", partial(survey.download, answered, "/samples/s/report", "html")

    items = [{"id": row.id, "text": row.text} for row in survey.rows(size)]

    def add_items():
        return survey.post_json(server.admin, f"{survey.empty_project(server).path}/items", {"items": items})

    yield f"Add {size:,} items as JSON", add_items()
    export = partial(survey.download, answered, "/exports/coded", "xlsx")
    yield "The same twice over, during an export", partial(_at_once, export, add_items(), add_items())
    yield "The same eight times over", partial(_at_once, *(add_items() for _ in range(8)))

    wide, rng = survey.empty_project(server), random.Random(0)
    columns = [f"column-{n}" for n in range(200)]
    cells = [{name: rng.randrange(9) for name in columns} for _ in range(2_000)]
    ok(wide.post("/items", items=[{"id": n, "text": "a", "meta": meta} for n, meta in enumerate(cells)]))
    for run in range(10):
        wide.add_run({str(n): rng.choice(survey.CODES) for n in range(2_000)}, f"run-{run}")
    yield "Show 200 columns, with 10 runs", lambda: ok(wide.put("/columns", context=columns))

    projects = [survey.labelled_project(server, size // 5) for _ in range(12)]
    exports = [partial(survey.download, each, "/exports/coded", "xlsx") for each in projects]
    yield f"12 xlsx exports of {size // 5:,} items at once", partial(_at_once, *exports)


def _at_once(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(lambda job: job(), jobs))
