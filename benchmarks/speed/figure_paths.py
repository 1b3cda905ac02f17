"""Figures over HTTP, each worked out afresh."""

from functools import partial

import numpy as np
from scipy.stats import bootstrap

from benchmarks.speed import survey
from benchmarks.speed.coding_paths import cycle
from benchmarks.speed.timing import Measurement, median_seconds


def figures(server, sizes):
    for size in (400, *sizes[:2]):
        project = survey.coded_project(server, size)
        after_answer = partial(_after_answer, project, project.coder())
        took = median_seconds(partial(after_answer, "GET", "/agreement"))
        yield Measurement(f"Agreement after a new answer, {size:,} items", took, peer=f"agreement {size}")
        for name, method, path, body in (
            ("Diagnosis", "GET", "/diagnosis", None),
            ("Review queue", "POST", "/review/queue", {}),
            ("Annex, HTML", "GET", "/report?format=html", None),
        ):
            yield Measurement(
                f"{name}, {size:,} items", median_seconds(partial(after_answer, method, path, body), 3)
            )


def stateless(server, sizes):
    for size in sizes[:2]:
        body = {"raters": ["a", "b", "c"], "ratings": survey.ratings(size)}
        took = median_seconds(partial(survey.post_json, server.admin, "/api/agreement", body))
        yield Measurement(f"Stateless agreement, {size:,} items × 3 raters", took, peer=f"scipy {size}")


def scipy_seconds(size):
    """One kappa's percentile interval from scipy.stats.bootstrap, vectorised, with 2,000 replicates."""
    count = len(survey.CODES)
    cells = np.array(
        [survey.CODES.index(a) * count + survey.CODES.index(b) for a, b, _ in survey.ratings(size)]
    )

    def kappa(resampled, axis):
        batch = np.atleast_2d(resampled)
        apart = batch + count**2 * np.arange(len(batch))[:, None]
        tables = np.bincount(apart.ravel(), minlength=count**2 * len(batch)).reshape(-1, count, count) / size
        chance = (tables.sum(1) * tables.sum(2)).sum(1)
        return ((np.trace(tables, axis1=1, axis2=2) - chance) / (1 - chance)).reshape(resampled.shape[:axis])

    options = {"n_resamples": 2000, "method": "percentile", "vectorized": True, "batch": 100, "rng": 0}
    return median_seconds(lambda: partial(bootstrap, (cells,), kappa, **options), 3)


def _after_answer(project, coder, method, path, body=None):
    cycle(coder)
    return lambda: project.request(method, f"/samples/s{path}", json=body).raise_for_status()
