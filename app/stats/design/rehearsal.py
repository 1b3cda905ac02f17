"""Simulated answers to a planned sample, so that the plan can measure the very intervals that it will get."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Floats, Ints
from app.stats.design.allocation import Allocation
from app.stats.design.frame import Frame, Groups, codes_in
from app.stats.design.noise import Noise
from app.stats.design.sampling import choose_doubles
from app.stats.study import INVALID, Answer, Stratum, Study, Value


class Raters:
    """A machine whose labels are the run's, and humans who are as good as it is.

    Each item has a true value, from which the machine and each human stray independently. `noise`
    runs from 0, where nobody strays, to 1. Values are numbered as they are met.
    """

    def __init__(self, frame: Frame, label: Ints, groups: Groups, doubt_ratio: float) -> None:
        self.scale, self.codes, self.groups = frame.scale, frame.codes, groups
        self.values: list[Value] = [*(frame.values if frame.scale == "multiple" else frame.codes), INVALID]
        self.invalid = len(self.values) - 1
        number = {value: index for index, value in enumerate(self.values)}
        self.labels = np.array([number[value] for value in frame.values])[label]
        self.by_cell = np.argsort(groups.cell, kind="stable")
        valid = self.labels[self.by_cell]
        self.valid = valid[valid != self.invalid]
        self.shares = np.bincount(self.valid, minlength=self.invalid) / max(len(self.valid), 1)
        doubtful = groups.counts[:, 1].sum() / frame.size
        self.lift = np.array([1, doubt_ratio]) / (1 + doubtful * (doubt_ratio - 1))

    def answers(self, items: Ints, coders: int, noise: float, rng: np.random.Generator) -> Ints:
        """Coders × items."""
        labels, lift = self.labels[items], self.lift[self.groups.cell[items] % 2]
        start = np.where(labels == self.invalid, self._any_valid(len(items), rng), labels)
        if self.scale == "nominal":
            return self._guessing(start, lift, coders, noise, rng)
        stray = self._swap_codes if self.scale == "multiple" else self._slip
        truth = stray(start, noise * lift, rng)
        return np.array([stray(truth, noise * lift, rng) for _ in range(coders)])

    def _guessing(
        self, labels: Ints, lift: Floats, coders: int, noise: float, rng: np.random.Generator
    ) -> Ints:
        model = Noise.up_to(self.shares, noise * self.shares.max())

        def replaced(values: Ints, chance: Floats, odds: Floats) -> Ints:
            others = np.searchsorted(np.cumsum(odds), _spread(len(values), rng) * odds.sum())
            return np.where(_spread(len(values), rng) < chance * lift, others, values)

        truth = replaced(labels, 1 - model.known[labels], model.shares - model.guessed)
        return np.array([replaced(truth, model.guessed.sum(), model.guessed) for _ in range(coders)])

    def _slip(self, values: Ints, chance: Floats, rng: np.random.Generator) -> Ints:
        """Move to another item's code, less readily if it is far off. Each code keeps its share."""
        others = self._any_valid(len(values), rng)
        return np.where(_spread(len(values), rng) < chance ** np.abs(others - values), others, values)

    def _swap_codes(self, values: Ints, chance: Floats, rng: np.random.Generator) -> Ints:
        """Follow another item's set on about half of the codes. Each code keeps its share."""
        others, values = self._any_valid(len(values), rng), values.copy()
        tosses = np.random.default_rng(rng.integers(2**32))
        for index in np.flatnonzero(_spread(len(values), rng) < chance).tolist():
            own, other = codes_in(self.values[values[index]]), codes_in(self.values[others[index]])
            values[index] = len(self.values)
            self.values.append(own ^ {code for code in sorted(own ^ other) if tosses.random() < 0.6})
        return values

    def _any_valid(self, count: int, rng: np.random.Generator) -> Ints:
        return np.take(self.valid, (_spread(count, rng) * len(self.valid)).astype(np.intp))


@dataclass(frozen=True)
class Rehearsal:
    raters: Raters
    allocation: Allocation
    coders: int
    trials: int

    def studies(self, noise: float) -> Iterator[Study]:
        """The same seed each time, so that a plan does not change between two requests."""
        rng = np.random.default_rng(0)
        raters, allocation = self.raters, self.allocation
        items = self._items(rng)
        answers = raters.answers(items.ravel(), self.coders, noise, rng).reshape(self.coders, *items.shape)
        stratum = np.repeat(np.arange(len(allocation.sizes)), allocation.sizes)
        strata = [
            Stratum(part.id, int(population), int(pool))
            for part, population, pool in zip(
                allocation.parts, allocation.populations, allocation.pools, strict=True
            )
        ]
        for trial, drawn in enumerate(items):
            doubled = np.flatnonzero(choose_doubles(allocation.pools[stratum], allocation.doubles, rng))
            yield Study(
                scale=raters.scale,
                codes=raters.codes,
                strata=strata,
                stratum=stratum.tolist(),
                machine=[raters.values[label] for label in raters.labels[drawn].tolist()],
                answers=[
                    Answer(item, str(coder), raters.values[given[item]])
                    for coder, given in enumerate(answers[:, trial].tolist())
                    for item in (doubled.tolist() if coder else range(len(drawn)))
                ],
            )

    def _items(self, rng: np.random.Generator) -> Ints:
        """Trials × items, stratum by stratum."""
        by_cell = self.raters.by_cell
        stratum = self.allocation.stratum_of_items(self.raters.groups)[by_cell]
        members = by_cell[np.argsort(stratum, kind="stable")]
        populations, sizes = self.allocation.populations, self.allocation.sizes
        places = [
            start + (_spread(self.trials * size, rng) * population).reshape(self.trials, size)
            for start, population, size in zip(
                np.cumsum(populations) - populations, populations, sizes, strict=True
            )
        ]
        return members[np.hstack(places).astype(np.intp)]


def _spread(count: int, rng: np.random.Generator) -> Floats:
    """Uniform numbers, evenly spaced and shuffled, so that a few trials average like many."""
    return (rng.permutation(count) + 0.5) / count
