"""The annex calls a study blind only where nothing on record could have unblinded it."""

import pytest

from tests.reports.studies import FORMATS, annex, caveats, checklist, coded_study, mostly, truth, unmet
from tests.support.project import ok

LABELS = truth(12)


def claims_blindness(project, sample="s"):
    claimed = "working blind" in checklist(project, sample)["methods"]
    assert claimed == ("blind" not in unmet(project, sample))
    assert claimed == annex(project, "json", sample)["blindness"]["verified"]
    return claimed


def review(project, sample):
    assert ok(project.post(f"/samples/{sample}/review/queue"))["items"]


@pytest.mark.parametrize("path", ["/samples/s/answers", "/samples/s/exports/ratings", "/exports/coded"])
def test_a_reveal_during_coding(project, path):
    project.draw_from(LABELS, double_coded=0)
    coder = project.coder()
    coder.code(LABELS, 4)
    assert claims_blindness(project)
    assert project.get(path).is_success
    assert not claims_blindness(project)
    coder.code(LABELS)
    ok(project.post("/samples/s/close"))
    assert "unblinded" in caveats(project)["revealed"]
    assert "8 answers given afterwards" in caveats(project)["revealed"]
    assert not claims_blindness(project)


def test_a_reveal_in_a_sample_that_was_then_closed_early(project):
    project.draw_from(LABELS, double_coded=0)
    project.coder().code(LABELS, 4)
    project.stored_answers()
    ok(project.post("/samples/s/close"))
    assert "0 answers given afterwards" in caveats(project)["revealed"]


def test_a_reveal_after_the_last_answer_counts_only_once_more_are_due(project):
    coded_study(project)
    project.stored_answers()
    assert project.get("/exports/coded").is_success
    assert claims_blindness(project)
    ok(project.post("/samples/s/top-up", size=18))
    assert "2 times" in caveats(project)["revealed"]


def test_a_reveal_of_another_sample(project):
    coder, _ = coded_study(project)
    project.stored_answers()
    project.draw("later", run="run-1", size=12, double_coded=0, seed=2)
    coder.code(truth(30))
    assert "revealed" in caveats(project, "later")
    assert claims_blindness(project, "s")


def test_items_opened_for_review_in_an_earlier_sample(project):
    coder, _ = coded_study(project, 12)
    review(project, "s")
    project.draw("later", run="run-1", double_coded=0)
    coder.code(LABELS)
    wrong = sum(code != LABELS[item] for item, code in mostly(LABELS).items())
    assert f"for {wrong} items" in caveats(project, "later")["reviewed_before"]
    assert not claims_blindness(project, "later")
    assert claims_blindness(project, "s")


def test_an_overlap_reviewed_only_after_coding_is_blind(project):
    coded_study(project, 12)
    project.draw("later", run="run-1", double_coded=0)
    project.coder("third").code(LABELS)
    review(project, "s")
    assert claims_blindness(project, "later")


def test_a_lead_who_coded(project):
    project.draw_from(LABELS, double_coded=0)
    project.coder("plain").code(LABELS, 6)
    lead = project.coder("the-boss", is_lead=True)
    assert claims_blindness(project)
    lead.code(LABELS)
    assert "Coder B had access to machine labels" in caveats(project)["lead_coded"]
    assert not claims_blindness(project)


def test_imported_answers(project):
    project.add_items(truth(30))
    project.add_run(mostly(truth(30)))
    rows = [f"{item},{coder},{code}" for item, code in LABELS.items() for coder in ("alice-x", "bob-y")]
    file = {"file": ("answers.csv", "\n".join(["id,coder,reason", *rows]))}
    ok(project.request("POST", "/answers/upload", files=file, data={"sample": "s", "run": "run-1"}))
    assert "not verified blind" in caveats(project)["imported"]
    assert not claims_blindness(project)
    assert "treated as a simple random sample" in checklist(project)["methods"]
    assert "verdict" not in checklist(project)["methods"]
    assert "| Seed |" not in annex(project, "markdown")
    for format in FORMATS:
        assert "alice-x" not in str(annex(project, format))
