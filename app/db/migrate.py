"""Bringing a database up to this version's schema, and copying a live one."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from app.db.database import Database
from app.db.sqlite import Sqlite
from app.db.types import now
from blindpair.errors import Conflict, Invalid, Unavailable


def migrations_folder() -> Path:
    """A wheel carries the migrations inside the package; a checkout keeps them at its top."""
    here = Path(__file__).parent
    return here / "migrations" if (here / "migrations").is_dir() else here.parents[1] / "migrations"


def migrate(db: Database, folder: Path | None = None) -> Path | None:
    """Upgrade the schema if it is behind. Returns the copy of a SQLite file made beforehand, if any."""
    try:
        with db.exclusive("migrations"):
            return _migrate(db, folder or migrations_folder())
    except (DBAPIError, OSError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Unavailable(
            f"The database at {db.location} cannot be opened or upgraded: {cause}. Nothing was changed. "
            "Check the address (a server's is BLINDPAIR_DATABASE_URL), that the database is running, "
            "and that its disk has room."
        ) from error


def _migrate(db: Database, folder: Path) -> Path | None:
    # File names start with their revision, so an up-to-date database never pays for importing Alembic.
    known = sorted(file.name.partition("_")[0] for file in (folder / "versions").glob("[0-9]*.py"))
    with db.read() as tx:
        current = _revision(tx.connection())
    if current == known[-1]:
        return None
    if current is not None and current not in known:
        raise Conflict(
            f"The database at {db.location} was written by a newer Blindpair, or by another program (format "
            f"{current}; this one reads up to {known[-1]}). Upgrade Blindpair. Nothing was changed."
        )
    if current is None or not isinstance(db, Sqlite):
        _upgrade(db, folder)
        return None
    copy = db.file.with_name(f"{db.file.stem}.format-{current}.{now():%Y%m%dT%H%M%S%f}.db")
    back_up(db, copy)
    try:
        _upgrade(db, folder)
    except Exception:
        # The database is as it was, and a service that restarts by itself would fill the disk with copies.
        copy.unlink()
        raise
    return copy


def back_up(db: Database, target: Path) -> None:
    """Copy one consistent state of a SQLite database, which may be in use."""
    if not isinstance(db, Sqlite):
        raise Invalid("This command copies SQLite files. Back up PostgreSQL with pg_dump.")
    if not db.file.stat().st_size:
        raise Invalid(f"{db.file} holds no data. Set BLINDPAIR_DATABASE_URL as it is set for the server.")
    if target.exists():
        raise Conflict(f"{target} already exists. Choose a new name for the backup.")
    if not target.parent.is_dir():
        raise Invalid(f"There is no folder {target.parent}. Make it, or choose another for the backup.")
    try:
        # The backup takes its name only once it is whole.
        with TemporaryDirectory(prefix=f"{target.name}.partial-", dir=target.parent) as folder:
            partial = Path(folder, target.name)
            partial.touch(mode=0o600)
            with closing(sqlite3.connect(db.file)) as source, closing(sqlite3.connect(partial)) as copy:
                source.backup(copy)
            partial.rename(target)
    except (sqlite3.Error, OSError) as error:
        raise Unavailable(
            f"{db.file} could not be copied to {target}: {getattr(error, 'strerror', error)}. "
            "Check that the folder can be written to and has room."
        ) from error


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
