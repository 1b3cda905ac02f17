"""Deleting a project: out of reach at once, and then row by row, so that no coder elsewhere waits."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Column, ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from app.changes.batches import project_lock
from app.changes.turns import load_project
from app.db.bulk import change_in_chunks
from app.db.database import Database
from app.models import AuditEntry, Base
from app.models.projects import DELETED, Amendment, Member, Project
from app.models.runs import Run
from app.models.samples import Sample
from blindpair.errors import Invalid
from blindpair.wording import quoted


def delete_project(db: Database, project_pk: int, typed_name: str) -> None:
    with project_lock(db, project_pk), db.write() as tx:
        project = load_project(tx, project_pk, lock=True)
        if typed_name != project.name:
            raise Invalid(
                "To delete this project and all its answers, give its name exactly: "
                f"{quoted([project.name])}.",
                field="name",
            )
        project.id = f"{DELETED}{project.pk}"
        tx.execute(update(Member).filter_by(project_pk=project_pk).values(token_hash=None))
    _remove_rows(db, project_pk)


def finish_interrupted(db: Database) -> None:
    """Finish the deletions, erasures and other corrections that had been accepted when a server stopped."""
    with db.read() as tx:
        deleted = tx.scalars(select(Project.pk).where(Project.id.startswith(DELETED))).all()
        amended = set(tx.scalars(select(Amendment.project_pk))).difference(deleted)
    for project_pk in amended:
        with project_lock(db, project_pk):
            db.erase_deleted()
    for project_pk in deleted:
        _remove_rows(db, project_pk)


def _remove_rows(db: Database, project_pk: int) -> None:
    with db.read() as tx:
        parts = list(_rows_of(tx, project_pk))
    for along, rows in parts:
        change_in_chunks(db, delete(along.table).where(rows), along, step="Deleting the project")
    with db.write() as tx:
        tx.execute(delete(Project).filter_by(pk=project_pk))
    db.erase_deleted()


def _rows_of(tx: Session, project_pk: int) -> Iterator[tuple[Column[Any], ColumnElement[bool]]]:
    """A project's rows in each table, and what orders them. Those that depend on others come first."""
    owners = {
        "sample_pk": tx.scalars(select(Sample.pk).filter_by(project_pk=project_pk)).all(),
        "run_pk": tx.scalars(select(Run.pk).filter_by(project_pk=project_pk)).all(),
        "project_pk": [project_pk],
    }
    for table in reversed(Base.metadata.sorted_tables):
        owner = next((name for name in owners if name in table.c and not table.c[name].nullable), None)
        # The log refuses to lose an entry while its project exists. It goes with the project's own row.
        if owner and table is not AuditEntry.__table__:
            keys = [column for column in table.primary_key if column.name != owner]
            along = table.c.get("position", keys[0] if keys else table.c[owner])
            yield from ((along, table.c[owner] == pk) for pk in owners[owner])
