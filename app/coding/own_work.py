"""What a coder can read besides the queue: the brief and their own answers."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.coding.practice import practice_progress
from app.coding.progress import own_progress
from app.coding.queue import Coder
from app.coding.schemas import Brief, OwnAnswer, OwnAnswers
from app.db.pages import page
from app.items.context import visible_context
from app.models.coding import IS_LATEST_ANSWER, Answer, Serving
from app.models.projects import Item, Member, Project
from app.models.samples import Sample


def brief(
    tx: Session, project: Project, coder: Coder, hold_seconds: float, undo_seconds: float | None
) -> Brief:
    return Brief(
        project=project.name,
        project_id=project.id,
        instructions=project.instructions,
        coder=tx.get_one(Member, coder.pk).id,
        undo_seconds=undo_seconds,
        hold_seconds=hold_seconds,
        practice=practice_progress(tx, coder),
        progress=own_progress(tx.connection(), coder.keys),
    )


def own_answers(tx: Session, project: Project, coder: Coder, limit: int, cursor: str | None) -> OwnAnswers:
    # Row keys would count other coders' answers, so the cursor is one of this coder's own assignments.
    before = (
        select(Answer.pk).filter_by(coder_pk=coder.pk, assignment=cursor).order_by(Answer.pk.desc()).limit(1)
    )
    query = (
        select(Answer, Item, Sample.codeframe_version)
        .join_from(
            Answer, Serving, (Serving.coder_pk == coder.pk) & (Serving.assignment == Answer.assignment)
        )
        .join(Item, (Item.project_pk == project.pk) & (Item.number == Serving.item))
        .join(Sample, Sample.pk == Answer.sample_pk)
        .where(Answer.coder_pk == coder.pk, IS_LATEST_ANSWER)
        .order_by(Answer.pk.desc())
        .limit(limit + 1)
    )
    if cursor:
        query = query.where(Answer.pk < before.correlate(None).scalar_subquery())
    answers = [
        OwnAnswer(
            assignment=answer.assignment,
            text=item.text,
            context=visible_context(project, item.context, item.meta),
            codeframe=version,
            answers=answer.given,
            note=answer.note,
            flagged=answer.flagged,
        )
        for answer, item, version in tx.execute(query)
    ]
    shown, next_cursor = page(answers, limit, lambda answer: answer.assignment)
    return OwnAnswers(answers=shown, next_cursor=next_cursor)
