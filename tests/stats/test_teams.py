"""Unequal coders, careless ones, selective skips and clusters."""

import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from benchmarks.team_study import figures as main_figures
from benchmarks.team_study import studies, unadjusted
from benchmarks.teams import Cell, simulated_team
from benchmarks.worlds import LOOKS, verdict
from blindpair.sampling.verdict import judge_human_level, judge_threshold
from blindpair.stats.alt_test import alt_test
from blindpair.stats.conflation import conflation, confused_by_humans
from blindpair.stats.headline import Headline
from blindpair.stats.sample import CodedSample
from blindpair.stats.study import INVALID, Answers, Rating, Skip
from tests.stats.builders import assert_well_formed, figures, noisy, rows, study


def one_study(cell):
    return next(studies(cell, simulated_team(cell), 1))


def kinds(result):
    return {notice.kind for notice in result.notices}


@pytest.mark.parametrize(
    ("cell", "figure"),
    [
        (Cell("3 codes", 2, "one first", (0.04, 0.25)), 0),
        (Cell("3 codes", 3, "last first", (0.04, 0.25)), 1),
        (Cell("3 codes", 2, "even", (0.12, 0.12), twists=("skips",)), 1),
        (Cell("3 codes", 2, "one first", (0.04, 0.25), twists=("biased",)), 2),
        (Cell("3 codes", 2, "even", twists=("junk",)), 2),
    ],
    ids=str,
)
def test_figures_are_on_target_where_plain_weights_are_not(cell, figure):
    team = simulated_team(cell)
    found = [
        [main_figures(each)[figure][0] for each in (one, unadjusted(one))] for one in studies(cell, team, 40)
    ]
    errors = np.array(found) - team.truth()[figure]
    ours, plain = np.abs(errors.mean(axis=0)) / (errors.std(axis=0) / np.sqrt(len(errors)))
    assert ours < 3 < plain


def test_a_slow_coder_has_half_of_the_say_and_a_handful_of_answers_no_more_than_their_own():
    two = one_study(Cell("3 codes", 2, "one first"))
    result = figures(two)
    assert [(each.answers, round(each.say, 6)) for each in result.coders] == [(400, 0.5), (120, 0.5)]
    assert "uneven_workload" in kinds(result)
    late = [
        each._replace(coder="late", value="c2") if at >= 515 else each for at, each in enumerate(two.answers)
    ]
    assert figures(replace(two, answers=Answers.of(late))).coders[-1].say < 0.015


def test_even_workloads_and_imported_answers_keep_the_design_weights():
    machine, first, second = rows(*([str(k) for k in row] for row in noisy(0, 90, 3, 3)))
    even = study(machine, [*first[:60], *[None] * 30], [*[None] * 30, *second[30:]], codes="012")
    assert figures(replace(even, equal_say=True)).machine_human == figures(even).machine_human
    uneven = study(machine, first, [*second[:20], *[None] * 70], codes="012")
    assert [each.say for each in figures(uneven).coders] == pytest.approx([80 / 90, 10 / 90])


def test_scikit_learn_reproduces_the_figures_from_the_weights():
    coded = one_study(Cell("5 codes", 3, "graded", (0.04, 0.2), twists=("skips", "junk", "failures")))
    result, weights = figures(coded), CodedSample.of(coded).answer_weights()
    machine, human = zip(
        *((str(coded.machine[item]), value) for item, _, value in coded.answers), strict=True
    )
    expected = cohen_kappa_score(machine, human, sample_weight=weights.answer)
    assert result.machine_human.cohen_kappa.value == pytest.approx(expected, abs=1e-9)
    share = np.average(np.equal(human, "c1"), weights=weights.answer)
    assert result.codes[1].prevalence.value == pytest.approx(share, abs=1e-9)
    assert weights.answer.sum() == pytest.approx(4000 * (1 - result.not_an_answer_share))
    both = [
        (one.value, other.value, weights.double_coded[one.item])
        for one in coded.answers
        for other in coded.answers
        if one.item == other.item and one.coder != other.coder
    ]
    first, second, weight = zip(*both, strict=True)
    expected = cohen_kappa_score(first, second, sample_weight=weight)
    assert result.human_human.cohen_kappa.value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("workload", ["even", "one first"])
def test_a_careless_coder_is_named_and_buys_no_human_level(workload):
    cell = Cell("5 codes", 2, workload, (0.03, 0.55), machine=0.25)
    for coded in studies(cell, simulated_team(cell), 8):
        assert verdict(judge_human_level, coded, 0.1).outcome == "inconclusive"
        assert [notice.coder for notice in figures(coded).notices if notice.kind == "odd_coder"] == ["1"]
    assert "one coder stands out" in judge_human_level(coded, LOOKS[-1]).reason


def test_without_a_run_two_good_coders_show_up_a_careless_third():
    coded = one_study(Cell("5 codes", 3, "even", (0.03, 0.7), twists=("one careless",)))
    assert [each.coder for each in figures(replace(coded, machine=None)).notices if each.coder] == ["2"]


def test_coders_who_are_alike_but_poor_set_no_benchmark():
    coded = one_study(Cell("5 codes", 2, "even", (0.4, 0.4), machine=0.1))
    assert "too low a benchmark" in judge_human_level(coded, LOOKS[-1]).reason
    assert kinds(figures(coded)) == {"weak_benchmark"}
    unequal = one_study(Cell("5 codes", 2, "even", (0.4, 0.75), machine=0.1))
    assert "too low a benchmark" in judge_human_level(unequal, LOOKS[-1]).reason
    assert kinds(figures(unequal)) == {"weak_benchmark", "odd_coder"}


def test_copies_of_an_item_in_one_cluster_add_no_precision():
    machine, first, second = rows(*([str(k) for k in row] for row in noisy(1, 150, 3, 3, accuracy=0.85)))
    once = figures(study(machine, first, second, codes="012"))
    copies = figures(study(machine * 6, first * 6, second * 6, codes="012", cluster=[*range(150)] * 6))
    for pick in (
        lambda each: each.machine_human.cohen_kappa,
        lambda each: each.gap,
        lambda each: each.codes[1].recall,
        lambda each: each.codes[1].prevalence,
    ):
        assert pick(copies).high - pick(copies).low == pytest.approx(
            pick(once).high - pick(once).low, rel=0.1
        )
    assert "clusters" in copies.method
    assert "clusters" in kinds(figures(study(machine, first, codes="012", cluster=[0, 1, 2] * 50)))


def test_a_pilot_gets_reliability_by_code_and_the_pairs_that_coders_confuse():
    first, second = "aaaabbbbccccdd", "aaaabbcccbccad"
    headline = Headline(study(None, first, second, codes="abcd"))
    expected = [cohen_kappa_score(np.equal([*first], code), np.equal([*second], code)) for code in "abcd"]
    assert [each.value for each in headline.reliability_by_code()] == pytest.approx(expected)
    found = [(each.codes, each.items, each.share) for each in confused_by_humans(headline.sample)]
    assert found == [(("b", "c"), 3, pytest.approx(0.75)), (("a", "d"), 1, pytest.approx(0.25))]
    three = Headline(study(None, first, second, first, codes="abcd")).reliability_by_code()
    binary = study(
        None,
        *([str(each == "b") for each in coder] for coder in (first, second, first)),
        codes=["True", "False"],
    )
    assert three[1].value == pytest.approx(figures(binary).all_raters.fleiss_kappa.value)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval", "multiple"])
def test_any_small_team_gives_figures_or_reasons(scale):
    rng = random.Random(scale)
    values = {"interval": [0, 1.5, 2], "multiple": [frozenset(), frozenset("a"), frozenset("ab")]}.get(
        scale, "abc"
    )
    for trial in range(40):
        size, used = rng.choice([1, 2, 5, 30]), values[: rng.randint(1, 3)]
        rates = {coder: rng.choice([0, 0.2, 1]) for coder in "xyz"}
        places = [(item, coder) for item in range(size) for coder in "xyz" if rng.random() < rates[coder]]
        skips = [Skip(*place) for place in places if rng.random() < 0.2]
        answers = [Rating(*place, rng.choice(used)) for place in places if Skip(*place) not in skips]
        unanswered = sorted({each.item for each in skips} - {each.item for each in answers})
        coded = replace(
            study(
                rng.choices(rng.choice([used, [*used, INVALID, None], [INVALID]]), k=size),
                codes="" if scale == "interval" else "abc",
                scale=scale,
                stratum=rng.choices([0, 1], k=size),
                populations=[90, rng.choice([0, 40])],
                cluster=rng.choice([None, [0] * size, rng.choices([0, 1, None], k=size)]),
            ),
            answers=Answers.of(answers),
            skips=skips,
            uncodable=unanswered[::2],
            not_an_answer=unanswered[1::2],
            planned=rng.choices([1, 2], k=size),
            equal_say=True,
        )
        interval = "percentile" if trial % 10 == 0 else rng.choice(["default", "default", "linearised"])
        result, headline = figures(coded, interval=interval), Headline(coded)
        assert_well_formed(result, bounded=interval != "linearised")
        assert repr(result)
        assert {judge(coded, LOOKS[0], 0.1).outcome for judge in (judge_threshold, judge_human_level)} <= {
            "pending",
            "fail",
        }
        assert alt_test(headline.sample).summary
        assert conflation(headline.sample).summary
        assert len(confused_by_humans(headline.sample)) <= 3
        assert len(headline.coders()) == len(result.coders)
