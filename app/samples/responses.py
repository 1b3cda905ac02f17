"""A sample's answers and skips, held by column so that a large sample needs no loop in Python."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from pydantic_core import from_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.bulk import by_column
from app.models import Answer, Sample
from blindpair.schemas.fields import Choice
from blindpair.stats.arrays import Floats, Ints, Mask, Objects, objects

Given = Mapping[str, Choice | None]
"""By question asked. None is a skip."""


class Response(NamedTuple):
    """An answer or a skip, as the queue's rules take it. The fields are those of `Answer`."""

    position: int
    coder_pk: int
    given: Given
    skipped: bool
    not_an_answer: Sequence[str]
    pk: int


@dataclass(frozen=True, eq=False)
class Responses:
    """Each array has an entry for every response."""

    distinct: Sequence[Given]
    """What was given, each once: answers repeat a few values many times."""
    given: Ints
    """Into `distinct`."""
    pk: Ints
    position: Ints
    coder_pk: Ints
    skipped: Mask
    not_an_answer: Objects
    """As stored."""
    swapped: Objects
    flagged: Mask
    seconds: Floats
    """NaN where absent."""

    def __len__(self) -> int:
        return len(self.pk)

    def __iter__(self) -> Iterator[Response]:
        given = map(self.distinct.__getitem__, self.given.tolist())
        return map(
            Response,
            self.position.tolist(),
            self.coder_pk.tolist(),
            given,
            self.skipped.tolist(),
            map(from_json, self.not_an_answer),
            self.pk.tolist(),
        )

    def where(self, keep: Mask | Ints) -> "Responses":
        distinct, *columns = vars(self).values()
        return Responses(distinct, *(column[keep] for column in columns))

    def latest(self) -> "Responses":
        """Each coder's last response to each item, in the place of their first."""
        keys = self.coder_pk * (self.position.max(initial=0) + 1) + self.position
        first, from_end = (np.unique(each, return_index=True)[1] for each in (keys, keys[::-1]))
        return self.where((len(keys) - 1 - from_end)[np.argsort(first)])

    def on(self, positions: Ints | Sequence[int]) -> dict[int, list[Response]]:
        """By position, for those of these that have any."""
        found = defaultdict(list)
        for response in self.where(np.isin(self.position, positions)):
            found[response.position].append(response)
        return dict(found)

    def asked(self, question: str) -> Mask:
        return np.array([question in each for each in self.distinct], np.bool_)[self.given]

    def answer(self, question: str) -> Mask:
        """Which of them do."""
        return np.array([each.get(question) is not None for each in self.distinct], np.bool_)[self.given]

    def skip(self, question: str) -> Mask:
        """Which of them do."""
        return np.array([each.get(question, "") is None for each in self.distinct], np.bool_)[self.given]

    def values(self, question: str, read: Callable[[Choice], object]) -> Objects:
        """Each one's choice as `read` gives it, or None."""
        choices = (each.get(question) for each in self.distinct)
        return objects(None if choice is None else read(choice) for choice in choices)[self.given]


def parse_once(stored: Sequence[str]) -> tuple[list[Given], Ints]:
    """The distinct ones of these stored answers, and each one's place among them."""
    places = dict(zip(dict.fromkeys(stored), count()))
    return from_json(f"[{','.join(places)}]"), np.fromiter(map(places.__getitem__, stored), np.intp)


def load_responses(tx: Session, sample: Sample) -> Responses:
    """In the order stored, with those that were later revised and those of excluded coders."""
    keys = Answer.pk, Answer.position, Answer.coder_pk
    rest = Answer.skipped, Answer.not_an_answer, Answer.swapped, Answer.flagged, Answer.seconds
    query = select(Answer.given, *keys, *rest)
    stored, *columns = by_column(tx, query.where(Answer.sample_pk == sample.pk).order_by(Answer.pk))
    distinct, index = parse_once(stored)
    if sample.imported:
        # A file has no skips: a blank there is a question that was not asked.
        distinct = [
            {name: each for name, each in choices.items() if each is not None} for choices in distinct
        ]
    types = np.intp, np.intp, np.intp, np.bool_, np.object_, np.object_, np.bool_, np.float64
    return Responses(distinct, index, *(np.array(*each) for each in zip(columns, types, strict=True)))
