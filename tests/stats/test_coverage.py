"""A seeded slice of the coverage study in benchmarks/, on cells where the usual bootstrap does worst."""

import numpy as np
import pytest

from benchmarks.coverage_cells import Cell
from benchmarks.coverage_trials import TARGETS, Trials


@pytest.mark.parametrize(
    "cell",
    [
        Cell("92% of 4", 0.99, 400, "equal"),
        Cell("5% binary", 0.8, 50, "simple"),
        Cell("ordinal, skewed", 0.9, 100, "equal", "near misses"),
    ],
    ids=str,
)
def test_intervals_hold_the_truth(cell):
    coverage, _ = Trials(cell).run(150)
    # Three standard errors below 95%, at 150 trials.
    assert coverage.min() >= 0.895


def test_intervals_are_hardly_wider_than_percentile_ones_where_those_cover():
    trials = Trials(Cell("4 even", 0.8, 400, "equal"))
    (_, ours), (_, theirs) = trials.run(15), trials.run(15, percentile=True)
    ratios = (ours / theirs)[: len(TARGETS)]
    assert np.all((ratios > 0.95) & (ratios < 1.15))
