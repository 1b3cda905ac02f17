"""Ratings that already exist, by raters who are all treated alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from blindpair.stats.arrays import Ints, distinct, sum_by
from blindpair.stats.bootstrap import Bootstrap
from blindpair.stats.codebook import MISSING, Codebook
from blindpair.stats.coefficients import Comparison
from blindpair.stats.ratings import Pairs, Ratings
from blindpair.stats.weights import Strata

FEW_RATERS = 15
"""With up to this many, a pair is listed however few items it shares."""
MIN_SHARED = 10


@dataclass(frozen=True)
class Panel:
    codebook: Codebook
    strata: Strata
    ratings: Ratings
    raters: Sequence[str]

    def netted(self, nets: Mapping[str, str]) -> "Panel":
        codebook, numbers = self.codebook.netted(nets)
        return replace(self, codebook=codebook, ratings=self.ratings.recoded(numbers))

    @cached_property
    def all_raters(self) -> Comparison:
        pairs = Pairs.among(self.ratings).failing_apart(self.codebook.invalid)
        rated = self.strata.weights(self.ratings.counts > 0)
        return Comparison(self.codebook, pairs, self.strata.weights(pairs.paired), rated)

    def pair(self, one: int, other: int) -> Comparison:
        pairs = Pairs.between(self.ratings.column(one), self.ratings.column(other))
        pairs = pairs.failing_apart(self.codebook.invalid)
        return Comparison(self.codebook, pairs, self.strata.weights(pairs.paired))

    def only(self, *raters: int) -> "Panel":
        table = np.transpose([self.ratings.column(rater) for rater in raters])
        return replace(
            self, ratings=Ratings.from_table(table), raters=[self.raters[rater] for rater in raters]
        )

    def collapsed(self) -> "Panel":
        """With identical items as copies of one. A large table has few patterns, and the same figures."""
        ratings, strata = self.ratings, self.strata
        if strata.cluster is not None or ratings.items * len(self.raters) > 2 * len(ratings.item):
            return self
        table = np.full((len(self.raters), ratings.items), MISSING)
        table[ratings.rater, ratings.item] = ratings.value
        pattern, patterns, size = strata.stratum, len(strata.population), self.codebook.size + 1
        for column in table:
            keys, pattern = distinct(pattern * size + column - MISSING, patterns * size)
            patterns = len(keys)
        example = np.zeros(patterns, dtype=np.intp)
        example[pattern] = np.arange(ratings.items)
        strata = Strata.separate(strata.stratum[example], strata.population)
        strata = replace(strata, copies=sum_by(pattern, self.strata.copies, patterns))
        return replace(self, strata=strata, ratings=Ratings.from_table(table[:, example].T))

    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.ratings, self.raters, self.strata.stratum, self.strata.cluster)


def listed_pairs(ratings: Ratings, raters: Sequence[str], most: int) -> list[tuple[int, int]]:
    """The pairs to report, in rater order: all if raters are few, else those that share most items."""
    if len(raters) <= FEW_RATERS and len(raters) * (len(raters) - 1) // 2 <= most:
        return list(combinations(range(len(raters)), 2))
    one, other, shared = _shared_items(ratings, len(raters))
    # Ties go by name, so that the order of the raters cannot change which pairs are listed.
    rank = np.argsort(np.argsort(raters))
    names = np.sort([rank[one], rank[other]], axis=0)
    best = np.lexsort((names[1], names[0], -shared))[:most]
    return sorted(zip(one[best].tolist(), other[best].tolist(), strict=True))


def _shared_items(ratings: Ratings, raters: int) -> tuple[Ints, Ints, Ints]:
    """Every two raters who share enough items, and how many."""
    from scipy.sparse import coo_array, csr_array

    ones = np.ones(len(ratings.item), dtype=np.float32)
    rated = csr_array((ones, (ratings.item, ratings.rater)), shape=(ratings.items, raters))
    if ratings.items * raters <= 10 * len(ones):
        # A table that is well filled multiplies far faster whole.
        rated = rated.toarray()
    shared = coo_array(rated.T @ rated)
    enough = (shared.row < shared.col) & (shared.data >= MIN_SHARED)
    return shared.row[enough], shared.col[enough], shared.data[enough].astype(np.intp)
