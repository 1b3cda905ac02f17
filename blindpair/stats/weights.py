"""Design weights, and the sampling variance that goes with them."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blindpair.stats.arrays import Draws, Floats, Ints, Mask, divide, sum_by, weighted_totals


class Term(NamedTuple):
    """A part of a variance: the sum, over units, of a factor times the square of the unit's total error."""

    unit: Ints
    """For each item."""
    factor: Floats
    """For each unit."""

    def of(self, errors: Floats) -> float:
        return float(self.factor @ sum_by(self.unit, errors, len(self.factor)) ** 2)


@dataclass(frozen=True)
class Weights:
    """The weights of the items that one figure can use.

    Each group (a stratum, or a pool of strata) is scaled to its population, and its items share that in
    proportion to `base`. A group with no usable item is left out.
    """

    group: Ints
    population: Floats
    base: Floats
    """For each item; 0 if the figure cannot use it."""
    copies: Floats
    """For each item, how many identical ones it stands for. `base` includes them."""
    cluster: Ints | None = None
    domain: Floats | None = None
    """Multiplies the weights after scaling: 0 outside a subgroup, or an item's ratings for alpha."""
    items: Ints | slice = field(default_factory=lambda: slice(None))
    """Which of the sample's items these are."""

    def in_domain(self, factor: Floats) -> "Weights":
        return replace(self, domain=factor if self.domain is None else factor * self.domain)

    def among(self, items: Ints) -> "Weights":
        """As if only these could be used, and numbered in their order."""
        cluster = None if self.cluster is None else np.unique(self.cluster[items], return_inverse=True)[1]
        group, base, copies = self.group[items], self.base[items], self.copies[items]
        return Weights(group, self.population, base, copies, cluster, items=items)

    @cached_property
    def expansions(self) -> Floats:
        """How many of the population's items each one stands for."""
        return self._scale(self.base)

    @cached_property
    def shares(self) -> Floats:
        """Each item's weight; they sum to 1."""
        return self._normalised(self.expansions)

    @cached_property
    def squares(self) -> Floats:
        """For each item, the sum of its copies' squared shares."""
        return self.shares**2 / self.copies

    @cached_property
    def used(self) -> Mask:
        return self.shares > 0

    @cached_property
    def n(self) -> int:
        return int(self.copies @ self.used)

    @cached_property
    def group_sizes(self) -> Floats:
        return sum_by(self.group, self.copies * (self.base > 0), len(self.population))

    @cached_property
    def effective_sizes(self) -> Floats:
        """For each group, how many items of equal weight would be as precise (Kish 1965)."""
        total, squares = (
            sum_by(self.group, each, len(self.population)) for each in (self.shares, self.squares)
        )
        return divide(total**2, squares)

    @property
    def left_out(self) -> float:
        """The share of the population in groups with no usable item."""
        return float(divide(self.population[self.group_sizes == 0].sum(), self.population.sum()))

    @cached_property
    def heavy(self) -> float:
        """The weight of the items that matter most to the variance."""
        return float(divide(self.squares @ (self.shares / self.copies), self.squares.sum()))

    def resampled(self, draws: Draws) -> Floats:
        """The shares in each bootstrap replicate."""
        return self._normalised(self._scale(draws[:, self.items] * self.base))

    def influence(self, values: Floats) -> Floats:
        """Each item's part in the error of the weighted mean of `values`, in two rows.

        The first is taken within groups, and its sum of squares is the stratified variance, with no
        finite-population correction. Two items often agree by luck, and one has no spread at all, so
        each group also keeps one item's worth of its distance from the whole sample's mean. That is
        unbiased if the groups are alike, errs wide if they are not, and fades as they grow.

        The second is taken about the whole sample's mean, for a `Term`.
        """
        sizes = np.maximum(self.group_sizes, 1)
        error = self.shares * (values - self.shares @ values)
        of_group = sum_by(self.group, error, len(sizes)) * (1 - sizes**-0.5)
        within = error - self.expansions * divide(of_group, self.population)[self.group]
        inflation = (sizes / (sizes - 1 + 1 / sizes))[self.group] / self.copies
        return np.array([within * np.sqrt(inflation), error])

    @cached_property
    def standard_terms(self) -> list[Term]:
        """The textbook variance for sampling with replacement (Binder 1983), of strata or of clusters.

        A stratum of one item is centred on the whole sample's mean.
        """
        if self.cluster is not None:
            count = len(np.unique(self.cluster[self.base > 0]))
            return [Term(self.cluster, np.full(len(self.cluster), count / max(count - 1, 1)))]
        sizes = self.group_sizes
        by_item = divide(sizes, sizes - 1, 1.0)[self.group] / self.copies
        return [Term(np.arange(len(self.group)), by_item), Term(self.group, -divide(1.0, sizes - 1))]

    @cached_property
    def cluster_terms(self) -> list[Term]:
        """The covariance between different items of one cluster, which the stratified variance lacks.

        Items are drawn one by one, so clusters cut across strata and cannot be taken as the units drawn.
        """
        if self.cluster is None:
            return []
        size = len(self.cluster)
        centring = 1 + 1 / self.freedom
        return [Term(self.cluster, np.full(size, centring)), Term(np.arange(size), np.full(size, -centring))]

    @cached_property
    def freedom(self) -> float:
        """The variance's degrees of freedom: one less than the effective number of clusters."""
        if self.cluster is None:
            return math.inf
        totals = sum_by(self.cluster, self.shares, 0)
        return max(float(divide(1.0, totals @ totals)) - 1, 1)

    def design_effect(self, influence: Floats) -> float:
        """How many times the stratified variance clusters make it. Luck in a sample cannot lower it."""
        within, error = influence
        added = sum(term.of(error) for term in self.cluster_terms)
        return 1 + float(divide(max(added, 0.0), within @ within))

    def standard_variance(self, influence: Floats) -> float:
        return max(sum(term.of(influence[1]) for term in self.standard_terms), 0.0)

    def _scale(self, base: Floats) -> Floats:
        size = len(self.group)
        totals = weighted_totals(base, np.arange(size), self.group, np.ones(size), len(self.population))
        return base * divide(self.population, totals)[..., self.group]

    def _normalised(self, weights: Floats) -> Floats:
        if self.domain is not None:
            weights = weights * self.domain
        return weights * divide(1.0, weights.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Strata:
    """Where the items came from."""

    stratum: Ints
    """For each item."""
    population: Floats
    pool: Ints
    """For each stratum, the draw of double-coded items that it took part in, numbered from 0."""
    relative: Floats
    """For each item, its weight beside the others of its stratum."""
    copies: Floats
    """For each item, how many identical ones it stands for."""
    cluster: Ints | None = None
    """For each item, a number below the number of items."""

    @classmethod
    def separate(cls, stratum: Ints, population: Floats, cluster: Ints | None = None) -> "Strata":
        """Strata that are each a pool of their own, with items of equal weight."""
        ones = np.ones(len(stratum))
        return cls(stratum, population, np.arange(len(population)), ones, ones, cluster)

    @cached_property
    def sampled(self) -> Ints:
        """For each stratum, how many items were drawn, coded or not."""
        return sum_by(self.stratum, self.copies, len(self.population)).astype(np.intp)

    def weights(self, usable: Mask | Floats) -> Weights:
        """Each stratum's population, shared among its items in proportion to `usable`."""
        base = usable * self.relative * self.copies
        return Weights(self.stratum, self.population, base, self.copies, self.cluster)

    def pooled_weights(self, usable: Mask | Floats) -> Weights:
        """For double-coded items: their weights in the draw, scaled to their pool's population."""
        population = sum_by(self.pool, self.population, 0)
        return Weights(self.pool[self.stratum], population, self._drawn * usable, self.copies, self.cluster)

    @cached_property
    def _drawn(self) -> Floats:
        return self.weights(np.ones(len(self.stratum))).expansions
