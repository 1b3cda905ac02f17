"""Findings at their usual size, and at ten times that along each dimension."""

from functools import partial

from benchmarks.speed import scaling

ASKED = {"question": "question-0", "code": "code-1"}
MODEL = ASKED | {"predictors": ["column-0", "column-1"], "model": "logistic"}
PLAN = {"run": "run-0", "question": "question-0", "reuse_items": True}


def findings(server, _sizes):
    return scaling.grown(server, _jobs)


def _jobs(server, study):
    project = study.project(server)
    planned = {"code": "code-1", "predictors": ["column-0"], "half_width": 0.04}
    for name, send in [
        ("Every code's share", partial(project.get, "/shares", question="question-0")),
        ("One code's share, by group", partial(project.get, "/shares", **ASKED, by="column-0")),
        ("Logistic regression", partial(project.post, "/regression", **MODEL)),
        ("Plan for a regression", partial(project.post, "/plan", **PLAN, finding=planned)),
        ("Export for analysis, CSV", partial(project.get, "/exports/analysis")),
    ]:
        yield name, lambda send=send: send().raise_for_status()
