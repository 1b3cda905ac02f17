"""Withdrawing items, and erasing what they held."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from more_itertools import chunked, flatten
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app import progress
from app.access.callers import Caller
from app.audit import service as audit
from app.changes.batches import Batch, open_batch
from app.db.bulk import CHUNK_ROWS, insert_rows, rows_with
from app.db.database import Database
from app.db.pages import in_parts
from app.items.columns import ROWS_HELD
from app.items.service import ITEM_BYTES, get_import, known_numbers
from app.items.standing import items_of, not_withdrawn
from app.models.coding import PracticeItem
from app.models.draw import SampleItem
from app.models.projects import Item, Project, WithdrawnItem
from app.models.runs import Label
from app.models.samples import Sample
from app.runs.service import list_runs
from blindpair.errors import Invalid
from blindpair.schemas.items import ItemsWithdrawn, Withdrawal
from blindpair.wording import quoted

_EMPTY = {"text": "", "texts": {}, "context": {}, "meta": {}}


def withdraw_items(db: Database, caller: Caller, wanted: Withdrawal) -> ItemsWithdrawn:
    with open_batch(db, caller.project_pk, caller.name) as batch:
        project = batch.project
        with db.read() as tx:
            numbers = _chosen(tx, project, wanted)
            marks = select(WithdrawnItem.number, WithdrawnItem.erased).filter_by(project_pk=project.pk)
            erased = {row.number: row.erased for row in tx.execute(marks)}
            new = [number for number in numbers if number not in erased]
            to_erase = [number for number in numbers if wanted.erase and not erased.get(number)]
            gone = set(new)
            samples = _items_by_sample(tx, project, gone)
            if new and not _has_samples(tx, project):
                _forget_columns(tx, project, gone)
        for chunk in chunked(progress.track(new, "Withdrawing items", len(new)), CHUNK_ROWS):
            rows = [(project.pk, number, batch.number, False) for number in chunk]
            with batch.write() as tx:
                insert_rows(tx, WithdrawnItem, ("project_pk", "number", "batch", "erased"), rows)
        _erase(batch, to_erase)

        def finish(tx: Session, project: Project) -> None:
            if new:
                project.withdrawn_count += len(new)
                _drop_from_practice(tx, project, gone)
                project.hidden_context = [
                    name for name in project.hidden_context if name in project.context_columns
                ]
                project.shown_meta = [name for name in project.shown_meta if name in project.meta_columns]
                audit.record(
                    tx,
                    project,
                    "items_withdrawn",
                    batch=batch.number,
                    items=len(new),
                    samples=samples,
                    reason=wanted.reason,
                )
            if to_erase:
                audit.record(tx, project, "items_erased", items=len(to_erase), reason=wanted.reason)

        batch.last_steps.append(finish)
    if wanted.erase:
        db.erase_deleted()
    return ItemsWithdrawn(withdrawn=len(new), erased=len(to_erase), samples=samples)


def _chosen(tx: Session, project: Project, wanted: Withdrawal) -> Sequence[int]:
    if wanted.import_id is not None:
        whole = get_import(tx, project, wanted.import_id)
        return range(whole.first, whole.first + whole.items)
    ids = wanted.items or []
    found = [*known_numbers(tx, project, ids, project.item_count).items()]
    # Withdrawn items answer to their ids here, so that a repeat is harmless, and so that they can be erased.
    withdrawn = select(Item.id, Item.number).where(
        Item.project_pk == project.pk, ~not_withdrawn(project, Item.number)
    )
    listed = set(ids)
    found += [(item_id, number) for item_id, number in tx.execute(withdrawn) if item_id in listed]
    if unknown := listed.difference(item_id for item_id, _ in found):
        raise Invalid(
            f"The project has no item {quoted(sorted(unknown))}. Correct the ids. Nothing was withdrawn.",
            field="items",
        )
    return sorted(number for _, number in found)


def _items_by_sample(tx: Session, project: Project, numbers: set[int]) -> dict[str, int]:
    """How many of the items each sample holds."""
    drawn = select(Sample.id, SampleItem.item).join(SampleItem)
    rows = tx.execute(drawn.where(Sample.project_pk == project.pk, SampleItem.position < Sample.size))
    return dict(Counter(sample for sample, number in rows if number in numbers))


def _has_samples(tx: Session, project: Project) -> bool:
    return tx.scalar(select(Sample.pk).filter_by(project_pk=project.pk).limit(1)) is not None


def _forget_columns(tx: Session, project: Project, gone: set[int]) -> None:
    """Keep only the columns that the remaining items have. After a draw, a sample may need the others."""
    texts: set[str] = set()
    context: set[str] = set()
    meta: set[str] = set()
    query = select(Item.number, Item.texts, Item.context, Item.meta).where(items_of(project))
    for item in flatten(in_parts(tx, query, Item.number, ROWS_HELD)):
        if item.number not in gone:
            texts.update(item.texts)
            context.update(item.context)
            meta.update(item.meta)
    project.text_columns = [name for name in project.text_columns if name in texts]
    project.context_columns = [name for name in project.context_columns if name in context]
    project.meta_columns = [name for name in project.meta_columns if name in meta]


def _drop_from_practice(tx: Session, project: Project, gone: set[int]) -> None:
    for practice in tx.scalars(select(PracticeItem).filter_by(project_pk=project.pk)).all():
        if practice.item in gone:
            tx.delete(practice)


def _erase(batch: Batch, numbers: Sequence[int]) -> None:
    """Texts and columns go, and so do a model's own words, which may quote them. Ids and codes stay."""
    key = {"project_pk": batch.project.pk}
    for chunk in chunked(progress.track(numbers, "Erasing items", len(numbers)), CHUNK_ROWS):
        with batch.db.read() as tx:
            sizes = rows_with(tx, select(Item.number, ITEM_BYTES).filter_by(**key), Item.number, chunk)
            labels = list(_labels_without_words(tx, batch.project, chunk))
        batch.amend(Item, ((key | {"number": number} | _EMPTY, size) for number, size in sizes))
        batch.amend(Label, labels)
        batch.amend(WithdrawnItem, ((key | {"number": number, "erased": True}, 0) for number in chunk))


def _labels_without_words(
    tx: Session, project: Project, numbers: Sequence[int]
) -> Iterator[tuple[dict[str, Any], int]]:
    sizes = (func.length(Label.raw).label("said"), func.length(Label.rationale).label("why"))
    worded = select(Label.item, Label.question, *sizes).where(
        Label.raw.is_not(None) | Label.rationale.is_not(None)
    )
    for run in list_runs(tx, project):
        for item, question, said, why in rows_with(
            tx, worded.where(Label.run_pk == run.pk), Label.item, numbers
        ):
            # An invalid label must not turn into a failed call, which is one with no text at all.
            words = {"raw": None if said is None else "", "rationale": None}
            yield {"run_pk": run.pk, "item": item, "question": question} | words, (said or 0) + (why or 0)
