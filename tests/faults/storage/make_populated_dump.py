"""Keep a populated database of the current format, which every later version must open.

Run once for each release that has a new migration: python -m tests.faults.storage.make_populated_dump
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tests.faults.populated import populate
from tests.support.server import Server

DUMPS = Path(__file__).with_name("dumps")


def main():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "blindpair.db")
        with Server(f"sqlite:///{file}") as server:
            populate(server, id="kept")
        with closing(sqlite3.connect(file)) as connection:
            (format,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
            dump = "".join(f"{statement}\n" for statement in connection.iterdump())
    (DUMPS / f"format-{format}.sql").write_text(dump, encoding="utf-8")


if __name__ == "__main__":
    main()
