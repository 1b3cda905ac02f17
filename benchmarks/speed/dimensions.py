"""Every reading feature at its usual size, and at ten times that along each dimension."""

import csv
import io
from functools import partial
from itertools import cycle

from benchmarks.speed import scaling, survey
from blindpair import agree
from tests.support.files import upload
from tests.support.project import ok

WAVE = 80
"""Items in each sample after the first, which takes one in twelve of all."""

# {first} and {last} are the samples of those waves. A body makes it a POST.
ROUTES = [
    ("Progress", "{first}", None),
    ("Agreement", "{first}/agreement", None),
    ("Agreement of the latest wave", "{last}/agreement", None),
    ("Diagnosis", "{first}/diagnosis", None),
    ("Agreement by group", "{first}/subgroups?by=column-0", None),
    ("Two runs compared", "{first}/comparison?against=run-1", None),
    ("All runs compared", "{first}/runs", None),
    ("Trend", "/trend", None),
    ("Standing", "/standing", None),
    ("Checklist", "{first}/checklist", None),
    ("Annex, HTML", "{first}/report?format=html", None),
    ("Review queue", "{first}/review/queue", {}),
    ("Plan", "/plan", {"run": "run-0", "question": "question-0"}),
    ("Ratings, CSV", "{first}/exports/ratings", None),
    ("Coded items, CSV", "/exports/coded", None),
    ("Agreement after those exports", "{first}/agreement", None),
]


def dimensions(server, _sizes):
    return scaling.grown(server, _jobs)


def _jobs(server, study):
    project = _coded(server, study)
    samples = {"first": f"/samples/{study.waves[0]}", "last": f"/samples/{study.waves[-1]}"}
    # A look is worked out once, by whoever reads first.
    ok(project.get("/standing"))
    for name, path, body in ROUTES:
        send = partial(project.request, "GET" if body is None else "POST", path.format(**samples), json=body)
        yield name, lambda send=send: send().raise_for_status()

    ratings = [[study.said(item)[0] for _ in study.coders] for item in study.ids]
    body = {"raters": study.coders, "ratings": ratings}
    yield "Stateless agreement", survey.post_json(server.admin, "/api/agreement", body)
    yield (
        "`blindpair.agree`",
        partial(agree, dict(zip(study.coders, zip(*ratings, strict=True), strict=True))),
    )


def _coded(server, study):
    """A baseline on the first wave and a drift check on each later one, coded through the queue."""
    project = study.empty_project(server)
    ok(upload(project, "items", study.items_file))
    for run in study.runs:
        ok(upload(project, f"runs/{run}/labels", study.labels_file(), model=f"simulated for {run}"))
    ids = {
        row["text"]: row["id"] for row in csv.DictReader(io.StringIO(study.items_file.decode("utf-8-sig")))
    }
    coders = cycle([project.coder(name) for name in study.coders])
    for number, wave in enumerate(study.waves):
        size = WAVE if number else min(len(study.ids) // 12, len(study.of_wave(wave)))
        design = {"goal": "drift", "double_coded": 0} if number else {"double_coded": size * 3 // 10}
        project.draw(
            wave, run=study.runs[0], question=study.questions[0], where={"wave": [wave]}, size=size, **design
        )
        while served := (coder := next(coders)).next():
            ok(coder.answer(served, dict(zip(study.questions, study.said(ids[served["text"]]), strict=True))))
    return project
