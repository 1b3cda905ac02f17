"""Adding columns to stored items, or correcting their cells."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import func

from app import progress
from app.audit import service as audit
from app.changes.batches import Batch
from app.db.bulk import chunks
from app.db.types import to_json
from app.items.columns import cell_text, few_at_a_time, item_rows
from app.items.context import note_columns
from app.items.service import ITEM_BYTES, numbers_of
from app.models.projects import Item, Project
from app.models.samples import Sample
from app.runs.service import list_runs
from app.samples.population import load_population
from app.samples.service import list_samples
from app.samples.waiting import all_waiting
from blindpair.errors import Conflict, Invalid
from blindpair.schemas.items import MetaChanged
from blindpair.wording import quoted

Change = tuple[str, Mapping[str, Any]]


def change_meta(batch: Batch, rows: Iterable[Change]) -> MetaChanged:
    """Each row is an item's id with cells to set. None empties a cell, and other cells stay."""
    project, result = batch.project, MetaChanged()
    columns: dict[str, None] = {}
    listed: set[str] = set()
    edited = np.zeros(project.item_count, dtype=np.bool_)
    with batch.db.read() as tx:
        samples = list_samples(tx, project)
    for chunk in _with_stored(batch, progress.track(rows, "Reading the columns")):
        changes = []
        for (item_id, cells), (number, meta, size) in chunk:
            if item_id in listed:
                raise Invalid(
                    f"The item {quoted([item_id])} is listed twice. Nothing was stored.", field="items"
                )
            listed.add(item_id)
            changed = {
                name: cell for name, cell in cells.items() if cell_text(cell) != cell_text(meta.get(name))
            }
            if changed:
                _refuse_fixed(project, samples, number, changed)
                columns |= dict.fromkeys(changed)
                edited[number] = True
                meta = {name: cell for name, cell in (meta | changed).items() if cell is not None}
                row = {"project_pk": project.pk, "number": number, "meta": meta}
                changes.append((row, size + len(to_json(changed))))
        batch.amend(Item, changes)
        result.changed += len(changes)
    result.unchanged, result.columns = len(listed) - result.changed, list(columns)
    note_columns(project, meta=columns)
    if not result.changed:
        return result
    with batch.db.read() as tx:
        touched = [each.pk for each in samples if edited[load_population(tx, each).numbers].any()]
        if list_runs(tx, project):
            result.waiting = [
                each.sample.id for each in all_waiting(tx, project) if each.sample.pk in touched
            ]
    detail = {"columns": result.columns, "items": result.changed, "populations": touched}
    batch.last_steps.append(lambda tx, project: audit.record(tx, project, "meta_changed", **detail))
    return result


def _with_stored(batch: Batch, rows: Iterable[Change]) -> Iterator[list[tuple[Change, Sequence[Any]]]]:
    """Each row with its item's number, meta and size. Either may be long, so both bound a chunk."""
    project = batch.project
    for chunk in chunks(rows, lambda row: len(to_json(row))):
        ids, waiting = [item_id for item_id, _ in chunk], iter(chunk)
        with batch.db.read() as tx:
            numbers = numbers_of(tx, project, ids, project.item_count)
            parts = list(few_at_a_time(tx, project, map(numbers.__getitem__, ids), func.length(Item.meta)))
        for few in parts:
            with batch.db.read() as tx:
                stored = item_rows(tx, project, few, Item.meta, ITEM_BYTES)
            yield [(next(waiting), (number, *item)) for number, item in zip(few, stored, strict=True)]


def _refuse_fixed(project: Project, samples: Sequence[Sample], number: int, columns: Collection[str]) -> None:
    """What coders see, and what a sample's figures rest on, cannot change under them."""
    mend = "Add the new cells under another column's name. Nothing was stored."
    if shown := [name for name in columns if name in project.context_columns or name in project.shown_meta]:
        raise Conflict(f"The column {quoted(shown)} is context for coders, so it cannot be changed. {mend}")
    for sample in samples:
        used = {sample.cluster, sample.stratify_by, *sample.where, *(sample.columns_shown or ())}
        if number < sample.project_items and (fixed := [name for name in columns if name in used]):
            raise Conflict(f"The sample {quoted([sample.id])} rests on the column {quoted(fixed)}. {mend}")
