"""A codeframe version without its codes' wording, which is all that serving and checking an answer need.

A codeframe can run to megabytes, which is too much to read for each key press, or while others wait.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Any

from sqlalchemy import Connection, Engine, select

from app.models.projects import Codeframe
from blindpair.schemas.projects import Question

Outline = Mapping[str, Question]
"""By id. Each has the `order` of its codes and knows the `exclusive` ones, but its `codes` are left out."""


class Unread(Exception):
    """The write must be given up, and tried again once this version has been read."""

    def __init__(self, project: int, version: int) -> None:
        self.project, self.version = project, version


@dataclass
class _Kept:
    outline: Outline | None = None
    reading: Lock = field(default_factory=Lock)


@lru_cache(maxsize=32)
def _kept(_engine: Engine, _project: int, _version: int) -> _Kept:
    """Only a version's labels ever change, so this never goes out of date."""
    return _Kept()


def at_hand(db: Connection, project: int, version: int) -> Outline:
    """For a write."""
    if outline := _kept(db.engine, project, version).outline:
        return outline
    raise Unread(project, version)


def read(db: Connection, project: int, version: int) -> Outline:
    kept = _kept(db.engine, project, version)
    with kept.reading:
        if not kept.outline:
            stored = db.scalar(select(Codeframe.questions).filter_by(project_pk=project, version=version))
            # Other threads can run at each call of the hook. Pydantic would keep them waiting to the end.
            kept.outline = {each.id: each for each in json.loads(stored or "[]", object_hook=_outlined)}
        return kept.outline


def _outlined(fields: dict[str, Any]) -> Question | dict[str, Any]:
    if not isinstance(fields.get("codes"), list):
        return fields
    codes = fields.pop("codes")
    question = Question.model_construct(**fields)
    question.order = {code["id"]: place for place, code in enumerate(codes)}
    question.exclusive = {code["id"] for code in codes if code["exclusive"]}
    return question
