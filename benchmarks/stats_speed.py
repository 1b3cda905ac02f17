"""The statistics' speed and memory, beside scipy.stats.bootstrap on one vectorised kappa.

python -m benchmarks.stats_speed
"""

import random
import tracemalloc
from functools import partial

import numpy as np
import pandas
from pydantic_core import from_json, to_json
from scipy.stats import bootstrap

from benchmarks.speed import survey
from benchmarks.speed.timing import median_seconds
from benchmarks.tables import print_head, print_row
from blindpair import agree
from blindpair.agreement.figures import sample_figures
from blindpair.ratings.request import RatingsIn
from blindpair.schemas.estimates import Options
from blindpair.stats.codebook import Codebook
from blindpair.stats.estimator import Estimator
from blindpair.stats.headline import Headline
from blindpair.stats.panel import Panel
from blindpair.stats.ratings import Ratings
from blindpair.stats.study import Answers, Rating, StratumSize, Study
from blindpair.stats.weights import Strata

CODES = len(survey.CODES)


def milliseconds(job):
    return 1000 * median_seconds(lambda: job)


def peak_megabytes(job):
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def many_codes(items, raters, codes):
    """As the survey's ratings, but on any number of equally common codes."""
    rng = random.Random(0)
    return [[survey.noisy(f"code-{item % codes}", rng) for _ in range(raters)] for item in range(items)]


def scipy_kappa(table):
    """Each item is its cell of the confusion matrix, so that a batch of replicates is one bincount."""

    def kappa(cells, axis):
        batch = np.atleast_2d(cells)
        offsets = CODES**2 * np.arange(len(batch))[:, None]
        counts = np.bincount((batch + offsets).ravel(), minlength=len(batch) * CODES**2)
        shares = counts.reshape(-1, CODES, CODES) / cells.shape[axis]
        chance = (shares.sum(axis=1) * shares.sum(axis=2)).sum(axis=1)
        return ((shares.trace(axis1=1, axis2=2) - chance) / (1 - chance)).reshape(cells.shape[:-1])

    cells = table[:, 0] * CODES + table[:, 1]
    batch = max(1, 1_000_000 // len(cells))
    # Without a generator, SciPy draws from NumPy's legacy one and takes twice as long.
    rng = np.random.default_rng(0)
    return bootstrap(
        (cells,), kappa, n_resamples=2000, batch=batch, method="percentile", vectorized=True, rng=rng
    )


def our_kappa(table):
    strata = Strata.separate(np.zeros(len(table), dtype=np.intp), np.ones(1))
    frame = Codebook("nominal", [str(code) for code in range(CODES)])
    panel = Panel(frame, strata, Ratings.from_table(table), ["a", "b"])
    return Estimator().figure(panel.pair(0, 1), "cohen_kappa")


def stateless(ratings, **fields):
    """From the request's bytes to the response's."""
    raters = [f"rater-{number}" for number in range(len(ratings[0]))]
    body = to_json({"raters": raters, "ratings": ratings, **fields})
    return lambda: RatingsIn.model_validate(from_json(body)).rated().agreement().model_dump_json()


def sets_of_codes(items, codes):
    rng = np.random.default_rng(0)
    truth = rng.random((items, 1, codes)) < 0.5 / np.arange(1, codes + 1) ** 1.3
    given = truth ^ (rng.random((items, 3, codes)) < 0.005)
    return [[np.flatnonzero(holds).tolist() for holds in row] for row in given]


def sample(ratings):
    """Three coders in rotation, with 30% of the items double-coded."""
    codes, numbers = np.unique(ratings, return_inverse=True)
    names, items = codes.tolist(), len(ratings)
    study = Study(
        scale="nominal",
        codes=names,
        strata=[StratumSize(name, items * (number + 1), number) for number, name in enumerate(names)],
        stratum=numbers[:, 0].tolist(),
        machine=[row[0] for row in ratings],
        answers=Answers.of(
            Rating(item, f"coder-{(item + turn) % 3}", row[turn])
            for item, row in enumerate(ratings)
            for turn in ((1, 2) if item % 10 < 3 else (1,))
        ),
    )
    return lambda: sample_figures(Headline(study), Options(), run="model").model_dump_json()


def main():
    print_head("Job", "Blindpair", "SciPy, one kappa", "Ratio")
    for items in (400, 10_000, 100_000):
        _, table = np.unique(survey.ratings(items, raters=2), return_inverse=True)
        ours, peer = (milliseconds(partial(kappa, table)) for kappa in (our_kappa, scipy_kappa))
        print_row(f"One kappa, {items:,} items", f"{ours:.1f} ms", f"{peer:.0f} ms", f"{peer / ours:.0f}")

    ratings = survey.ratings(100_000, raters=3)
    frame = pandas.DataFrame(ratings, columns=["ann", "ben", "cleo"])
    ours = milliseconds(partial(agree, frame))
    print_row(
        "`agree` on a frame of 100,000 × 3, all figures",
        f"{ours:.0f} ms",
        f"{peer:.0f} ms",
        f"{peer / ours:.0f}",
    )

    sets = sets_of_codes(5_000, 28)
    distinct = len({tuple(value) for row in sets for value in row})
    rng = np.random.default_rng(0)
    numbers = pandas.DataFrame(
        rng.normal(size=(100_000, 1)) + rng.normal(0, 0.3, (100_000, 3)), columns=frame.columns
    )
    jobs = {
        "A sample's figures, 400 items": sample(survey.ratings(400)),
        "A sample's figures, 10,000 items": sample(survey.ratings(10_000)),
        "A sample's figures, 5,000 items × 500 codes": sample(many_codes(5_000, 3, 500)),
        "Stateless, 100,000 items × 5 raters × 50 codes": stateless(many_codes(100_000, 5, 50)),
        f"Stateless, 5,000 items × 3 raters, {distinct} sets of 28 codes": stateless(sets, scale="multiple"),
        "`agree` on 100,000 × 3 continuous numbers": partial(agree, numbers, scale="interval"),
    }
    print_head("Job", "Time", "Peak memory allocated")
    for name, job in jobs.items():
        print_row(name, f"{milliseconds(job):.0f} ms", f"{peak_megabytes(job):.1f} MB")


if __name__ == "__main__":
    main()
