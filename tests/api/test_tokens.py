"""Tokens, the audit log and deletion."""

import pytest
from sqlalchemy import exc, text

from app.db.address import open_database
from tests.support.project import Project, ok, question, refused
from tests.support.server import ADMIN_TOKEN, Server


def actions(project):
    return [entry["action"] for entry in reversed(ok(project.get("/audit"))["entries"])]


def test_a_token_is_shown_once_in_the_fragment_of_a_link(project):
    first = project.invite("c", "coder")
    assert first["link"] == f"{project.server.url}/code#token={first['token']}"
    assert project.invite("c", "coder") == {**first, "token": None, "link": None}
    refused(project.post("/members", id="c", role="lead"), 409, "'c'")
    refused(project.post("/members", id="boss", role="admin"), 422, "role")
    assert first["token"] not in project.get("/members").text


def test_a_replaced_or_revoked_token_stops_at_once_and_the_answers_stay(project):
    project.add_items("ab")
    project.draw(double_coded=0)
    coder = project.coder()
    coder.code(lambda _: "price", most=1)
    renewed = project.server.client(ok(project.post(f"/members/{coder.id}/token"))["token"])
    refused(coder.http.post("/api/coding/next"), 401, "revoked")
    assert ok(renewed.post("/api/coding/next"))["progress"]["answered"] == 1
    assert ok(project.request("DELETE", f"/members/{coder.id}/token"))["active"] is False
    refused(renewed.post("/api/coding/next"), 401)
    assert len(project.stored_answers()) == 1


def test_a_token_in_the_query_string_is_not_accepted(server):
    refused(server.client().get("/api/projects", params={"token": ADMIN_TOKEN}), 401, "Authorization")


def test_the_audit_log_records_what_bears_on_blindness_and_cannot_be_changed(project):
    lead = project.member("lead")
    project.add_items("ab")
    project.draw()
    ok(lead.get(f"{project.path}/samples/s/answers"))
    ok(project.post("/samples/s/close"))
    ok(project.post("/samples/s/close"))
    ok(project.put("/codeframe", questions=[question(codes=["price"])]))
    ok(project.request("DELETE", "/members/lead/token"))
    assert actions(project) == [
        "token_issued",
        "drawn",
        "revealed",
        "closed",
        "codeframe_changed",
        "token_revoked",
    ]
    page = ok(project.get("/audit", limit=3))
    assert ok(project.get("/audit", cursor=page["next_cursor"]))["entries"][0]["actor"] == "lead"

    db = open_database(project.server.database_url)
    for statement in ("UPDATE audit_log SET actor = 'nobody'", "DELETE FROM audit_log"):
        with pytest.raises(exc.DBAPIError, match="append-only"), db.write() as tx:
            tx.execute(text(statement))
    db.engine.dispose()


def test_pages_and_errors_carry_a_strict_policy_and_no_cookie(server):
    for path in ("/", "/code", "/docs", "/api/projects"):
        headers = server.client().get(path).headers
        assert headers["content-security-policy"].startswith("default-src 'self'")
        assert "unsafe" not in headers["content-security-policy"]
        assert "set-cookie" not in headers


def test_no_token_reaches_the_log_or_the_disk_and_deleting_removes_every_text(tmp_path):
    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())

    with Server(f"sqlite:///{tmp_path / 'b.db'}") as server:
        project, kept = Project(server), Project(server)
        kept.add_items(["kept-text"])
        project.draw_from({f"private-text-{n}": "private-label" for n in range(500)})
        coder = project.coder()
        ok(coder.answer(coder.next(), "price", note="private-note"))
        assert b"private-text-7" in on_disk()
        for token in (coder.token, ADMIN_TOKEN):
            assert token not in server.log
            assert token.encode() not in on_disk()

        refused(project.request("DELETE", "", params={"name": "study"}), 422, f"Study {project.id}")
        ok(project.request("DELETE", "", params={"name": f"Study {project.id}"}))
        assert b"private-" not in on_disk()
        refused(coder.http.post("/api/coding/next"), 401)
        assert ok(kept.get("/items"))["items"][0]["text"] == "kept-text"


def test_a_project_in_full_use_can_be_deleted_and_its_id_used_again(project):
    project.add_items(["practice"])
    ok(project.put("/practice", items=[{"item": "practice", "answers": {"reason": "price"}}]))
    project.draw_from({"a": "price", "b": "other"}, double_coded=0)
    project.coder().code(lambda _: "price")
    ok(project.put("/samples/s/adjudications", item="b", value="price"))
    project.agreement()
    ok(project.request("DELETE", "", params={"name": f"Study {project.id}"}))
    again = Project(project.server, id=project.id)
    assert (ok(again.get("/items"))["items"], actions(again)) == ([], [])
    refused(again.get("/samples/s/agreement"), 404, "'s'")


def test_links_carry_the_public_address(database_url):
    with Server(database_url, public_url="https://coding.example.org") as server:
        assert Project(server).coder().link.startswith("https://coding.example.org/code#token=")
