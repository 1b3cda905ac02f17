from tests.support.project import Project, ok, question, refused


def submit(project, labels, run="run-1"):
    rows = [{"item": item, "answers": project.answers(label)} for item, label in labels.items()]
    return project.post(f"/runs/{run}/labels", labels=rows)


def counts(project):
    return [
        (each["valid"], each["invalid"], each["failed"]) for each in ok(project.get("/runs/run-1"))["labels"]
    ]


def test_a_run_keeps_its_provenance_and_a_changed_prompt_needs_a_new_id(project):
    run = {
        "id": "r",
        "model": "m",
        "provider": "p",
        "prompt": "Code it",
        "parameters": {"t": 0},
        "date": "2026-05-01",
    }
    created = ok(project.post("/runs", **run))
    assert created == {**created, **run, "codeframe_version": 1}
    assert ok(project.post("/runs", **run)) == created
    refused(project.post("/runs", **{**run, "prompt": "Code this"}), 409, "prompt", "new id")


def test_labels_outside_the_codeframe_are_kept_and_reported_and_a_repeat_changes_nothing(project):
    project.add_items("abcd")
    labels = {"a": "price", "b": " Service.", "c": "cost", "d": None}
    first = project.add_run(labels)
    assert (first["added"], first["invalid"], first["failed"]) == (4, 1, 1)
    assert first["invalid_labels"] == [{"item": "c", "question": "reason", "raw": "cost"}]
    assert ok(submit(project, labels)) == {**first, "added": 0, "unchanged": 4}
    assert counts(project) == [(2, 1, 1)]


def test_an_unknown_item_or_question_is_named_and_nothing_is_stored(project):
    ids = [str(n) for n in range(3000)]
    project.add_items(ids)
    project.add_run({})
    refused(submit(project, dict.fromkeys([*ids, "ghost"], "price")), 422, "'ghost'")
    refused(submit(project, {"0": {"tone": "good"}}), 422, "'tone'", "'reason'")
    refused(submit(project, {"0": "price"}, run="other"), 404, "'other'", "'run-1'")
    assert counts(project) == []
    assert ok(submit(project, dict.fromkeys(ids, "service")))["added"] == 3000


def test_failed_and_invalid_labels_can_be_replaced_until_a_sample_uses_the_run(project):
    project.add_items("abcde")
    project.add_run({"a": "price", "b": None, "c": "cost", "d": None})
    refused(submit(project, {"b": "price", "a": "service"}), 409, "'a'", "new run")
    assert counts(project) == [(1, 1, 2)]
    assert ok(submit(project, {"b": "price", "c": "price"}))["replaced"] == 2
    project.draw(run="run-1")
    refused(submit(project, {"d": "price"}), 409, "'d'", "sample")
    assert ok(submit(project, {"d": None, "e": "price"}))["added"] == 1


def test_two_different_labels_for_one_item_in_one_call_are_refused(project):
    project.add_items("a")
    project.add_run({})
    rows = [{"item": "a", "answers": {"reason": code}} for code in ("price", "service")]
    refused(project.post("/runs/run-1/labels", labels=rows), 409, "'a'", "two different")


def test_the_lead_can_map_an_invalid_label_until_the_draw(project):
    project.add_items("abc")
    labels = {"a": "cost", "b": "cost", "c": "staff"}
    project.add_run(labels)
    assert ok(project.get("/runs/run-1/invalid"))["invalid"][0] == {
        "question": "reason",
        "raw": "cost",
        "count": 2,
    }
    assert ok(project.put("/runs/run-1/invalid", question="reason", raw="cost", value="price")) == {
        "mapped": 2
    }
    assert ok(submit(project, labels))["unchanged"] == 3
    assert {each["id"]: each["population"] for each in project.draw(run="run-1")["strata"]}["price"] == 2
    refused(
        project.put("/runs/run-1/invalid", question="reason", raw="staff", value="service"), 409, "sample"
    )
    assert counts(project) == [(2, 1, 0)]


def test_a_script_can_ask_for_the_items_that_it_has_yet_to_label(server):
    project = Project(server, question(), question("tone", ["bad", "good"]))
    project.add_items("abcd")
    both = {"reason": "price", "tone": "bad"}
    project.add_run({"a": both, "b": {**both, "tone": None}, "c": {"reason": "price"}})
    assert [item["id"] for item in ok(project.get("/items", unlabelled_by="run-1"))["items"]] == [
        "b",
        "c",
        "d",
    ]


def test_a_submitter_cannot_write_to_another_submitters_run(project):
    project.add_items("a")
    first, second = project.member("submitter", "first"), project.member("submitter", "second")
    ok(first.post(f"{project.path}/runs", json={"id": "r", "model": "m"}))
    body = {"labels": [{"item": "a", "answers": {"reason": "price"}}]}
    refused(second.post(f"{project.path}/runs/r/labels", json=body), 403, "another submitter")
    assert ok(first.post(f"{project.path}/runs/r/labels", json=body))["added"] == 1


def test_a_confidence_sent_later_is_kept_until_the_draw_and_refused_after(project):
    project.add_items("a")
    project.add_run({"a": "price"})

    def send(**notes):
        return project.post(
            "/runs/run-1/labels", labels=[{"item": "a", "answers": {"reason": "price"}, **notes}]
        )

    assert ok(send(confidence=0.9))["replaced"] == 1
    assert ok(send(confidence=0.9))["unchanged"] == ok(send())["unchanged"] == 1
    assert ok(project.get("/runs/run-1"))["has_confidence"]
    project.draw(run="run-1")
    refused(send(confidence=0.2), 409, "confidence")


def test_a_json_reply_that_holds_no_answer_is_invalid(server):
    project = Project(server, question(codes="123"))
    project.add_items("abc")
    stored = project.add_run({"a": '{"confidence": 1}', "b": '{"error": 2}', "c": '{"stars": 3}'})
    assert [each["item"] for each in stored["invalid_labels"]] == ["a", "b"]
