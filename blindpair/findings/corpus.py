"""What a finding rests on: every item's label, and the samples of them that people answered."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from blindpair.errors import Invalid
from blindpair.findings.columns import Column
from blindpair.schemas.findings import MEAN, Target
from blindpair.stats.arrays import Floats, Ints, Mask, divide, sum_by
from blindpair.wording import quoted

FEWEST_ITEMS = 10
"""A figure about fewer items would come close to showing their labels, and so there is none."""
FEWEST_ANSWERS = 10
MOST_LEFT_OUT = 0.02
NOT_AN_ANSWER = "(not an answer)"
"""Stands as the code of an item that coders found empty or gibberish. It has none of the others."""


@dataclass(frozen=True)
class Codes:
    """Labels or answers to a question that has codes."""

    values: Sequence[frozenset[str]]
    """An invalid label has no code."""
    index: Ints
    """For each rating, its place in `values`, or −1 where there is none."""

    def __getitem__(self, rows: Ints) -> "Codes":
        return Codes(self.values, self.index[rows])

    @cached_property
    def _holding(self) -> Mapping[str, list[int]]:
        places = defaultdict(list)
        for place, value in enumerate(self.values):
            for code in value:
                places[code].append(place)
        return places

    def presence(self, codes: Sequence[str]) -> Floats:
        """1 for a rating that has any of the codes, and otherwise 0."""
        has = np.zeros(len(self.values) + 1)
        has[[place for code in codes for place in self._holding.get(code, ())]] = 1
        return has[self.index]


Ratings = Codes | Floats
"""Numbers are NaN where there is none."""


def measure(ratings: Ratings, codes: Sequence[str]) -> Floats:
    return ratings.presence(codes) if isinstance(ratings, Codes) else ratings


def given(ratings: Ratings) -> Mask:
    return ratings.index >= 0 if isinstance(ratings, Codes) else ~np.isnan(ratings)


@dataclass(frozen=True, kw_only=True)
class Phase:
    """One probability sample, with its population. A project has one for each wave or fresh sample."""

    members: Ints
    """The corpus's items that it stands for, in order. Everything below is by place among these."""
    stratum: Ints | None = None
    """For each member."""
    item: Ints
    """For each answer, the member that it is about."""
    answers: Ratings
    """A number is NaN where coders found the item to be no answer at all."""
    weight: Floats
    """For each answer, how many members it stands for."""
    probability: Floats
    """For each member, its chance of being answered. 0 in a stratum with no answer yet; NaN if unknown."""
    labels: Sequence[Ratings] = ()
    """Runs that cannot have been tuned to these answers, with the sample's own first."""
    signals: Sequence[Column] = ()
    """Whatever else predicts an answer. These are for the whole corpus."""

    @classmethod
    def census(cls, answers: Ratings, size: int) -> "Phase":
        every = np.arange(size)
        return cls(
            members=every, item=every, answers=answers, weight=np.ones(size), probability=np.ones(size)
        )

    @cached_property
    def coded(self) -> Ints:
        return np.unique(self.item)

    @cached_property
    def expansion(self) -> Floats:
        """For each coded item, how many members it stands for."""
        return sum_by(self._place, self.weight, len(self.coded))

    def is_alike_in(self, blank: Mask) -> bool:
        """Whether the coded items are blank about as often as all. A second coder's column, say, is not."""
        if not blank.any() or not len(self.coded):
            return True
        share = self.expansion / self.expansion.sum()
        return bool(abs(share @ blank[self.coded] - blank.mean()) <= 0.05 + 2 * np.sqrt(share @ share))

    def mean_answers(self, codes: Sequence[str]) -> Floats:
        """For each coded item. A void one has the mean of the others."""
        totals = sum_by(self._place, self.weight * measure(self.answers, codes), len(self.coded))
        means = divide(totals, self.expansion)
        if self.void.any():
            means[self.void] = divide(totals[~self.void].sum(), self.expansion @ ~self.void)
        return means

    @cached_property
    def void(self) -> Mask:
        """For each coded item, whether it can have no number. A mean is about the other kind of item."""
        return sum_by(self._place, ~given(self.answers), len(self.coded)) > 0

    @cached_property
    def _place(self) -> Ints:
        return np.searchsorted(self.coded, self.item)


@dataclass(frozen=True, kw_only=True)
class Corpus:
    size: int
    machine: Ratings
    """The labels that give the uncorrected result."""
    invalid: float | None = None
    phases: Sequence[Phase]
    codes: Sequence[str] = ()
    """None for a number."""
    several: bool = False
    """Whether an answer may have any number of codes."""
    nets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    """What to call a code, or `MEAN`, in a sentence."""
    withheld: Mapping[str, str] = field(default_factory=dict)
    """The codes and nets that the answers cannot correct, each with the reason."""
    bounds: tuple[float, float] = (0, 1)
    stands_for: Floats | None = None
    """For each item, how many it stands for, where the rest of the corpus is not at hand."""
    weights: Column | None = None
    cluster: Column | None = None
    target: Target = "process"
    awaits_any: Callable[[Ints], bool] = lambda _: False
    """Whether a blind answer is still due on one of these items."""

    @property
    def is_number(self) -> bool:
        return not isinstance(self.machine, Codes)

    def codes_of(self, name: str) -> Sequence[str]:
        """The codes that count towards a code or a net."""
        return [name] if name in self._known or self.is_number else self.nets[name]

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def pick(self, name: str | None) -> str:
        """The code or net that was asked for, by its id or its label."""
        if self.is_number:
            if name not in (None, MEAN):
                raise Invalid("The answers are numbers, and have no codes. Leave the code out.", field="code")
            return MEAN
        names = [*self.codes, *self.nets]
        found = [each for each in names if each == name] or [n for n in names if self.label(n) == name]
        if len(found) != 1:
            wrong = "No code is named" if name is None else f"{quoted([name])} is not a code"
            raise Invalid(f"{wrong}. Name one of {quoted(names)}.", field="code")
        return found[0]

    def would_betray(self, hidden: Mask) -> bool:
        """Whether the total, less a figure for the other items, would show labels that must stay unseen."""
        items = np.flatnonzero(hidden)
        return 0 < len(items) < FEWEST_ITEMS and self.awaits_any(items)

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.outcomes)

    @cached_property
    def outcomes(self) -> list[str]:
        """The codes, and `NOT_AN_ANSWER` if some item was found to be none."""
        answers = [phase.answers for phase in self.phases if isinstance(phase.answers, Codes)]
        found = any(frozenset([NOT_AN_ANSWER]) in each.values for each in answers)
        return list(dict.fromkeys([*self.codes, *([NOT_AN_ANSWER] if found else [])]))

    @cached_property
    def used(self) -> frozenset[str]:
        """The codes that some label or answer has."""
        ratings = [self.machine, *(each for phase in self.phases for each in (phase.answers, *phase.labels))]
        return frozenset().union(
            *(value for each in ratings if isinstance(each, Codes) for value in each.values)
        )

    @cached_property
    def says(self) -> list[Floats]:
        """For each phase and member, that phase's say. Where samples overlap, the denser one has more."""
        if len(self.phases) == 1:
            return [np.ones(self.size)]
        densities = [max(len(phase.coded), 1e-9) / len(phase.members) for phase in self.phases]
        total = np.zeros(self.size)
        for phase, density in zip(self.phases, densities, strict=True):
            total[phase.members] += density
        return [density / total[phase.members] for phase, density in zip(self.phases, densities, strict=True)]

    @cached_property
    def coded(self) -> Ints:
        """The items that each phase has answers for, one phase after another."""
        return np.concatenate([phase.members[phase.coded] for phase in self.phases])

    @cached_property
    def answered(self) -> Ints:
        """The same, each once, and none that is void."""
        return np.unique(self.coded[~self.void])

    @cached_property
    def void(self) -> Mask:
        """For each of `coded`."""
        return np.concatenate([phase.void for phase in self.phases])

    @cached_property
    def expansion(self) -> Floats:
        """For each of `coded`, how many items its error is taken to stand for."""
        pairs = zip(self.phases, self.says, strict=True)
        return np.concatenate([phase.expansion * say[phase.coded] for phase, say in pairs])

    @cached_property
    def pull(self) -> Floats:
        """The same, as it bears on the variance. Within one corpus, what is sure to be drawn adds none."""
        if self.target == "process":
            return self.expansion
        probability = np.concatenate([phase.probability[phase.coded] for phase in self.phases])
        return self.expansion * np.sqrt(1 - probability)

    @cached_property
    def unreached(self) -> Floats:
        """For each item, the part of it that no answer stands for."""
        return self.mixed([(phase.probability == 0).astype(np.float64) for phase in self.phases])

    def mixed(self, by_phase: Sequence[Floats]) -> Floats:
        """For each item, the phases' values averaged by their say."""
        if len(by_phase) == 1:
            return by_phase[0]
        total = np.zeros(self.size)
        for phase, say, values in zip(self.phases, self.says, by_phase, strict=True):
            total[phase.members] += say * values
        return total

    @cached_property
    def weight(self) -> Floats:
        design = np.ones(self.size) if self.stands_for is None else self.stands_for
        if self.weights is None:
            return design
        weight = self.weights.numbers("weights")
        wrong = np.flatnonzero(~(weight >= 0))
        if len(wrong) or not weight.any():
            where = self.weights.name_row(int(wrong[0])) if len(wrong) else "every row"
            fault = "blank or negative" if len(wrong) else "0"
            raise Invalid(
                f"The weight in {quoted([self.weights.name])} is {fault} for {where}. "
                "Give every item a weight, or 0 to leave it out.",
                field="weights",
            )
        return np.asarray(design * weight / weight.mean())

    @cached_property
    def unit(self) -> Ints | None:
        """For each item, its cluster. A blank is one of its own. Within one corpus they play no part."""
        if self.cluster is None or self.target == "corpus":
            return None
        cells, unit = self.cluster.cells, self.cluster.index
        if isinstance(cells, np.ndarray):
            return np.unique(cells, return_inverse=True, equal_nan=False)[1]
        return np.unique(np.where(unit < 0, -1 - np.arange(self.size), unit), return_inverse=True)[1]
