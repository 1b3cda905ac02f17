"""The stateless form: its conventions, its warnings and what it refuses."""

import numpy as np
import pytest

from tests.stats.builders import agree, noisy, rows


def test_one_code_throughout_has_full_agreement_and_no_kappa():
    result = agree([["price", "price"]] * 4)
    (pair,) = result.pairs
    assert (pair.raw_agreement.value, pair.cohen_kappa.value) == (1, None)
    assert "0/0" in pair.cohen_kappa.reason
    assert any("undefined" in warning for warning in result.warnings)


def test_perfect_agreement_on_twenty_items_is_not_certain():
    kappa = agree(rows("xy" * 10, "xy" * 10)).pairs[0].cohen_kappa
    assert (kappa.value, kappa.high) == (1, 1)
    assert 0.6 < kappa.low < 0.8


def test_a_missing_rating_is_not_a_code():
    result = agree(rows("xyxy", ["x", None, "x", "y"], [None, "y", "x", None]))
    assert result.all_raters.krippendorff_alpha.value == 1
    marked = agree(rows("xyxy", "x–xy", "–yx–"))
    assert marked.all_raters.krippendorff_alpha.value == pytest.approx(0.298, abs=5e-4)
    assert any("'–' is scored as a code" in warning for warning in marked.warnings)


def test_order_comes_from_the_codes():
    first, second = "low low mid mid high high", "low mid mid high high high"
    result = agree(rows(first.split(), second.split()), scale="ordinal", codes=["low", "mid", "high"])
    assert result.pairs[0].linear_kappa.value == pytest.approx(0.625)
    assert result.all_raters.krippendorff_alpha.value == pytest.approx(0.7636, abs=5e-5)


def test_numbers_are_ordered_by_size_whether_or_not_they_are_quoted():
    result = agree([[2, "2"], ["10", 10.0], [9, 10]], scale="ordinal")
    assert [float(row.code) for row in result.pairs[0].codes] == [*range(2, 11)]
    assert result.all_raters.raw_agreement.value == pytest.approx(2 / 3)


def test_only_an_ordinal_scale_has_the_weighted_coefficients():
    assert "linear_kappa" not in agree([[1, 2]]).model_dump()["pairs"][0]
    assert "gwet_ac2" in agree([[1, 2]], scale="ordinal").model_dump()["all_raters"]


def test_sets_of_codes_get_masi_alpha_and_a_kappa_for_each_code():
    first, second = map(list, ["ps", "p", "s", "q"]), map(list, ["sp", "ps", "s", "p"])
    result = agree(rows(first, second), scale="multiple")
    assert {row.code: row.cohen_kappa.value for row in result.pairs[0].codes} == {"p": 0.5, "s": 0.5, "q": 0}
    assert result.all_raters.krippendorff_alpha.value == pytest.approx(0.3860, abs=5e-5)


def test_the_second_rater_is_the_reference_for_recall():
    x = agree(rows("xxxy", "xyyy")).pairs[0].codes[0]
    assert (x.recall.value, x.recall.n, x.precision.value, x.precision.n) == (1, 1, pytest.approx(1 / 3), 3)


def test_high_agreement_with_no_alpha_is_explained_beside_ac1():
    result = agree([["a", "a"]] * 19 + [["a", "b"]])
    assert (result.all_raters.raw_agreement.value, result.all_raters.krippendorff_alpha.value) == (0.95, 0)
    (sentence,) = (warning for warning in result.warnings if "chance" in warning)
    assert "95%" in sentence
    assert "AC1, which is less affected by that, is 0.95" in sentence


def test_a_stratum_with_no_item_is_reported():
    result = agree(rows("xy", "xy"), strata=["a", "a"], population={"b": 25, "a": 75})
    assert any("stratum 'b'" in warning and "25%" in warning for warning in result.warnings)


def test_with_many_raters_only_pairs_that_share_enough_items_are_listed():
    ratings = noisy(0, 300, 200, 3, missing=0.98)
    for row in ratings[:12]:
        row[150] = row[7] = 1
    result = agree(ratings)
    assert [pair.raters for pair in result.pairs] == [("rater-7", "rater-150")]
    assert any("Of 19,900 pairs" in warning and "at least 10 items" in warning for warning in result.warnings)


def test_measurements_with_thousands_of_values_get_alpha_alone():
    rng = np.random.default_rng(0)
    result = agree((rng.normal(size=(3000, 1)) * 2 + rng.normal(size=(3000, 2))).tolist(), scale="interval")
    alpha = result.all_raters.krippendorff_alpha
    assert 0.76 < alpha.low < alpha.value < alpha.high < 0.83
    assert result.pairs[0].codes == []


@pytest.mark.parametrize(("scale", "wrap"), [("nominal", str), ("ordinal", str), ("multiple", list)])
def test_an_invalid_label_is_no_code_and_disagrees_with_every_one(scale, wrap):
    ratings = [[wrap(rating) for rating in row] for row in rows("xyxy??", "xyxyxy")]
    result = agree(ratings, codes=["x", "y"], scale=scale, invalid="?")
    (pair,) = result.pairs
    assert pair.raw_agreement.value == pytest.approx(4 / 6)
    assert [(each.code, each.precision.value) for each in pair.codes] == [("x", 1), ("y", 1)]
    assert any("2 invalid labels" in warning for warning in result.warnings)


@pytest.mark.parametrize(("scale", "wrap"), [("nominal", str), ("ordinal", str), ("multiple", list)])
def test_two_invalid_labels_do_not_agree(scale, wrap):
    ratings = [[wrap(code)] * 2 for code in "??xxxyyy"]
    result = agree(ratings, codes=["x", "y"], scale=scale, invalid="?")
    assert result.all_raters.raw_agreement.value == result.pairs[0].raw_agreement.value == 0.75
    assert result.all_raters.krippendorff_alpha.value < 0.8
    if scale == "nominal":
        by_chance = 2 * (3 / 8) ** 2
        assert result.pairs[0].cohen_kappa.value == pytest.approx((0.75 - by_chance) / (1 - by_chance))
