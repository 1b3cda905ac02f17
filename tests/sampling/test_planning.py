from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.planning import GOOD_SIGNAL, HALF, SIMPLE, half_widths, precision, samples
from benchmarks.worlds import DEFAULT, pandalm, simulated
from blindpair.sampling.forecast import Assumptions
from blindpair.sampling.frame import Frame
from blindpair.sampling.planning import Aim, Planner
from blindpair.sampling.sampling import draw
from blindpair.stats.study import INVALID


def plan(frame, request, *settings):
    return Planner(frame, request, *settings).plan(request)


def plan_for_width(frame, request, half_width, figure="headline"):
    planner = Planner(frame, request)
    return planner.plan(planner.for_width(request, half_width, figure))


@pytest.fixture(scope="module")
def skewed():
    return simulated("92/4/3/1", 0.95, hard_ratio=GOOD_SIGNAL)


def test_the_plan_is_the_allocation_that_the_draw_makes(skewed):
    request = replace(DEFAULT, priority=["c3"])
    planned, sample = plan(skewed.frame, request), draw(skewed.frame, request, np.random.default_rng(0))
    assert [(each.id, each.population) for each in planned.strata] == [
        (each.id, each.population) for each in sample.strata
    ]
    assert [each.size for each in planned.strata] == np.bincount(sample.stratum).tolist()
    assert [each.double_coded for each in planned.strata] == np.bincount(
        sample.stratum[sample.double]
    ).tolist()
    assert planned.answers == 520
    assert plan(skewed.frame, request) == planned


@pytest.mark.parametrize(
    ("name", "accuracy"), [("92/4/3/1", 0.95), ("ordinal, 5 steps", 0.8), ("multiple, 6 codes", 0.85)]
)
def test_planned_widths_are_within_15_percent_of_simulated_ones(name, accuracy):
    world = simulated(name, accuracy, size=20_000)
    expected = plan(world.unsplit, DEFAULT, Assumptions(kappa=world.truth().machine_human().value)).expected
    found = np.mean([half_widths(each) for each in samples(world, world.unsplit, DEFAULT, 80)], axis=0)
    assert [expected.headline, expected.gap, *expected.recall.values()] == pytest.approx(found, rel=0.15)


def test_the_plan_foresees_real_widths_when_told_that_the_humans_are_better(shared):
    world = pandalm(shared / "data" / "pandalm-pairwise", copies=10)
    expected = plan(world.unsplit, DEFAULT, Assumptions(kappa=0.46, human_kappa=0.86)).expected
    found = np.mean([half_widths(each) for each in samples(world, world.unsplit, DEFAULT, 60)], axis=0)
    assert [expected.headline, expected.gap] == pytest.approx(found[:2], rel=0.15)


def test_a_good_signal_matches_a_simple_sample_with_half_the_answers(skewed):
    simple, split = (precision(skewed, skewed.frame, request, 150) for request in (SIMPLE, HALF))
    assert split.half_width < simple.half_width
    assert split.deviation < simple.deviation


def test_the_plan_compares_with_a_simple_sample_and_says_what_the_gap_can_show(skewed):
    planned = plan(skewed.unsplit, DEFAULT, None, Aim("human_level"))
    assert planned.expected.headline < 0.8 * planned.simple.headline
    assert "With 120 double-coded items" in planned.notes[0]
    assert f"±{planned.expected.gap:.2f}" in planned.notes[0]
    notes = " ".join(plan(skewed.unsplit, replace(DEFAULT, size=100, double_coded=0)).notes)
    assert "can fail but not pass" in notes
    assert "no human benchmark" in notes


@pytest.mark.parametrize(("figure", "wanted"), [("headline", 0.1), ("headline", 0.015), ("gap", 0.08)])
def test_the_size_for_a_wanted_width_gives_that_width(skewed, figure, wanted):
    planned = plan_for_width(skewed.unsplit, DEFAULT, wanted, figure=figure)
    assert getattr(planned.expected, figure) == pytest.approx(wanted, rel=0.07)
    assert (planned.double_coded > 120) == (figure == "gap")


def test_a_width_out_of_reach_gives_a_census():
    planned = plan_for_width(simulated("40/30/20/10", 0.9, size=300).unsplit, DEFAULT, 0.01)
    assert planned.size == 300


def test_with_no_run_only_the_benchmark_is_planned():
    frame = Frame(scale="nominal", codes=list("abcd"), values=[], label=None, size=5000)
    expected = plan(frame, DEFAULT).expected
    assert (expected.headline, expected.gap) == (None, None)
    assert 0.08 < expected.benchmark < 0.11
    assert plan_for_width(frame, DEFAULT, 0.05, "benchmark").double_coded > 350


@pytest.mark.parametrize("only", ["a", INVALID])
def test_a_run_with_one_label_has_an_allocation_but_no_widths(only):
    frame = Frame(scale="nominal", codes=["a", "b"], values=[only], label=np.zeros(900, int), size=900)
    planned = plan(frame, DEFAULT)
    assert (planned.strata[0].size, planned.expected.headline) == (400, None)
    assert "Fewer than two codes" in planned.notes[0]
    with pytest.raises(ValueError, match="two codes in use"):
        plan_for_width(frame, DEFAULT, 0.05)


def test_a_kappa_that_invalid_labels_rule_out_is_noted():
    frame = Frame(
        scale="nominal", codes=["a", "b"], values=["a", "b", INVALID], label=np.arange(900) % 3, size=900
    )
    assert "could not reach the assumed 0.75" in " ".join(plan(frame, DEFAULT).notes)


def test_impossible_assumptions_are_refused(skewed):
    with pytest.raises(ValueError, match="above 0 and below 1"):
        Assumptions(human_kappa=1)
    with pytest.raises(ValueError, match="above 0"):
        plan_for_width(skewed.frame, DEFAULT, 0)


def test_a_design_for_human_level_is_likely_to_show_it():
    frame, aim = simulated("40/30/20/10", 0.88, size=5000).unsplit, Aim("human_level")
    planner = Planner(frame, DEFAULT, aim=aim)
    designed = planner.plan(planner.for_goal(replace(DEFAULT, double_coded=400)))
    assert planner.plan(DEFAULT).chance < 0.5 < 0.75 < designed.chance
    assert 200 < designed.size == designed.double_coded < 400


def test_a_skewed_frame_needs_a_larger_wave(skewed):
    wave, even = replace(DEFAULT, size=50, double_coded=0), simulated("25/25/25/25", 0.9, size=5000)
    sizes = [
        Planner(world.unsplit, wave, Assumptions(kappa=0.8), Aim("drift")).for_goal(wave).size
        for world in (even, skewed)
    ]
    assert sizes[0] <= 60 < 90 < sizes[1]


def test_the_plan_for_numbers_has_the_width_of_a_correlation():
    scores = np.random.default_rng(0).normal(50, 12, 5000).round().clip(0, 100).astype(int)
    frame = Frame(scale="interval", codes=[], bounds=(0, 100), values=range(101), label=scores, size=5000)
    planned = plan(frame, SIMPLE, Assumptions(kappa=0.75))
    assert (planned.coefficient, planned.expected.recall) == ("krippendorff_alpha", {})
    # Double coding averages out some of the humans' noise, so the simple case has none.
    single = plan(frame, replace(SIMPLE, double_coded=0)).expected.headline
    assert single == pytest.approx(1.96 * (1 - 0.75**2) / np.sqrt(400), rel=0.15)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(
    scale=st.sampled_from(["nominal", "ordinal", "multiple", "interval"]),
    counts=st.lists(st.sampled_from([0, 1, 2, 30]), min_size=5, max_size=5).filter(any),
    size=st.sampled_from([1, 3, 400]),
    goal=st.sampled_from(["threshold", "human_level", "drift"]),
    coders=st.integers(1, 3),
    has_run=st.booleans(),
)
def test_any_small_population_has_a_plan_for_any_goal(scale, counts, size, goal, coders, has_run):
    sets = [frozenset("ab"), frozenset("c"), frozenset()]
    values = [*{"interval": [0, 2.5, 10], "multiple": sets}.get(scale, "abc"), INVALID, None]
    codes, bounds = ([], (0, 10)) if scale == "interval" else ("abc", None)
    label = np.repeat(np.arange(5), counts) if has_run else None
    frame = Frame(scale=scale, codes=codes, bounds=bounds, values=values, label=label, size=sum(counts))
    request = replace(DEFAULT, size=size, double_coded=size * (coders > 1))
    planner = Planner(frame, request, Assumptions(coders_per_item=coders), Aim(goal))
    planned = planner.plan(planner.for_goal(request))
    assert 0 < planned.size == sum(each.size for each in planned.strata) <= frame.size


def test_a_census_is_as_precise_as_a_simple_one(skewed):
    planned = plan(skewed.frame.of(np.arange(60)), DEFAULT)
    assert len(planned.strata) > 1
    assert planned.simple == planned.expected
