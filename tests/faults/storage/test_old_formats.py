import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from app.db.address import open_database
from app.db.migrate import migrations_folder
from app.db.transfer import copy_table
from tests.faults.populated import TEXTS, answers_of, contents
from tests.faults.storage.cluster import running_cluster
from tests.faults.storage.make_populated_dump import DUMPS
from tests.support.databases import scratch_database
from tests.support.project import ok
from tests.support.server import Server

FORMATS = sorted(file.name.partition("_")[0] for file in migrations_folder().glob("versions/[0-9]*.py"))


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, tmp_path, format):
    """The address of a database that holds the dump, still in its own format."""
    file = tmp_path / "kept.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((DUMPS / f"format-{format}.sql").read_text(encoding="utf-8"))
    if request.param == "sqlite":
        yield f"sqlite:///{file}"
        return
    with scratch_database(tmp_path, request.getfixturevalue("cluster").url()) as url:
        source, target, schema = open_database(f"sqlite:///{file}"), open_database(url), MetaData()
        config = Config(attributes={"database": target})
        config.set_main_option("script_location", str(migrations_folder()))
        command.upgrade(config, format)
        schema.reflect(target.engine, only=lambda name, _: name != "alembic_version")
        with source.read() as original, target.write() as copy:
            for table in schema.sorted_tables:
                copy_table(table, original, copy)
        target.engine.dispose()
        yield url


@pytest.mark.parametrize("format", FORMATS)
def test_a_populated_database_of_each_format_opens_with_its_work_and_can_be_finished(stored):
    with Server(stored) as server:
        kept = contents(server, "kept")
        assert {item["id"]: item["text"] for item in kept["/items"]["items"]} == TEXTS
        answers = kept["/samples/done/answers"]["answers"]
        assert len(answers) == 16 * 3
        for each in answers:
            assert each["value"] == answers_of(each["coder"], TEXTS[each["item"]])[each["question"]]
        assert kept["/samples/done/review"]["adjudicated"] == 1
        assert kept["/samples/s"]["progress"]["due"] == 4
        for path in ("/audit", "/samples/done/report?format=json", "/trend", "/shares?question=reason"):
            assert ok(server.admin.get(f"/api/projects/kept{path}"))

        earlier = server.client(ok(server.admin.post("/api/projects/kept/members/coder-1/token"))["token"])
        assert ok(earlier.get("/api/coding/brief"))["progress"]["answered"] == 6

        invitation = ok(server.admin.post("/api/projects/kept/members", json={"id": "new", "role": "coder"}))
        coder = server.client(invitation["token"])
        while served := ok(coder.post("/api/coding/next")):
            body = {"answers": answers_of("new", served["text"])}
            ok(coder.put(f"/api/coding/assignments/{served['assignment']}", json=body))
        assert contents(server, "kept")["/samples/s/agreement"]["n"]["coded"] == 10
