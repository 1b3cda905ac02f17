"""Keeping a real request under way for as long as a test looks at it."""

from contextlib import contextmanager

from sqlalchemy import text

from app.db.address import open_database


@contextmanager
def draws_held(server):
    """Inside the block, a draw waits at its first write."""
    db = open_database(server.database_url)
    try:
        with db.write() as tx:
            tx.execute(text("SELECT 1" if db.engine.name == "sqlite" else "LOCK samples IN SHARE MODE"))
            yield
    finally:
        db.engine.dispose()
