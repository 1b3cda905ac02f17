import numpy as np
import pytest

from blindpair import regress, shares
from tests.findings.corpora import COLUMNS, corpus, width
from tests.findings.test_routes import NETTED, add, code, survey
from tests.support.files import upload
from tests.support.project import Project, ok, question, refused

EVEN = {"misses": (0.14, 0.14), "alarms": (0.06, 0.06)}
"""Kappa is 0.8."""


def with_columns(frame):
    """Shops differ in how often price comes up."""
    order = np.argsort(frame.truth.eq("price") + np.random.default_rng(0).normal(0, 2, len(frame)))
    return frame.assign(shop=np.argsort(order) // 100, weight=frame.wave)


def load(server, **settings):
    project = Project(server, question(codes=NETTED), **settings)
    frame = with_columns(corpus(**EVEN)).drop(columns=["truth", "human"]).rename(columns={"llm": "reason"})
    ok(
        upload(
            project, "items", frame.assign(text="An answer").rename_axis("id").to_csv(), run="r", model="m"
        )
    )
    return project


@pytest.fixture(scope="module")
def planned(server):
    return load(server)


def plan(project, size=400, **finding):
    return project.post(
        "/plan", run="r", size=size, method="simple", kappa=0.8, finding={"code": "price"} | finding
    )


def seen_half_width(**asked):
    def estimate(frame):
        if "predictors" in asked:
            return regress(frame, **COLUMNS, code="price", **asked).terms[1].corrected
        found = shares(frame, **COLUMNS, code="price", **asked)
        return (found.differences or found.codes)[0].corrected

    return np.mean([width(estimate(with_columns(corpus(seed, **EVEN)))) / 2 for seed in range(10)])


@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"by": "region"},
        {"by": "region", "target": "corpus", "weights": "weight"},
        {"predictors": ["age", "region"]},
        {"predictors": ["region", "age"], "model": "logistic"},
        {"predictors": ["age"], "outcome": "spend"},
        {"predictors": [], "outcome": "left", "model": "logistic", "target": "corpus"},
    ],
    ids=str,
)
def test_the_planned_precision_is_the_one_that_comes(planned, asked):
    expected = ok(plan(planned, **asked))["expected"]["finding"]
    assert expected == pytest.approx(seen_half_width(**asked), rel=0.12)


def test_a_plan_allows_for_the_projects_clusters(server, planned):
    clustered = ok(plan(load(server, cluster="shop")))["expected"]["finding"]
    assert clustered == pytest.approx(seen_half_width(cluster="shop"), rel=0.2)
    assert clustered > 1.2 * ok(plan(planned))["expected"]["finding"]


def test_a_regression_gets_the_answers_that_its_precision_needs(planned):
    asked = {"predictors": ["region"], "model": "logistic"}
    sizes = [ok(plan(planned, **asked, half_width=wanted))["size"] for wanted in (0.4, 0.2)]
    assert sizes[1] > 4 * sizes[0]
    assert ok(plan(planned, sizes[1], **asked))["expected"]["finding"] <= 0.2
    assert ok(plan(planned, sizes[1] - 10, **asked))["expected"]["finding"] > 0.2


def test_a_second_samples_plan_counts_the_first_ones_answers(project):
    frame = survey(1500, **EVEN)
    add(project, frame)
    coder, asked = project.coder(), {"run": "run-1", "kappa": 0.8, "size": 100}
    alone = ok(project.post("/plan", **asked, finding={"code": "price"}))["expected"]["finding"]
    code(project, frame, "first", coder, size=200)
    together = ok(project.post("/plan", **asked, finding={"code": "price"}))["expected"]["finding"]
    code(project, frame, "second", coder, size=100)
    [found] = ok(project.get("/shares", code="price"))["codes"]
    assert together == pytest.approx((found["corrected"]["high"] - found["corrected"]["low"]) / 2, rel=0.15)
    assert together < 0.75 * alone


def test_a_number_is_planned_in_its_own_units(server):
    project, frame = (
        Project(server, {"id": "score", "kind": "number", "minimum": 0, "maximum": 100}),
        survey(1000),
    )
    noise = np.random.default_rng(0).normal(0, 12 * 0.6, 1000)
    frame = frame.assign(llm=frame.age, truth=45 + 0.8 * (frame.age - 45) + noise).drop(columns="age")
    add(project, frame)
    human = frame.truth.where(np.arange(1000) < 200)
    for asked in ({"predictors": ["region"]}, {"predictors": [], "outcome": "spend"}):
        reply = ok(project.post("/plan", run="run-1", size=200, method="simple", kappa=0.8, finding=asked))
        found = regress(frame.assign(human=human), **COLUMNS, **asked).terms[1].corrected
        assert reply["expected"]["finding"] == pytest.approx(width(found) / 2, rel=0.2)
    project.add_run(dict.fromkeys(frame.index, "high"), "words")
    refused(project.post("/plan", run="words", finding={"outcome": "spend"}), 422, "None of the run's labels")


def test_a_net_is_planned_as_its_codes_are(planned):
    assert ok(plan(planned, code="Cost"))["expected"] == ok(plan(planned))["expected"]


def test_a_finding_that_would_get_no_figure_gets_no_precision(planned):
    for asked in ({"by": "wave"}, {"predictors": ["wave"], "categorical": ["wave"]}):
        reply = ok(plan(planned, 50, **asked))
        assert reply["expected"]["finding"] is None
        assert "too few answers for the finding" in " ".join(reply["notes"])
    refused(plan(planned, predictors=["wave", "weight"]), 422, "collinearity")
    refused(plan(planned, predictors=["height"]), 422, "'height'")
    refused(plan(planned, predictors=["age"], by="region"), 422, "not both")
    refused(plan(planned, by="region", against="west"), 422, "'west' is not a group")
