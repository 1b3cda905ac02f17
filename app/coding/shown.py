"""What a coder is shown of an item: one definition for the queue, their own answers and practice."""

from collections.abc import Collection, Container, Mapping
from typing import Any

from sqlalchemy import Row

from app.coding.outlines import Outline
from app.coding.schemas import Shown
from app.items.context import visible_context
from app.models.projects import Item, Project
from app.models.samples import Sample
from blindpair.schemas.projects import Question

COLUMNS = (
    Item.text,
    Item.texts,
    Item.context,
    Item.meta,
    Project.hidden_context,
    Project.shown_meta,
    Project.format,
)
"""What `show` reads from a row, with the version, labelled `codeframe`."""
OF_SAMPLE = Sample.codeframe_version.label("codeframe")


def asked(outline: Outline, wanted: Collection[str] | None, texts: Container[str]) -> Outline:
    """The wanted questions, or all of them, but for those whose text is blank."""
    every = {id: each for id, each in outline.items() if wanted is None or id in wanted}
    # An item with no text at all must still be open to a skip.
    return {id: each for id, each in every.items() if each.is_asked(texts)} or every


def is_swapped(assignment: str, questions: Mapping[str, Question]) -> bool | None:
    """Whether the second of a pair stands on the left. An assignment's id is random, so it is the coin."""
    return int(assignment, 16) % 2 == 1 if any(each.pair for each in questions.values()) else None


def show(
    outline: Outline, row: Row[*tuple[Any, ...]], wanted: Collection[str] | None, assignment: str
) -> Shown:
    questions = asked(outline, wanted, row.texts)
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
