"""Whatever is logged can be read back, in the log and in the annex."""

from typing import get_args

from blindpair.schemas.audit import Action
from tests.reports.studies import FORMATS, annex, caveats, mostly, truth
from tests.support.files import upload
from tests.support.project import ok, question


def test_every_action_has_a_sentence_and_leaves_the_annex_readable(project):
    def call(method, path, **body):
        return ok(project.request(method, path, json=body))

    labels = truth(30)
    project.add_items(labels, meta={"region": "north"})
    project.add_run(mostly(labels, 2) | {"item-0": "dear"})
    call("PUT", "/runs/run-1/invalid", question="reason", raw="dear", value="price")
    project.draw(run="run-1", size=12, double_coded=0)
    ok(project.get("/shares", by="region"))
    call("PATCH", "", instructions="Read twice.", format="markdown", cluster="region")
    call("PATCH", "/items", items=[{"id": "item-1", "meta": {"region": "south"}}])
    call("PATCH", "/runs/run-1", provider="provider-1")
    call("PUT", "/columns", context=["region"])
    project.coder("hasty").code(labels, 2)
    call("POST", "/members/hasty/exclude", reason="Too fast")
    call("POST", "/samples/s/top-up", size=15)
    project.coder().code(labels)
    call("POST", "/members/coder-1/token")
    for path in ("close", "reopen"):
        call("POST", f"/samples/s/{path}")
    item = call("POST", "/samples/s/review/queue")["items"][0]["item"]
    call("PUT", "/samples/s/adjudications", item=item, value="other")
    for path in ("answers", "items"):
        call("GET", f"/samples/s/{path}")
    project.add_run(labels, id="run-2")
    ok(project.post("/samples/s/gate", run="run-2"))
    call("DELETE", "/runs/run-2")
    first, _ = (call("POST", "/findings", shares=asked) for asked in ({"code": "other"}, {"code": "price"}))
    call("DELETE", f"/findings/{first['id']}")
    project.add_items(["spare"])
    call("PUT", "/practice", items=[{"item": "spare", "answers": {"reason": "other"}}])
    call(
        "PUT",
        "/codeframe",
        questions=[question(codes=[{"id": "price", "label": "Price"}, "service", "other"])],
        spelling=True,
    )
    call(
        "PUT",
        "/codeframe",
        questions=[question(codes=[{"id": "price", "label": "Price"}, "service", "other", "new"])],
    )
    call("POST", "/items/withdraw", items=["item-2"], erase=True)
    sheet = "id,coder,reason\nitem-3,x,price"
    ok(upload(project, "answers", sheet, sample="sheet"))
    call("DELETE", "/samples/sheet")

    entries = call("GET", "/audit")["entries"]
    assert {entry["action"] for entry in entries} == set(get_args(Action))
    assert "Excluded the coder 'hasty': Too fast" in [entry["text"] for entry in entries]
    assert {"clusters", "run_corrected", "briefing_changed", "items_withdrawn", "respelt"} <= set(
        caveats(project)
    )
    (kept,) = call("GET", "/findings")["findings"]
    assert kept["rows"]
    for format in FORMATS:
        assert kept["title"] in str(annex(project, format))
