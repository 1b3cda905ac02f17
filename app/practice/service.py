"""Setting the practice round. An item that a coder has practised on is kept out of every sample."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.changes.batches import project_lock
from app.changes.turns import change_project, load_project
from app.db.database import Database
from app.items.service import items_by_number, numbers_of
from app.models.coding import PracticeAnswer, PracticeItem
from app.models.draw import SampleItem
from app.models.projects import Item, Member, Project
from app.models.samples import Sample
from app.projects.choices import carry_choices, check_choices
from app.projects.codeframes import questions_of
from blindpair.errors import Conflict, Invalid
from blindpair.schemas.fields import Choice
from blindpair.schemas.practice import PracticeIn, PracticeItemOut, PracticeOut, PracticeScore
from blindpair.schemas.projects import Question
from blindpair.wording import quoted


class _Round(NamedTuple):
    items: list[dict[str, Any]]
    tries: list[dict[str, Any]]
    """Those that change when they are carried into the current codeframe."""
    based_on: tuple[int, int]


def set_practice(db: Database, project_pk: int, actor: str, wanted: PracticeIn) -> None:
    """It is worked out on a snapshot, so that coders wait only while it is stored."""
    with project_lock(db, project_pk):
        while True:
            with db.read() as tx:
                new = _work_out(tx, load_project(tx, project_pk), wanted)
            with db.write() as tx:
                project = change_project(tx, project_pk, actor)
                if new.based_on == _basis(tx, project):
                    _store(tx, project, new)
                    return


def _basis(tx: Session, project: Project) -> tuple[int, int]:
    """What can change meanwhile: the codeframe, and the number of tries that need carrying into it."""
    version, tries = project.codeframe_version, select(func.count()).join_from(PracticeItem, PracticeAnswer)
    tries = tries.where(PracticeItem.project_pk == project.pk, PracticeItem.codeframe_version != version)
    return version, tx.execute(tries).scalar_one()


def _work_out(tx: Session, project: Project, wanted: PracticeIn) -> _Round:
    ids = [entry.item for entry in wanted.items]
    if repeated := [item_id for item_id, count in Counter(ids).items() if count > 1]:
        raise Invalid(f"The item {quoted(repeated)} is listed twice. List it once.", field="items")
    numbers = numbers_of(tx, project, ids, project.item_count)
    before = {practice.item: practice for practice in _practice_items(tx, project)}
    _refuse_sampled(tx, project, {item_id: n for item_id, n in numbers.items() if n not in before})
    items, new = items_by_number(tx, project, numbers.values()), _Round([], [], _basis(tx, project))
    for position, entry in enumerate(wanted.items):
        item, answers = items[numbers[entry.item]], entry.answers
        if practice := before.get(item.number):
            # An entry sent back as it was stored may name codes that have been merged since.
            if answers == practice.expected:
                answers = _in_current_codes(tx, project, practice, item, answers)
            new.tries.extend(_carried_tries(tx, project, practice, item))
        expected = check_choices(_asked(tx, project, item), answers, f"items[{position}].answers")
        new.items.append(
            {"item": item.number, "position": position, "feedback": entry.feedback, "expected": expected}
        )
    return new


def _store(tx: Session, project: Project, new: _Round) -> None:
    before = {practice.item: practice for practice in _practice_items(tx, project)}
    if before.keys() != {row["item"] for row in new.items}:
        audit.record(tx, project, "practice_changed", items=len(new.items))
    for row in new.items:
        kept = before.pop(row["item"], None)
        tx.merge(
            PracticeItem(
                pk=kept and kept.pk, project_pk=project.pk, codeframe_version=project.codeframe_version, **row
            )
        )
    for removed in before.values():
        tx.delete(removed)
    tx.execute(update(PracticeAnswer), new.tries)
    project.edition += 1


def describe(tx: Session, project: Project) -> PracticeOut:
    """The lead's answers come in the current codeframe, so that the round can be sent back as it is."""
    practice = _practice_items(tx, project)
    items = items_by_number(tx, project, (each.item for each in practice))
    expected = {each.pk: each.expected for each in practice}
    scores: dict[str, PracticeScore] = {}
    tries = select(Member.id, PracticeAnswer).join_from(PracticeAnswer, Member).order_by(Member.pk)
    for coder, answer in tx.execute(tries.where(PracticeAnswer.practice_pk.in_(expected))):
        score = scores.setdefault(coder, PracticeScore(coder=coder, done=0, matched=0))
        score.done += 1
        score.matched += answer.given == expected[answer.practice_pk]
    return PracticeOut(
        items=[
            PracticeItemOut(
                item=items[each.item].id,
                text=items[each.item].text,
                texts=items[each.item].texts,
                answers=_in_current_codes(tx, project, each, items[each.item], each.expected),
                feedback=each.feedback,
            )
            for each in practice
        ],
        coders=list(scores.values()),
    )


def _practice_items(tx: Session, project: Project) -> list[PracticeItem]:
    query = select(PracticeItem).filter_by(project_pk=project.pk).order_by(PracticeItem.position)
    return list(tx.scalars(query))


def _asked(tx: Session, project: Project, item: Item) -> dict[str, Question]:
    return {
        key: question for key, question in questions_of(tx, project).items() if question.is_asked(item.texts)
    }


def _in_current_codes(
    tx: Session, project: Project, practice: PracticeItem, item: Item, choices: Mapping[str, Choice | None]
) -> dict[str, Choice | None]:
    carried = carry_choices(tx, project, choices, practice.codeframe_version)
    return {question: carried.get(question) for question in _asked(tx, project, item)}


def _carried_tries(
    tx: Session, project: Project, practice: PracticeItem, item: Item
) -> Iterator[dict[str, Any]]:
    if practice.codeframe_version != project.codeframe_version:
        for answer in tx.scalars(select(PracticeAnswer).filter_by(practice_pk=practice.pk)).all():
            if (given := _in_current_codes(tx, project, practice, item, answer.given)) != answer.given:
                yield {"practice_pk": practice.pk, "coder_pk": answer.coder_pk, "given": given}


def _refuse_sampled(tx: Session, project: Project, numbers: dict[str, int]) -> None:
    query = (
        select(SampleItem.item)
        .join(Sample)
        .where(Sample.project_pk == project.pk, SampleItem.position < Sample.size)
    )
    sampled = set(tx.scalars(query.where(SampleItem.item.in_(numbers.values()))))
    if clashing := [item_id for item_id, number in numbers.items() if number in sampled]:
        raise Conflict(
            f"The item {quoted(clashing)} is in a sample, and its feedback would give coders the answer. "
            "Choose another item.",
            field="items",
        )
