from tests.faults.work import Team, code_for, machine_labels, new_items
from tests.support.files import upload
from tests.support.project import Project, ok, refused


def check_a_full_disk(server, full):
    """`full()` is a block in which the database's disk has little or no room."""
    project = Project(server)
    project.draw_from(machine_labels(60), double_coded=0)
    team, items = Team(project, 1), new_items(2_000, length=1_000)
    (coder,) = team.coders
    table = "id,text\n" + "".join(f"{item['id']},{item['text']}\n" for item in items)

    def code_until_refused():
        while (reply := coder.http.post("/api/coding/next")).status_code == 200:
            served, note = reply.json(), "A long note, to use up what room is left. " * 20
            code = code_for(served["text"])
            if not (reply := coder.answer(served, code, note=note)).is_success:
                break
            team.acknowledged[served["text"], coder.id] = code
        return reply

    for _ in range(3):
        team.answer(coder, coder.next(), "price")
    with full():
        for reply in (
            project.post("/items", items=items),
            upload(project, "items", table),
            code_until_refused(),
        ):
            refused(reply, 503, "disk may be full")
            assert reply.headers["retry-after"]
        assert ok(project.get())["item_count"] == 60
        assert ok(project.get("/samples/s"))["progress"]["answered"] == len(team.acknowledged)

    team.finish()
    team.check_complete()
    assert ok(project.post("/items", items=items)) == {"added": 2_000, "unchanged": 0}
