import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.findings.corpora import corpus
from tests.support.files import download, upload
from tests.support.project import Project, ok, question, refused

NETTED = [{"id": "price", "parent": "Cost"}, {"id": "fees", "parent": "Cost"}, {"id": "other"}]


def survey(items, **options):
    frame = corpus(items=items, answers=0, **options).drop(columns="human")
    return frame.set_axis([f"i{number}" for number in frame.index])


def add(project, frame, run="run-1"):
    meta = frame.drop(columns=["truth", "llm"]).astype(str).to_dict("index")
    ok(project.post("/items", items=[{"id": id, "text": id, "meta": meta[id]} for id in frame.index]))
    project.add_run(frame.llm.to_dict(), run)


def code(project, frame, sample, coder, **design):
    project.draw(sample, **{"run": "run-1", "double_coded": 0, **design})
    return coder.code(frame.truth.to_dict())


def price(reply):
    return next(each for each in reply["codes"] if each["code"] == "price")


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def analysis(project, **params):
    return pd.read_parquet(io.BytesIO(download(project, "/exports/analysis", format="parquet", **params)))


@pytest.fixture(scope="module")
def frame():
    frame = survey(3000)
    for column in ("truth", "llm"):
        frame[column] = frame[column].mask((frame[column] == "other") & (frame.age < 35), "fees")
    return frame


@pytest.fixture(scope="module")
def study(server, frame):
    project = Project(server, question(codes=NETTED))
    add(project, frame)
    code(project, frame, "s", project.coder(), size=240)
    return project


def test_shares_by_group_have_both_results_for_codes_and_nets(study, frame):
    reply = ok(study.get("/samples/s/shares", by="region"))
    assert (reply["run"], reply["samples"], reply["coded"]) == ("run-1", ["s"], 240)
    for group, (name, rows) in zip(reply["groups"], frame.groupby("region"), strict=True):
        assert (group["value"], group["population"]) == (name, len(rows))
        assert price(group)["machine"] == pytest.approx(rows.llm.eq("price").mean())
        assert covers(price(group)["corrected"], rows.truth.eq("price").mean())
        values = [each["corrected"]["value"] for each in group["codes"]]
        assert group["nets"][0]["corrected"]["value"] == pytest.approx(sum(values[:2]))
    assert ok(study.get("/shares", by="region")) == reply


def test_plain_means_and_statsmodels_on_the_analysis_export_give_our_estimates(study):
    data = analysis(study).rename(columns={"reason_corrected_price": "q"})
    assert (len(data), data.reason_human.count()) == (3000, 240)
    assert (1 / data.reason_inclusion_probability[data.reason_human.notna()]).sum() == pytest.approx(3000)
    for by in ("region", "wave"):
        groups = ok(study.get("/samples/s/shares", by=by))["groups"]
        assert list(data.groupby(by).q.mean()) == pytest.approx(
            [price(each)["corrected"]["value"] for each in groups]
        )

    def ours(**model):
        terms = ok(study.post("/samples/s/regression", code="price", **model))["terms"]
        return pytest.approx([term["corrected"]["value"] for term in terms], abs=1e-6)

    assert list(smf.ols("q ~ region + age", data).fit().params) == ours(predictors=["region", "age"])
    logistic = smf.gee("q ~ region + age", np.arange(3000) // 300, data, family=sm.families.Binomial())
    assert list(logistic.fit(start_params=np.zeros(3)).params) == ours(
        predictors=["region", "age"], model="logistic"
    )
    # As a predictor, the code is 1 with the weight q and 0 with the rest.
    x = [np.column_stack([np.ones(3000), np.full(3000, value), data.age]) for value in (1, 0)]
    x, y, weight = np.vstack(x), np.tile(data.spend, 2), np.append(data.q, 1 - data.q)
    assert list(np.linalg.solve(x.T * weight @ x, x.T * weight @ y)) == ours(
        predictors=["age"], outcome="spend"
    )


def test_bad_requests_are_told_what_to_mend(study):
    refused(study.get("/samples/s/shares", by="county"), 422, "'county'", "'region'")
    refused(study.get("/samples/s/shares", weights="region"), 422, "the item 'i0'")
    refused(study.post("/samples/s/regression", predictors=["age"]), 422, "'price', 'fees'")
    refused(study.post("/samples/s/regression", code="price", predictors=["age", "age"]), 422, "twice")
    refused(study.post("/regression", code="price", outcome="age", model="logistic"), 422, "0 or 1")


def test_a_kept_finding_is_in_the_annex_until_it_is_removed(study):
    asked = {"shares": {"code": "price", "by": "region"}}
    kept = ok(study.post("/findings", **asked))
    assert ok(study.post("/findings", **asked)) == kept == ok(study.get("/findings"))["findings"][0]
    assert [row["name"] for row in kept["rows"]] == ["north", "south", "All items"]
    assert "Egami" in kept["method"]

    def annex():
        return download(study, "/samples/s/report", format="markdown").decode()

    assert kept["title"] in annex()
    refused(study.post("/findings", shares={"by": "county"}), 422, "'county'")
    ok(study.request("DELETE", f"/findings/{kept['id']}"))
    assert kept["title"] not in annex()


def test_a_run_that_copies_the_answers_changes_no_corrected_figure(server):
    project, frame = Project(server), survey(600)
    add(project, frame)
    coder = project.coder()
    coded = code(project, frame, "s", coder, size=200)
    before = ok(project.get("/samples/s/shares"))
    copied = frame.truth.where(frame.index.isin(coded), "price")
    project.add_run(copied.to_dict(), "tuned")
    after = ok(project.get("/samples/s/shares", run="tuned"))
    assert price(after)["machine"] == pytest.approx(copied.eq("price").mean())
    assert price(after)["corrected"] == price(before)["corrected"]
    assert "could have been tuned" in after["notes"][0]

    code(project, frame, "fresh", coder, run="tuned", size=100)
    truth = frame.truth.eq("price").mean()
    fresh, both = (
        price(ok(project.get(path, target="corpus")))["corrected"]
        for path in ("/samples/fresh/shares", "/shares")
    )
    assert covers(fresh, truth)
    assert covers(both, truth)
    assert analysis(project).reason_corrected_price.mean() == pytest.approx(both["value"])


def test_a_column_that_was_added_after_the_answers_is_no_signal(server):
    project, frame = Project(server), survey(600)
    add(project, frame)
    coded = code(project, frame, "s", project.coder(), size=200)
    before = ok(project.get("/samples/s/shares"))
    final = frame.truth.where(frame.index.isin(coded), frame.llm)
    ok(
        project.request(
            "PATCH", "/items", json={"items": [{"id": id, "meta": {"final": c}} for id, c in final.items()]}
        )
    )
    assert ok(project.get("/samples/s/shares")) == before


def test_findings_span_the_waves_each_with_its_own_weights(server):
    project = Project(server)
    coder = project.coder()
    waves = [survey(size, seed=size, share=share) for size, share in ((900, 0.15), (300, 0.4), (200, 0.6))]
    for number, wave in enumerate(waves, 1):
        wave.index, wave["wave"] = [f"{id}w{number}" for id in wave.index], number
        add(project, wave, f"run-{number}")
        if number == 3:
            assert "200 items" in ok(project.get("/shares"))["notes"][0]
        code(project, wave, f"w{number}", coder, run=f"run-{number}", size=60, where={"wave": [str(number)]})
    reply = ok(project.get("/shares", by="wave", code="price"))
    assert (reply["samples"], reply["population"], reply["notes"]) == (["w1", "w2", "w3"], 1400, [])
    for group, wave in zip(reply["groups"], waves, strict=True):
        alone = price(ok(project.get(f"/samples/w{group['value']}/shares")))
        assert price(group)["corrected"]["value"] == pytest.approx(alone["corrected"]["value"])
        assert price(group)["machine"] == pytest.approx(wave.llm.eq("price").mean())
    assert reply["trends"][0]["corrected"]["low"] > 0


def test_coders_have_an_equal_say_as_in_the_samples_own_figures(project):
    labels = {f"i{number}": "price" if number % 2 else "other" for number in range(800)}
    project.draw_from(labels, size=120, double_coded=60)
    quick, slow = project.coder("quick"), project.coder("slow")
    quick.code(labels)
    slow.code(lambda _: "price")
    corrected = price(ok(project.get("/samples/s/shares")))["corrected"]["value"]
    assert corrected == pytest.approx(0.75, abs=0.02)


def test_what_is_not_an_answer_has_no_code(project):
    truth = {f"i{n}": "junk" if n % 5 == 0 else "other" if n % 5 == 1 else "price" for n in range(600)}
    project.draw_from(
        {id: "price" if code == "price" else "other" for id, code in truth.items()}, size=100, double_coded=0
    )
    coder = project.coder()
    while served := coder.next():
        answer = truth[served["text"]]
        ok(
            coder.answer(served, None, skip="not_an_answer")
            if answer == "junk"
            else coder.answer(served, answer)
        )
    reply = ok(project.get("/samples/s/shares"))
    assert covers(reply["not_an_answer"], 0.2)
    assert covers(reply["codes"][2]["corrected"], 0.2)
    assert reply["codes"][2]["corrected"]["high"] < reply["codes"][2]["machine"]


def test_a_code_that_no_coder_was_offered_has_no_corrected_share(project):
    project.draw_from({f"i{number}": "price" for number in range(20)}, double_coded=0)
    project.coder().code(lambda _: "price")
    ok(project.put("/codeframe", questions=[question(codes=["price", "service", "other", "fees"])]))
    project.add_run({f"i{number}": "fees" for number in range(20)}, "later")
    fees = ok(project.get("/samples/s/shares", run="later"))["codes"][3]
    assert (fees["machine"], fees["corrected"]["value"]) == (1, None)
    assert "no coder" in fees["corrected"]["reason"]


def test_answers_that_came_in_the_items_own_sheet_do_not_predict_themselves(server):
    project, frame = Project(server), corpus(items=2000)
    frame = frame.set_axis([f"i{number}" for number in frame.index])
    add(
        project,
        frame.assign(
            final=frame.human.fillna(frame.llm),
            human=frame.human.map({"price": "1", "other": "2"}).fillna(""),
        ),
    )
    ok(upload(project, "answers", frame.human.dropna().rename_axis("id").to_csv(), sample="s", run="run-1"))
    reply = ok(project.get("/samples/s/shares", by="region", target="corpus"))
    south = price(reply["groups"][1])["corrected"]
    assert covers(south, frame[frame.region == "south"].truth.eq("price").mean())
    assert south["high"] - south["low"] > 0.04


@pytest.mark.parametrize("whole", [True, False])
def test_imported_strata_are_used_whether_or_not_the_project_holds_their_other_items(project, whole):
    frame = survey(2000, share=0.1)
    picked = frame.groupby("llm").sample(100, random_state=1)
    add(project, frame if whole else picked)
    sheet = pd.DataFrame(
        {"A": picked.truth, "stratum": picked.llm, "population": picked.llm.map(frame.llm.value_counts())}
    )
    ok(upload(project, "answers", sheet.rename_axis("id").to_csv(), sample="s", run="run-1"))
    found = price(ok(project.get("/samples/s/shares")))
    assert found["machine"] == pytest.approx(frame.llm.eq("price").mean())
    weighted = np.average(picked.truth == "price", weights=sheet.population)
    assert found["corrected"]["value"] == pytest.approx(weighted, abs=0.02 if whole else 1e-9)


def test_a_study_whose_items_were_all_erased_keeps_its_shares(project):
    labels = {f"i{number}": "other" if number % 4 else "price" for number in range(200)}
    project.draw_from(labels, size=30, double_coded=0)
    project.coder().code(labels)
    ok(project.post("/items/withdraw", items=list(labels), erase=True))
    reply = ok(project.get("/samples/s/shares"))
    assert (reply["population"], price(reply)["corrected"]["value"]) == (200, pytest.approx(0.25))


def test_a_number_question_has_a_mean_and_a_regression(server):
    project = Project(server, {"id": "score", "kind": "number", "minimum": 0, "maximum": 100})
    frame = survey(800)
    frame = frame.assign(truth=frame.age, llm=(frame.age + 12 + frame.wave).clip(0, 100)).drop(columns="age")
    add(project, frame)
    code(project, frame, "s", project.coder(), size=80)
    [mean] = ok(project.get("/samples/s/shares"))["codes"]
    assert (mean["code"], mean["machine"]) == ("mean", pytest.approx(frame.llm.mean()))
    assert covers(mean["corrected"], frame.truth.mean())
    wave = ok(project.post("/samples/s/regression", predictors=["wave"]))["terms"][1]
    assert wave["naive"]["value"] - wave["corrected"]["value"] == pytest.approx(1, abs=0.05)
    data = analysis(project)
    assert data.score_corrected.mean() == pytest.approx(mean["corrected"]["value"])
    assert list(data.score_machine) == list(frame.llm)


def test_a_numbers_findings_are_about_the_items_that_are_answers(server):
    """The machine gives 0 to a text that says nothing, and a fifth of those from the south do."""
    project = Project(server, {"id": "score", "kind": "number", "minimum": 0, "maximum": 100})
    frame = survey(1000)
    junk = frame.region.eq("south") & (np.arange(1000) % 5 == 0)
    frame = frame.assign(truth=(frame.age + 20).mask(junk), llm=(frame.age + 15).mask(junk, 0)).drop(
        columns="age"
    )
    add(project, frame)
    project.draw(run="run-1", size=300, double_coded=0)
    coder = project.coder()
    while served := coder.next():
        skip = {"skip": "not_an_answer"} if junk[served["text"]] else {}
        ok(coder.answer(served, None if skip else frame.truth[served["text"]], **skip))
    reply = ok(project.get("/samples/s/shares", by="region", target="corpus"))
    overall, means = reply["codes"][0]["corrected"], frame.groupby("region").truth.mean()
    assert overall["value"] == pytest.approx(frame.truth.mean(), abs=1)
    assert covers(reply["groups"][1]["codes"][0]["corrected"], means["south"])
    assert "are not an answer" in reply["notes"][0]
    data = analysis(project)
    assert data.score_corrected.mean() == pytest.approx(overall["value"])
    value, void = data[data.region == "south"][["score_corrected", "score_corrected_(not an answer)"]].mean()
    in_south = reply["groups"][1]["codes"][0]["corrected"]["value"]
    assert (value - void * overall["value"]) / (1 - void) == pytest.approx(in_south)
    south = ok(project.post("/samples/s/regression", predictors=["region"], target="corpus"))["terms"][1]
    for end in ("value", "low", "high"):
        assert south["corrected"][end] == pytest.approx(reply["differences"][0]["corrected"][end], abs=0.15)


def test_the_total_does_not_give_away_a_label_whose_answer_is_due(project):
    frame = survey(60).astype({"age": str})
    frame.loc["i0", ["region", "age"]] = "west", "NA"
    add(project, frame)
    project.draw(run="run-1", method="census", double_coded=0)

    def shown():
        groups = ok(project.get("/samples/s/shares", by="region"))["groups"]
        terms = ok(project.post("/samples/s/regression", code="price", predictors=["age"]))["terms"]
        figures = [price(group) for group in groups], terms
        return [sum(each["naive"]["value"] is not None for each in kind) for kind in figures]

    assert shown() == [1, 1]
    project.coder().code(frame.truth.to_dict())
    assert shown() == [2, 2]


def test_a_project_with_no_answers_is_told_to_get_some(project):
    refused(project.get("/shares"), 409, "Draw a sample")
    project.draw_from({f"i{number}": "price" for number in range(30)})
    assert price(ok(project.get("/shares")))["corrected"]["reason"] == "No item here has a human answer yet."
    refused(project.get("/exports/analysis"), 409, "no corrected values")
