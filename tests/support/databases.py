"""Scratch databases: PostgreSQL ones when TEST_POSTGRES_URL names a server, otherwise SQLite files."""

import os
import uuid
from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine, make_url

POSTGRES_URL = os.environ.get("TEST_POSTGRES_URL")


@contextmanager
def scratch_database(folder, postgres_url=POSTGRES_URL):
    name = f"blindpair_{uuid.uuid4().hex[:12]}"
    if not postgres_url:
        yield f"sqlite:///{folder / name}.db"
        return
    engine = create_engine(postgres_url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    try:
        yield make_url(postgres_url).set(database=name).render_as_string(hide_password=False)
    finally:
        with engine.connect() as connection:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
