"""Who gave which value to which item, and the pairs of values that agreement is counted on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from blindpair.stats.arrays import (
    Floats,
    Ints,
    Mask,
    distinct,
    divide,
    members_of,
    ranges,
    sum_by,
    weighted_totals,
)
from blindpair.stats.codebook import MISSING
from blindpair.stats.distances import MARKS

MOST_GUESSES, FEWEST_GUESSES = 200_000, 20
"""The pairs that may stand in for all failed calls, and the least that each one gets."""
CROWD, PARTNERS_IN_A_CROWD = 30, 4
"""An item with more ratings than the first is a crowd's."""


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, so that hundreds of raters with a few items each cost little."""

    items: int
    item: Ints
    rater: Ints
    value: Ints
    weight: Floats | None = None
    """Each rating's weight. Without them items count alike, and an item's ratings share it evenly."""

    @classmethod
    def from_table(cls, table: Ints) -> "Ratings":
        """From items × raters."""
        item, rater = np.nonzero(table != MISSING)
        return cls(len(table), item, rater, table[item, rater])

    @cached_property
    def counts(self) -> Ints:
        """For each item, its number of ratings."""
        return np.bincount(self.item, minlength=self.items)

    @cached_property
    def item_weights(self) -> Floats:
        if self.weight is None:
            return np.minimum(self.counts, 1.0)
        return sum_by(self.item, self.weight, self.items)

    @cached_property
    def parts(self) -> Floats:
        """Each rating's part of its item's weight."""
        if self.weight is None:
            return np.asarray(1 / self.counts[self.item])
        return divide(self.weight, self.item_weights[self.item])

    def where(self, keep: Mask) -> "Ratings":
        """Some of the ratings, without weights."""
        return Ratings(self.items, self.item[keep], self.rater[keep], self.value[keep])

    def recoded(self, numbers: Ints) -> "Ratings":
        return replace(self, value=numbers[self.value])

    def with_column(self, rater: int, column: Ints) -> "Ratings":
        """With one more rater, whose rating weighs as much as the mean of the item's others."""
        item = np.flatnonzero(column != MISSING)
        mean = divide(self.item_weights, self.counts, 1.0)[item]
        return Ratings(
            self.items,
            np.append(self.item, item),
            np.append(self.rater, np.full(len(item), rater)),
            np.append(self.value, column[item]),
            None if self.weight is None else np.append(self.weight, mean),
        )

    def column(self, rater: int) -> Ints:
        """For each item, this rater's value, or MISSING."""
        own = self._by_rater[rater] if rater < len(self._by_rater) else np.arange(0)
        column = np.full(self.items, MISSING)
        column[self.item[own]] = self.value[own]
        return column

    @cached_property
    def _by_rater(self) -> list[Ints]:
        return members_of(self.rater)

    @cached_property
    def distinct(self) -> tuple[Ints, Ints, Ints]:
        """Each item's distinct values, in order of item: the item, the value, and each rating's entry."""
        values = int(self.value.max(initial=0)) + 1
        keys, entry = distinct(self.item * values + self.value, self.items * values)
        return keys // values, keys % values, entry


@dataclass(frozen=True)
class Pairs:
    """The pairs of values within each item. An item's pairs share its weight."""

    item: Ints
    first: Ints
    second: Ints
    share: Floats
    ratings: Ints
    """For each item, the number of ratings that its pairs stand for."""
    ordered: bool
    """Whether `first` and `second` are particular sides, each with a margin of its own."""
    alone: "Pairs | None" = None
    """For unordered pairs, each rating paired with itself. The margins are alike, from far fewer pairs."""

    @classmethod
    def against(cls, column: Ints, others: Ratings) -> "Pairs":
        """One rater (first) against each of the others who rated the item (second)."""
        shared = column[others.item] != MISSING
        item = others.item[shared]
        ratings = 2 * ((column != MISSING) & (others.counts > 0))
        return cls(item, column[item], others.value[shared], others.parts[shared], ratings, ordered=True)

    @classmethod
    def between(cls, first: Ints, second: Ints) -> "Pairs":
        """Two raters' columns, on the items that both rated."""
        both = (first != MISSING) & (second != MISSING)
        item = np.flatnonzero(both)
        return cls(item, first[item], second[item], np.ones(len(item)), 2 * both, ordered=True)

    @classmethod
    def among(cls, ratings: Ratings) -> "Pairs":
        """Every two ratings of an item, weighted by the sum of their parts.

        A lone rating pairs with itself, so that it counts in margins.
        """
        item, value, entry = ratings.distinct
        times, parts = np.bincount(entry), sum_by(entry, ratings.parts, 0)
        start = np.arange(len(item))
        one, other = ranges(start, np.cumsum(np.bincount(item))[item] - start)
        ways = parts[one] * times[other] + parts[other] * times[one]
        ways[one == other] = parts * (times - 1)
        share = divide(ways, ratings.counts[item[one]] - 1, 1.0)
        one, other, share = one[share > 0], other[share > 0], share[share > 0]
        # A rating is half of each of its pairs, whose shares come from its own part and from the others'.
        in_margin = (parts + divide(times - parts, ratings.counts[item] - 1, 1.0)) / 2
        alone = cls(item, value, value, in_margin, ratings.counts, ordered=False)
        return cls(item[one], value[one], value[other], share, ratings.counts, ordered=False, alone=alone)

    @classmethod
    def with_partners(cls, ratings: Ratings) -> tuple["Pairs", Ints]:
        """Each rating (second) against the item's others (first), and whose rating it is.

        In a crowd it meets only a few of them, who differ from item to item.
        """
        order = np.lexsort((ratings.rater, ratings.item))
        item, counts = ratings.item[order], ratings.counts
        start, others = (np.cumsum(counts) - counts)[item], counts[item] - 1
        partners = np.where(others < CROWD, others, PARTNERS_IN_A_CROWD)
        own, turn = ranges(item * partners, partners)
        item = item[own]
        partner = start[own] + (own - start[own] + 1 + turn % others[own]) % counts[item]
        first, second = ratings.value[order[partner]], ratings.value[order[own]]
        pairs = cls(item, first, second, 1 / (counts[item] * partners[own]), counts, ordered=True)
        return pairs, ratings.rater[order[own]]

    @property
    def paired(self) -> Mask:
        """For each item, whether it has two ratings to compare."""
        return self.ratings > 1

    @cached_property
    def differing(self) -> "Pairs":
        return self.taken(np.flatnonzero(self.first != self.second))

    def taken(self, which: Ints) -> "Pairs":
        item, first, second = (each[which] for each in (self.item, self.first, self.second))
        return Pairs(item, first, second, self.share[which], self.ratings, self.ordered)

    def failing_apart(self, invalid: int) -> "Pairs":
        """Two invalid labels do not agree, so the second side's become the other mark."""
        moved = (self.second == invalid) & self.paired[self.item] & (self.ordered | (self.first == invalid))
        return replace(self, second=self.second + moved, alone=None) if moved.any() else self

    def swapped(self) -> "Pairs":
        return replace(self, first=self.second, second=self.first)

    def joined(self, other: "Pairs") -> "Pairs":
        item, first = np.append(self.item, other.item), np.append(self.first, other.first)
        second, share = np.append(self.second, other.second), np.append(self.share, other.share)
        return Pairs(item, first, second, share, self.ratings, self.ordered)

    def both_ways(self) -> "Pairs":
        """Unordered pairs as a symmetric table with two sides. Ordered ones already have two."""
        if self.ordered:
            return self
        half = replace(self, share=self.share / 2, ordered=True)
        return half.joined(half.swapped())

    def alike_or_not(self, mark: int) -> "Pairs":
        """With `mark` in place of every partner of another value, which leaves a crowd few pairs."""
        if (alone := self.alone) is None:
            return self
        alike = self.taken(np.flatnonzero(self.first == self.second))
        entry = np.searchsorted(alone.item * mark + alone.first, alike.item * mark + alike.first)
        # A value is one half of each pair that it has with another.
        unlike = 2 * (alone.share - sum_by(entry, alike.share, len(alone.item)))
        return alike.joined(replace(alone, second=np.full(len(unlike), mark), share=unlike))

    def with_guesses(self, weights: Floats, valid: int) -> "Pairs":
        """Each value from `valid` up is replaced by a random one of the valid values of its own side."""
        if max(self.first.max(initial=0), self.second.max(initial=0)) < valid:
            return self
        first, second = (margin[:valid] for margin in self.margins(weights, valid + MARKS))
        if not self.ordered:
            first = second = first + second
        return self._guessing_first(first).swapped()._guessing_first(second).swapped()

    def _guessing_first(self, margin: Floats) -> "Pairs":
        failed = np.flatnonzero(self.first >= len(margin))
        chances = divide(margin, margin.sum(), 1 / len(margin))
        guesses, most = np.flatnonzero(chances), max(MOST_GUESSES // max(len(failed), 1), FEWEST_GUESSES)
        if len(guesses) > most:
            # Measurements have too many values to pair with every failure, so quantiles stand for them.
            guesses = np.searchsorted(chances.cumsum(), (np.arange(most) + 0.5) / most)
            chances = np.full(len(margin), 1 / most)
        guessed, first = self.taken(np.repeat(failed, len(guesses))), np.tile(guesses, len(failed))
        guessed = replace(guessed, first=first, share=guessed.share * chances[first])
        return self.taken(np.flatnonzero(self.first < len(margin))).joined(guessed)

    def margins(self, weights: Floats, values: int) -> tuple[Floats, Floats]:
        """The weighted share of each value on the first side and on the second."""
        return (
            weighted_totals(weights, self.item, self.first, self.share, values),
            weighted_totals(weights, self.item, self.second, self.share, values),
        )

    def item_means(self, per_pair: Floats) -> Floats:
        return sum_by(self.item, per_pair * self.share, len(self.ratings))
