"""What is done for speed gives what the plain way does."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from blindpair import limits
from blindpair.errors import TooLarge
from blindpair.stats.codebook import Codebook
from blindpair.stats.panel import Panel, listed_pairs
from blindpair.stats.per_code import _greatest_without
from blindpair.stats.ratings import Pairs, Ratings
from tests.stats.builders import agree, estimates, figures, noisy, study


def test_tallying_subsets_gives_the_mean_distance_over_all_pairs_of_sets():
    rng = np.random.default_rng(0)
    codes = [str(code) for code in range(70)]
    sets = [
        frozenset(rng.choice(codes[: rng.choice([14, 70])], rng.integers(13)).tolist()) for _ in range(600)
    ]
    codebook = Codebook("multiple", codes, sets)
    margin, values = rng.dirichlet(np.ones(codebook.size)), np.arange(codebook.size)
    expected = codebook.distance.between(values[:, None], values) @ margin
    assert codebook.distance.from_margin(margin) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("margins", [(), (3,)])
def test_comparing_large_sets_in_tiles_gives_the_mean_distance_over_all_pairs(margins):
    rng = np.random.default_rng(0)
    codes = [str(code) for code in range(300)]
    sizes = rng.choice([0, 3, 6, 12, 30, 290], 1200)
    codebook = Codebook("multiple", codes, [frozenset(rng.choice(codes, n, False).tolist()) for n in sizes])
    margin, values = rng.dirichlet(np.ones(codebook.size), margins), np.arange(codebook.size)
    used = values % 7 > 0
    margin[..., ~used] = 0
    expected = margin @ codebook.distance.between(values[:, None], values)
    assert codebook.distance.from_margin(margin)[..., used] == pytest.approx(expected[..., used], abs=1e-12)


def test_only_sets_too_large_to_tally_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "SET_PAIRS", 200 * 200)
    codes = list("abcdefghijkl")
    small, large = (Codebook("multiple", codes, map(frozenset, combinations(codes, k))) for k in (3, 9))
    margin = np.full(small.size, 1 / small.size)
    assert small.distance.from_margin(margin).max() < 1
    with pytest.raises(TooLarge, match="answers of more than 8 codes"):
        large.distance.from_margin(margin)


@pytest.mark.parametrize("interval", ["default", "linearised"])
@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval", "multiple"])
def test_collapsing_identical_items_changes_no_estimate(monkeypatch, scale, interval):
    ratings = noisy(0, 300, 3, 3, missing=0.2)
    if scale == "multiple":
        ratings = [[None if cell is None else [*range(cell)] for cell in row] for row in ratings]
    design = {"strata": [0, 0, 1] * 100, "population": {"0": 900, "1": 100}}

    def numbers():
        found = estimates(agree(ratings, scale=scale, interval=interval, **design).model_dump())
        return [each[name] for each in found for name in ("value", "low", "high", "n")]

    collapsed = numbers()
    monkeypatch.setattr(Panel, "collapsed", lambda panel: panel)
    assert collapsed == pytest.approx(numbers(), abs=1e-8)


def test_a_long_codeframe_gets_only_the_cells_of_its_confusion_matrix():
    confusion = figures(study(["7", "7", "1999"], ["7", "8", "1999"], codes=map(str, range(2000)))).confusion
    assert (confusion.counts, confusion.shares) == ([], [])
    assert [(cell.human, cell.machine, cell.count) for cell in confusion.cells] == [
        (7, 7, 1),
        (8, 7, 1),
        (1999, 1999, 1),
    ]


def test_ratings_alone_have_the_margins_of_their_pairs_however_they_are_weighted():
    rng = np.random.default_rng(0)
    ratings = Ratings.from_table(rng.integers(-1, 3, (200, 4)))
    pairs, weights = Pairs.among(replace(ratings, weight=rng.random(len(ratings.item)))), rng.random(200)
    assert set(ratings.counts) >= {1, 2, 4}
    assert sum(pairs.alone.margins(weights, 3)) == pytest.approx(sum(pairs.margins(weights, 3)))


@pytest.mark.parametrize("filled", [0.05, 0.5])
def test_the_listed_pairs_are_those_that_share_most_items_in_a_thin_table_or_a_full_one(filled):
    rated = np.random.default_rng(0).random((4000, 20)) < filled
    pairs = sorted(combinations(range(20), 2), key=lambda pair: -rated[:, pair].all(axis=1).sum())
    names = [f"{rater:02}" for rater in range(20)]
    assert listed_pairs(Ratings.from_table(rated - 1), names, 30) == sorted(pairs[:30])


def test_the_greatest_stratum_without_each_code_is_found_with_no_table_of_strata_by_codes():
    rng = np.random.default_rng(0)
    amounts, listed = rng.random(6), rng.random((6, 50)) < np.linspace(0, 1, 50)
    expected = (amounts[:, None] * ~listed).max(axis=0)
    assert _greatest_without(amounts, *np.nonzero(listed), 50).tolist() == expected.tolist()
