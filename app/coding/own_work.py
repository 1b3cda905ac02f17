"""What a coder can read besides the queue: the brief and their own answers."""

from itertools import islice
from typing import Any

from more_itertools import flatten
from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from app.coding import outlines, shown
from app.coding.coder import Coder, own_progress
from app.coding.practice import practice_progress
from app.coding.schemas import Brief, OwnAnswer, OwnAnswers
from app.db.bulk import chunks
from app.db.pages import in_parts
from app.items.standing import items_of
from app.models.coding import ANSWER_VERSION, IS_LATEST_ANSWER, Answer, Serving
from app.models.projects import Item, Member, Project
from app.models.samples import Sample

_OWN = (Answer.assignment, Answer.given, Answer.not_an_answer, Answer.note, Answer.flagged)
_ROWS_HELD = 20


def brief(
    tx: Session, project: Project, coder: Coder, hold_seconds: float, undo_seconds: float | None
) -> Brief:
    return Brief(
        project=project.name,
        project_id=project.id,
        instructions=project.instructions,
        edition=project.edition,
        coder=tx.get_one(Member, coder.pk).id,
        undo_seconds=undo_seconds,
        hold_seconds=hold_seconds,
        practice=practice_progress(tx, project, coder),
        progress=own_progress(tx.connection(), coder),
    )


def own_answers(tx: Session, project: Project, coder: Coder, limit: int, cursor: str | None) -> OwnAnswers:
    # Row keys would count other coders' answers, so the cursor is one of this coder's own assignments.
    before = (
        select(Answer.pk).filter_by(coder_pk=coder.pk, assignment=cursor).order_by(Answer.pk.desc()).limit(1)
    )
    query = (
        select(Answer.pk, *_OWN, ANSWER_VERSION.label("version"), shown.OF_SAMPLE, *shown.COLUMNS)
        .join_from(
            Answer, Serving, (Serving.coder_pk == coder.pk) & (Serving.assignment == Answer.assignment)
        )
        .join(Item, items_of(project) & (Item.number == Serving.item))
        .join(Project, Project.pk == Item.project_pk)
        .join(Sample, Sample.pk == Answer.sample_pk)
        .where(Answer.coder_pk == coder.pk, IS_LATEST_ANSWER)
    )
    if cursor:
        query = query.where(Answer.pk < before.correlate(None).scalar_subquery())
    # Texts can be long, so a page also ends at a size in bytes.
    rows = islice(flatten(in_parts(tx, query, Answer.pk, _ROWS_HELD, backwards=True)), limit + 1)
    found = (_own(outlines.read(tx.connection(), project.pk, row.codeframe), row) for row in rows)
    pages = chunks(found, lambda answer: len(answer.model_dump_json()), most=limit)
    answers = list(next(pages, ()))
    return OwnAnswers(answers=answers, next_cursor=answers[-1].assignment if any(pages) else None)


def _own(outline: outlines.Outline, row: Row[*tuple[Any, ...]]) -> OwnAnswer:
    return OwnAnswer(
        **dict(shown.show(outline, row, row.given, row.assignment)),
        assignment=row.assignment,
        version=row.version,
        answers=row.given,
        skip={
            question: "not_an_answer" if question in row.not_an_answer else "too_hard"
            for question, choice in row.given.items()
            if choice is None
        },
        note=row.note,
        flagged=row.flagged,
    )
