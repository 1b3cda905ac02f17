import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import text

from app.db.address import open_database
from app.db.bulk import insert_rows
from app.db.migrate import migrate
from app.models import Assignment
from blindpair.errors import Unavailable
from tests.faults.populated import contents, populate
from tests.faults.stalling import END_OF_IMPORT, stalled_at
from tests.faults.storage.cluster import give_to_postgres, running_cluster
from tests.faults.storage.full_disk import check_a_full_disk
from tests.faults.work import Team, code_for, machine_labels, meanwhile, new_items, query, wait_until
from tests.support.databases import scratch_database
from tests.support.project import Project, ok, refused
from tests.support.server import BLINDPAIR, Server, free_port


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as running:
        yield running


@pytest.fixture(scope="module")
def server(cluster):
    with Server(cluster.url()) as running:
        yield running


@pytest.mark.parametrize("mode", ["fast", "immediate"], ids=["restart", "crash"])
def test_an_outage_gives_503_and_then_coding_carries_on_with_nothing_lost(cluster, server, mode):
    project = Project(server)
    project.draw_from(machine_labels(60), double_coded=30)
    team, unsent = Team(project, 6), {}

    def code(coder):
        """Like the coder's page, keep an answer until the server has acknowledged it."""
        if coder not in unsent:
            reply = coder.http.post("/api/coding/next")
            assert reply.status_code in (200, 204, 503), reply.text
            if reply.status_code != 200:
                return
            unsent[coder] = reply.json()
        served = unsent[coder]
        if team.answer(coder, served, code_for(served["text"], coder.id), may_refuse={503}).is_success:
            del unsent[coder]

    with meanwhile(*(lambda coder=coder: code(coder) for coder in team.coders)):
        wait_until(lambda: len(team.acknowledged) >= 20)
        cluster.stop(mode)
        try:
            for reply in (server.admin.get("/api/health"), project.get("/samples/s")):
                refused(reply, 503, "may be restarting")
        finally:
            cluster.start()
        wait_until(lambda: len(team.acknowledged) == 90)
    team.check_complete()


def test_an_import_that_the_database_crashed_under_is_invisible_and_can_be_sent_again(cluster, server):
    project, items = Project(server), new_items(20_000)
    before = query(cluster.url(), "SELECT count(*) FROM items")
    with stalled_at(END_OF_IMPORT, cluster.url()), ThreadPoolExecutor(1) as pool:
        reply = pool.submit(project.post, "/items", items=items)
        wait_until(lambda: query(cluster.url(), "SELECT count(*) FROM items") > before)
        cluster.stop("immediate")
        reply.exception()
        cluster.start()
    refused(reply.result(), 503)
    assert ok(project.get("/items"))["items"] == []
    assert ok(project.post("/items", items=items))["added"] == 20_000


def test_a_dump_restores_everything(cluster, server):
    project, coder = populate(server)
    cluster.run("pg_dump", "--format=custom", "--file=blindpair.dump", cluster.url())
    cluster.sql("CREATE DATABASE restored")
    cluster.run("pg_restore", "--single-transaction", "--dbname", cluster.url("restored"), "blindpair.dump")
    with Server(cluster.url("restored")) as restored:
        assert contents(restored, project.id) == contents(server, project.id)
        assert ok(restored.client(coder.token).post("/api/coding/next")) == coder.next()


@pytest.fixture
def small_disk(cluster):
    folder = cluster.folder / "small"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "small", folder]).returncode:
        pytest.skip("mounting a small disk needs root, on Linux")
    give_to_postgres(folder)
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_gives_503_and_loses_nothing(cluster, small_disk):
    @contextmanager
    def full():
        with (small_disk / "filler").open("wb", buffering=0) as filler, suppress(OSError):
            while True:
                filler.write(bytes(65_536))
        yield
        (small_disk / "filler").unlink()

    cluster.sql(f"CREATE TABLESPACE small LOCATION '{small_disk}'")
    cluster.sql("CREATE DATABASE cramped TABLESPACE small TEMPLATE template0")
    with Server(cluster.url("cramped")) as server:
        check_a_full_disk(server, full)
    cluster.sql("DROP DATABASE cramped WITH (FORCE)")
    cluster.sql("DROP TABLESPACE small")


def test_a_server_that_cannot_be_reached_at_the_start_is_named_without_its_password():
    address = f"127.0.0.1:{free_port()}/blindpair"
    with pytest.raises(Unavailable, match=address) as raised:
        migrate(open_database(f"postgresql://lead:hush-hush@{address}"))
    assert "hush-hush" not in str(raised.value)


def test_a_sqlite_database_is_copied_whole_and_its_links_still_work(cluster, tmp_path):
    def copy(url):
        command = [BLINDPAIR, "copy-database", url]
        return subprocess.run(command, env=first.env, capture_output=True, text=True)

    with Server(f"sqlite:///{tmp_path / 'first.db'}") as first:
        project, coder = populate(first)
        before, log = contents(first, project.id), ok(project.get("/audit"))
    with scratch_database(tmp_path, cluster.url()) as url:
        assert "Copied and verified" in copy(url).stdout
        assert "already holds data" in copy(url).stderr
        with Server(url) as second:
            assert ok(second.admin.get(f"{project.path}/audit")) == log
            assert contents(second, project.id) == before
            assert ok(second.client(coder.token).get("/api/coding/answers"))["answers"]
            # New rows take keys beyond the copied ones.
            populate(second)


def test_a_sample_that_the_statistics_have_not_seen_is_not_read_whole_for_each_row(cluster):
    with scratch_database(None, cluster.url()) as url, Server(url) as server:
        project = Project(server)
        project.draw_from(machine_labels(4_000), size=2_000)
        project.draw("second", run="run-1", size=900)
        db = open_database(url)
        with db.write() as tx:
            rows = [("a", 1, 2, position, 0, "free", False) for position in range(50)]
            insert_rows(
                tx, Assignment, ("id", "project_pk", "sample_pk", "position", "item", "state", "frozen"), rows
            )
            read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = :name"
            assert tx.scalar(text(read), {"name": "sample_items"}) == 50
        db.engine.dispose()
