"""Simulated humans for a run's real labels.

Each item has a true value, from which the machine and each human stray independently. The truth is
simulated backwards from the machine's label, and the answers forwards from the truth. Straying leaves
each code's share as the run has it.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from blindpair.sampling.frame import Frame, Groups, as_numbers, codes_in
from blindpair.stats.arrays import Floats, Ints, Objects, divide, objects, ranges
from blindpair.stats.noise import Noise
from blindpair.stats.study import INVALID, Value

Rng = np.random.Generator

_STEPS = 21
"""The scores that stand in for a number question's labels where there is no run."""


class Straying(NamedTuple):
    """Each from 0, for a rater who always gives the true value, to 1."""

    machine: float
    human: float


class Raters(ABC):
    def __init__(self, frame: Frame, label: Ints, groups: Groups, doubt_ratio: float) -> None:
        self.frame, self.label, self.groups = frame, label, groups
        self.values = objects(frame.values)
        self.is_valid = np.array([value not in (INVALID, None) for value in frame.values])
        self.by_cell = np.argsort(groups.cell, kind="stable")
        self.valid = label[self.by_cell][self.is_valid[label[self.by_cell]]]
        self.halves = groups.counts.sum(axis=(0, 1)) / frame.size
        self.lift = np.array([1, doubt_ratio]) / (self.halves @ [1, doubt_ratio])

    def labels(self, items: Ints) -> Objects:
        return np.take(self.values, self.label[items])

    def answers(self, items: Ints, coders: int, straying: Straying, rng: Rng) -> Objects:
        """Coders × items. An invalid label says nothing, so such an item takes after any other."""
        label = self.label[items]
        any_valid = np.take(self.valid, (spread(len(items), rng) * len(self.valid)).astype(np.intp))
        label = np.where(self.is_valid[label], label, any_valid)
        return self._answers(label, self.groups.cell[items], coders, straying, rng)

    @abstractmethod
    def _answers(self, label: Ints, cell: Ints, coders: int, straying: Straying, rng: Rng) -> Objects: ...

    @cached_property
    def held(self) -> tuple[Ints, Ints]:
        """The codes of every distinct label, end to end, and how many each has."""
        number = {code: index for index, code in enumerate(self.frame.codes)}
        held = [sorted(number[code] for code in codes_in(value)) for value in self.frame.values]
        return np.fromiter(chain.from_iterable(held), np.intp), np.fromiter(map(len, held), np.intp)

    def codes_of(self, label: Ints) -> tuple[Ints, Ints]:
        """For each code that the labels hold: whose it is, and the code."""
        codes, sizes = self.held
        owner, place = ranges((np.cumsum(sizes) - sizes)[label], sizes[label])
        return owner, codes[place]

    @cached_property
    def shares(self) -> Floats:
        return np.bincount(self.codes_of(self.valid)[1], minlength=len(self.frame.codes)) / len(self.valid)


class Guessing(Raters):
    """An error is any code, as far as a rare code's use allows."""

    def _answers(self, label: Ints, cell: Ints, coders: int, straying: Straying, rng: Rng) -> Objects:
        code, counts = self.codes_of(label)[1], self.groups.counts.sum(axis=0)
        machine, human = (Noise.up_to(self.shares, each * self.shares.max()) for each in straying)
        # A code with many doubtful items has its errors spread over more of them.
        cell_lift = divide(self.lift * self.halves * counts.sum(axis=1, keepdims=True), counts.astype(float))
        guessed = (1 - machine.known[code]) * cell_lift.flat[cell % counts.size]
        true = _replace(code, guessed, machine.shares - machine.guessed, rng)
        errs = (1 - human.accuracy) * self.lift[cell % 2]
        return np.take(
            objects(self.frame.codes), [_replace(true, errs, human.guessed, rng) for _ in range(coders)]
        )


class Slipping(Raters):
    """An error is another item's code, with a chance that falls as a bell curve of the distance."""

    def _answers(self, label: Ints, cell: Ints, coders: int, straying: Straying, rng: Rng) -> Objects:
        def slip(codes: Ints, chance: float) -> Ints:
            others = _choose(len(codes), self.shares, rng)
            moves = spread(len(codes), rng) < np.minimum(chance * self.lift[cell % 2], 1) ** (
                (others - codes) ** 2
            )
            return np.where(moves, others, codes)

        true = slip(self.codes_of(label)[1], straying.machine)
        return np.take(objects(self.frame.codes), [slip(true, straying.human) for _ in range(coders)])


class Switching(Raters):
    """Each code is dropped and added equally often, and as often as any other if it is common enough."""

    def _answers(self, label: Ints, cell: Ints, coders: int, straying: Straying, rng: Rng) -> Objects:
        lift = self.lift[cell % 2]
        true = self._switch(*self.codes_of(label), straying.machine, lift, rng)
        return np.array(
            [self._sets(*self._switch(*true, straying.human, lift, rng), len(label)) for _ in range(coders)]
        )

    def _switch(self, owner: Ints, code: Ints, straying: float, lift: Floats, rng: Rng) -> tuple[Ints, Ints]:
        """Only the codes that are held or added are visited, so a long codeframe costs no more."""
        switched = np.minimum(straying / 4, self.shares * (1 - self.shares) / 2)
        kept = rng.random(len(code)) >= divide(switched, self.shares)[code] * lift[owner]
        adding = divide(switched, 1 - self.shares)
        gainer = np.repeat(np.arange(len(lift)), rng.poisson(adding.sum() * lift))
        held = owner * len(adding) + code
        added = np.setdiff1d(gainer * len(adding) + _choose(len(gainer), adding, rng), held)
        return np.divmod(np.sort(np.concatenate([held[kept], added])), len(adding))

    def _sets(self, owner: Ints, code: Ints, items: int) -> Objects:
        names = np.take(objects(self.frame.codes), code).tolist()
        ends = np.searchsorted(owner, np.arange(items + 1)).tolist()
        return objects([frozenset(names[start:end]) for start, end in pairwise(ends)])


class Scattering(Raters):
    """An error is normal, and its variance is that share of the scores' own."""

    def _answers(self, label: Ints, cell: Ints, coders: int, straying: Straying, rng: Rng) -> Objects:
        scores = as_numbers(self.frame.values)
        mean, deviation = scores[self.valid].mean(), scores[self.valid].std()

        def noise(share: float) -> Floats:
            return rng.normal(0, deviation * np.sqrt(share * self.lift[cell % 2]), len(label))

        kept = 1 - straying.machine
        true = mean + kept * (scores[label] - mean) + noise(kept * straying.machine)
        given = np.clip(
            [true + noise(straying.human) for _ in range(coders)], *self.frame.bounds or (None, None)
        )
        return np.asarray(given, dtype=np.object_)


def raters_for(frame: Frame, groups: Groups, doubt_ratio: float) -> Raters:
    """With no run to go by, every code or score is taken to be as common as any other."""
    label = frame.label
    if label is None:
        values: list[Value] = [
            frozenset([code]) if frame.scale == "multiple" else code for code in frame.codes
        ]
        low, high = frame.bounds or (0, 1)
        values = values or np.linspace(low, high, _STEPS).tolist()
        frame, label = replace(frame, values=values), np.arange(frame.size) % len(values)
    kinds: dict[str, type[Raters]] = {"nominal": Guessing, "ordinal": Slipping, "multiple": Switching}
    return kinds.get(frame.scale, Scattering)(frame, label, groups, doubt_ratio)


def spread(count: int, rng: Rng) -> Floats:
    """Uniform numbers, evenly spaced and shuffled, so that a few trials average like many."""
    return (rng.permutation(count) + 0.5) / max(count, 1)


def _choose(count: int, odds: Floats, rng: Rng) -> Ints:
    return np.cumsum(odds).searchsorted(spread(count, rng) * float(odds.sum()))


def _replace(codes: Ints, chance: Floats, odds: Floats, rng: Rng) -> Ints:
    return np.where(spread(len(codes), rng) < chance, _choose(len(codes), odds, rng), codes)
