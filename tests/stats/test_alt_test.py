from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from blindpair.stats.alt_test import _discoveries, alt_test
from blindpair.stats.sample import CodedSample
from blindpair.stats.study import INVALID, Answers, Rating, StratumSize, Study
from tests.stats.builders import reference


def alt_test_of(study, *epsilon):
    return alt_test(CodedSample.of(study), *epsilon)


def study_of(rows, **changes):
    """Each row is the machine's label, then each coder's answer or None."""
    study = Study(
        scale="nominal",
        codes=["a", "b", "c"],
        strata=[StratumSize("all", len(rows), 0)],
        stratum=[0] * len(rows),
        machine=[row[0] for row in rows],
        answers=Answers.of(
            Rating(item, f"coder-{coder}", value)
            for item, row in enumerate(rows)
            for coder, value in enumerate(row[1:], start=1)
            if value is not None
        ),
    )
    return replace(study, **changes)


def test_it_reproduces_the_authors_values():
    authors = reference("alt_test")
    study = study_of([each["ratings"] for each in authors["patterns"] for _ in range(each["count"])])
    for expected in authors["expected"]:
        found = alt_test_of(study, expected["epsilon"]).machine
        assert found.winning_rate == expected["winning_rate"]
        assert found.advantage_probability == pytest.approx(expected["advantage_probability"], abs=1e-12)
        assert [coder.p_value for coder in found.coders] == pytest.approx(expected["p_values"], abs=1e-12)


def test_a_pass_is_discounted_where_a_constant_label_passes_too():
    skewed = alt_test_of(study_of(["aaaa"] * 95 + ["bbbb"] * 5))
    assert (skewed.machine.passed, skewed.baseline.passed, skewed.baseline_codes) == (True, True, ("a",))
    assert "no evidence" in skewed.summary
    even = alt_test_of(study_of(["aaaa", "bbbb", "cccc"] * 30))
    assert (even.machine.passed, even.baseline.passed, even.notes) == (True, False, ())


def test_invalid_labels_lose_to_the_humans():
    assert not alt_test_of(study_of(["aaaa", (INVALID, "b", "b", "b")] * 30)).machine.passed


def test_an_over_sampled_stratum_counts_by_its_weight():
    rows = ["aaaa"] * 60 + ["bccc"] * 60
    strata = [StratumSize("a", 9500, 0), StratumSize("b", 500, 1)]
    found = alt_test_of(study_of(rows, strata=strata, stratum=[0] * 60 + [1] * 60)).machine
    assert found.passed
    assert found.advantage_probability == pytest.approx(0.95)
    assert not alt_test_of(study_of(rows)).machine.passed


def test_rotating_pairs_are_tested_on_their_own_items():
    rows = [(code, *np.roll([code, code, None], turn), None) for turn in range(3) for code in "ab" * 10]
    found = alt_test_of(study_of([*rows, ("a", "a", None, None, "b"), ("a", "a", None, None, None)]))
    assert [coder.n for coder in found.machine.coders] == [41, 40, 40]
    assert "one other coder alone" in found.notes[0]
    assert found.notes[1].endswith("shared items: 1.")


def test_a_nearer_set_of_codes_wins():
    near, far, given = frozenset("ab"), frozenset("c"), frozenset("a")
    found = alt_test_of(study_of([(far, near, given)] * 40, scale="multiple"))
    assert found.machine.advantage_probability == 0


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (study_of(["aaa"] * 29), "the most that any has is 29"),
        (study_of(["aa"] * 100), "the most that any has is 0"),
        (study_of(["a"] * 100), "the most that any has is 0"),
        (study_of(["aaa"] * 100, machine=None), "no run"),
    ],
)
def test_it_says_why_it_cannot_be_run(study, words):
    found = alt_test_of(study)
    assert found.machine is None
    assert words in found.summary


@pytest.mark.parametrize("coders", [1, 3, 40])
def test_the_coders_that_are_beaten_are_those_of_scipys_false_discovery_control(coders):
    for p_values in np.random.default_rng(0).random((50, coders)) ** 4:
        expected = false_discovery_control(p_values, method="by") <= 0.05
        assert _discoveries(p_values).tolist() == expected.tolist()
