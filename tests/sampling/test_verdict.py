import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from benchmarks.polling import skipping, trials_in
from benchmarks.worlds import simulated
from blindpair.sampling.looks import Look, nominal_levels, schedule, top_up_look
from blindpair.sampling.verdict import (
    after_stop,
    judge_human_level,
    judge_reliability,
    judge_threshold,
    no_worse,
)
from blindpair.stats.headline import Headline
from blindpair.stats.study import Answers, Rating, StratumSize, Study

FIRST, SECOND, LAST = schedule(400, census=False)


def study_of(size, wrong_every, uncodable=(), second_wrong_every=20):
    """Two even codes. The machine errs on one item in `wrong_every`, and the second coder likewise."""
    items = [item for item in range(size) if item not in uncodable]

    def coded(item, every):
        return "ab"[(item + (item % every == 1)) % 2]

    answers = [Rating(item, "coder-1", "ab"[item % 2]) for item in items]
    answers += [Rating(item, "coder-2", coded(item, second_wrong_every)) for item in items if item % 3]
    return Study(
        scale="nominal",
        codes=["a", "b"],
        strata=[StratumSize("all", 10_000, 0)],
        stratum=[0] * size,
        machine=[coded(item, wrong_every) for item in range(size)],
        answers=Answers.of(answers),
        uncodable=list(uncodable),
    )


@pytest.mark.parametrize(
    ("size", "items"),
    [(400, [200, 300, 400]), (300, [225, 300]), (999, [500, 750, 999]), (96, [96]), (1, [1])],
)
def test_looks_fall_at_a_half_three_quarters_and_the_end_but_not_below_200(size, items):
    looks = schedule(size, census=False)
    assert [look.items for look in looks] == items
    assert [look.last for look in looks] == [count == size for count in items]
    assert [Look(**each) for each in json.loads(json.dumps([asdict(look) for look in looks]))] == looks


def test_the_levels_spend_exactly_their_alpha_on_a_random_walk():
    from scipy.special import ndtri

    fractions = np.array([0.5, 0.75, 1])
    steps = np.random.default_rng(0).normal(size=(1_000_000, 3)) * np.sqrt(np.diff(fractions, prepend=0))
    crossed = steps.cumsum(axis=1) / np.sqrt(fractions) > -ndtri(nominal_levels(fractions.tolist(), 0.02))
    assert crossed.any(axis=1).mean() == pytest.approx(0.02, abs=0.0005)


def test_only_a_sample_that_can_grow_reserves_alpha():
    assert schedule(200, census=True)[0].level == 0.025
    assert schedule(200, census=False)[0].level + top_up_look(300, census=False).level == 0.025


@pytest.mark.parametrize(("wrong_every", "outcome"), [(25, "pass"), (3, "fail"), (7, "pending")])
def test_a_clear_case_is_decided_at_the_first_look(wrong_every, outcome):
    found = judge_threshold(study_of(400, wrong_every), FIRST, 0.7)
    assert (found.outcome, found.n, found.coefficient) == (outcome, 200, "cohen_kappa")
    assert f"{found.low:.3f} to {found.high:.3f}" in found.reason


def test_a_close_case_ends_inconclusive():
    assert judge_threshold(study_of(400, 7), LAST, 0.7).outcome == "inconclusive"


def test_answers_past_the_prefix_change_nothing():
    assert judge_threshold(study_of(400, 9, [250]), FIRST, 0.7) == judge_threshold(
        study_of(200, 9), FIRST, 0.7
    )


@pytest.mark.parametrize("judge", [judge_threshold, judge_human_level])
def test_a_pass_must_hold_with_uncodable_items_as_disagreements(judge):
    bar = 0.7 if judge is judge_threshold else 0.15
    assert judge(study_of(400, 25, [0]), LAST, bar).outcome == "pass"
    found = judge(study_of(400, 25, range(100, 180)), LAST, bar)
    assert found.outcome == "inconclusive"
    assert found.low_at_worst < found.bar < found.low
    assert "nobody could code (80)" in found.reason


def test_a_small_sample_can_fail_but_passes_only_as_a_census_or_once_topped_up():
    (look,), (census,) = schedule(150, census=False), schedule(150, census=True)
    assert judge_threshold(study_of(150, 3), look, 0.7).outcome == "fail"
    assert "cannot pass unless" in judge_threshold(study_of(150, 50), look, 0.7).reason
    assert judge_threshold(study_of(150, 50), census, 0.7).outcome == "pass"
    outcomes = [
        judge_threshold(study_of(n, 50), top_up_look(n, census=False), 0.7).outcome for n in (190, 200)
    ]
    assert outcomes == ["inconclusive", "pass"]


def test_a_run_that_labelled_few_of_the_items_cannot_pass():
    study = study_of(400, 50)
    found = judge_threshold(replace(study, machine=[*study.machine[:150], *[None] * 250]), LAST, 0.7)
    assert found.outcome == "inconclusive"
    assert "only 150" in found.reason


def test_an_undefined_coefficient_never_passes():
    answers = [Rating(item, "coder-1", "a") for item in range(400)]
    study = replace(study_of(400, 9), machine=["a"] * 400, answers=Answers.of(answers))
    for found in (judge_threshold(study, LAST, 0.7), judge_human_level(study, LAST)):
        assert (found.outcome, found.value) == ("inconclusive", None)
        assert "undefined" in found.reason


def test_human_level_is_judged_apart_from_the_threshold():
    assert judge_threshold(study_of(400, 25), LAST, 0.99).outcome == "fail"
    assert judge_human_level(study_of(400, 25), LAST).outcome == "pass"
    below_fine_humans = study_of(400, 11, second_wrong_every=400)
    assert judge_threshold(below_fine_humans, LAST, 0.7).outcome == "pass"
    assert judge_human_level(below_fine_humans, LAST, 0.05).outcome == "fail"


@pytest.mark.parametrize(("skipped", "count"), [(0, 200), (0.1, 50)])
def test_few_studies_pass_with_the_truth_at_the_threshold(skipped, count):
    world = skipping(simulated("40/30/20/10", 0.8, hard_ratio=8, size=20_000), skipped)
    kappa = world.truth().machine_human().value
    outcomes = [trial.verdict(judge_threshold, kappa).outcome for trial in trials_in(world, count)]
    assert outcomes.count("pass") <= 0.04 * count


def test_texts_that_are_no_answer_do_not_count_against_a_pass():
    junk = range(100, 140)
    study = replace(study_of(400, 25, junk), not_an_answer=junk)
    found = judge_threshold(study, FIRST, 0.7)
    assert (found.outcome, found.n, found.low_at_worst) == ("pass", 160, None)
    mostly_junk = replace(study_of(400, 50, range(150)), uncodable=[], not_an_answer=range(150))
    assert "too few" in judge_threshold(mostly_junk, FIRST, 0.5).reason


@pytest.mark.parametrize(("wrong_every", "outcome"), [(50, "pass"), (2, "fail"), (7, "inconclusive")])
def test_a_pilot_of_any_size_is_judged_on_its_coders(wrong_every, outcome):
    (look,) = schedule(120, census=False)
    pilot = replace(study_of(120, 9, second_wrong_every=wrong_every), machine=None)
    assert judge_reliability(pilot, look, 0.7).outcome == outcome


def test_a_run_is_no_worse_than_itself_and_a_constant_is_worse():
    study = study_of(40, 9)
    headline, constant = Headline(study), Headline(replace(study, machine=["a"] * 40))
    assert no_worse(headline.against_run(study.machine).difference, 0)[0] == "pass"
    assert no_worse(constant.against_run(study.machine).difference, 0.05)[0] == "fail"
    assert no_worse(headline.against_run(study_of(40, 11).machine).difference, 0.05)[0] == "inconclusive"


def test_the_interval_after_a_narrow_early_stop_reaches_the_bar_and_after_a_clear_one_is_the_usual():
    study = study_of(200, 12)
    usual = Headline(study).machine_human()
    look = judge_threshold(study, FIRST, 0.7)
    for bar, end in ((look.low - 0.005, "low"), (look.high + 0.005, "high")):
        assert getattr(after_stop(usual, judge_threshold(study, FIRST, bar)), end) == pytest.approx(bar)
    assert after_stop(usual, judge_threshold(study, FIRST, 0.2)).low == pytest.approx(usual.low, abs=0.003)
    assert after_stop(usual, judge_threshold(study, FIRST, usual.value)) == usual
