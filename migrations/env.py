"""Runs all pending migrations in one transaction, so that a failure leaves the database as it was."""

from alembic import context

from app.db.address import open_database
from app.db.sqlite import Sqlite
from app.models import Base
from app.settings import Settings

db = context.config.attributes.get("database") or open_database(Settings().database_url)
sqlite = isinstance(db, Sqlite)

with db.engine.connect() as connection:
    # This connection's settings must not find their way back into the pool.
    connection.detach()
    connection.begin()
    if sqlite:
        # SQLite alters a table by copying and dropping it; with keys on, the drop deletes its children.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        # Otherwise a trigger that names the dropped table stops its copy from taking that name.
        connection.exec_driver_sql("PRAGMA legacy_alter_table = ON")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    context.configure(connection=connection, target_metadata=Base.metadata, render_as_batch=sqlite)
    context.run_migrations()
    if sqlite and (broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
        raise RuntimeError(f"The migration would leave rows of '{broken[0]}' without their parent.")
    connection.commit()
