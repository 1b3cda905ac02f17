"""Copying a SQLite database into an empty PostgreSQL one."""

import hashlib
from collections.abc import Callable

from sqlalchemy import Connection, MetaData, Table, column, func, select, table
from sqlalchemy.orm import Session

from app.db.bulk import insert_rows
from app.db.database import Database
from app.db.migrate import migrate
from app.db.postgres import Postgres
from app.db.sqlite import Sqlite
from blindpair.errors import Conflict, Invalid

_FETCHED_ROWS = 200


def transfer(source: Database, target: Database, schema: MetaData, begin: Callable[[str], None]) -> int:
    """Copy every table in one transaction, which commits only if both sides then match. Returns the rows."""
    if not (isinstance(source, Sqlite) and isinstance(target, Postgres)):
        raise Invalid(
            "This command copies SQLite to PostgreSQL. Set BLINDPAIR_DATABASE_URL to the SQLite file, "
            "and give the target as postgresql://user@host/name."
        )
    migrate(target)
    with target.write() as copy:
        if any(copy.execute(select(each).limit(1)).first() for each in schema.sorted_tables):
            raise Conflict(f"{target.location} already holds data. Give an empty database.")
        with source.read() as original:
            for each in schema.sorted_tables:
                begin(f"Copying {each.name}")
                copy_table(each, original, copy)
        # A new snapshot also shows anything that a running server has stored meanwhile.
        with source.read() as original:
            rows = 0
            for each in schema.sorted_tables:
                begin(f"Verifying {each.name}")
                found = _fingerprint(each, copy.connection())
                if found != _fingerprint(each, original.connection()):
                    raise Conflict(
                        f"The table {each.name} differs from its copy, so nothing was kept. "
                        "Stop the server, and copy again."
                    )
                rows += found[0]
    return rows


def copy_table(copied: Table, original: Session, copy: Session) -> None:
    names = copied.columns.keys()
    # Columns without types give the stored forms.
    stored = original.connection().execute(select(table(copied.name, *map(column, names))))
    insert_rows(copy, copied, names, map(tuple, stored))
    if (key := copied.autoincrement_column) is not None:
        last = original.scalar(select(func.max(key)))
        if last is not None:
            copy.execute(select(func.setval(func.pg_get_serial_sequence(copied.name, key.name), last)))


def _fingerprint(checked: Table, connection: Connection) -> tuple[int, int]:
    """The count of rows and the sum of their hashes, neither of which depends on their order."""
    rows = total = 0
    for row in connection.execute(select(checked).execution_options(yield_per=_FETCHED_ROWS)):
        rows += 1
        total += int.from_bytes(hashlib.blake2b(repr(tuple(row)).encode(), digest_size=16).digest())
    return rows, total
