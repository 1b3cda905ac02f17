"""What the statistics need to know about one question of one sample."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Final, Literal, NamedTuple

import numpy as np

from blindpair.stats.arrays import Ints, Mask, Objects, objects

Scale = Literal["nominal", "ordinal", "interval", "ratio", "multiple"]


class Mark(Enum):
    INVALID = "invalid"


INVALID: Final = Mark.INVALID
"""A machine label outside the codeframe, or a failed call."""

Value = str | float | frozenset[str] | Mark
"""A code id, a number on the interval scale, or a set of code ids on the multiple scale."""


class StratumSize(NamedTuple):
    id: str
    population: float
    pool: int
    """Strata with the same pool number shared one draw of double-coded items."""


class Rating(NamedTuple):
    item: int
    """Index into the study's items."""
    coder: str
    value: Value


@dataclass(frozen=True, eq=False)
class Answers:
    """Ratings by column, so that a large sample needs no loop in Python."""

    item: Ints
    coder: Objects
    value: Objects

    @classmethod
    def of(cls, ratings: Iterable[Rating]) -> "Answers":
        item, coder, value = list(zip(*ratings, strict=True)) or ((), (), ())
        return cls(np.array(item, dtype=np.intp), objects(coder), objects(value))

    def __len__(self) -> int:
        return len(self.item)

    def __iter__(self) -> Iterator[Rating]:
        return map(Rating, self.item.tolist(), self.coder, self.value)

    def where(self, keep: Mask) -> "Answers":
        return Answers(self.item[keep], self.coder[keep], self.value[keep])


class Skip(NamedTuple):
    item: int
    coder: str


@dataclass(frozen=True, kw_only=True)
class Study:
    """The sampled items in serving order, coded or not, with the answers given so far."""

    scale: Scale
    codes: Sequence[str]
    """Empty where the values are numbers."""
    strata: Sequence[StratumSize]
    stratum: Sequence[int]
    """For each item, its index into `strata`."""
    machine: Sequence[Value | None] | None
    """For each item, the run's label, or None where it has none. None as a whole without a run."""
    answers: Answers
    """At most one answer or skip for each item and coder."""
    skips: Sequence[Skip] = ()
    uncodable: Sequence[int] = ()
    """The items that coders saw and found too hard, so that nobody answered."""
    not_an_answer: Sequence[int] = ()
    """The items that nobody answered because they are empty or gibberish."""
    planned: Sequence[int] | None = None
    """For each item, how many answers it was meant to get. By default, as many as it has."""
    equal_say: bool = False
    """Whether coders count equally however much each has done. It needs items dealt by the queue."""
    weight: Sequence[float] | None = None
    """For each item, its weight relative to the others of its stratum."""
    cluster: Sequence[Hashable] | None = None
    """For each item, its cluster. An item with None is a cluster of its own."""
    nets: Mapping[str, str] = field(default_factory=dict)
    """The net of each code that has one."""

    @cached_property
    def counts(self) -> Ints:
        """For each item, its number of answers."""
        return np.bincount(self.answers.item, minlength=len(self.stratum))

    @property
    def coded(self) -> int:
        """How many items have an answer."""
        return int(np.count_nonzero(self.counts))

    def prefix(self, items: int) -> "Study":
        """The study cut to the first `items` of its serving order."""
        return replace(
            self,
            stratum=self.stratum[:items],
            machine=None if self.machine is None else self.machine[:items],
            answers=self.answers.where(self.answers.item < items),
            skips=[skip for skip in self.skips if skip.item < items],
            uncodable=[item for item in self.uncodable if item < items],
            not_an_answer=[item for item in self.not_an_answer if item < items],
            planned=None if self.planned is None else self.planned[:items],
            weight=None if self.weight is None else self.weight[:items],
            cluster=None if self.cluster is None else self.cluster[:items],
        )
