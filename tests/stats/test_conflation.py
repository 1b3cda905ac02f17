from dataclasses import replace

import numpy as np
import pytest

from benchmarks.diagnosis import conflating, flagged, scattering
from benchmarks.worlds import simulated
from blindpair.stats.conflation import conflation
from blindpair.stats.sample import CodedSample
from blindpair.stats.study import INVALID, Answers, Rating, StratumSize, Study


def conflation_in(study):
    return conflation(CodedSample.of(study))


def study_of(table, populations=None, codes="abcde"):
    """From counts, with a row and a stratum for each of the machine's codes."""
    cells = [(row, column) for (row, column), count in np.ndenumerate(table) for _ in range(count)]
    populations = populations or np.sum(table, axis=1).tolist()
    return Study(
        scale="nominal",
        codes=list(codes),
        strata=[StratumSize(codes[row], population, row) for row, population in enumerate(populations)],
        stratum=[row for row, _ in cells],
        machine=[codes[row] for row, _ in cells],
        answers=Answers.of(Rating(item, "coder-1", codes[column]) for item, (_, column) in enumerate(cells)),
    )


NOISE = 2 + 70 * np.eye(5, dtype=int)


def test_even_noise_is_diffuse():
    assert conflation_in(study_of(NOISE)).pattern == "diffuse"


def test_conflated_pairs_are_named_with_their_direction_and_weighted_share():
    table = NOISE.copy()
    table[3, 1], table[0, 2], table[2, 0] = 30, 12, 12
    found = conflation_in(study_of(table, populations=(table.sum(axis=1) * [10, 10, 10, 20, 10]).tolist()))
    first, second = found.pairs
    assert (first.codes, first.items, set(second.codes)) == (("d", "b"), 32, {"a", "c"})
    assert (first.share, first.one_way) == pytest.approx((62 / 124, 60 / 62))
    assert "'d' and 'b' (50%)" in found.summary


@pytest.mark.parametrize(
    ("errors", "named"),
    [([10, 1, 1], [("a", "b")]), ([1, 1, 8], [("a", "d")]), ([4, 3, 3], []), ([5, 4, 1], [])],
)
def test_a_rare_code_folded_into_the_dominant_one_is_named(errors, named):
    table = [[240, *errors], [15, 40, 1, 0], [15, 0, 35, 1], [18, 1, 0, 15]]
    found = conflation_in(study_of(table, populations=[9200, 350, 300, 150], codes="abcd"))
    assert [pair.codes for pair in found.pairs] == named


def test_no_pattern_is_claimed_without_the_evidence_for_one():
    perfect = study_of(50 * np.eye(4, dtype=int))
    for study, words in (
        (perfect, "Too few"),
        (replace(perfect, machine=[INVALID] * 200), "Too few"),
        (replace(perfect, answers=Answers.of([])), "No item"),
        (replace(perfect, machine=None), "No item"),
        (study_of([[50, 20], [20, 50]]), "Fewer than three codes"),
    ):
        found = conflation_in(study)
        assert (found.pattern, found.pairs) == ("undetermined", [])
        assert words in found.summary


@pytest.mark.parametrize(
    ("name", "accuracy", "pair"),
    [("92/4/3/1", 0.95, (1, 2)), ("ordinal, 5 steps", 0.8, (0, 4)), ("multiple, 6 codes", 0.85, (1, 2))],
)
def test_a_planted_pair_is_found_and_noise_is_not(name, accuracy, pair):
    world = simulated(name, accuracy, size=10_000)
    planted = frozenset(f"c{code}" for code in pair)
    assert sum(planted in found for found in flagged(conflating(world, pair, 0.5), 30)) >= 27
    assert sum(map(bool, flagged(world, 40) + flagged(scattering(world, 2, 0.4), 40))) <= 4
