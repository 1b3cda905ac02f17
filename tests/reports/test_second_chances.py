"""A pass says what came before it, what it covers and what has changed since."""

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.reports.studies import (
    FORMATS,
    Document,
    annex,
    caveats,
    checklist,
    coded_study,
    mostly,
    truth,
    unmet,
)
from tests.support.files import upload
from tests.support.project import Project, ok, question


def kinds(project, effect, sample="s"):
    return [each["kind"] for each in project.agreement(sample)["notices"] if each["effect"] == effect]


def test_an_earlier_fail_is_given_with_its_threshold(project):
    labels = truth(90)
    project.draw_from(mostly(labels, 2), size=30, double_coded=0, threshold=0.85)
    coder = project.coder()
    coder.code(labels)
    project.add_run(mostly(labels, 2), id="renamed")
    project.draw("again", run="renamed", size=30, double_coded=0, threshold=0.1)
    coder.code(labels)
    methods = checklist(project, "again")["methods"]
    assert "“s” of the run “run-1”, where the verdict at the threshold of 0.85 was a fail" in methods
    assert "fixed before coding" not in methods
    ok(project.request("DELETE", "/samples/s"))
    assert (
        "since withdrawn, where the verdict at the threshold of 0.85"
        in checklist(project, "again")["methods"]
    )


def test_what_no_sample_rests_on_leaves_no_mark(project):
    coded_study(project)
    before = checklist(project)
    project.draw("mistake", run="run-1", size=6)
    project.add_items(["stray"])
    project.add_run(truth(30), id="wrong-file", model="model-2")
    assert kinds(project, "stale") == ["newer_run", "items_added"]
    ok(project.request("DELETE", "/samples/mistake"))
    ok(project.post("/items/withdraw", items=["stray"]))
    ok(project.request("DELETE", "/runs/wrong-file"))
    assert (checklist(project), project.agreement()["runs_tried"]) == (before, 1)


def test_a_deleted_run_that_was_scored_still_counts_as_tried(project):
    coded_study(project)
    project.add_run(truth(30), id="tried")
    ok(project.get("/samples/s/runs"))
    ok(project.request("DELETE", "/runs/tried"))
    assert project.agreement()["runs_tried"] == 2


def test_labels_added_after_a_pass_are_not_covered(project):
    labels = truth(90)
    project.add_items(labels)
    project.add_run(truth(30))
    project.draw(run="run-1", double_coded=0)
    project.coder().code(labels)
    assert not project.agreement()["answer"]["stale"]
    project.add_run({item: "other" for item in labels if item not in truth(30)})
    found = project.agreement()
    assert (found["answer"]["outcome"], found["answer"]["stale"]) == ("pass", True)
    assert "for 30 items, and no others" in found["answer"]["covers"]
    assert "(60)" in found["stale"][0]
    assert Document(project, "markdown").table("Question")["reason"][-1] == "Pass, but stale"
    assert ok(project.get("/standing"))["unchecked"]["items"] == 60


def test_a_later_run_says_what_changed_and_what_is_not_recorded(project):
    labels = truth(12)
    project.add_items(labels)
    project.add_run(labels, prompt="Pick one.")
    project.draw(run="run-1")
    ok(project.post("/runs", id="empty", model="model-2"))
    project.add_run(labels, id="same-labels")
    assert project.agreement()["stale"] == []
    project.add_run({**labels, "item-0": "other"}, id="no-prompt")
    (reason,) = project.agreement()["stale"]
    assert "other labels to 1 of the 12 items" in reason
    assert "prompt is not recorded" in reason
    assert "changes the prompt" not in reason
    assert "date not recorded" in checklist(project)["methods"]


def test_the_annex_shows_what_coders_saw(server):
    project, labels = Project(server, instructions="First words."), truth(12)
    project.add_items(labels, context={"store": "x"}, meta={"region": "y", "secret": "z"})
    project.add_run(labels)
    project.draw(run="run-1", double_coded=0)
    coder = project.coder()
    coder.code(labels, 6)
    ok(project.request("PATCH", "", json={"instructions": "Second words."}))
    ok(project.put("/columns", context=["region"]))
    coder.code(labels)
    ok(project.request("PATCH", "", json={"instructions": "Words that came too late."}))
    respelt = question(codes=[{"id": "price", "label": "Hate speech"}, "service", "other"])
    ok(project.put("/codeframe", questions=[respelt], spelling=True))
    text = Document(project, "markdown").text
    for shown in (
        "First words.",
        "Second words.",
        "“store” and “region”",
        "price (later corrected to Hate speech)",
    ):
        assert shown in text
    assert not any(unseen in text for unseen in ("too late", "secret"))
    assert "from version 1 to 2" in caveats(project)["briefing_changed"]
    assert "“price” to “Hate speech”" in caveats(project)["respelt"]
    assert "current" in unmet(project)


def test_a_new_meaning_leaves_the_results_under_the_old_name(project):
    coded_study(project)
    ok(
        project.put(
            "/codeframe", questions=[question(codes=[{"id": "price", "label": "Hate"}, "service", "other"])]
        )
    )
    assert "renamed “price” to “Hate”" in caveats(project)["stale"]
    assert list(Document(project, "markdown").table("Code", "Recall")) == ["price", "service", "other"]


def test_an_exclusion_has_the_sample_judged_anew_and_keeps_what_stood_before(server):
    def story(poll):
        project, labels = Project(server), truth(45)
        project.draw_from(labels, double_coded=0)
        project.coder("careless-name").code(lambda _: "other", 30)
        good = project.coder("good-name")
        good.code(labels)
        if poll:
            assert project.agreement()["verdict"]["outcome"] == "fail"
        ok(project.post("/members/careless-name/exclude", reason="Careless-name clicked at random"))
        assert project.agreement()["verdict"]["outcome"] == "pending"
        assert len(good.code(labels)) == 30
        return project

    project = story(poll=False)
    found = project.agreement()
    (before,) = found["before_exclusions"]
    assert (found["answer"]["outcome"], found["answer"]["estimate"]["value"]) == ("pass", 1)
    assert (before["coder"], before["answers"], before["verdict"]["outcome"]) == ("careless-name", 30, "fail")
    assert before["verdict"] == story(poll=True).agreement()["before_exclusions"][0]["verdict"]
    said = caveats(project)["coder_excluded"]
    for part in ("Coder A clicked at random", f"{before['estimate']['value']:.2f}", "was a fail"):
        assert part in said
    assert not any("-name" in str(annex(project, format)) for format in FORMATS)


def test_an_exclusion_says_what_the_lead_had_reviewed(project):
    project.draw_from(truth(9), double_coded=0)
    project.coder("careless").code(lambda _: "other")
    assert len(ok(project.post("/samples/s/review/queue"))["items"]) == 6
    ok(project.post("/members/careless/exclude", reason="One code for all"))
    assert "had seen 6 items of the sample in review" in caveats(project)["coder_excluded"]


def test_withdrawing_the_wrong_labels_buys_no_pass(project):
    labels = truth(45)
    machine = mostly(labels, 3)
    project.draw_from(machine, double_coded=0)
    ok(project.post("/items/withdraw", items=[item for item in labels if labels[item] != machine[item]]))
    project.coder().code(labels)
    assert project.agreement()["verdict"]["outcome"] == "inconclusive"
    assert "15 of them sampled" in caveats(project)["items_withdrawn"]


def test_practice_items_are_counted(project):
    labels = truth(30)
    project.add_items(labels)
    project.add_run(labels)
    practice = [{"item": item, "answers": {"reason": code}} for item, code in truth(6).items()]
    ok(project.put("/practice", items=practice))
    project.draw(run="run-1")
    assert "leaves out 6 items" in caveats(project)["practice_items"]


def test_items_that_a_top_up_passes_over_are_counted(project):
    labels = truth(40)
    project.draw_from(labels, size=10, double_coded=0)
    coded = project.coder().code(labels)
    undrawn = [item for item in labels if item not in coded]
    practice = [{"item": item, "answers": {"reason": labels[item]}} for item in undrawn[:12]]
    ok(project.put("/practice", items=practice))
    ok(project.post("/items/withdraw", items=undrawn[-5:]))
    assert "passed over" not in checklist(project)["methods"]
    assert ok(project.post("/samples/s/top-up", size=40))["size"] == 23
    methods = checklist(project)["methods"]
    assert "over 12 of the population's items, which a project lead had made practice" in methods
    assert "over 5 of the population's items, which a project lead had withdrawn" in methods


def test_a_repeated_text_is_also_counted_once(project):
    labels = truth(60, ["price", "service"])
    wrong = mostly(labels, 3)
    project.add_items(labels)
    ok(
        project.post(
            "/items", items=[{"id": f"blank-{n}", "text": "N/A " if n % 2 else "n/a"} for n in range(60)]
        )
    )
    project.add_run(wrong | {f"blank-{n}": "other" for n in range(60)})
    project.draw(run="run-1", double_coded=0)
    project.coder().code(lambda text: labels.get(text, "other"))
    found = project.agreement()
    once = cohen_kappa_score([*labels.values(), "other"], [*wrong.values(), "other"])
    assert found["distinct_texts"]["value"] == pytest.approx(once)
    assert found["machine_human"]["cohen_kappa"]["value"] > once + 0.3
    assert "About 49%" in caveats(project)["repeated_texts"]


def test_an_imported_question_is_not_blamed_for_items_that_it_was_not_asked_of(server):
    project = Project(server, question(), question("tone"))
    project.add_items(truth(12))
    rows = [f"{item},a,{code},{code if n < 5 else ''}" for n, (item, code) in enumerate(truth(12).items())]
    sheet = "\n".join(["id,coder,reason,tone", *rows])
    ok(upload(project, "answers", sheet, sample="s"))
    _, tone = annex(project, "json")["questions"]
    assert (tone["uncodable"], tone["skips"], tone["diagnosis"]["coders"][0]["answered"]) == (0, 0, 5)
    assert "asked of 5 of them" in tone["methods"]


def test_imported_items_that_are_not_random_give_no_population_figure(project):
    labels = {f"item-{n}": "other" if n < 20 else "price" for n in range(400)}
    project.add_items(labels)
    project.add_run(labels)
    rows = [f"{item},a,{labels[item]}" for item in list(labels)[:40]]
    sheet = "\n".join(["id,coder,reason", *rows])
    ok(upload(project, "answers", sheet, sample="s", run="run-1"))
    assert [code["prevalence"]["value"] for code in project.agreement()["codes"]] == [None] * 3
    assert "not_random" in caveats(project)
    assert "There is no figure for the population" in Document(project, "html").text
    assert ok(project.get("/trend"))["points"] == []


def test_a_later_run_with_no_labels_does_not_make_imported_items_random(project):
    labels = {f"item-{n}": "other" if n < 20 else "price" for n in range(400)}
    project.add_items(labels)
    project.add_run(labels)
    rows = [f"{item},a,{labels[item]}" for item in list(labels)[:40]]
    sheet = "\n".join(["id,coder,reason", *rows])
    ok(upload(project, "answers", sheet, sample="s"))
    ok(project.post("/runs", id="empty", model="model-2"))
    assert "not_random" in caveats(project)
    ok(upload(project, "answers", sheet, sample="again"))
