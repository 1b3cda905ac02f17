import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, inspect

from app.db.address import open_database
from app.db.migrate import migrate, migrations_folder
from app.db.sqlite import Sqlite
from app.models import Base
from blindpair.errors import Unavailable
from tests.faults.populated import contents, populate
from tests.faults.work import query
from tests.support.databases import scratch_database
from tests.support.server import BLINDPAIR, Server

# Most changes make SQLite rebuild the table, and every other table hangs from this one.
ADD_A_COLUMN = """
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "never"
    with op.batch_alter_table("projects", recreate=recreate) as table:
        table.add_column(sa.Column("colour", sa.Text()))
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """A populated database, which each test leaves as it found it."""
    with scratch_database(tmp_path_factory.mktemp("migrations")) as url:
        with Server(url) as server:
            populate(server)
        yield url


@pytest.fixture
def next_version(tmp_path):
    """`next_version(body)` is the migrations folder of a future version, whose last upgrade has that body."""

    def make(body):
        folder = shutil.copytree(migrations_folder(), tmp_path / "migrations")
        head = max(folder.glob("versions/[0-9]*.py")).name.partition("_")[0]
        header = f"import os\nimport sqlalchemy as sa\nfrom alembic import op\ndown_revision = '{head}'\n"
        (folder / "versions" / "9999_next.py").write_text(f"{header}revision = '9999'\ndef upgrade():{body}")
        return folder

    return make


def everything(url):
    tables = inspect(create_engine(url, poolclass=NullPool)).get_table_names()
    return {table: sorted(query(url, f"SELECT * FROM {table}"), key=repr) for table in tables}


def run(url, *command):
    env = os.environ | {"BLINDPAIR_DATABASE_URL": url}
    root = Path(__file__).parents[2]
    return subprocess.run(command, env=env, cwd=root, capture_output=True, text=True, timeout=120)


def test_the_migrations_match_the_models(url):
    checked = run(url, sys.executable, "-m", "alembic", "check")
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_the_populated_project_has_rows_in_every_table(url):
    filled = {table for table, rows in everything(url).items() if rows}
    # Amendments last only while an import does.
    assert set(Base.metadata.tables) - filled == {"admin_tokens", "amendments"}


def test_an_upgrade_keeps_every_row_and_copies_a_sqlite_file_first(database_url, next_version):
    with Server(database_url) as server:
        project, _ = populate(server)
        seen, before = contents(server, project.id), everything(database_url)
        db = open_database(database_url)
        copy = migrate(db, next_version(ADD_A_COLUMN))
        db.engine.dispose()
        after = everything(database_url)
        assert contents(server, project.id) == seen
    assert after["projects"] == [(*row, None) for row in before["projects"]]
    assert {table for table in after if after[table] != before[table]} == {"projects", "alembic_version"}
    if isinstance(db, Sqlite):
        assert everything(f"sqlite:///{copy}") == before
    else:
        assert copy is None


def test_an_upgrade_that_fails_half_way_changes_nothing(url, next_version):
    before, db = everything(url), open_database(url)
    with pytest.raises(Unavailable, match=r"no_such_table.*Nothing was changed"):
        migrate(db, next_version(f"{ADD_A_COLUMN}    op.execute('DELETE FROM no_such_table')"))
    db.engine.dispose()
    assert everything(url) == before


def test_an_upgrade_that_is_killed_half_way_changes_nothing(url, next_version):
    before, folder = everything(url), next_version(f"{ADD_A_COLUMN}    os.kill(os.getpid(), 9)")
    script = (
        "import sys, pathlib; from app.db import address, migrate; "
        "migrate.migrate(address.open_database(sys.argv[1]), pathlib.Path(sys.argv[2]))"
    )
    assert run(url, sys.executable, "-c", script, url, folder).returncode == -9
    assert everything(url) == before


def test_a_database_from_a_newer_version_is_refused_untouched(database_url, next_version):
    db = open_database(database_url)
    migrate(db, next_version(ADD_A_COLUMN))
    db.engine.dispose()
    before = everything(database_url)
    served = run(database_url, BLINDPAIR, "serve", "--port", "0")
    assert served.returncode != 0
    assert "newer Blindpair" in " ".join(served.stderr.split())
    assert "Traceback" not in served.stderr
    assert everything(database_url) == before
