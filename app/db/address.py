"""From an address to its database."""

from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from app.db.database import Database
from app.db.postgres import Postgres
from app.db.sqlite import Sqlite
from blindpair.errors import Invalid


def open_database(address: str, connections: int = 4, *, for_coders: bool = False) -> Database:
    """`connections` is the most that it takes of PostgreSQL's. Coders' queries are by key, and come first."""
    mend = (
        "An address is sqlite:///path/to/file.db or postgresql://user:password@host/name, "
        "and a server's is BLINDPAIR_DATABASE_URL."
    )
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise Invalid(f"The database URL cannot be read. {mend}") from None
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database and url.database != ":memory:":
        file = Path(url.database).expanduser().resolve()
        try:
            return Sqlite(url.set(database=str(file)), file, for_coders)
        except OSError as error:
            raise Invalid(f"The database {file} cannot be opened: {error.strerror}. {mend}") from None
    if backend not in ("postgresql", "postgres"):
        raise Invalid(f"Blindpair keeps its data in a SQLite file or in PostgreSQL. {mend}")
    try:
        return Postgres(url.set(drivername="postgresql+psycopg"), connections, for_coders)
    except ImportError:
        raise Invalid(
            "PostgreSQL needs its driver. Install Blindpair again with the postgres extra: in the checkout, "
            "pipx install --force '.[postgres]', or the same with uv tool or pip."
        ) from None
