import sqlite3
from contextlib import closing

import pytest

from app.db.migrate import migrations_folder
from tests.faults.populated import TEXTS, answers_of, contents
from tests.faults.storage.make_populated_dump import DUMPS
from tests.support.project import ok
from tests.support.server import Server

FORMATS = sorted(file.name.partition("_")[0] for file in migrations_folder().glob("versions/[0-9]*.py"))


@pytest.mark.parametrize("format", FORMATS)
def test_a_populated_database_of_each_format_opens_with_its_work_and_can_be_finished(tmp_path, format):
    with closing(sqlite3.connect(tmp_path / "kept.db")) as connection:
        connection.executescript((DUMPS / f"format-{format}.sql").read_text(encoding="utf-8"))

    with Server(f"sqlite:///{tmp_path / 'kept.db'}") as server:
        kept = contents(server, "kept")
        assert {item["id"]: item["text"] for item in kept["/items"]["items"]} == TEXTS
        answers = kept["/samples/done/answers"]["answers"]
        assert len(answers) == 16 * 3
        for each in answers:
            assert each["value"] == answers_of(each["coder"], TEXTS[each["item"]])[each["question"]]
        assert kept["/samples/done/review"]["adjudicated"] == 1
        assert kept["/samples/s"]["progress"]["due"] == 4

        invitation = ok(server.admin.post("/api/projects/kept/members", json={"id": "new", "role": "coder"}))
        coder = server.client(invitation["token"])
        while served := ok(coder.post("/api/coding/next")):
            body = {"answers": answers_of("new", served["text"])}
            ok(coder.put(f"/api/coding/assignments/{served['assignment']}", json=body))
        assert contents(server, "kept")["/samples/s/agreement"]["n"]["coded"] == 10
