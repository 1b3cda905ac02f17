"""The rule for showing an item's labels to a lead: only when no answer is due, and it then freezes."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.db.pages import FIRST, cursor_key, page
from app.items.context import visible_context
from app.items.service import items_by_number
from app.models import DUE, Assignment, Project, Sample
from app.review.schemas import ReviewPage, ShownItem
from app.samples.record import Record, load_record
from app.samples.service import get_sample


def locked_record(tx: Session, project: Project, sample_id: str) -> Record:
    """Keep answers out of all the project's samples, any of which may hold the same items."""
    tx.execute(
        select(Sample.pk).filter_by(project_pk=project.pk).order_by(Sample.pk).with_for_update(key_share=True)
    )
    return load_record(tx, project, get_sample(tx, project, sample_id))


def positions_due(tx: Session, record: Record) -> set[int]:
    """The items on which an answer is due, in this sample or any other."""
    query = select(Assignment.item).filter_by(project_pk=record.sample.project_pk)
    due = set(tx.scalars(query.where(Assignment.state.in_(DUE))))
    return {position for position, item in enumerate(record.items) if item in due}


def freeze(tx: Session, project: Project, record: Record, positions: Iterable[int]) -> None:
    numbers = [record.items[position] for position in positions]
    thawed = (
        update(Assignment).filter_by(project_pk=project.pk, frozen=False).where(Assignment.item.in_(numbers))
    )
    if frozen := set(tx.connection().scalars(thawed.values(frozen=True).returning(Assignment.item))):
        audit.record(tx, project, "opened_for_review", sample=record.sample.id, items=len(frozen))


def open_page(
    tx: Session, project: Project, record: Record, positions: Sequence[int], wanted: ReviewPage
) -> tuple[dict[int, ShownItem], str | None]:
    """Freeze one page of these items, none of which may be due, and return them by position."""
    after = cursor_key(wanted.cursor, FIRST)
    shown, next_cursor = page(sorted(p for p in positions if p > after), wanted.limit, int)
    freeze(tx, project, record, shown)
    items = items_by_number(tx, project, (record.items[position] for position in shown))
    opened = {}
    for position in shown:
        item = items[record.items[position]]
        context = visible_context(project, item.context, item.meta)
        opened[position] = ShownItem(item=item.id, text=item.text, context=context)
    return opened, next_cursor
