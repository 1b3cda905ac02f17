"""The heaviest things that a lead may do: their cost, and how long a coder waits meanwhile."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.speed import survey
from benchmarks.speed.timing import Measurement, meanwhile, seconds
from tests.support.files import upload
from tests.support.project import ok


def stalls(server, sizes):
    """Each job's time, and the longest single request of a coder in another project."""
    size, other = sizes[1], survey.labelled_project(server, 20_000)
    other.draw(run="run-1", method="census", double_coded=0)
    coder = other.coder()

    def longest_request(_thread):
        served = []
        return max(
            seconds(lambda: served.append(coder.next())),
            seconds(lambda: ok(coder.answer(served[0], survey.CODES[0]))),
        )

    for name, job in _jobs(server, size):
        with meanwhile(longest_request, pause=0.02) as waits:
            took = seconds(job)
        yield Measurement(name, took)
        yield Measurement("… a coder's longest wait", max(waits, default=0))


def _jobs(server, size):
    project = survey.labelled_project(server, 2 * size)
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
    items = [{"id": row.id, "text": row.text} for row in survey.rows(size)]
    path = f"{survey.empty_project(server).path}/items"
    yield f"Add {size:,} items as JSON", survey.post_json(server.admin, path, {"items": items})

    wide, rng = survey.empty_project(server), random.Random(0)
    columns = [f"column-{n}" for n in range(200)]
    items = [
        {"id": n, "text": "a", "meta": {name: rng.randrange(9) for name in columns}} for n in range(2_000)
    ]
    ok(wide.post("/items", items=items))
    for run in range(10):
        wide.add_run({str(n): rng.choice(survey.CODES) for n in range(2_000)}, f"run-{run}")
    yield "Show 200 columns, with 10 runs", lambda: ok(wide.put("/columns", context=columns))

    exported = survey.labelled_project(server, size // 5)

    def exports():
        with ThreadPoolExecutor(12) as pool:
            list(
                pool.map(
                    lambda _: exported.get("/exports/coded", format="xlsx").raise_for_status(), range(12)
                )
            )

    yield f"12 xlsx exports of {size // 5:,} items at once", exports
