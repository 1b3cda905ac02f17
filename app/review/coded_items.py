"""The items behind a figure, with who said what."""

from collections import Counter, defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from app.models.coding import IS_LATEST_ANSWER, Answer
from app.models.draw import SampleItem
from app.models.projects import Project
from app.models.runs import Label
from app.review.opening import ITS_ANSWERS, positions_due, read_page
from app.runs.service import labels_of
from app.samples.labels import to_choice
from app.samples.record import Record
from app.samples.scoring import Scoring, load_pair, load_scoring
from blindpair.errors import Invalid
from blindpair.schemas.fields import Choice
from blindpair.schemas.review import CodedItem, CodedItems, CoderAnswer, ItemsRequest
from blindpair.stats.study import INVALID, Value
from blindpair.wording import quoted


def read_items(tx: Session, project: Project, record: Record, wanted: ItemsRequest) -> CodedItems:
    other = in_cell = None
    if wanted.view == "changed":
        scoring, other = load_pair(tx, project, record, wanted.question, wanted.run, wanted.against)
        matching = set(scoring.differs_from(other))
    else:
        scoring = load_scoring(tx, project, record, wanted.question, wanted.run)
        if wanted.view == "cell":
            in_cell = _in_cell(scoring, wanted)
            matching = set(in_cell)
        else:
            matching = _confused(scoring, wanted.codes) if wanted.codes else _noted(tx, scoring)
    matching -= record.withdrawn
    ready = matching - positions_due(tx, project, record)
    shown, next_cursor = read_page(tx, project, record, ready, wanted, _more_bytes(project, scoring))
    answers, labels = _answers(tx, scoring, shown), _labels(tx, project, scoring, shown)
    items = []
    for position, item in shown.items():
        label = labels.get(record.items[position])
        items.append(
            CodedItem(
                **dict(item),
                machine=_label(scoring, position),
                machine_raw=label.raw if label else None,
                rationale=label.rationale if label else None,
                against=_label(other, position) if other else None,
                answers=answers[position],
            )
        )
    return CodedItems(
        items=items,
        total=len(ready),
        answers=None if in_cell is None else sum(in_cell[position] for position in ready),
        withheld=len(matching - ready),
        next_cursor=next_cursor,
    )


def _more_bytes(project: Project, scoring: Scoring) -> list[ColumnElement[int]]:
    """The length of a sampled item's notes, and of what the machine wrote for it."""
    sizes = [select(func.sum(func.length(Answer.note))).where(ITS_ANSWERS)]
    if scoring.run:
        label = (
            labels_of(project, scoring.run),
            Label.item == SampleItem.item,
            Label.question == scoring.question.id,
        )
        sizes += [select(func.length(text)).where(*label) for text in (Label.raw, Label.rationale)]
    return [size.correlate(SampleItem).scalar_subquery() for size in sizes]


def _in_cell(scoring: Scoring, wanted: ItemsRequest) -> Counter[int]:
    """By position, how many answers fall in the cell."""
    if scoring.machine is None:
        raise Invalid("This sample has no run of its own. Name one.", field="run")
    _check_code(scoring, wanted.human, "human")
    _check_code(scoring, wanted.machine, "machine")

    def fits(value: Value | None, code: str | None, other_code: str | None) -> bool:
        if isinstance(value, frozenset):
            return code in value if code else other_code not in value
        return value == (code or INVALID)

    return Counter(
        answer.item
        for answer in scoring.study.answers
        if fits(answer.value, wanted.human, wanted.machine)
        and fits(scoring.machine[answer.item], wanted.machine, wanted.human)
    )


def _confused(scoring: Scoring, codes: tuple[str, str]) -> set[int]:
    for code in codes:
        _check_code(scoring, code, "codes")
    alone: dict[str, set[int]] = {code: set() for code in codes}
    for answer in scoring.study.answers:
        given = alone.keys() & (answer.value if isinstance(answer.value, frozenset) else {answer.value})
        if len(given) == 1:
            alone[given.pop()].add(answer.item)
    return alone[codes[0]] & alone[codes[1]]


def _check_code(scoring: Scoring, code: str | None, field: str) -> None:
    if code is not None and code not in scoring.question.order:
        known = quoted(scoring.question.order) or "the review queue: this question takes numbers"
        raise Invalid(f"{quoted([code])} is not a code. Use {known}.", field=field)


def _noted(tx: Session, scoring: Scoring) -> set[int]:
    skipped = {skip.item for skip in scoring.study.skips}
    marked = _current(scoring.record).where(Answer.flagged | Answer.note.is_not(None))
    return skipped | set(tx.scalars(marked.with_only_columns(Answer.position)))


def _current(record: Record) -> Select[Answer]:
    counted = [pk for pk, member in record.members.items() if member.excluded is None]
    return select(Answer).where(
        Answer.sample_pk == record.sample.pk, Answer.coder_pk.in_(counted), IS_LATEST_ANSWER
    )


def _label(scoring: Scoring, position: int) -> Choice | None:
    label = scoring.machine[position] if scoring.machine else None
    return None if label is None else to_choice(label, scoring.question)


def _labels(tx: Session, project: Project, scoring: Scoring, positions: Collection[int]) -> dict[int, Label]:
    if scoring.run is None:
        return {}
    numbers = [scoring.record.items[position] for position in positions]
    query = select(Label).where(labels_of(project, scoring.run), Label.question == scoring.question.id)
    return {label.item: label for label in tx.scalars(query.where(Label.item.in_(numbers)))}


def _answers(tx: Session, scoring: Scoring, positions: Collection[int]) -> dict[int, list[CoderAnswer]]:
    record, question = scoring.record, scoring.question.id
    answers = defaultdict(list)
    for answer in tx.scalars(
        _current(record).where(Answer.position.in_(list(positions))).order_by(Answer.pk)
    ):
        choice = answer.given.get(question)
        if question in answer.given or answer.note or answer.flagged:
            answers[answer.position].append(
                CoderAnswer(
                    coder=record.members[answer.coder_pk].id,
                    value=None if choice is None else to_choice(scoring.read(choice), scoring.question),
                    not_an_answer=question in answer.not_an_answer,
                    swapped=answer.swapped,
                    note=answer.note,
                    flagged=answer.flagged,
                )
            )
    return answers
