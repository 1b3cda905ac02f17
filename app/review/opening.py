"""The rule for showing an item's labels to a lead: only when no answer is due, and it then freezes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import itemgetter

from more_itertools import first
from sqlalchemy import ColumnElement, exists, func, select, update
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.coding import rules
from app.db.bulk import chunks, rows_with
from app.db.pages import FIRST, cursor_key
from app.items.context import visible_context
from app.items.service import ITEM_BYTES, items_by_number, numbers_of
from app.items.standing import not_withdrawn
from app.members.service import list_members
from app.models.coding import DUE, IS_LATEST_ANSWER, Answer, Assignment, State
from app.models.draw import SampleItem
from app.models.projects import Item, Project, Role
from app.models.samples import Sample
from app.samples.record import Record
from blindpair.schemas.review import ReviewPage, ShownItem

ITS_ANSWERS = (Answer.sample_pk == SampleItem.sample_pk) & (Answer.position == SampleItem.position)
_WAS_SKIPPED = (
    exists()
    .where(Answer.sample_pk == Assignment.sample_pk, Answer.position == Assignment.position)
    .where(Answer.skipped, IS_LATEST_ANSWER)
    .correlate(Assignment)
)


def items_due(tx: Session, project: Project) -> set[int]:
    """The numbers of the items that some open sample waits for."""
    due: set[int] = set()
    for pk, size in tx.execute(
        select(Sample.pk, Sample.size).filter_by(project_pk=project.pk, closed_at=None)
    ):
        due |= _due_in(tx, project, pk, Assignment.position < size)
    return due


def positions_due(tx: Session, project: Project, record: Record) -> set[int]:
    """The items on which an answer is due, in this sample or any other."""
    due = items_due(tx, project)
    return {position for position, item in enumerate(record.items) if item in due}


def read_page(
    tx: Session,
    project: Project,
    record: Record,
    positions: Collection[int],
    wanted: ReviewPage,
    more_bytes: Sequence[ColumnElement[int]] = (),
) -> tuple[dict[int, ShownItem], str | None]:
    """One page of these items, by position. Nobody may see it before `freeze_page` has agreed.

    Long texts make a page shorter. `more_bytes` measures what else it will hold for a sampled item.
    """
    after = cursor_key(wanted.cursor, FIRST)
    left = sorted(position for position in positions if position > after)
    of_item = select(ITEM_BYTES).where(Item.project_pk == project.pk, Item.number == SampleItem.item)
    size = sum((func.coalesce(each, 0) for each in more_bytes), of_item.scalar_subquery())
    sizes = select(SampleItem.position, size).where(SampleItem.sample_pk == record.sample.pk)
    rows = sorted(map(tuple, rows_with(tx, sizes, SampleItem.position, left[: wanted.limit])))
    shown = [position for position, _ in first(chunks(rows, itemgetter(1)), ())]
    items = items_by_number(tx, project, (record.items[position] for position in shown))
    found = {}
    for position in shown:
        item = items[record.items[position]]
        context = visible_context(project, item.context, item.meta)
        found[position] = ShownItem(item=item.id, text=item.text, texts=item.texts, context=context)
    return found, str(shown[-1]) if len(left) > len(shown) else None


def count_answers(tx: Session, project: Project, sample: Sample, items: Sequence[ShownItem]) -> int:
    """Rows are only added, so this rises whenever one of these items is answered again."""
    counts = select(select(func.count()).where(ITS_ANSWERS).correlate(SampleItem).scalar_subquery())
    counts = counts.add_columns(SampleItem.item).where(SampleItem.sample_pk == sample.pk)
    return sum(count for count, _ in rows_with(tx, counts, SampleItem.item, _numbers(tx, project, items)))


def freeze_page(tx: Session, project: Project, sample: Sample, items: Sequence[ShownItem], read: int) -> bool:
    """Whether the page may be shown: its items are now frozen, with as many answers as were read."""
    frozen = freeze(tx, project, sample, _numbers(tx, project, items))
    return frozen and count_answers(tx, project, sample, items) == read


def freeze(tx: Session, project: Project, sample: Sample, numbers: Collection[int]) -> bool:
    """Freeze all these items or, if an answer is due on any, none.

    Coders wait meanwhile, so each query names its sample and its rows, and none can become a scan.
    """
    # This keeps answers out of all the project's samples, any of which may hold the same items.
    samples = select(Sample.pk, Sample.size, Sample.closed_at).filter_by(project_pk=project.pk)
    places = []
    for pk, size, closed_at in tx.execute(samples.order_by(Sample.pk).with_for_update(key_share=True)).all():
        held = rows_with(tx, select(SampleItem.position).filter_by(sample_pk=pk), SampleItem.item, numbers)
        if positions := [position for (position,) in held if position < size]:
            these = Assignment.position.in_(positions)
            if not closed_at and _due_in(tx, project, pk, these):
                return False
            places.append(update(Assignment).where(Assignment.sample_pk == pk, these))
    db, frozen = tx.connection(), set[int]()
    for change in places:
        # A skipped item keeps its open place, which a coder who joins later can still fill.
        db.execute(
            change.where(Assignment.state.in_(DUE), ~_WAS_SKIPPED).values(state=State.CLOSED, coder_pk=None)
        )
        frozen.update(
            db.scalars(change.where(~Assignment.frozen).values(frozen=True).returning(Assignment.item))
        )
    if frozen:
        audit.record(tx, project, "opened_for_review", sample=sample.id, items=len(frozen))
    return True


def _due_in(tx: Session, project: Project, sample_pk: int, among: ColumnElement[bool]) -> set[int]:
    """The numbers of the items that an open sample waits for. `among` is a condition on its assignments."""
    unfilled = select(Assignment.position, Assignment.item, _WAS_SKIPPED).where(
        Assignment.sample_pk == sample_pk,
        Assignment.state.in_(DUE),
        among,
        not_withdrawn(project, Assignment.item),
    )
    rows = tx.connection().execute(unfilled).all()
    passed_over = _passed_over(tx, project, sample_pk, {position for position, _, skipped in rows if skipped})
    return {item for position, item, _ in rows if position not in passed_over}


def _passed_over(tx: Session, project: Project, sample_pk: int, skipped: set[int]) -> set[int]:
    """Those of these positions that none of today's coders will be offered."""
    members = list_members(tx, project) if skipped else []
    coders = {each.pk for each in members if each.role == Role.CODER and each.active}
    excluded = {each.pk for each in members if each.excluded is not None}
    planned = select(SampleItem.position, SampleItem.coders).filter_by(sample_pk=sample_pk)
    latest = select(Answer.position, Answer.coder_pk, Answer.skipped).where(
        Answer.sample_pk == sample_pk, IS_LATEST_ANSWER
    )
    responses = defaultdict(list)
    for response in rows_with(tx, latest, Answer.position, skipped):
        if response.coder_pk not in excluded:
            responses[response.position].append(response)
    return {
        position
        for position, places in rows_with(tx, planned, SampleItem.position, skipped)
        if not rules.is_due(responses[position], places, coders)
    }


def _numbers(tx: Session, project: Project, items: Sequence[ShownItem]) -> list[int]:
    return list(numbers_of(tx, project, [each.item for each in items], project.item_count).values())
