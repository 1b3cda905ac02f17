import pytest

from tests.support.files import upload
from tests.support.project import Project, ok, question, refused

LABELS = {f"i{n}": "other" if n % 20 == 0 else "price" for n in range(3000)}
RARE, COMMON = ([item for item in LABELS if LABELS[item] == code] for code in ("other", "price"))


def send(project, rows, **fields):
    sheet = "\n".join(["id,coder,question,answer", *map(",".join, rows)])
    return upload(project, "answers", sheet, **{"sample": "s", **fields})


def answers(items):
    return [(item, "ann", "reason", LABELS[item]) for item in items]


def rare_share(project, **params):
    reply = ok(project.get("/samples/s/shares", **params))
    return next(each["corrected"]["value"] for each in reply["codes"] if each["code"] == "other")


@pytest.fixture
def labelled(project):
    project.add_items(LABELS)
    project.add_run(LABELS)
    return project


def test_a_sheet_that_favours_a_label_gives_no_figure_for_the_population(labelled):
    report = ok(send(labelled, answers(COMMON[:200] + RARE[:120]), run="run-1"))
    assert any("37.5%" in warning and "5.0%" in warning for warning in report["warnings"])
    assert ok(labelled.get("/samples/s"))["representative"] is False
    assert rare_share(labelled) is None


def test_it_is_weighted_by_the_labels_once_the_lead_confirms_them(labelled):
    sheet = answers(COMMON[:200] + RARE[:120])
    for _ in range(2):
        ok(send(labelled, sheet, run="run-1", picked_by_labels="true"))
    strata = ok(labelled.get("/samples/s"))["strata"]
    assert [(each["population"], each["size"]) for each in strata] == [(2850, 200), (150, 120)]
    assert rare_share(labelled) == pytest.approx(0.05, abs=0.005)
    refused(send(labelled, sheet, run="run-1"), 409, "'s'")


def test_a_random_sheet_is_taken_as_it_is(labelled):
    ok(send(labelled, answers(COMMON[:300] + RARE[:19]), run="run-1"))
    assert ok(labelled.get("/samples/s"))["representative"] is True
    assert rare_share(labelled) == pytest.approx(0.05, abs=0.015)


def test_a_run_that_comes_later_can_show_it_too(project):
    project.add_items(LABELS)
    ok(send(project, answers(COMMON[:200] + RARE[:120])))
    project.add_run(LABELS)
    assert rare_share(project, run="run-1") is None


def test_a_question_that_a_file_left_blank_was_not_asked(server):
    project = Project(server, question(), question("noise", ["quiet", "loud"]))
    project.add_items("abc")
    rows = [(item, coder, "reason", "price") for item in "abc" for coder in ("ann", "bob")]
    ok(send(project, [*rows, ("a", "cy", "noise", "loud")]))
    progress = ok(project.get("/samples/s", question="noise"))["progress"]
    assert [progress[name] for name in ("planned", "items", "coded", "skipped", "uncodable")] == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert [each["coder"] for each in progress["coders"]] == ["cy"]
    assert ok(project.get("/samples/s"))["progress"]["double_coded"] == 3


def test_a_question_answered_for_chosen_items_only_is_not_random_even_in_a_census(server):
    project = Project(server, question("tone", ["bad", "good"]), question())
    project.add_items(LABELS)
    project.add_run({item: {"tone": "bad", "reason": code} for item, code in LABELS.items()})
    everything = [(item, "ann", "tone", "bad") for item in LABELS]
    ok(send(project, everything + answers(COMMON[:200] + RARE[:120]), run="run-1"))
    assert rare_share(project, question="reason") is None
    assert ok(project.get("/samples/s/shares", question="tone"))["codes"][0]["corrected"]["value"] > 0.99
