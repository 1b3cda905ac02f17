"""All-or-nothing changes that never keep coders waiting.

A batch writes its new rows in short transactions, hidden from every reader, and one last transaction shows
them all. A change to a row that is already shown cannot be hidden, so it waits as an amendment, and is
made once the batch stands. A project has one batch at a time. Whoever takes its lock next finishes what a
failure left: hidden rows are removed, and the amendments of a batch that stands are made.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app import progress
from app.changes.turns import change_project, load_project
from app.db.bulk import change_in_chunks, chunks
from app.db.database import Database
from app.models.projects import Amendment, Item, ItemId, Project, WithdrawnItem
from app.models.runs import Label, Run
from blindpair.errors import Unavailable

_AMENDED = {model.__tablename__: model for model in (Item, Label, WithdrawnItem)}
_AMENDED_ROWS = 500


@dataclass
class Batch:
    db: Database
    project: Project
    """As it stood when the batch began, but with the columns of the batch's own items."""
    item_count: int
    """The project's items, this batch's included."""
    last_steps: list[Callable[[Session, Project], object]] = field(default_factory=list)
    """Run in the transaction that shows the batch, so each must be quick."""

    @property
    def number(self) -> int:
        return self.project.batches_started

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self.db.write() as tx:
            self.confirm(load_project(tx, self.project.pk, lock=True))
            yield tx

    def amend(
        self, model: type[Item | Label | WithdrawnItem], changes: Iterable[tuple[dict[str, Any], int]]
    ) -> None:
        """Change stored rows once the batch stands. A change is a key with new values, and the row's size."""
        for chunk in chunks(changes, lambda change: change[1], _AMENDED_ROWS):
            rows = [row for row, _ in chunk]
            with self.write() as tx:
                tx.add(
                    Amendment(
                        project_pk=self.project.pk, batch=self.number, target=model.__tablename__, rows=rows
                    )
                )

    def confirm(self, project: Project) -> None:
        """A database restart frees the lock, and another server may then have cleared this batch."""
        if project.batches_started != self.number or project.batches_done >= self.number:
            raise Unavailable("The import was interrupted, and nothing of it was stored. Send it again.")


@contextmanager
def project_lock(db: Database, project_pk: int) -> Iterator[None]:
    """Keep other imports and draws out. Inside, every stored item and label of the project is a real one."""
    with db.exclusive(f"project-{project_pk}"):
        settle(db, project_pk)
        yield


@contextmanager
def open_batch(db: Database, project_pk: int, actor: str) -> Iterator[Batch]:
    with project_lock(db, project_pk):
        with db.write() as tx:
            project = load_project(tx, project_pk, lock=True)
            project.batches_started += 1
        batch = Batch(db, project, project.item_count)
        yield batch
        with db.write() as tx:
            project = change_project(tx, project_pk, actor)
            batch.confirm(project)
            project.item_count = batch.item_count
            project.text_columns = batch.project.text_columns
            project.context_columns = batch.project.context_columns
            project.meta_columns = batch.project.meta_columns
            project.batches_done = batch.number
            for step in batch.last_steps:
                step(tx, project)
        settle(db, project_pk)


def hide_run(project: Project, run: Run) -> None:
    """Put a run in a batch that will never be shown, so that `settle` removes it with its labels."""
    project.batches_started += 1
    run.batch = project.batches_started


def settle(db: Database, project_pk: int) -> None:
    """Finish whatever the project's last batch left to do. Only the holder of its lock may."""
    with db.read() as tx:
        project = load_project(tx, project_pk)
        waiting = select(Amendment.pk).filter_by(project_pk=project_pk).order_by(Amendment.pk)
        amendments = tx.scalars(waiting.where(Amendment.batch <= project.batches_done)).all()
    for pk in progress.track(amendments, "Storing the changes", len(amendments)):
        with db.write() as tx:
            load_project(tx, project_pk, lock=True).revision += 1
            amendment = tx.get_one(Amendment, pk)
            tx.execute(update(_AMENDED[amendment.target]), amendment.rows)
            tx.delete(amendment)
    if project.batches_started != project.batches_done:
        _remove_hidden_rows(db, project_pk)


def _remove_hidden_rows(db: Database, project_pk: int) -> None:
    with db.write() as tx:
        project = load_project(tx, project_pk, lock=True)
        # Taking a number stops the failed batch, should it still be running somewhere.
        project.batches_started += 1
    done, count = project.batches_done, project.item_count
    with db.read() as tx:
        runs = tx.execute(select(Run.pk, Run.batch).filter_by(project_pk=project_pk)).all()
    clear = partial(change_in_chunks, db, step="Clearing up")
    for run, batch in runs:
        labels = delete(Label).filter_by(run_pk=run)
        clear(labels if batch > done else labels.where(Label.batch > done), Label.item)
    for along, hidden in (
        (ItemId.id, ItemId.number >= count),
        (WithdrawnItem.number, WithdrawnItem.batch > done),
        (Item.number, Item.number >= count),
        (Amendment.pk, Amendment.batch > done),
    ):
        clear(delete(along.class_).filter_by(project_pk=project_pk), along, hidden)
    with db.write() as tx:
        tx.execute(delete(Run).where(Run.project_pk == project_pk, Run.batch > done))
        load_project(tx, project_pk, lock=True).batches_done = project.batches_started
