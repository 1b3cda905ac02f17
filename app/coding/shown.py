"""What a coder is shown of an item: one definition for the queue, their own answers and practice."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Engine, Row, select

from app.coding.schemas import Shown
from app.items.context import visible_context
from app.models.projects import Codeframe, Item, Project
from app.models.samples import Sample
from app.projects.codeframes import parse_questions
from blindpair.schemas.projects import Question

CODEFRAME = (Project.pk.label("project"), Project.edition)
"""What `asked` reads from a row, with the item's `texts` and the version, labelled `codeframe`."""
COLUMNS = (
    *CODEFRAME,
    Item.text,
    Item.texts,
    Item.context,
    Item.meta,
    Project.hidden_context,
    Project.shown_meta,
    Project.format,
)
"""What `show` reads from a row, with that version."""
OF_SAMPLE = Sample.codeframe_version.label("codeframe")


def asked(
    db: Connection, row: Row[*tuple[Any, ...]], wanted: Collection[str] | None
) -> Mapping[str, Question]:
    """The wanted questions, or all of them, but for those whose text is blank."""
    kept = _kept_questions(db.engine, row.project, row.codeframe, row.edition)
    if not kept:
        stored = select(Codeframe.questions).filter_by(project_pk=row.project, version=row.codeframe)
        kept.update(parse_questions(db.execute(stored).scalar_one()))
    every = {id: each for id, each in kept.items() if wanted is None or id in wanted}
    # An item with no text at all must still be open to a skip.
    return {id: each for id, each in every.items() if each.is_asked(row.texts)} or every


@lru_cache(maxsize=32)
def _kept_questions(_engine: Engine, _project: int, _version: int, _edition: int) -> dict[str, Question]:
    """A codeframe can run to megabytes, which is too much to fetch for each key press."""
    return {}


def is_swapped(assignment: str, questions: Mapping[str, Question]) -> bool | None:
    """Whether the second of a pair stands on the left. An assignment's id is random, so it is the coin."""
    return int(assignment, 16) % 2 == 1 if any(each.pair for each in questions.values()) else None


def show(
    db: Connection, row: Row[*tuple[Any, ...]], wanted: Collection[str] | None, assignment: str
) -> Shown:
    questions = asked(db, row, wanted)
    return Shown(
        text=row.text,
        texts={name: text for name, text in row.texts.items() if _is_needed(name, questions)},
        context=visible_context(row, row.context, row.meta),
        format=row.format,
        codeframe=row.codeframe,
        questions=list(questions),
        swapped=bool(is_swapped(assignment, questions)),
    )


def _is_needed(name: str, questions: Mapping[str, Question]) -> bool:
    """A question that names no text is about the whole item."""
    return any(each.text in (None, name) or name in (each.pair or {}).values() for each in questions.values())
