"""The agreement coefficients. Each is 1 − observed disagreement / expected disagreement.

They differ in the distance between values, and in what they expect by chance:

    raw agreement   1
    Cohen's kappa   the mean distance between the two sides' own margins (Cohen 1960, 1968)
    Fleiss' kappa   the mean distance within the pooled margin (Fleiss 1971)
    alpha           the same, drawn without replacement, with each item counted once for each of its
                    ratings (Krippendorff 2011)
    AC1 and AC2     1 − (the sum of all similarities) / (q (q − 1)) × Σ π (1 − π), for q codes (Gwet 2014)
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from blindpair.stats.arrays import Draws, Floats, Ints, distinct, divide
from blindpair.stats.codebook import Codebook
from blindpair.stats.distances import MARKS, Distance, Linear, Nominal, Squared
from blindpair.stats.intervals import Moments, Step, value_of
from blindpair.stats.ratings import Pairs
from blindpair.stats.study import Scale
from blindpair.stats.weights import Weights

Name = Literal[
    "raw_agreement",
    "cohen_kappa",
    "linear_kappa",
    "quadratic_kappa",
    "fleiss_kappa",
    "krippendorff_alpha",
    "gwet_ac1",
    "gwet_ac2",
]
HeadlineName = Literal["cohen_kappa", "quadratic_kappa", "krippendorff_alpha"]

FARTHEST = 32
"""How many times a typical disagreement an unseen one may be, once many have been seen.

On a short scale that is the greatest distance. Close measurements seldom differ by their whole range.
"""


def headline_coefficient(scale: Scale) -> HeadlineName:
    """The coefficient that the threshold, the gap and the verdict use."""
    if scale == "nominal":
        return "cohen_kappa"
    return "quadratic_kappa" if scale == "ordinal" else "krippendorff_alpha"


class Chance(NamedTuple):
    """Expected disagreement is `constant + factor × the mean distance between the margins`."""

    weights: Weights
    """Those that the margins use."""
    pooled: bool = True
    constant: float = 0.0
    factor: float = 1.0
    distance: Distance | None = None
    """Where it is not the coefficient's own."""
    least: float | None = None
    """The least that can be expected, where the formula fixes it."""


class Linearised(NamedTuple):
    moments: Moments
    influence: Floats
    """Each item's part in the error of the coefficient, in the two rows of `Weights.influence`."""


@dataclass(frozen=True)
class Coefficient:
    pairs: Pairs
    weights: Weights
    distance: Distance
    chance: Chance
    measured: bool
    """Whether the values are numbers."""

    def parts(self, draws: Draws) -> tuple[Floats, Floats]:
        """Observed and expected disagreement in each bootstrap replicate."""
        shares = self.weights.resampled(draws)
        same = self.chance.weights is self.weights
        first, second = self._margins(shares if same else self.chance.weights.resampled(draws))
        distance, differing = self.distance.given(first), self.pairs.differing
        apart = distance.between(differing.first, differing.second) * differing.share
        observed = (shares[:, differing.item] * apart).sum(axis=-1)
        expected = self._expected(first, (self.chance.distance or distance).from_margin(second))
        return observed, expected * shares.any(axis=-1)

    @property
    def moments(self) -> Moments:
        return self.linearised.moments

    @property
    def value(self) -> float:
        return float(value_of(self.moments.observed, self.moments.expected))

    @property
    def standard_variance(self) -> float:
        return self.weights.standard_variance(self.linearised.influence)

    @property
    def pulls(self) -> Floats:
        """For each pair, how far the coefficient would move if every pair were like it, up to a constant."""
        pairs, (observed, expected, *_) = self.pairs, self.moments
        _, distance, from_second, from_first = self._by_chance
        by_chance = self.chance.factor * (from_second[pairs.first] + from_first[pairs.second])
        apart = distance.between(pairs.first, pairs.second)
        return divide(by_chance * observed - apart * expected, expected**2)

    @cached_property
    def _by_chance(self) -> tuple[tuple[Floats, Floats], Distance, Floats, Floats]:
        """The margins, the distance that they give, and each value's mean distance from each margin."""
        chance = self.chance
        first, second = self._margins(chance.weights.shares)
        distance = self.distance.given(first)
        from_second = (chance.distance or distance).from_margin(second)
        from_first = from_second if chance.pooled else (chance.distance or distance).from_margin(first)
        return (first, second), distance, from_second, from_first

    @cached_property
    def linearised(self) -> Linearised:
        """The two disagreements, and their variances from each item's contribution to them."""
        pairs, weights, chance = self.pairs, self.weights, self.chance
        (first, second), distance, from_second, from_first = self._by_chance
        apart = pairs.item_means(distance.between(pairs.first, pairs.second))
        observed, expected = float(weights.shares @ apart), float(self._expected(first, from_second))
        # E is bilinear in the margins, so an item counts in it through each of its two sides.
        level = 2 * chance.constant - expected
        sides = self._sides
        by_chance = level + chance.factor * sides.item_means(
            from_second[sides.first] + from_first[sides.second]
        )
        if_unanimous = np.maximum(level + chance.factor * (from_second + from_first), 0)

        return linearise(
            weights,
            (observed, weights.influence(apart)),
            (expected, chance.weights.influence(by_chance)),
            self._slope(expected),
            worse=Step(weights.heavy * next_distance(apart, weights, self.measured), 0.0),
            better=Step(0.0, self._next_agreement(if_unanimous, first + second)),
        )

    @property
    def _sides(self) -> Pairs:
        return self.pairs.alone or self.pairs

    def _next_agreement(self, gain: Floats, margin: Floats) -> float:
        """What an unseen agreement would add to E: a typical weight × gain, over the values given."""
        squares = np.add(*self._sides.margins(self.chance.weights.squares, self.distance.size))
        return float(divide(squares @ gain**2, margin @ gain))

    def _margins(self, shares: Floats) -> tuple[Floats, Floats]:
        first, second = self._sides.margins(shares, self.distance.size)
        if self.chance.pooled:
            first = second = (first + second) / 2
        return first, second

    def _expected(self, first: Floats, from_second: Floats) -> Floats:
        return np.asarray(self.chance.constant + self.chance.factor * (first * from_second).sum(axis=-1))

    def _slope(self, expected: float) -> float:
        if self.chance.least is not None:
            return self.chance.least
        return 0.5 if self.distance.graded else min(max(expected, 1 - expected), 1.0)


def linearise(
    weights: Weights,
    observed: tuple[float, Floats],
    expected: tuple[float, Floats],
    slope: float,
    *,
    worse: Step,
    better: Step,
) -> Linearised:
    """For 1 − D / E, from each of the two with its influence values."""
    (d, of_d), (e, of_e) = observed, expected
    influence = divide(of_e * d - of_d * e, e**2)
    variances = of_d[0] @ of_d[0], of_d[0] @ of_e[0], of_e[0] @ of_e[0]
    clustering = weights.design_effect(influence), weights.freedom
    return Linearised(Moments(d, e, *variances, slope, worse, better, *clustering), influence)


def next_distance(apart: Floats, weights: Weights, measured: bool) -> float:
    """How far apart an unseen disagreement would be: the mean of those seen and of two far ones."""
    items = weights.copies * weights.used
    seen, typical = float(items @ (apart > 0)), float(divide(items @ apart**3, items @ apart**2))
    if measured:
        # Numbers nearly always differ a little, so only as many count as would make up the large differences.
        seen = float(divide(items @ apart**2, typical**2))
    far = min(max(FARTHEST * typical, 1 / max(seen, 1)), 1)
    return (seen * typical + 2 * far) / (seen + 2)


@dataclass(frozen=True)
class Comparison:
    """Pairs of ratings with their weights: all that any coefficient needs."""

    codebook: Codebook
    pairs: Pairs
    weights: Weights
    rated: Weights | None = None
    """Gwet's rule for unequal raters: Fleiss' kappa and AC1 take their margins from every rated item."""

    @cached_property
    def graded_pairs(self) -> Pairs:
        """On an ordered scale, a failed call earns what a random label of the run's would.

        At the greatest distance it would cost many times a real error, and a few would sink the figure.
        """
        if not self.codebook.ordered:
            return self.pairs
        return self.pairs.with_guesses(self.weights.shares, self.codebook.invalid)

    @cached_property
    def valid(self) -> "Comparison":
        """On the items that have no invalid label, which keep their weights."""
        pairs = self.pairs
        invalid = np.maximum(pairs.first, pairs.second) >= self.codebook.invalid
        if not invalid.any():
            return self
        whole = pairs.item_means(invalid.astype(np.float64)) == 0
        weights = self.weights.in_domain(whole.astype(np.float64))
        return Comparison(self.codebook, pairs.taken(np.flatnonzero(whole[pairs.item])), weights)

    @cached_property
    def headline(self) -> Coefficient:
        return self._coefficient(headline_coefficient(self.codebook.scale))

    def coefficient(self, name: Name) -> Coefficient:
        """The headline is kept, since the gap needs it again."""
        return self.headline if name == headline_coefficient(self.codebook.scale) else self._coefficient(name)

    def _coefficient(self, name: Name) -> Coefficient:
        weights, (pairs, distance) = self.weights, self._compared(name)
        match name:
            case "raw_agreement":
                chance = Chance(weights, constant=1.0, factor=0.0, least=1.0)
            case "cohen_kappa" | "linear_kappa" | "quadratic_kappa":
                chance = Chance(weights, pooled=not pairs.ordered)
            case "fleiss_kappa":
                chance = Chance(self.rated or weights)
            case "krippendorff_alpha":
                ratings = float(pairs.ratings @ (weights.copies * weights.used))
                weights = weights.in_domain(pairs.ratings.astype(np.float64))
                chance = Chance(weights, factor=ratings / max(ratings - 1, 1))
            case "gwet_ac1" | "gwet_ac2":
                chance = self._gwet(pairs, distance)
        return Coefficient(pairs, weights, distance, chance, self.codebook.measured)

    def _compared(self, name: Name) -> tuple[Pairs, Distance]:
        codebook = self.codebook
        if codebook.scale == "multiple":
            pairs, sets = self._own_sets
            return pairs, codebook.masi(sets) if name == "krippendorff_alpha" else Nominal(len(sets))
        match name:
            case "krippendorff_alpha":
                return self.graded_pairs, codebook.distance
            case "linear_kappa":
                return self.graded_pairs, Linear(codebook.invalid)
            case "quadratic_kappa" | "gwet_ac2":
                return self.graded_pairs, Squared(codebook.positions)
            case _:
                return self.pairs, Nominal(codebook.invalid)

    @cached_property
    def _own_sets(self) -> tuple[Pairs, Ints]:
        """Renumbered to the sets that occur, so that two coders of a crowd cost no more than two alone."""
        pairs, size = self.pairs, self.codebook.size
        if len(pairs.item) > size:
            return pairs, np.arange(size - MARKS)
        always = np.arange(size - MARKS - 1, size)
        values, numbers = distinct(np.concatenate([pairs.first, pairs.second, always]), size)
        first, second = np.split(numbers[: -len(always)], 2)
        return replace(pairs, first=first, second=second, alone=None), values[:-MARKS]

    def _gwet(self, pairs: Pairs, distance: Distance) -> Chance:
        """Every declared code counts, used or not, and so does the invalid label where there is one."""
        invalid = self.codebook.invalid
        counted = np.arange(self.codebook.size) < invalid
        counted[invalid] = max(pairs.first.max(initial=0), pairs.second.max(initial=0)) >= invalid
        q = int(counted.sum())
        mean_distance = float(distance.from_margin(counted / q) @ counted / q)
        return Chance(
            self.rated or self.weights,
            constant=float(q > 1),
            factor=-(1 - mean_distance) * q / max(q - 1, 1),
            distance=Nominal(invalid),
            least=mean_distance,
        )
