"""Reading near the stated limits: its time and its memory."""

import random
from functools import partial

from benchmarks.speed import survey
from benchmarks.speed.timing import Measurement, added_megabytes, meanwhile, megabytes, seconds
from tests.support.files import upload
from tests.support.project import Project, ok, question


def long_texts(server, _sizes):
    project, rng = survey.empty_project(server), random.Random(0)
    for start in range(0, 2_000, 20):
        items = [{"id": n, "text": rng.randbytes(50_000).hex()} for n in range(start, start + 20)]
        ok(project.post("/items", items=items))
    project.add_run({str(n): survey.CODES[0] for n in range(2_000)})

    def list_all(cursor=""):
        while cursor is not None:
            cursor = ok(project.get("/items", limit=10_000, cursor=cursor))["next_cursor"]

    jobs = {"List": list_all} | {
        f"Export as {kind}": partial(survey.download, project, "/exports/coded", kind)
        for kind in ("csv", "jsonl", "parquet")
    }
    for name, job in jobs.items():
        yield from _time_and_memory(server, f"{name}: 2,000 texts of 100,000 characters", job)


def large_codeframes(server, _sizes):
    rng, codes = random.Random(0), [f"code-{n}" for n in range(500)]

    def some(most):
        return sorted(set(rng.choices(codes, k=rng.randint(1, most))))

    for size, coders, most in ((1_000, 2, 5), (10_000, 2, 5), (300, 300, 5), (1_000, 2, 30), (10_000, 2, 30)):
        project = Project(server, question(codes=codes, kind="multiple"))
        labels = {str(n): some(most) for n in range(size)}
        project.add_items(labels)
        project.add_run(labels)
        name = f"500 codes, 1 to {most} an answer, {size:,} items × {coders} coders"
        plan = survey.post_json(server.admin, f"{project.path}/plan", {"run": "run-1"})
        yield Measurement(f"{name}: plan", seconds(plan))
        rows = (
            [item, f"coder-{n}", "|".join(label if rng.random() < 0.6 else some(most))]
            for item, label in labels.items()
            for n in range(coders)
        )
        ok(
            upload(
                project, "answers", survey.as_csv([["id", "coder", "label"], *rows]), sample="s", run="run-1"
            )
        )
        for route in ("agreement", "diagnosis", "charts/headline", "charts/codes"):
            yield Measurement(f"… {route}", seconds(partial(survey.download, project, f"/samples/s/{route}")))


def thin_crowd(server, _sizes):
    project, rng = survey.labelled_project(server, 30_000), random.Random(0)
    rows = (
        [row.id, f"coder-{n}", survey.noisy(row.truth, rng)]
        for row in survey.rows(30_000)
        for n in rng.sample(range(3_000), 5)
    )
    ok(upload(project, "answers", survey.as_csv([["id", "coder", "label"], *rows]), sample="s", run="run-1"))
    for route in ("agreement", "diagnosis"):
        took = seconds(partial(survey.download, project, f"/samples/s/{route}"))
        yield Measurement(f"30,000 items, each by 5 of 3,000 imported coders: {route}", took)


def largest_annex(server, _sizes):
    rng, codes = random.Random(0), [f"code-{n}" for n in range(2_000)]
    names = [f"q{n}" for n in range(30)]
    project = Project(server, *(question(name, codes) for name in names))
    labels = {str(n): {name: rng.choice(codes) for name in names} for n in range(400)}
    project.draw_from(labels, question="q0", double_coded=0)
    coder = project.coder()
    yield Measurement("30 questions of 2,000 codes: the first item served", seconds(coder.next))
    yield Measurement("… their codes fetched", seconds(partial(coder.http.get, "/api/coding/codeframes/1")))
    yield Measurement("… a coder's cycle", seconds(partial(coder.code, labels)) / len(labels))
    for kind in ("markdown", "json", "html"):
        server.kill()
        server.start()
        with meanwhile(lambda _: megabytes(server), pause=0.02) as memory:
            took = seconds(partial(survey.download, project, "/samples/s/report", kind))
        yield Measurement(f"Annex for 30 questions of 2,000 codes, {kind}", took)
        yield Measurement("… the server's peak memory, from a restart", max(memory), "MB")
    yield Measurement("… one poll", survey.download(project, "/samples/s/agreement") / 1024, "kB")


def _time_and_memory(server, name, job):
    with added_megabytes(server) as added:
        yield Measurement(name, seconds(job))
    yield Measurement("… added memory", added(), "MB")
