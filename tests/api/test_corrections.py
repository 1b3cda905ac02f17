"""Taking back items, columns, runs and coders."""

import random

import pytest

from tests.faults.work import query, wait_until
from tests.support.files import upload
from tests.support.project import Project, ok, question, refused
from tests.support.server import Server

CODES = ("price", "service", "other")


def truth(size):
    return {f"i{n}": CODES[n % 3] for n in range(size)}


def items(project, **params):
    return {item["id"]: item for item in ok(project.get("/items", **params))["items"]}


def logged(project, action):
    return [entry["detail"] for entry in ok(project.get("/audit"))["entries"] if entry["action"] == action]


def patch(project, path, **body):
    return project.request("PATCH", path, json=body)


def set_meta(project, cells):
    return patch(project, "/items", items=[{"id": id, "meta": meta} for id, meta in cells.items()])


def test_a_wrong_import_is_withdrawn_and_the_right_one_takes_its_ids(project):
    project.add_items(["kept"], meta={"wave": 1})
    project.add_items(["1", "2"], context={"secret": "x"})
    project.add_run({"kept": "price", "1": "junk"})
    wrong = ok(project.get("/items/imports"))["imports"][1]["id"]
    assert ok(project.post("/items/withdraw", import_id=wrong)) == {
        "withdrawn": 2,
        "erased": 0,
        "samples": {},
    }
    assert ok(project.post("/items/withdraw", import_id=wrong))["withdrawn"] == 0
    assert (list(items(project)), ok(project.get())["item_count"]) == (["kept"], 1)
    assert ok(project.get("/columns")) == {"context": [], "meta": ["wave"]}
    assert ok(project.get("/runs/run-1/invalid"))["invalid"] == []
    refused(
        project.post("/runs/run-1/labels", labels=[{"item": "2", "answers": {"reason": "price"}}]), 422, "'2'"
    )

    assert ok(project.post("/items", items=[{"id": "1", "text": "The right text"}]))["added"] == 1
    assert project.add_run({"1": "service"})["added"] == 1
    assert project.draw(run="run-1")["population"] == 2
    assert sorted(project.coder().code(lambda _: "price")) == ["The right text", "kept"]
    imports = ok(project.get("/items/imports"))["imports"]
    assert [(each["items"], each["withdrawn"]) for each in imports] == [(1, 0), (2, 2), (1, 0)]
    assert [detail["items"] for detail in logged(project, "items_withdrawn")] == [2]


def test_erasing_an_id_reaches_every_item_that_has_had_it(project):
    for _ in range(2):
        project.add_items("a")
        assert ok(project.post("/items/withdraw", items=["a"]))["withdrawn"] == 1
    assert ok(project.post("/items/withdraw", items=["a"], erase=True))["erased"] == 2


def test_an_import_names_the_erased_items_that_it_brings_back(project):
    project.add_items("abcd")
    ok(project.post("/items/withdraw", items=["a", "b"], erase=True))
    ok(project.post("/items/withdraw", items=["c"]))
    for dry_run in (True, False):
        report = ok(upload(project, "items", "id,text\na,a\nc,c\nd,d\ne,e", dry_run=dry_run))
        assert "brings back 1 erased item: 'a'." in " ".join(report["warnings"])
    assert project.add_items("ab")["were_erased"] == ["b"]


def test_a_dry_run_takes_back_only_its_own_label_on_an_item_that_has_another(server):
    project = Project(server, question(), question("tone"))
    project.add_items("ab")
    project.add_run({"a": "price", "b": "price"})
    ok(upload(project, "runs/run-1/labels", "id,tone\na,other\nb,other", dry_run=True))
    project.add_items("c")
    counts = ok(project.get("/runs/run-1"))["labels"]
    assert [(each["question"], each["valid"]) for each in counts] == [("reason", 2)]


def test_a_bad_withdrawal_withdraws_nothing(project):
    project.add_items("ab")
    refused(project.post("/items/withdraw", items=["a", "ghost"]), 422, "'ghost'")
    refused(project.post("/items/withdraw"), 422, "either")
    refused(project.post("/items/withdraw", import_id=99), 404, "99")
    assert list(items(project)) == ["a", "b"]


def test_withdrawing_sampled_items_keeps_their_answers_and_offers_them_no_more(project):
    labels = truth(30)
    project.draw_from(labels, double_coded=0)
    coder = project.coder()
    wrong = coder.code(lambda text: CODES[CODES.index(labels[text]) - 1], most=5)
    unseen = [item for item in labels if item not in wrong][:5]
    assert ok(project.post("/items/withdraw", items=wrong + unseen))["samples"] == {"s": 10}
    assert set(coder.code(labels)) == labels.keys() - {*wrong, *unseen}
    assert ok(project.get("/samples/s"))["progress"]["due"] == 0
    assert project.agreement()["machine_human"]["raw_agreement"]["value"] < 0.9


def test_erased_texts_leave_the_disk_and_the_figures_stay(tmp_path):
    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())

    with Server(f"sqlite:///{tmp_path / 'b.db'}") as server:
        project, labels = Project(server), truth(30) | {"i0": "private-reply"}
        private = {"texts": {"more": "private-text"}, "context": {"a": "private-cell"}}
        ok(project.post("/items", items=[{"id": id, "text": f"private-{id}", **private} for id in labels]))
        ok(set_meta(project, {"i1": {"b": "private-meta"}}))
        project.add_run({})
        rows = [
            {"item": id, "answers": {"reason": code}, "rationale": "private-why"}
            for id, code in labels.items()
        ]
        ok(project.post("/runs/run-1/labels", labels=rows))
        project.draw(run="run-1", double_coded=0)
        project.coder().code(lambda _: "price")
        before = project.agreement()["machine_human"]

        ok(project.post("/items/withdraw", items=list(labels)))
        assert b"private-" in on_disk()
        assert ok(project.post("/items/withdraw", items=list(labels), erase=True))["erased"] == 30
        assert b"private-" not in on_disk()
        assert project.agreement()["machine_human"] == before
        assert ok(project.get("/items/imports"))["imports"][0]["erased"] == 30


def test_columns_are_added_and_corrected_all_or_nothing(project):
    ids = [str(n) for n in range(2500)]
    project.add_items(ids, meta={"wave": 1, "typo": "x"})
    regions = {id: {"region": "North", "typo": None} for id in ids}
    refused(set_meta(project, regions | {"ghost": {"region": "South"}}), 422, "'ghost'")
    assert ok(set_meta(project, {"0": {"wave": "1"}}))["changed"] == 0
    assert items(project, id="0")["0"]["meta"] == {"wave": 1, "typo": "x"}

    changed = ok(set_meta(project, regions))
    assert changed == {"changed": 2500, "unchanged": 0, "columns": ["region", "typo"], "waiting": []}
    assert items(project, id="2499")["2499"]["meta"] == {"wave": 1, "region": "North"}
    assert project.add_items(ids, meta={"wave": 1})["unchanged"] == 2500
    assert project.draw(where={"region": ["North"]}, size=10)["population"] == 2500


def test_each_long_item_keeps_its_own_cells_when_they_are_read_a_few_at_a_time(project):
    long = {str(n): str(n) * 700_000 for n in range(8)}
    ok(project.post("/items", items=[{"id": id, "text": id, "meta": {"log": long[id]}} for id in long]))
    assert ok(set_meta(project, {id: {"own": id} for id in reversed(long)}))["changed"] == 8
    for id, log in long.items():
        assert items(project, id=id)[id]["meta"] == {"log": log, "own": id}


def test_a_column_that_coders_see_or_a_sample_rests_on_cannot_change(server):
    project = Project(server, cluster="user")
    project.add_items("ab", context={"shop": "A"}, meta={"user": "u"})
    refused(set_meta(project, {"a": {"shop": "price"}}), 409, "'shop'", "coders")
    project.draw()
    refused(set_meta(project, {"a": {"user": "v"}}), 409, "'user'", "'s'")
    project.add_items("c")
    assert ok(set_meta(project, {"c": {"user": "v"}}))["changed"] == 1


def test_a_run_is_deleted_unless_a_sample_rests_on_it(project):
    labels = truth(30)
    project.draw_from(labels)
    project.add_run(labels, id="wrong")
    refused(project.request("DELETE", "/runs/run-1"), 409, "'s'")
    ok(project.request("DELETE", "/runs/wrong"))
    refused(project.get("/runs/wrong"), 404, "'wrong'")
    assert project.add_run({"i0": "other"}, id="wrong", model="another")["added"] == 1
    project.coder().code(labels)
    project.agreement(run="wrong")
    ok(project.request("DELETE", "/runs/wrong"))
    assert [detail["scored"] for detail in logged(project, "run_deleted")] == [True, False]


def test_provenance_is_corrected_and_the_log_keeps_the_old(project):
    assert ok(project.post("/runs", id="r", model="wrong", provider="p"))["date"] is None
    change = {"model": "right", "provider": "", "date": "2026-05-01"}
    run = ok(patch(project, "/runs/r", **change))
    assert (run["model"], run["provider"], run["date"]) == ("right", None, "2026-05-01")
    assert ok(patch(project, "/runs/r", **change)) == run
    ok(patch(project, "/runs/r", date=""))
    assert [detail["before"] for detail in logged(project, "run_corrected")] == [
        {"date": "2026-05-01"},
        {"model": "wrong", "provider": "p", "date": None},
    ]


def test_a_mapping_can_be_seen_changed_and_undone_and_later_labels_follow_it(project):
    def listed():
        found = ok(project.get("/runs/run-1/invalid"))
        return [
            (each["raw"], each["count"], each.get("value")) for each in found["mapped"] + found["invalid"]
        ]

    def map_to(value, raw="cost"):
        return ok(project.put("/runs/run-1/invalid", question="reason", raw=raw, value=value))["mapped"]

    project.add_items("abcd")
    project.add_run({"a": "cost", "b": "cost", "c": "Label: service"})
    assert (map_to("service"), map_to("price"), map_to("price", "Label: service")) == (2, 2, 0)
    assert project.add_run({"d": "cost"})["invalid"] == 0
    assert listed() == [("cost", 3, "price")]
    assert map_to(None) == 3
    assert listed() == [("cost", 3, None)]


def test_a_later_waves_failed_calls_can_be_retried_though_the_run_is_sampled(project):
    project.draw_from({"a": "price", "b": None})
    project.add_items("cd")
    project.add_run({"c": None, "d": "cost"})
    assert list(items(project, unlabelled_by="run-1")) == ["c"]
    assert project.add_run({"c": "price"})["replaced"] == 1
    assert ok(project.put("/runs/run-1/invalid", question="reason", raw="cost", value="price"))["mapped"] == 1


def test_excluding_a_random_coder_clears_a_perfect_machine(project):
    labels, rng = truth(150), random.Random(1)
    project.draw_from(labels, double_coded=0)
    careless, good = project.coder("careless"), project.coder("good")
    careless.code(lambda _: rng.choice(CODES), most=70)
    good.code(labels)
    assert project.agreement()["verdict"]["outcome"] == "fail"

    refused(project.post("/members/careless/exclude", reason=" "), 422, "reason")
    for reason in ("Answered at random", "Another reason"):
        member = ok(project.post("/members/careless/exclude", reason=reason))
        assert (member["excluded"], member["active"]) == ("Answered at random", False)
    refused(careless.http.post("/api/coding/next"), 401)
    refused(project.post("/members/careless/token"), 409, "excluded")
    assert len(good.code(labels)) == 70
    assert project.agreement()["verdict"]["outcome"] == "pass"


def test_only_a_coder_can_be_excluded(project):
    project.invite("script", "submitter")
    refused(project.post("/members/script/exclude", reason="x"), 422, "submitter")


@pytest.mark.parametrize("name", ["q1", 'a"b%', "é"])
def test_a_question_is_not_asked_where_its_text_is_blank(server, name):
    project = Project(server, question() | {"text": name})
    texts = {"a": {name: "Too dear"}, "b": {name: " ", "Q1": f',"{name}":"'}, "c": {"Q1": "\0", name: "Rude"}}
    ok(project.post("/items", items=[{"id": id, "texts": each} for id, each in texts.items()]))
    project.add_run({"a": "price"})
    assert list(items(project, unlabelled_by="run-1")) == ["c"]
    assert ok(project.get("/runs/run-1"))["labels"][0]["unlabelled"] == 1
    assert project.draw()["population"] == 2


def test_a_restart_finishes_a_deletion_and_a_correction_that_were_cut_short(database_url):
    with Server(database_url) as server:
        deleted, kept = Project(server), Project(server)
        deleted.draw_from(truth(9))
        kept.add_items("a")
        server.kill()
        query(database_url, "UPDATE projects SET id = '/1' WHERE pk = 1")
        query(
            database_url,
            "INSERT INTO amendments (project_pk, batch, target, rows) VALUES (2, 1, 'items', :rows)",
            rows='[{"project_pk": 2, "number": 0, "meta": {"wave": 2}}]',
        )
        server.start()
        assert [each["id"] for each in ok(server.admin.get("/api/projects"))["projects"]] == [kept.id]
        wait_until(lambda: query(database_url, "SELECT pk FROM projects") == [(2,)])
        assert items(kept)["a"]["meta"] == {"wave": 2}
