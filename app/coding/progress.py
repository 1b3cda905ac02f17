"""A coder's own counts."""

import math
from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, func, select

from app.coding.schemas import Progress
from app.models.coding import IS_LATEST_ANSWER, Answer, Assignment, State
from app.models.projects import Member, Role
from app.models.samples import Sample

_ANSWERED = select(func.count()).where(
    Assignment.coder_pk == bindparam("coder"),
    Assignment.state == State.ANSWERED,
    Assignment.sample_pk == Sample.pk,
)
_SKIPPED = select(func.count()).where(
    Answer.coder_pk == bindparam("coder"), Answer.skipped, Answer.sample_pk == Sample.pk, IS_LATEST_ANSWER
)
_CODERS = select(func.count(Member.token_hash)).where(
    Member.project_pk == Sample.project_pk, Member.role == Role.CODER
)
_BY_OPEN_SAMPLE = select(
    _ANSWERED.scalar_subquery().label("answered"),
    _SKIPPED.scalar_subquery().label("skipped"),
    _CODERS.scalar_subquery().label("coders"),
    Sample.planned_answers,
    Sample.size,
).where(Sample.project_pk == bindparam("project"), Sample.closed_at.is_(None))


def own_progress(db: Connection, keys: Mapping[str, int]) -> Progress:
    """A count of what is left would fall by two after a double-coded item, so none is given."""
    samples = db.execute(_BY_OPEN_SAMPLE, keys).all()
    return Progress(
        answered=sum(each.answered for each in samples),
        skipped=sum(each.skipped for each in samples),
        share=sum(min(math.ceil(each.planned_answers / max(each.coders, 1)), each.size) for each in samples),
        most=sum(each.size for each in samples),
    )
