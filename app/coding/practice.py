"""The coder's side of the practice round. The lead's answer shows only after the coder's own."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from app.changes.turns import load_project
from app.coding import outlines, shown
from app.coding.coder import Coder, lock_coder
from app.coding.schemas import PracticeProgress, PracticeResult, PracticeRound, PracticeTask
from app.db.database import Database
from app.items.standing import items_of, note_practised
from app.models.coding import PracticeAnswer, PracticeItem
from app.models.projects import Item, Project
from app.projects.choices import check_choices
from blindpair.errors import NotFound
from blindpair.schemas.fields import Choices

Task = Row[*tuple[Any, ...]]


def practice_progress(tx: Session, project: Project, coder: Coder) -> PracticeProgress:
    tried = [task.given is not None for task in _tasks(tx, project, coder)]
    return PracticeProgress(total=len(tried), done=sum(tried))


def practice_round(db: Database, coder: Coder) -> PracticeRound:
    """Its items leave the population of later samples before the coder sees them."""
    with db.read() as tx:
        project = load_project(tx, coder.project_pk)
        tasks = _tasks(tx, project, coder, *shown.COLUMNS)
        outline = partial(outlines.read, tx.connection(), project.pk)
        items = [
            PracticeTask(
                **dict(shown.show(outline(task.codeframe), task, None, str(task.pk))),
                id=str(task.pk),
                result=None if task.given is None else _result(task, task.given),
            )
            for task in tasks
        ]
    if unseen := {task.item for task in tasks}.difference(project.practice_history):
        with db.write() as tx:
            note_practised(load_project(tx, coder.project_pk, lock=True), unseen)
    return PracticeRound(items=items)


def try_practice_item(db: Database, coder: Coder, task_id: str, choices: Choices) -> PracticeResult:
    """The first try is the one that is kept."""
    with db.write() as tx:
        project = load_project(tx, coder.project_pk, lock=True)
        lock_coder(tx.connection(), coder)
        for task in _tasks(tx, project, coder, Item.texts):
            if str(task.pk) == task_id:
                outline = outlines.at_hand(tx.connection(), project.pk, task.codeframe)
                given = check_choices(shown.asked(outline, None, task.texts), choices)
                if task.given is None:
                    note_practised(project, [task.item])
                    tx.add(PracticeAnswer(practice_pk=task.pk, coder_pk=coder.pk, given=given))
                return _result(task, task.given or given)
    raise NotFound("This item is no longer in the practice round. Load the round again.")


def _tasks(tx: Session, project: Project, coder: Coder, *columns: Any) -> Sequence[Task]:
    own = (PracticeAnswer.practice_pk == PracticeItem.pk) & (PracticeAnswer.coder_pk == coder.pk)
    return tx.execute(
        select(PracticeItem.pk, PracticeItem.item, PracticeItem.expected, PracticeItem.feedback)
        .add_columns(PracticeAnswer.given, PracticeItem.codeframe_version.label("codeframe"), *columns)
        .join_from(PracticeItem, Project)
        .join(Item, items_of(project) & (Item.number == PracticeItem.item))
        .outerjoin(PracticeAnswer, own)
        .where(PracticeItem.project_pk == project.pk)
        .order_by(PracticeItem.position)
    ).all()


def _result(task: Task, given: Choices) -> PracticeResult:
    return PracticeResult(answers=given, expected=task.expected, feedback=task.feedback)
