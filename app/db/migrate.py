"""Bringing a database up to this version's schema, and copying a live one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from app.db.database import Database, Sqlite
from app.db.types import now
from app.errors import Conflict, Invalid


def migrations_folder() -> Path:
    """A wheel carries the migrations inside the package; a checkout keeps them at its top."""
    here = Path(__file__).parent
    return here / "migrations" if (here / "migrations").is_dir() else here.parents[1] / "migrations"


def migrate(db: Database, folder: Path | None = None) -> Path | None:
    """Upgrade the schema if it is behind. Returns the copy of a SQLite file made beforehand, if any."""
    folder = folder or migrations_folder()
    # File names start with their revision, so an up-to-date database never pays for importing Alembic.
    known = sorted(file.name.partition("_")[0] for file in (folder / "versions").glob("[0-9]*.py"))
    with db.exclusive("migrations"):
        with db.read() as tx:
            current = _revision(tx.connection())
        if current == known[-1]:
            return None
        if current is not None and current not in known:
            raise Conflict(
                f"The database at {db.location} was written by a newer Blindpair (format {current}; this "
                f"one reads up to {known[-1]}). Upgrade Blindpair. Nothing was changed."
            )
        copy = None
        if current is not None and isinstance(db, Sqlite):
            copy = db.file.with_name(f"{db.file.stem}.format-{current}.{now():%Y%m%dT%H%M%S%f}.db")
            back_up(db, copy)
        _upgrade(db, folder)
        return copy


def back_up(db: Database, target: Path) -> None:
    """Copy one consistent state of a SQLite database, which may be in use."""
    if not isinstance(db, Sqlite):
        raise Invalid("This command copies SQLite files. Back up PostgreSQL with pg_dump.")
    if target.exists():
        raise Conflict(f"{target} already exists. Choose a new name for the backup.")
    # The backup takes its name only once it is whole.
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    with closing(sqlite3.connect(db.file)) as source, closing(sqlite3.connect(partial)) as copy:
        source.backup(copy)
    partial.rename(target)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _upgrade(db: Database, folder: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"database": db})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, "head")
