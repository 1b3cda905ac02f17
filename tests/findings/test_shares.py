import numpy as np
import pandas as pd
import polars
import pytest
from statsmodels.stats.proportion import proportion_confint

from blindpair.errors import Invalid
from blindpair.findings.frames import shares
from tests.findings.corpora import COLUMNS, corpus, covers, width


def price(frame, **options):
    return shares(frame, **COLUMNS, code="price", **options)


def test_the_correction_finds_a_difference_that_the_labels_hide():
    frame = corpus(items=20_000, answers=1500)
    north, south = frame.truth.eq("price").groupby(frame.region).mean()
    found = price(frame, by="region")
    [difference] = found.differences
    assert (difference.group, difference.against, difference.conclusion) == ("south", "north", "overturned")
    assert difference.naive.high < 0 < difference.corrected.low
    assert covers(difference.corrected, south - north)
    assert "changes the conclusion" in difference.sentence
    assert [group.codes[0].machine for group in found.groups] == pytest.approx(
        list(frame.llm.eq("price").groupby(frame.region).mean())
    )
    assert found.codes[0].corrected.effective_answers > 2000


@pytest.mark.parametrize("share", [0.3, 0.025])
def test_intervals_cover_the_corpus_under_a_stratified_draw(share):
    frame, rng = corpus(items=3000, share=share, alarms=(share / 5, 0.002)), np.random.default_rng(1)
    truth, covered = np.diff(frame.truth.eq("price").groupby(frame.region).mean())[0], []
    columns = {name: (frame[name] == "price") * 1.0 for name in ("llm", "truth")} | {
        "south": frame.region.eq("south") * 1
    }
    data, strata = pd.DataFrame(columns), frame.groupby("llm").indices
    for _ in range(120):
        coded = np.append(rng.choice(strata["price"], 40, False), rng.choice(strata["other"], 360, False))
        data["human"] = data.truth.where(data.index.isin(coded))
        found = shares(data, **COLUMNS, code=1, by="south", strata="llm", target="corpus")
        covered.append(
            [
                covers(found.codes[0].corrected, data.truth.mean()),
                covers(found.differences[0].corrected, truth),
            ]
        )
    assert np.mean(covered, axis=0).min() >= 0.9


def test_useless_labels_give_what_the_humans_alone_would():
    frame = corpus(misses=(0.5, 0.5), alarms=(0.5, 0.5), share=0.05)
    count = frame.human.eq("price").sum()
    corrected = price(frame).codes[0].corrected
    assert (corrected.low, corrected.high) == pytest.approx(
        proportion_confint(count, 400, method="wilson"), abs=0.004
    )


def test_a_machine_that_made_no_error_in_the_sample_is_not_taken_to_be_perfect():
    corrected = price(corpus(misses=(0, 0), alarms=(0, 0)), target="corpus").codes[0].corrected
    assert 0.005 < corrected.high - corrected.value < 0.012


def test_a_census_is_exact_about_its_corpus_and_not_about_the_process():
    frame = corpus(items=500, answers=500)
    exact, wide = (price(frame, target=target).codes[0].corrected for target in ("corpus", "process"))
    assert exact.low == exact.high == wide.value == pytest.approx(frame.truth.eq("price").mean())
    assert wide.effective_answers == pytest.approx(500, rel=0.03)


def test_the_order_of_rows_and_the_kind_of_table_change_nothing(tmp_path):
    frame = corpus()
    expected = price(frame, by="region", signals="age").to_frame("pandas")
    frame.to_csv(tmp_path / "items.csv", index=False)
    for data in (frame.sample(frac=1, random_state=1), polars.from_pandas(frame), tmp_path / "items.csv"):
        pd.testing.assert_frame_equal(price(data, by="region", signals="age").to_frame("pandas"), expected)


def test_the_shares_of_single_codes_sum_to_one_and_the_groups_to_the_whole():
    frame = corpus()
    for column in ("human", "llm"):
        frame[column] = frame[column].mask((frame[column] == "other") & (frame.age > 50), "service")
    found = shares(frame, **COLUMNS, by="region")
    assert sum(each.corrected.value for each in found.codes) == pytest.approx(1)
    parts = [group.population * group.codes[1].corrected.value for group in found.groups]
    assert sum(parts) / found.population == pytest.approx(found.codes[1].corrected.value)


def test_a_sample_picked_by_the_labels_is_refused_until_the_design_is_given():
    frame = corpus(share=0.1)
    picked = frame.groupby("llm").sample(200, random_state=1).index
    frame["human"] = frame.truth.where(frame.index.isin(picked))
    frame["chance"] = 200 / frame.groupby("llm").llm.transform("size")
    with pytest.raises(Invalid, match="not a simple random sample"):
        price(frame)
    by_strata, by_chance = price(frame, strata="llm"), price(frame, probability="chance")
    assert covers(by_strata.codes[0].corrected, frame.truth.eq("price").mean())
    assert by_chance.codes[0].corrected.value == pytest.approx(by_strata.codes[0].corrected.value)
    for filler in (np.nan, 0):
        filled = frame.assign(chance=frame.chance.where(frame.human.notna(), filler))
        assert price(filled, probability="chance").codes == by_chance.codes
    with pytest.raises(Invalid, match="1 / weight"):
        price(frame.assign(chance=1 / frame.chance), probability="chance")


def test_where_the_strata_are_the_labels_it_is_the_stratified_share():
    frame = corpus()
    for column in ("human", "llm"):
        frame[column] = frame[column].mask((frame[column] == "other") & (frame.age > 50), "service")
    coded = frame.dropna(subset="human")
    expected = (
        coded.human.eq("price").groupby(coded.llm).mean()
        @ frame.llm.value_counts(normalize=True).sort_index()
    )
    assert price(frame, strata="llm").codes[0].corrected.value == pytest.approx(expected, abs=1e-9)


def test_strata_with_no_answer_widen_the_share_and_leave_groups_without_one():
    frame = corpus()
    frame.loc[frame.wave == 4, "human"] = None
    found = price(frame, strata="wave", by="wave")
    assert found.left_out_share == pytest.approx(frame.wave.eq(4).mean())
    assert width(found.codes[0].corrected) > found.left_out_share
    assert f"No answer stands for {found.left_out_share:.1%} of the items yet." in str(found)
    assert [group.codes[0].corrected.value is None for group in found.groups] == [False, False, False, True]


def test_a_signal_narrows_the_interval_unless_only_the_answered_rows_have_it():
    frame, rng = corpus(), np.random.default_rng(2)
    frame["confidence"] = np.where(frame.llm == frame.truth, rng.beta(9, 1, 4000), rng.beta(3, 3, 4000))
    frame["second"] = frame.truth.where(rng.random(4000) < 0.95, frame.llm)
    plain = price(frame).codes[0].corrected
    for signal in ("confidence", "second"):
        assert width(price(frame, signals=signal).codes[0].corrected) < 0.85 * width(plain)
    assert price(frame.assign(copy=frame.human), signals="copy").codes[0].corrected == plain


def test_survey_weights_and_clusters_are_used():
    frame = corpus(answers=4000)
    frame["weight"] = np.where(frame.age > 50, 3, 1)
    weighted = price(frame, weights="weight").codes[0]
    assert weighted.corrected.value == pytest.approx(np.average(frame.truth == "price", weights=frame.weight))
    assert weighted.machine == pytest.approx(np.average(frame.llm == "price", weights=frame.weight))
    copies = pd.concat([frame.iloc[:400]] * 9).reset_index()
    ratio = width(price(copies, cluster="index").codes[0].corrected) / width(price(copies).codes[0].corrected)
    assert ratio == pytest.approx(3, rel=0.03)
    assert "too few clusters" in price(frame, cluster="region").codes[0].corrected.reason
    with pytest.raises(Invalid, match="blank or negative for row 7"):
        price(frame.assign(weight=frame.weight.mask(frame.index == 7)), weights="weight")


def test_a_small_group_gets_a_reason_and_a_tiny_one_no_figure_at_all():
    frame = corpus()
    frame.loc[:2, "region"], frame.loc[3:40, "region"], frame.loc[41:300, "region"] = "isle", "coast", None
    found = price(frame, by="region")
    groups = {group.value: group.codes[0] for group in found.groups}
    assert list(groups) == ["coast", "isle", "north", "south", None]
    assert (groups["isle"].machine, groups["isle"].corrected.value) == (None, None)
    assert groups["coast"].machine is not None
    assert "a correction needs 10" in groups["coast"].corrected.reason
    assert [(each.group, each.against) for each in found.differences] == [
        ("coast", "north"),
        ("south", "north"),
    ]
    with pytest.raises(Invalid, match="No value of 'id' is shared"):
        price(frame.assign(id=[f"r{n}" for n in frame.index]), by="id")


@pytest.mark.parametrize(
    ("write", "per"),
    [
        (lambda wave: wave, "step of wave"),
        (lambda wave: f"Week {wave + 7}", "step of wave"),
        (lambda wave: f"2026-0{wave}", "month"),
        (lambda wave: f"{13 + wave}/03/2026", "day"),
        (lambda wave: pd.Timestamp(2026, 1, 1) + pd.Timedelta(weeks=wave), "week"),
    ],
)
def test_waves_and_dates_have_a_trend(write, per):
    frame = corpus(answers=4000)
    slope = np.polyfit(frame.wave, frame.truth == "price", 1)[0]
    [trend] = price(frame.assign(wave=frame.wave.map(write)), by="wave").trends
    assert (trend.per, trend.corrected.value) == (per, pytest.approx(slope, rel=0.1))


def test_many_dates_and_many_numbers_are_grouped():
    frame = corpus()
    frame["day"] = pd.Timestamp(2026, 1, 1) + pd.to_timedelta(frame.index % 365, "D")
    assert [group.value for group in price(frame, by="day").groups] == [f"2026-{n:02}" for n in range(1, 13)]
    ranges = price(frame, by="spend").groups
    assert [group.population for group in ranges] == pytest.approx([800] * 5, abs=5)
    assert price(frame, by="region").trends == []


def test_a_numbers_mean_is_freed_of_the_judges_lean():
    frame = corpus()
    frame["llm"] = frame.spend + 12 + np.random.default_rng(3).normal(0, 3, 4000)
    frame["human"] = frame.spend.where(frame.human.notna())
    [mean] = shares(frame, **COLUMNS).codes
    assert (mean.code, mean.machine) == ("mean", pytest.approx(frame.llm.mean()))
    assert covers(mean.corrected, frame.spend.mean())
    assert mean.corrected.effective_answers > 1500


@pytest.mark.parametrize(
    ("answer", "label", "code"),
    [
        ({"price": 1.0, "other": 0.0}, {"price": True, "other": False}, 1),
        ({"price": "Yes", "other": "No"}, {"price": " yes", "other": "NO"}, "yes"),
        ({"price": ["price", "fees"], "other": []}, {"price": "fees|price", "other": "[]"}, "price"),
    ],
)
def test_codes_are_read_however_they_are_written(answer, label, code):
    frame = corpus()
    other = shares(
        frame.assign(human=frame.human.map(answer), llm=frame.llm.map(label)), **COLUMNS, code=code
    )
    assert other.codes[0].corrected.value == pytest.approx(price(frame).codes[0].corrected.value, abs=1e-4)


def test_long_ids_are_not_rounded_together():
    frame = corpus().assign(author=np.arange(4000) // 4)
    long = frame.assign(author=frame.author + 10**18, wave=frame.wave + 10**18)
    assert price(long, cluster="author").codes == price(frame, cluster="author").codes
    assert [group.value for group in price(long, by="wave").groups] == [str(10**18 + n) for n in (1, 2, 3, 4)]


def test_groups_keep_a_frames_own_order_and_are_named_by_its_values():
    frame = corpus()
    bands = price(
        frame.assign(age=pd.cut(frame.age, [-9, 40, 50, 200], labels=["young", "mid", "old"])), by="age"
    )
    assert [group.value for group in bands.groups] == ["young", "mid", "old"]
    for column, value, name in [(frame.age > 45, True, "1"), (frame.wave * 1.0, 2.0, "2")]:
        assert price(frame.assign(by=column), by="by", against=value).differences[0].against == name


def test_chances_may_stand_for_labels_even_when_no_answer_has_the_code():
    frame = corpus()
    frame["llm"] = np.where(frame.llm == "price", 0.9, 0.1)
    frame["human"] = frame.human.map({"price": 1, "other": 0})
    [share] = shares(frame, **COLUMNS, code=1).codes
    assert share.machine == pytest.approx(frame.llm.mean())
    assert covers(share.corrected, frame.truth.eq("price").mean())
    [none] = shares(frame.assign(human=frame.human * 0), **COLUMNS).codes
    assert none.corrected.high == pytest.approx(proportion_confint(0, 400, method="wilson")[1], rel=0.3)


def test_labels_on_only_some_items_are_said_to_be():
    frame = corpus()
    found = price(frame.assign(llm=frame.llm.where(frame.human.notna())), strata="wave")
    assert found.notes == ["Only 400 of the 4,000 items have a label, and the uncorrected result is theirs."]
    assert found.codes[0].corrected.effective_answers == pytest.approx(400, rel=0.05)


def test_mistakes_are_named():
    frame = corpus()
    for options, words in [
        ({"data": frame.assign(llm=frame.llm.map({"price": "a", "other": "b"}))}, "same way in both"),
        ({"data": frame.assign(human=None)}, "has no answers"),
        ({"by": "regoin"}, "regoin"),
        ({"code": "cost"}, "'cost' is not a code"),
        ({"target": "population"}, "'process', 'corpus'"),
        ({"signals": "human"}, "holds the answers"),
        ({"by": "region", "against": "west"}, "'west' is not a group"),
    ]:
        with pytest.raises(Invalid, match=words):
            shares(**{"data": frame, **COLUMNS, **options})
    with pytest.raises(TypeError, match="'clusters' is not an option"):
        price(frame, clusters="wave")


def test_politeness_is_corrected_to_the_crowds_share(shared):
    frame = pd.read_csv(shared / "data/politeness-gpt4o/items.csv")
    frame["human"] = frame.human.where(frame.index.isin(frame.sample(400, random_state=1).index))
    [polite] = shares(frame, human="human", machine="gpt4o", code="polite", signals="gpt4o_confidence").codes
    assert polite.machine == pytest.approx(0.7354, abs=1e-4)
    assert covers(polite.corrected, 0.5)
    assert polite.corrected.effective_answers > 460


def test_identical_numbers_on_an_open_scale_give_a_reason_and_not_an_exact_figure():
    data = {
        "h": [5.5] * 40 + [None] * 60,
        "m": [5.5 + n % 7 / 3 for n in range(100)],
        "week": [1, 2, 3, 4] * 25,
    }
    found = shares(data, human="h", machine="m", by="week")
    assert "same number" in found.codes[0].corrected.reason
    assert {
        value for row in found.records() for name, value in row.items() if name.startswith("corrected")
    } <= {None}
