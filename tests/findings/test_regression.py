import numpy as np
import pytest
import statsmodels.formula.api as smf

from blindpair.errors import Invalid
from blindpair.findings.frames import regress
from blindpair.findings.notation import read_dates, read_numbers
from tests.findings.corpora import COLUMNS, corpus, covers

MODELS = [
    ("linear", None, "price ~ region + age"),
    ("logistic", None, "price ~ region + age"),
    ("linear", "spend", "spend ~ price + region + age"),
    ("logistic", "left", "left ~ price + region + age"),
]
NAMES = {"intercept": "Intercept", "region=south": "region[T.south]"}


def fit(frame, predictors=("region", "age"), **options):
    return regress(frame, **COLUMNS, predictors=predictors, **{"code": "price", **options})


def by_statsmodels(frame, column, model, formula):
    family = smf.logit if model == "logistic" else smf.ols
    return family(formula, frame.assign(price=frame[column].eq("price") * 1)).fit(cov_type="HC0", disp=0)


@pytest.mark.parametrize(("model", "outcome", "formula"), MODELS)
def test_with_every_answer_both_results_are_statsmodels(model, outcome, formula):
    frame = corpus(answers=4000)
    for term in fit(frame, model=model, outcome=outcome).terms:
        for estimate, column in ((term.naive, "llm"), (term.corrected, "truth")):
            theirs, name = by_statsmodels(frame, column, model, formula), NAMES.get(term.term, term.term)
            assert estimate.value == pytest.approx(theirs.params[name])
            assert estimate.high - estimate.low == pytest.approx(
                np.ptp(theirs.conf_int().loc[name]), rel=0.01
            )


@pytest.mark.parametrize(("model", "outcome", "formula"), MODELS)
def test_a_sample_corrects_what_the_labels_get_wrong(model, outcome, formula):
    frame = corpus(items=20_000, answers=1000)
    truth, terms = (
        by_statsmodels(frame, "truth", model, formula).params,
        fit(frame, model=model, outcome=outcome).terms,
    )
    assert all(covers(term.corrected, truth[NAMES.get(term.term, term.term)]) for term in terms)
    assert not all(covers(term.naive, truth[NAMES.get(term.term, term.term)]) for term in terms)


def test_a_column_of_0s_and_1s_gives_its_name_to_its_term():
    frame, binary = corpus(), {"price": 1, "other": 0}
    ones = frame.assign(human=frame.human.map(binary), llm=frame.llm.map(binary))
    found = fit(ones, ones.columns[2:4], code=None, outcome="spend")
    assert [term.term for term in found.terms] == ["intercept", "human", "region=south", "age"]
    assert found.terms[1].naive == fit(frame, outcome="spend").terms[1].naive


def test_a_frames_categories_are_no_straight_line_even_if_they_are_numbers():
    frame = corpus()
    found = fit(frame.astype({"wave": "category"}), ["wave"])
    assert [term.term for term in found.terms] == ["intercept", "wave=2", "wave=3", "wave=4"]
    shares = frame.llm.eq("price").groupby(frame.wave).mean()
    assert found.terms[3].naive.value == pytest.approx(shares[4] - shares[1])


def test_a_number_is_an_outcome_or_a_predictor():
    frame = corpus(items=10_000)
    frame["llm"] = frame.spend + np.random.default_rng(1).normal(5, 6, 10_000) - frame.age / 4
    frame["human"], frame["gift"] = frame.spend.where(frame.human.notna()), frame.spend / 2 + frame.wave
    age = fit(frame, ["age"], code=None).terms[1]
    assert covers(age.corrected, np.polyfit(frame.age, frame.spend, 1)[0])
    assert age.naive.high < age.corrected.low
    spend = fit(frame, [], code=None, outcome="gift").terms[1]
    assert (spend.term, covers(spend.corrected, 0.5), covers(spend.naive, 0.5)) == ("human", True, False)
    with pytest.raises(Invalid, match="not a number"):
        fit(frame, code=None, model="logistic")


def test_clustered_intervals_are_a_little_wider_than_the_plain_sandwich():
    frame = corpus(answers=4000).sort_values(["age", "spend"]).assign(team=np.arange(4000) // 100)
    data = frame.assign(price=frame.truth.eq("price") * 1)
    theirs = smf.ols("price ~ region", data).fit(
        cov_type="cluster", cov_kwds={"groups": data.team}, use_t=True
    )
    ours = fit(frame, ["region"], cluster="team").terms[0].corrected
    assert 1 < (ours.high - ours.low) / np.ptp(theirs.conf_int().iloc[0]) < 1.05


def test_rows_with_a_missing_value_or_a_rare_category_are_left_out_and_counted():
    frame = corpus()
    frame["age"] = frame.age.astype(str).mask(frame.index < 100, "NA")
    frame.loc[100:119, "region"] = "isle"
    found = fit(frame)
    assert (found.omitted, found.references) == (120, {"region": "north"})
    assert [term.term for term in found.terms] == ["intercept", "region=isle", "region=south", "age"]
    assert [term.corrected.value is None for term in found.terms] == [False, True, False, False]
    rest = frame.iloc[120:].astype({"age": float})
    assert found.terms[3].naive.value == pytest.approx(fit(rest).terms[2].naive.value)


def test_a_mixed_column_is_refused_by_row_unless_it_is_categories():
    frame = corpus()
    frame["wave"] = frame.wave.astype(str).replace("4", "4 or later")
    row = frame.wave.eq("4 or later").idxmax()
    with pytest.raises(Invalid, match=f"row {row} has '4 or later'"):
        fit(frame, ["wave"])
    assert fit(frame, ["wave"], categorical=["wave"]).terms[3].term == "wave=4 or later"


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda frame: frame.age * 12, {}, "collinearity"),
        (lambda frame: 1, {}, "does not vary"),
        (lambda frame: frame.truth.eq("price") * 1, {"model": "logistic"}, "separation"),
        (lambda frame: (frame.index == 5) * 1, {}, "a few items"),
        (lambda frame: frame.spend.mask(frame.index == 5, 1e6), {}, "a few items"),
    ],
)
def test_a_term_that_cannot_be_estimated_gets_a_reason(change, options, words):
    term = fit(corpus().assign(odd=change), ["age", "odd"], **options).terms[2]
    assert (term.corrected.value, term.conclusion) == (None, "unknown")
    assert words in term.corrected.reason
    assert term.naive.value is None or words == "separation"


def test_too_few_answers_leave_the_labels_result_and_a_reason():
    for frame, words in (
        (corpus(answers=12), "too few for 3 terms"),
        (corpus(share=0.004), "5 answers with the code"),
    ):
        term = fit(frame, ["age", "spend"], model="logistic").terms[1]
        assert term.naive.value is not None
        assert words in term.corrected.reason


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "950", "1,234,567.5"], [1234, 950, 1234567.5]),
        (["1.234,5", "2,5", "1.000"], [1234.5, 2.5, 1000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["-$5", "£ 7.50", "1 200 €", "1'000", "−2", "50 %", "1e3"], [-5, 7.5, 1200, 1000, -2, 0.5, 1000]),
        (["true", "FALSE"], [1, 0]),
        (["1_2", "inf", "3"], [np.nan, np.nan, 3]),
        (["1.5", "2.5", "3,5", "18-24", "1.2.3", "1e999"], [1.5, 2.5, *[np.nan] * 4]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    assert read_numbers(cells).tolist() == pytest.approx(numbers, nan_ok=True)


def test_dates_that_could_be_read_two_ways_are_not_read():
    assert read_dates(["01/02/2026", "03/04/2026"]) is None
    assert [day.month for day in read_dates(["01/02/2026", "03/14/2026"])] == [1, 3]


def test_the_interval_allows_for_an_error_on_far_out_items_that_the_sample_lacks():
    frame = corpus(misses=(0, 0), alarms=(0, 0))
    frame.loc[frame[frame.human.isna()].index[:40], "age"] = 145
    centred = frame.age - frame.age.mean()
    one_error_in_ten = 10 * centred.max() / (centred @ centred)
    age = fit(frame, ["age"], target="corpus").terms[1].corrected
    assert age.high - age.value > one_error_in_ten
