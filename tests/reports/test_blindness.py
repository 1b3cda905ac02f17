"""The annex calls a study blind only where nothing on record could have unblinded it."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, insert, select

from app.models import Answer, Sample
from app.models import Project as ProjectRow
from tests.reports.studies import (
    FORMATS,
    annex,
    caveats,
    checklist,
    coded_study,
    connect,
    mostly,
    truth,
    unmet,
)
from tests.support.files import upload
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


def test_a_reveal_counts_for_a_top_up_only_if_it_showed_the_new_items(project):
    coder, _ = coded_study(project)
    assert project.get("/samples/s/exports/ratings").is_success
    ok(project.post("/samples/s/top-up", size=18, double_coded=6))
    coder.code(truth(30))
    assert project.get("/exports/coded").is_success
    assert claims_blindness(project)
    ok(project.post("/samples/s/top-up", size=23))
    assert "unblinded for 5 items" in caveats(project)["revealed"]


def test_an_answer_changed_after_a_reveal(project):
    coder, _ = coded_study(project)
    project.stored_answers()
    ok(coder.answer(ok(coder.http.get("/api/coding/answers"))["answers"][0], None))
    assert not claims_blindness(project)


def later_sample(project, coder, **design):
    """Whether it is blind, which its plan must have foretold."""
    design |= {"size": 12, "double_coded": 0}
    warned = any("unblinded" in note for note in ok(project.post("/plan", **design))["notes"])
    project.draw("later", seed=2, **design)
    coder.code(lambda _: "price")
    assert warned != claims_blindness(project, "later")
    return not warned


def test_a_closed_samples_export_leaves_the_next_sample_blind(project):
    coder, _ = coded_study(project)
    ok(project.post("/samples/s/close"))
    project.stored_answers()
    assert project.get("/samples/s/exports/ratings").is_success
    assert later_sample(project, coder, run="run-1")


@pytest.mark.parametrize(
    ("labels", "blind"),
    [(mostly(truth(30)), False), (mostly(truth(30), 2), True)],
    ids=["the same labels again", "other labels"],
)
def test_a_coded_export_counts_for_the_labels_that_it_showed(project, labels, blind):
    coder, _ = coded_study(project)
    assert project.get("/exports/coded").is_success
    project.add_run(labels, id="run-2")
    assert later_sample(project, coder, run="run-2") == blind
    assert ("other_labels_shown" in caveats(project, "later")) == blind
    assert claims_blindness(project, "s")


def test_a_plan_says_how_many_of_its_items_were_exported(project):
    project.add_items(LABELS)
    project.add_run(LABELS)
    assert project.get("/exports/coded").is_success
    assert "all of these items" in ok(project.post("/plan", run="run-1"))["notes"][0]
    wave = {f"new-{item}": code for item, code in truth(36).items()}
    project.add_items(wave)
    project.add_run(wave)
    assert "about 25% of these items" in ok(project.post("/plan", run="run-1"))["notes"][0]


def test_deleting_an_exported_run_does_not_undo_the_reveal(project):
    project.add_items(LABELS)
    project.add_run(LABELS, id="exported")
    assert project.get("/exports/coded").is_success
    ok(project.request("DELETE", "/runs/exported"))
    project.add_run(LABELS)
    assert not later_sample(project, project.coder(), run="run-1")


def test_discarding_an_exported_sample_does_not_undo_the_reveal(project):
    project.draw_from(LABELS)
    assert project.get("/samples/s/exports/ratings").is_success
    ok(project.request("DELETE", "/samples/s"))
    assert not later_sample(project, project.coder(), run="run-1")


def test_a_coded_export_does_not_count_for_items_that_came_after_it(project):
    coder, _ = coded_study(project)
    assert project.get("/exports/coded").is_success
    wave = {f"new-{item}": code for item, code in truth(30).items()}
    project.add_items(wave, meta={"week": 2})
    project.add_run(wave)
    assert later_sample(project, coder, run="run-1", where={"week": [2]})


def test_the_cost_of_a_reveal_is_known_beforehand(project):
    project.draw_from(LABELS, double_coded=0)
    coder = project.coder()
    coder.code(LABELS, 4)
    for asked in ({}, {"sample": "s"}):
        assert ok(project.get("/reveal-cost", **asked))["unblinds"] == [{"sample": "s", "items": 8}]
    coder.code(LABELS)
    assert ok(project.get("/reveal-cost"))["unblinds"] == []
    assert claims_blindness(project)


def test_a_reveal_stays_when_the_clock_steps_back(project):
    project.draw_from(LABELS, double_coded=0)
    coder = project.coder()
    coder.code(LABELS, 4)
    project.stored_answers()
    coder.code(LABELS)
    # Answers refuse updates, so they are stored again as a clock that had stepped back would have dated them.
    with connect(project) as db:
        own = select(Sample.pk).join(ProjectRow).where(ProjectRow.id == project.id)
        rows = db.execute(delete(Answer).where(Answer.sample_pk.in_(own)).returning(Answer.__table__)).all()
        db.execute(insert(Answer), [{**row._asdict(), "at": row.at - timedelta(days=1)} for row in rows])
    assert "8 answers given afterwards" in caveats(project)["revealed"]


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
    sheet = "\n".join(["id,coder,reason", *rows])
    ok(upload(project, "answers", sheet, sample="s", run="run-1"))
    assert "not verified blind" in caveats(project)["imported"]
    assert not claims_blindness(project)
    assert "treated as a simple random sample" in checklist(project)["methods"]
    assert "verdict" not in checklist(project)["methods"]
    assert "| Seed |" not in annex(project, "markdown")
    for format in FORMATS:
        assert "alice-x" not in str(annex(project, format))
