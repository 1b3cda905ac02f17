import pytest

from tests.support.project import Project, ok, question, refused

MACHINE = {"agreed": "price", "machine-differs": "other", "coders-differ": "price", "invalid": "nonsense"}


@pytest.fixture
def coded(project):
    """Coder a has answered everything, and coder b nothing yet."""
    project.draw_from(MACHINE)
    a = project.coder("a")
    a.code(lambda _: "price")
    return project, a, project.coder("b")


def finish(b):
    b.code(lambda text: "service" if text == "coders-differ" else "price")


def cell(project, **request):
    return ok(project.post("/samples/s/review/items", **{"view": "cell", **request}))


def test_nothing_is_shown_of_an_item_while_an_answer_on_it_is_due(coded):
    project, _, b = coded
    assert ok(project.post("/samples/s/review/queue"))["items"] == []
    hidden = cell(project, human="price", machine="other")
    assert (hidden["items"], hidden["withheld"]) == ([], 1)
    refused(project.put("/samples/s/adjudications", item="agreed", value="price"), 409, "due")
    finish(b)
    project.draw("second", run="run-1")
    assert cell(project, human="price", machine="other")["items"] == []
    ok(project.post("/samples/second/close"))
    assert [item["item"] for item in cell(project, human="price", machine="other")["items"]] == [
        "machine-differs"
    ]


def test_the_queue_does_not_say_which_answer_is_the_machines(coded):
    project, _, b = coded
    finish(b)
    items = ok(project.post("/samples/s/review/queue"))["items"]
    assert {item["item"]: item["options"] for item in items} == {
        "machine-differs": ["price", "other"],
        "coders-differ": ["price", "service"],
    }
    assert set(items[0]) == {
        "item",
        "text",
        "texts",
        "context",
        "options",
        "adjudicated",
        "note",
        "adjudicated_by",
    }


def test_opening_an_item_freezes_its_answers_and_no_others(coded):
    project, a, b = coded
    finish(b)
    own = {each["text"]: each for each in ok(a.http.get("/api/coding/answers"))["answers"]}
    (item,) = cell(project, human="price", machine=None)["items"]
    assert (item["item"], item["machine"], item["machine_raw"]) == ("invalid", None, "nonsense")
    refused(a.answer(own["invalid"], "other"), 409, "no longer")
    refused(a.answer(own["invalid"], None), 409, "no longer")
    ok(a.answer(own["agreed"], "other"))


def test_a_sample_whose_unfinished_items_were_reviewed_cannot_go_on_without_them(coded):
    project, *_ = coded
    ok(project.post("/samples/s/close"))
    assert len(ok(project.post("/samples/s/review/queue"))["items"]) == 1
    refused(project.post("/samples/s/reopen"), 409, "review", "fresh sample")


def test_adjudication_empties_the_queue_and_leaves_the_statistics_alone(coded):
    project, _, b = coded
    finish(b)
    before = project.agreement()
    counts = ok(project.put("/samples/s/adjudications", item="machine-differs", value="other", note="Vague"))
    assert (counts["disagreements"], counts["adjudicated"]) == (2, 1)
    assert [item["item"] for item in ok(project.post("/samples/s/review/queue"))["items"]] == [
        "coders-differ"
    ]
    (done,) = ok(project.post("/samples/s/review/queue", adjudicated=True))["items"]
    assert (done["adjudicated"], done["note"]) == ("other", "Vague")
    assert project.agreement() == before
    refused(project.put("/samples/s/adjudications", item="agreed", value="nope"), 422, "'nope'")
    assert ok(project.put("/samples/s/adjudications", item="machine-differs", value=None))["adjudicated"] == 0


def test_the_items_that_two_runs_label_differently_can_be_opened(coded):
    project, _, b = coded
    finish(b)
    project.add_run({**MACHINE, "machine-differs": "price"}, id="run-2")
    (item,) = cell(project, view="changed", run="run-2")["items"]
    assert (item["item"], item["machine"], item["against"]) == ("machine-differs", "price", "other")


def test_a_multiple_question_opens_missed_and_extra_codes_and_notes(server):
    project = Project(server, question("tags", ["a", "b"], "multiple"))
    project.draw_from({"missed": [], "extra": ["a", "b"], "hit": ["a"]}, double_coded=0)
    coder = project.coder()
    while served := coder.next():
        ok(coder.answer(served, ["a"], note="Unsure" if served["text"] == "hit" else None))
    assert [item["item"] for item in cell(project, human="a")["items"]] == ["missed"]
    assert [item["item"] for item in cell(project, machine="b")["items"]] == ["extra"]
    (noted,) = cell(project, view="noted")["items"]
    assert noted["answers"] == [
        {
            "coder": coder.id,
            "value": ["a"],
            "not_an_answer": False,
            "swapped": None,
            "note": "Unsure",
            "flagged": False,
        }
    ]


def test_a_skip_that_became_an_answer_does_not_excuse_reopening_a_reviewed_item(project):
    project.draw_from({"i0": "price"}, double_coded=1)
    coder = project.coder()
    served = coder.next()
    ok(coder.answer(served, None))
    ok(coder.answer(served, "service"))
    ok(project.post("/samples/s/close"))
    assert len(ok(project.post("/samples/s/review/queue"))["items"]) == 1
    refused(project.post("/samples/s/reopen"), 409, "opened for review")


def test_a_decision_is_replaced_only_by_its_maker_or_by_someone_who_has_seen_it(coded):
    project, _, b = coded
    finish(b)
    ann, bo = (project.member("lead", name) for name in ("ann", "bo"))

    def decide(lead, value, **fields):
        body = {"item": "machine-differs", "value": value, **fields}
        return lead.put(f"{project.path}/samples/s/adjudications", json=body)

    ok(decide(ann, "price"))
    ok(decide(ann, "other", note="Vague"))
    refused(decide(bo, "price"), 409, "ann", "'other'", "'Vague'")
    refused(decide(ann, "price", replaces={"value": None}), 409, "already decided")
    ok(decide(bo, "other"))
    ok(decide(bo, "price", replaces={"value": "other", "note": "Vague"}))
    (item,) = ok(project.post("/samples/s/review/queue", item="machine-differs"))["items"]
    assert (item["adjudicated"], item["adjudicated_by"]) == ("price", "bo")


def test_a_cell_counts_its_answers_and_a_confused_pair_opens_its_items(coded):
    project, _, b = coded
    finish(b)
    both = cell(project, human="price", machine="price")
    assert (both["total"], both["answers"]) == (2, 3)
    (item,) = cell(project, view="confused", codes=["service", "price"])["items"]
    assert item["item"] == "coders-differ"
    refused(project.post("/samples/s/review/items", view="confused", codes=["price", "x"]), 422, "'x'")


def test_numbers_disagree_when_they_are_over_a_tenth_of_the_scale_apart(server):
    project = Project(server, {"id": "score", "kind": "number", "minimum": 0, "maximum": 100})
    project.draw_from({"near": 60, "far": 80.5}, double_coded=0)
    project.coder().code({"near": 70, "far": 9})
    (item,) = ok(project.post("/samples/s/review/queue"))["items"]
    assert (item["item"], item["options"]) == ("far", [9, 80.5])
    refused(project.put("/samples/s/adjudications", item="far", value=101), 422, "from 0 to 100")
    assert ok(project.put("/samples/s/adjudications", item="far", value=0))["adjudicated"] == 1


@pytest.mark.parametrize("long", ["text", "rationale"])
def test_a_page_of_long_texts_is_shorter_and_its_cursor_leads_to_the_rest(project, long):
    ids, filler = list("abcde"), {long: "x" * 800_000}
    ok(project.post("/items", items=[{"id": id, "text": filler.get("text", id)} for id in ids]))
    ok(project.post("/runs", id="run-1", model="model-1"))
    label = {"answers": {"reason": "other"}, "rationale": filler.get("rationale")}
    ok(project.post("/runs/run-1/labels", labels=[{"item": id, **label} for id in ids]))
    project.draw(run="run-1", double_coded=0)
    project.coder().code(lambda _: "price")
    pages = [cell(project, human="price", machine="other")]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(cell(project, human="price", machine="other", cursor=cursor))
    assert [len(page["items"]) for page in pages] == [2, 2, 1]
    assert sorted(item["item"] for page in pages for item in page["items"]) == ids
