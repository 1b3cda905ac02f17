import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from app.db.address import open_database
from app.db.migrate import back_up, migrate
from blindpair.errors import Conflict, Invalid, Unavailable
from tests.faults.populated import contents, populate
from tests.faults.storage.full_disk import check_a_full_disk
from tests.faults.work import Team, machine_labels, meanwhile, new_items, query, wait_until
from tests.support.project import Project, ok
from tests.support.server import BLINDPAIR, Server


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("sqlite") / "blindpair.db"


@pytest.fixture(scope="module")
def server(file):
    with Server(f"sqlite:///{file}") as running:
        yield running


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit a running process")
def test_a_full_disk_gives_503_and_loses_nothing(server, file):
    @contextmanager
    def full():
        unlimited = psutil.Process().rlimit(psutil.RLIMIT_FSIZE)
        query(server.database_url, "PRAGMA wal_checkpoint(TRUNCATE)")
        for process in server.processes:
            process.rlimit(psutil.RLIMIT_FSIZE, (500_000, unlimited[1]))
        try:
            yield
        finally:
            for process in server.processes:
                process.rlimit(psutil.RLIMIT_FSIZE, unlimited)

    check_a_full_disk(server, full)
    assert query(server.database_url, "PRAGMA integrity_check") == [("ok",)]


def test_a_backup_taken_during_coding_restores_to_a_server_on_which_the_work_is_finished(server, tmp_path):
    other, _ = populate(server)
    project = Project(server)
    project.draw_from(machine_labels(100), double_coded=50)
    team, backup = Team(project, 3), tmp_path / "backup.db"

    def revise(coder, served):
        for code in ("service", "price"):
            ok(coder.answer(served, code))

    served = {coder: coder.next() for coder in team.coders}
    for coder in team.coders:
        team.answer(coder, served[coder], "price")
    with meanwhile(*(lambda coder=coder: revise(coder, served[coder]) for coder in team.coders)):
        subprocess.run([BLINDPAIR, "backup", backup], env=server.env, check=True)

    assert [each.name for each in tmp_path.iterdir()] == ["backup.db"]
    assert backup.stat().st_mode & 0o077 == 0
    with Server(f"sqlite:///{backup}") as restored:
        assert query(restored.database_url, "PRAGMA integrity_check") == [("ok",)]
        assert contents(restored, other.id) == contents(server, other.id)
        project.server = restored
        assert team.stored().keys() == team.acknowledged.keys()
        for coder in team.coders:
            coder.http = restored.client(coder.token)
            team.answer(coder, served[coder], "other")
        team.finish()
        team.check_complete()


def test_a_backup_never_overwrites_a_file_or_passes_for_done(server, tmp_path):
    db, precious = open_database(server.database_url), tmp_path / "precious.db"
    precious.write_text("precious")
    with pytest.raises(Conflict, match="already exists"):
        back_up(db, precious)
    assert precious.read_text() == "precious"
    with pytest.raises(Invalid, match="no folder"):
        back_up(db, tmp_path / "missing" / "backup.db")
    with pytest.raises(Invalid, match="holds no data"):
        back_up(open_database(f"sqlite:///{tmp_path / 'mistyped.db'}"), tmp_path / "backup.db")


def test_a_slow_reader_and_a_deletion_together_do_not_stop_coders(server, file):
    doomed, project = Project(server), Project(server)
    project.draw_from(machine_labels(3))
    coder = project.coder()
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(file)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM items;")
        deletion = pool.submit(doomed.request, "DELETE", "", params={"name": f"Study {doomed.id}"})
        wait_until(lambda: doomed.get().status_code == 404)
        assert coder.next()
        assert not deletion.done(), "the coder had to wait until the deletion gave up"
    ok(deletion.result())
    assert Path(f"{file}-wal").stat().st_size == 0


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    survey = tmp_path / "survey.csv"
    survey.write_text("id,text\n" * 100)
    with pytest.raises(Unavailable, match=r"survey\.csv .* not a database"):
        migrate(open_database(f"sqlite:///{survey}"))
    assert survey.read_text() == "id,text\n" * 100
    with pytest.raises(Invalid, match="cannot be opened"):
        open_database(f"sqlite:///{survey}/blindpair.db")


def test_a_log_that_grew_behind_a_reader_is_copied_and_cut_back(server, file):
    project, log = Project(server), Path(f"{file}-wal")
    with closing(sqlite3.connect(file, isolation_level=None)) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM items").fetchall()
        ok(project.post("/items", items=new_items(100, length=100_000)))
        assert log.stat().st_size > 10_000_000
    wait_until(
        lambda: (
            ok(project.request("PATCH", "", json={"name": "Any write"})) and log.stat().st_size < 5_000_000
        )
    )


def test_after_a_clean_stop_the_file_alone_holds_every_answer(tmp_path):
    with Server(f"sqlite:///{tmp_path / 'live.db'}") as running:
        project = Project(running)
        project.draw_from(machine_labels(20), double_coded=0)
        project.coder().code(lambda _text: "price")
        running.process.terminate()
        running.process.wait()
    copy = shutil.copy(tmp_path / "live.db", tmp_path / "copy.db")
    assert query(f"sqlite:///{copy}", "SELECT count(*) FROM answers") == [(20,)]
