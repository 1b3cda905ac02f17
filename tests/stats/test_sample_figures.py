"""A sample's figures: the conventions, one at a time."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from blindpair.stats.headline import Headline
from blindpair.stats.study import INVALID, Answers
from tests.stats.builders import estimates, figures, noisy, rows, study


def warned(result, words):
    return any(words in warning for warning in result.warnings)


def lettered(seed, items, raters, **options):
    return rows(
        *([None if k is None else "abc"[k] for k in row] for row in noisy(seed, items, raters, 3, **options))
    )


@pytest.fixture
def oversampled():
    """The machine says 950 common and 50 rare. Of 20 drawn from each, the human agrees on 18 and 16."""
    human = "c" * 18 + "r" * 2 + "r" * 16 + "c" * 4
    return study("c" * 20 + "r" * 20, human, codes="cr", stratum=[0] * 20 + [1] * 20, populations=[950, 50])


def test_an_oversampled_code_is_weighted_back(oversampled):
    result = figures(oversampled)
    assert result.machine_human.cohen_kappa.value == pytest.approx(0.388, abs=5e-4)
    assert result.codes[1].recall.value == pytest.approx(0.296, abs=5e-4)
    assert result.codes[1].prevalence.value == pytest.approx(0.135)
    assert result.confusion.counts == [[18, 4], [2, 16]]
    assert result.confusion.shares == [pytest.approx([0.855, 0.01]), pytest.approx([0.095, 0.04])]
    bands = result.machine_human.cohen_kappa.bands
    assert (bands.low, bands.value) == ("slight", "fair")
    assert result.machine_human.raw_agreement.bands is None
    assert warned(result, "fewer than 300")
    assert warned(result, "no human benchmark")


def test_a_stratum_with_nothing_coded_is_left_out_with_a_warning(oversampled):
    result = figures(replace(oversampled, answers=oversampled.answers.where(np.arange(40) < 20)))
    assert result.left_out_share == pytest.approx(0.05)
    assert result.machine_human.raw_agreement.value == pytest.approx(0.9)
    assert warned(result, "The stratum 's1' has no coded item to compare yet, so the figures leave out 5%")


def test_with_no_answers_every_figure_is_null_with_a_reason(oversampled):
    dumped = figures(replace(oversampled, answers=Answers.of([]))).model_dump()
    assert {(each["value"], bool(each["reason"])) for each in estimates(dumped)} == {(None, True)}
    assert [row["code"] for row in dumped["codes"]] == ["c", "r"]


def test_without_a_run_the_humans_still_get_figures():
    result = figures(study(None, "xyxy", "xyxx", codes="xy"))
    assert "no run" in result.machine_human.cohen_kappa.reason
    assert result.human_human.cohen_kappa.value == pytest.approx(0.5)
    assert result.codes[0].prevalence.value == pytest.approx(5 / 8)
    assert [pair.raters for pair in result.pairs] == [("coder-1", "coder-2")]
    assert result.unlabelled_items == 0


def test_invalid_labels_are_disagreements_and_show_in_the_confusion_matrix():
    result = figures(study([*"xyxy", INVALID, INVALID], "xyxyxy", codes="xy"))
    assert result.machine_human.cohen_kappa.value == pytest.approx(0.5)
    assert result.invalid_labels == 2
    assert warned(result, "2 invalid labels")
    assert (result.confusion.counts, result.confusion.invalid_column) == (
        [[2, 0, 1], [0, 2, 1], [0, 0, 0]],
        True,
    )
    assert result.confusion.codes == ["x", "y", "(invalid)"]
    assert np.sum(result.confusion.shares) == pytest.approx(1)


def test_an_invalid_ordinal_label_earns_what_a_random_one_would():
    result = figures(study(["l", "h", INVALID], "lhm", codes="lmh", scale="ordinal"))
    expected = cohen_kappa_score([0, 2, 0, 2], [0, 2, 1, 1], weights="quadratic", sample_weight=[2, 2, 1, 1])
    assert result.machine_human.quadratic_kappa.value == pytest.approx(expected)
    assert result.machine_human.raw_agreement.value == pytest.approx(2 / 3)
    assert (result.valid_labels.value, result.valid_labels.n) == (1, 2)
    assert result.coefficient == "quadratic_kappa"


def test_an_invalid_set_is_never_an_empty_one():
    human = [frozenset("p"), frozenset(), frozenset()]
    result = figures(study([*human[:2], INVALID], human, codes="ps", scale="multiple"))
    assert result.machine_human.raw_agreement.value == pytest.approx(2 / 3)
    assert result.codes[0].cohen_kappa.value == pytest.approx(0.4)
    assert result.codes[0].precision.value == 1


def test_a_multiple_question_has_alpha_overall_and_kappa_for_each_code():
    machine, human = (
        [frozenset(codes) for codes in side] for side in (["ps", "p", "s", "q"], ["sp", "ps", "s", "p"])
    )
    result = figures(study(machine, human, codes="psq", scale="multiple", nets={"p": "value", "q": "value"}))
    assert [row.cohen_kappa.value for row in result.codes] == pytest.approx([0.5, 0.5, 0])
    assert result.machine_human.krippendorff_alpha.value == pytest.approx(0.3860, abs=5e-5)
    assert (result.coefficient, result.machine_human.cohen_kappa.value, result.confusion) == (
        "krippendorff_alpha",
        None,
        None,
    )
    assert result.confusion_reason
    assert [(row.code, row.cohen_kappa.value) for row in result.nets.codes] == [("value", 1), ("s", 0.5)]


def test_items_that_the_run_lacks_are_counted_and_left_out():
    result = figures(study([*"xyxy", None], "xyxyx", codes="xy"))
    assert (result.machine_human.cohen_kappa.value, result.machine_human.cohen_kappa.n) == (1, 4)
    assert result.unlabelled_items == 1
    assert warned(result, "no label for 1 sampled item,")


def test_rotating_coders_share_one_symmetric_table():
    machine, *coders = lettered(0, 200, 5, missing=0.5)
    given = [[value for value in row if value] for row in rows(*coders)]
    pairs = [
        (row[i], row[j], 1 / (len(row) * (len(row) - 1)))
        for row in given
        for i in range(len(row))
        for j in range(len(row))
        if i != j
    ]
    first, second, weight = zip(*pairs, strict=True)
    result = figures(study(machine, *coders, codes="abc"))
    benchmark = result.human_human.cohen_kappa.value
    assert benchmark == pytest.approx(cohen_kappa_score(first, second, sample_weight=weight), abs=1e-9)
    assert result.gap.value == pytest.approx(result.machine_human.cohen_kappa.value - benchmark, abs=1e-9)


def test_double_coded_items_keep_their_design_weights_within_a_pool():
    machine, first, second = lettered(1, 90, 3)
    doubled = [*range(10), *range(30, 50), *range(60, 65)]
    second = [value if item in doubled else None for item, value in enumerate(second)]
    stratum = [0] * 30 + [1] * 30 + [2] * 30
    pooled = study(
        machine, first, second, codes="abc", stratum=stratum, populations=[3000, 600, 60], pools=[7, 3, 3]
    )
    in_pool = 660 / (20 * 20 + 5 * 2)
    weight = [300] * 10 + [20 * in_pool] * 20 + [2 * in_pool] * 5
    expected = cohen_kappa_score(
        [first[i] for i in doubled], [second[i] for i in doubled], sample_weight=weight
    )
    assert figures(pooled).human_human.cohen_kappa.value == pytest.approx(expected, abs=1e-9)


def test_pools_whose_two_items_happen_to_match_still_give_a_wide_interval():
    second = "aa" * 3 + "bb" * 7
    result = figures(
        study(None, "a" * 20, second, codes="ab", stratum=[i // 2 for i in range(20)], populations=[100] * 10)
    )
    raw = result.human_human.raw_agreement
    assert raw.low < 0.17 < raw.value < 0.47 < raw.high


def test_a_perfect_sample_leaves_room_for_errors_in_the_heavy_stratum(oversampled):
    perfect = figures(
        study(
            oversampled.machine,
            oversampled.machine,
            codes="cr",
            stratum=oversampled.stratum,
            populations=[950, 50],
        )
    )
    rare = perfect.codes[1]
    assert (rare.recall.value, rare.precision.value) == (1, 1)
    # One miss among the 20 common items would stand for 47 items, as many as the whole rare code.
    assert rare.recall.low < 0.35
    assert 0.8 < rare.precision.low < 0.9
    assert rare.prevalence.low < 0.045 < 0.15 < rare.prevalence.high


def test_uncodable_items_are_reported_and_can_be_scored_as_disagreements():
    hard = study("xyxyxy", [*"xyxy", None, None], [*"xyxx", None, None], codes="xy", uncodable=[4, 5])
    result, headline = figures(hard), Headline(hard)
    assert result.uncodable_share == pytest.approx(1 / 3)
    assert warned(result, "Nobody could code 33.3%")
    expected = cohen_kappa_score(list("xyxy" * 2 + "xy" * 2), list("xyxyxyxx????"))
    assert headline.machine_human(at_worst=True).value == pytest.approx(expected)
    assert headline.gap(at_worst=True).value == pytest.approx(expected - 0.5)
    assert headline.machine_human().value == result.machine_human.cohen_kappa.value


def test_a_subgroup_keeps_the_whole_samples_weights(oversampled):
    members = [item >= 14 and item % 5 != 0 for item in range(40)]
    chosen = np.flatnonzero(members)
    machine, human = np.array(list(oversampled.machine)), np.array([a.value for a in oversampled.answers])
    expected = cohen_kappa_score(machine[chosen], human[chosen], sample_weight=np.where(chosen < 20, 950, 50))
    found = Headline(oversampled).subgroup(members)
    assert (found.value, found.n) == (pytest.approx(expected, abs=1e-9), len(chosen))
    assert Headline(oversampled).subgroup([False] * 40).value is None


def test_a_prefix_gives_what_the_shorter_sample_would():
    machine, human = lettered(2, 120, 2)
    design = {"codes": "abc", "populations": [900, 100]}
    whole = Headline(study(machine, human, stratum=[0, 1, 1] * 40, **design))
    shorter = Headline(study(machine[:60], human[:60], stratum=[0, 1, 1] * 20, **design))
    assert whole.prefixes([60, 120]) == [shorter.machine_human(), whole.machine_human()]


def test_two_similar_runs_differ_by_less_than_either_is_known():
    machine, human = lettered(3, 400, 2)
    mended = [*human[:20], *machine[20:-1], None]
    first, second, difference = Headline(study(machine, human, codes="abc")).against_run(mended)
    assert (first.n, second.n) == (399, 399)
    assert difference.value == pytest.approx(first.value - second.value)
    assert difference.high < 0
    assert difference.high - difference.low < (first.high - first.low) / 2


def test_a_careless_coder_stands_out_from_the_others():
    machine, first, second = lettered(4, 200, 3, accuracy=0.95)
    coders = Headline(study(machine, first, second, list("abcc" * 50), codes="abc")).coders()
    assert coders[2].coder == "coder-3"
    assert coders[2].against_humans.high < coders[0].against_humans.low
    assert coders[0].against_machine.value == pytest.approx(cohen_kappa_score(machine, first))


def test_a_sample_too_large_to_resample_says_that_it_has_default_intervals():
    result = figures(study("ab" * 10_001, "ab" * 10_001, codes="ab"), interval="percentile")
    assert "percentile" not in result.method
    assert warned(result, "these are the default ones")


def test_five_thousand_items_with_five_hundred_codes_take_little_memory():
    machine, *coders = rows(*([str(k) for k in row] for row in noisy(0, 5000, 4, 500)))
    large = study(
        machine,
        *coders,
        codes=map(str, range(500)),
        stratum=list(map(int, machine)),
        populations=[1000] * 500,
    )
    figures(study("ab", "ab", codes="ab"))  # So that importing SciPy is not counted.
    tracemalloc.start()
    result = figures(large)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(result.codes) == 500
    assert peak < 100e6
