"""Pilot rounds, the gate for a changed run, and waves with their alarm."""

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.reports.studies import Document, caveats, checklist, mostly, truth, unmet
from tests.support.files import upload
from tests.support.project import Project, ok, question, refused


def test_a_pilot_shows_which_codes_to_mend_and_the_annex_reports_its_rounds(project):
    labels = truth(150)
    project.add_items(labels)
    project.draw("first", size=60, double_coded=60, threshold=0.8)
    one, two = project.coder("one"), project.coder("two")
    seen = one.code(labels)
    assert ok(project.get("/samples/first/pilot"))["outcome"] == "pending"
    two.code(lambda item: labels[item].replace("service", "price"))
    pilot = ok(project.get("/samples/first/pilot"))
    confused = sum(labels[item] == "service" for item in seen)
    assert (pilot["outcome"], pilot["target"]) == ("fail", 0.8)
    assert (pilot["codes"][0]["code"], pilot["codes"][0]["uses"]) == ("service", confused)
    assert pilot["codes"][-1]["agreement"]["value"] == 1
    assert [(set(each["codes"]), each["items"]) for each in pilot["pairs"]] == [
        ({"price", "service"}, confused)
    ]
    assert unmet(project, "first") == {"target"}

    defined = {"id": "service", "label": "service", "definition": "How staff behaved."}
    ok(project.put("/codeframe", questions=[question(codes=["price", defined, "other"])]))
    project.draw("second", size=60, double_coded=60, threshold=0.8)
    for coder in (one, two):
        coder.code(labels)
    rounds = ok(project.get("/samples/second/pilot"))["rounds"]
    assert [(each["sample"], each["outcome"]) for each in rounds] == [("first", "fail"), ("second", "pass")]
    assert rounds[1]["changes"] == ["the codeframe changed (redefined “service”)"]
    assert project.agreement("second")["answer"]["goal"] == "reliability"
    assert unmet(project, "second") == set()

    project.add_run(labels)
    project.draw(run="run-1", size=10)
    assert "2 rounds of coding with no machine" in checklist(project)["methods"]
    assert list(Document(project, "markdown").table("Round")) == ["first", "second"]


@pytest.fixture(scope="module")
def imported(server):
    """Imported answers to half of the items, and a run with a few mistakes."""
    project, labels = Project(server), truth(240)
    project.add_items(labels, meta={"secret": "x"})
    project.add_run(mostly(labels))
    rows = [f"{item},a,{code}" for item, code in truth(120).items()]
    sheet = "\n".join(["id,coder,reason", *rows])
    ok(upload(project, "answers", sheet, sample="s", run="run-1"))
    return project


@pytest.mark.parametrize(
    ("name", "labels", "outcome"),
    [
        ("identical", mostly(truth(240)), "pass"),
        ("better", truth(120), "pass"),
        ("constant", truth(240, ["price"]), "fail"),
        ("as-good", mostly(truth(240), 8), "inconclusive"),
        ("only-the-easy-items", truth(100), "inconclusive"),
    ],
)
def test_the_gate_and_the_table_decide_alike_and_each_use_is_counted(imported, name, labels, outcome):
    imported.add_run(labels, id=name)
    table = ok(imported.get("/samples/s/runs"))
    gate = ok(imported.post("/samples/s/gate", run=name, against="run-1"))
    row = table["runs"][-1]
    assert (gate["outcome"], row["outcome"], row["difference"]) == (outcome, outcome, gate["difference"])
    assert (
        gate["gate_uses"] == table["gate_uses"] + 1 == ok(imported.get("/samples/s/comparison"))["gate_uses"]
    )
    assert f"used {gate['gate_uses']} time" in caveats(imported)["gate_used"]
    coded = [item for item in truth(120) if item in labels]
    kappa = cohen_kappa_score([truth(120)[item] for item in coded], [labels[item] for item in coded])
    assert row["estimate"]["value"] == pytest.approx(kappa)


def test_only_a_lead_can_list_the_coded_items_and_gets_no_answers(imported):
    first = ok(imported.get("/samples/s/items", limit=100))
    rest = ok(imported.get("/samples/s/items", cursor=first["next_cursor"]))
    assert [item["id"] for item in first["items"] + rest["items"]] == list(truth(120))
    assert not any(word in str(first) for word in ("price", "secret"))
    refused(imported.member("submitter").get(f"{imported.path}/samples/s/items"), 403)
    assert "revealed" not in {entry["action"] for entry in ok(imported.get("/audit"))["entries"]}


class Weeks:
    """A project that gains a week of items at a time, each with a run of its own."""

    def __init__(self, project):
        self.project, self.coder, self.answers, self.week = project, project.coder(), {}, 0

    def add(self, size, wrong_every, model="model-1"):
        self.week += 1
        labels = {f"{self.week}-{item}": code for item, code in truth(size).items()}
        self.answers |= labels
        self.project.add_items(labels, meta={"week": self.week})
        self.project.add_run(mostly(labels, wrong_every), id=f"run-{self.week}", model=model)

    def check(self, most=1000, **design):
        where = {"week": [self.week]}
        self.project.draw(f"w{self.week}", run=f"run-{self.week}", where=where, double_coded=0, **design)
        self.coder.code(self.answers, most)
        return self.trend()

    def trend(self):
        return ok(self.project.get("/trend"))


def test_waves_are_unchecked_until_coded_and_a_fall_raises_an_alarm_that_a_full_pass_clears(project):
    weeks = Weeks(project)
    assert (weeks.trend()["points"], weeks.trend()["alarm"]) == ([], None)
    weeks.add(210, 10)
    weeks.check()
    weeks.add(50, 10)
    assert weeks.trend()["unchecked"] == {
        "items": 50,
        "column": "week",
        "waves": [{"value": "2", "items": 50}],
    }
    trend = weeks.check(goal="drift")
    assert (trend["unchecked"]["items"], trend["alarm"]) == (0, None)
    assert project.agreement("w2")["answer"]["title"] == "No sign of a fall in agreement"

    weeks.add(50, 2, model="model-2")
    weeks.coder = project.coder("newcomer")
    assert weeks.check(most=49, goal="drift")["alarm"] is None
    weeks.coder.code(weeks.answers)
    trend = weeks.trend()
    assert (trend["alarm"]["sample"], trend["alarm"]["baseline"]) == ("w3", "w1")
    assert [point["changes"] for point in trend["points"]] == [
        [],
        [],
        ["the model changed to “model-2”", "other coders gave most of the answers"],
    ]
    assert "the change may be theirs" in trend["alarm"]["reason"]
    assert project.get("/charts/trend").text.count("chart-alarm") == 3
    standing = [each["answer"] for each in ok(project.get("/standing"))["samples"]]
    assert [(each["outcome"], each["stale"]) for each in standing] == [("pass", False)] * 2 + [
        ("fail", False)
    ]
    assert "210 items where “week” is “1”" in standing[0]["covers"]

    weeks.add(210, 20, model="model-3")
    trend = weeks.check()
    assert ([point["role"] for point in trend["points"]], trend["alarm"]) == (
        ["baseline", "wave", "wave", "baseline"],
        None,
    )


def test_a_trend_with_no_baseline_yet_is_drawn(project):
    weeks = Weeks(project)
    weeks.add(20, 5)
    assert [point["role"] for point in weeks.check()["points"]] == ["wave"]
    drawn = project.get("/charts/trend")
    assert (drawn.status_code, "dashed line" in drawn.text) == (200, False)


def test_neither_closing_a_wave_early_nor_withdrawing_it_hides_a_fall(project):
    weeks = Weeks(project)
    weeks.add(90, 30)
    weeks.check()
    weeks.add(90, 2)
    weeks.check(most=3, goal="drift", size=60)
    ok(project.post("/samples/w2/close"))
    assert weeks.trend()["unchecked"]["items"] == 90

    ok(project.post("/samples/w2/reopen"))
    weeks.coder.code(weeks.answers)
    trend = weeks.trend()
    assert (trend["alarm"]["sample"], trend["unchecked"]["items"]) == ("w2", 0)
    ok(project.request("DELETE", "/samples/w2"))
    weeks.add(30, 30)
    weeks.check(goal="drift")
    methods, figure = checklist(project, "w3")["methods"], trend["points"][1]["estimate"]["value"]
    assert f"since withdrawn, drawn to check for a fall, where agreement was {figure:.2f}" in methods
    assert "no alarm" not in methods


def test_answers_that_cannot_be_compared_with_their_run_do_not_block_the_projects_standing(project):
    project.add_items(truth(6))
    project.add_run(truth(6))
    ok(project.put("/codeframe", questions=[question(codes=["yes", "no"])]))
    rows = [f"{item},bob,{code}" for item, code in truth(6, ["yes", "no"]).items()]
    sheet = "\n".join(["id,coder,reason", *rows])
    ok(upload(project, "answers", sheet, sample="s", run="run-1"))
    project.draw("pilot")
    assert [each["sample"] for each in ok(project.get("/standing"))["samples"]] == ["pilot"]


def test_a_first_new_wave_is_known_by_the_column_that_sets_it_apart(project):
    def add(week):
        items = [
            {"id": f"{week}-{n}", "text": "a", "meta": {"row": f"{week}-{n}", "region": n % 2, "week": week}}
            for n in range(10)
        ]
        ok(project.post("/items", items=items))
        project.add_run({item["id"]: "price" for item in items})

    add(1)
    project.draw(run="run-1", double_coded=0)
    project.coder().code(lambda _text: "price")
    add(2)
    unchecked = ok(project.get("/trend"))["unchecked"]
    assert unchecked == {"items": 10, "column": "week", "waves": [{"value": "2", "items": 10}]}
