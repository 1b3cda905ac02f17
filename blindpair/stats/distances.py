"""How far apart two values are, from 0 (the same) to 1 (the greatest distance).

Values are numbered as in `Codebook`: the valid ones first, then the marks. A mark is at the greatest
distance from everything else; on an ordered scale, `Pairs.with_guesses` has replaced it before.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from blindpair import limits
from blindpair.errors import TooLarge
from blindpair.stats.arrays import Floats, Ints, divide, ranges, sum_by

MARKS = 2
"""An invalid label, and an item that nobody could code."""

BLOCK = 250_000
"""Distances computed at a time, so that thousands of distinct values need no values × values array."""
SMALL_SET = 8
"""A set of up to this many codes has few enough subsets to tally."""
FEW_SETS = 150
"""Up to this many are quicker to compare pair by pair."""
TILE = 256
"""Sets compared with as many at a time, so that their distances stay in the processor's cache."""


class Distance(ABC):
    graded = True
    """Whether values lie along a line, so that agreement can fall as far below chance as above it."""

    def __init__(self, valid: int) -> None:
        self.valid, self.size = valid, valid + MARKS

    @abstractmethod
    def _between_valid(self, first: Ints, second: Ints) -> Floats: ...

    def between(self, first: Ints, second: Ints) -> Floats:
        """The distance between each two values; the arguments broadcast."""
        last = self.valid - 1
        if max(first.max(initial=0), second.max(initial=0)) <= last:
            return self._between_valid(first, second)
        distance = self._between_valid(np.minimum(first, last), np.minimum(second, last))
        return np.where((first > last) | (second > last), first != second, distance)

    def from_margin(self, margin: Floats) -> Floats:
        """Each value's mean distance from a value drawn from `margin`, whose last axis is the values."""
        return self._from_each(margin, np.arange(self.size))

    def _from_each(self, margin: Floats, values: Ints) -> Floats:
        used = np.flatnonzero(np.atleast_2d(margin).any(axis=0))
        mean = np.zeros((*margin.shape[:-1], len(values)))
        rows = max(1, BLOCK // max(len(values), 1))
        for start in range(0, len(used), rows):
            block = used[start : start + rows]
            mean += margin[..., block] @ self.between(block[:, None], values)
        return mean

    def given(self, margin: Floats) -> "Distance":
        """The distance to use when values are as frequent as in `margin`."""
        return self


class Nominal(Distance):
    graded = False

    def _between_valid(self, first: Ints, second: Ints) -> Floats:
        return np.not_equal(first, second).astype(np.float64)

    def from_margin(self, margin: Floats) -> Floats:
        return np.asarray(margin.sum(axis=-1, keepdims=True) - margin)


class Linear(Distance):
    """Steps along the codeframe."""

    def _between_valid(self, first: Ints, second: Ints) -> Floats:
        return np.asarray(np.abs(first - second) / max(self.valid - 1, 1))


class Excess(Distance):
    """How far the first position is from the second, times `above` or `below` by its side."""

    def __init__(self, positions: Floats, above: float, below: float) -> None:
        super().__init__(len(positions))
        self.positions = divide(positions, float(np.ptp(positions)))
        self.above, self.below = above, below

    def _between_valid(self, first: Ints, second: Ints) -> Floats:
        difference = self.positions[first] - self.positions[second]
        return np.where(difference > 0, self.above, -self.below) * difference


class Squared(Distance):
    """The squared difference between positions: quadratic weights, and Krippendorff's interval metric."""

    def __init__(self, positions: Floats) -> None:
        super().__init__(positions.shape[-1])
        above_lowest = positions - positions.min(axis=-1, keepdims=True)
        self.positions = divide(above_lowest, above_lowest.max(axis=-1, keepdims=True))

    def _between_valid(self, first: Ints, second: Ints) -> Floats:
        return (self.positions[..., first] - self.positions[..., second]) ** 2

    def from_margin(self, margin: Floats) -> Floats:
        valid, marks = margin[..., : self.valid], margin[..., self.valid :]
        mass, marked = valid.sum(axis=-1, keepdims=True), marks.sum(axis=-1, keepdims=True)
        centre = divide((valid * self.positions).sum(axis=-1, keepdims=True), mass)
        squares = (self.positions - centre) ** 2
        spread = (valid * squares).sum(axis=-1, keepdims=True)
        return np.concatenate([mass * squares + spread + marked, mass + marked - marks], axis=-1)


class Ranks(Squared):
    """Krippendorff's ordinal metric: the squared difference between the values' mid-ranks."""

    def given(self, margin: Floats) -> Distance:
        valid = margin[..., : self.valid]
        return Squared(valid.cumsum(axis=-1) - valid / 2)


class Ratio(Distance):
    """Krippendorff's ratio metric, ((a − b) / (a + b))²."""

    def __init__(self, numbers: Floats) -> None:
        super().__init__(len(numbers))
        self.numbers = numbers
        self.greatest = divide(np.ptp(numbers), numbers.max() + numbers.min())

    def _between_valid(self, first: Ints, second: Ints) -> Floats:
        one, other = self.numbers[first], self.numbers[second]
        return divide(one - other, (one + other) * self.greatest) ** 2


class Masi(Distance):
    """1 − Jaccard × monotonicity between sets of codes (Passonneau 2006). Two empty sets agree."""

    graded = False

    def __init__(self, codes: int, sizes: Ints, code: Ints) -> None:
        """`code` lists the codes of each set in turn, in order."""
        super().__init__(len(sizes))
        self.codes, self.sizes, self.code, self.ends = codes, sizes, code, np.cumsum(sizes)
        self.words = np.zeros((codes // 64 + 1, len(sizes)), dtype=np.uint64)
        bits = np.uint64(1) << (code % 64).astype(np.uint64)
        np.bitwise_or.at(self.words, (code // 64, np.repeat(np.arange(len(sizes)), sizes)), bits)

    def _between_valid(self, first: Ints, second: Ints) -> Floats:
        shared = sum((np.bitwise_count(word[first] & word[second]) for word in self.words), np.int16(0))
        one, other = (self.sizes[each].astype(np.int16) for each in (first, second))
        return 1 - _similarity(one, other, shared)

    def from_margin(self, margin: Floats) -> Floats:
        """Only for the sets in the margin, which is all that alpha needs."""
        mean, used = np.zeros_like(margin), np.flatnonzero(np.atleast_2d(margin).any(axis=0))
        if len(used) <= FEW_SETS:
            mean[..., used] = self._from_each(margin, used)
            return mean
        sets = used[used < self.valid]
        is_small = self.sizes[sets] <= SMALL_SET
        is_small &= margin.ndim == 1 and np.count_nonzero(is_small) > FEW_SETS
        small, large = sets[is_small], sets[~is_small]
        if len(large) * len(used) > limits.SET_PAIRS:
            raise TooLarge(
                f"Alpha must compare {len(large):,} different answers of more than {SMALL_SET} codes with "
                f"all others, which is over the limit of {limits.SET_PAIRS:,} pairs. Use a smaller sample."
            )
        mean[..., used] = margin.sum(axis=-1, keepdims=True)
        mean[..., self.valid :] -= margin[..., self.valid :]
        if len(small):
            mean -= self._similar_by_subsets(margin, small)
        if len(large):
            mean -= self._similar_by_pairs(margin, large, small)
        return mean

    def _similar_by_subsets(self, margin: Floats, small: Ints) -> Floats:
        """Each small set's weighted similarity to the small sets, with no pass over pairs.

        Similarity depends only on the two sizes and the number k of shared codes. By Newton's formula it is
        a sum over j of a coefficient times C(k, j), and C(k, j) counts the subsets of j codes that both
        sets hold. So it is enough to tally small sets by subset and by size.
        """
        similar = np.zeros_like(margin)
        for length, (owner, subset) in enumerate(self._subsets(small)):
            sizes, kinds = self.sizes[owner], SMALL_SET + 1
            tally = sum_by(subset * kinds + sizes, margin[owner], (subset.max() + 1) * kinds)
            similar += sum_by(owner, (tally.reshape(-1, kinds) @ _newton(length))[subset, sizes], len(margin))
        return similar

    def _similar_by_pairs(self, margin: Floats, large: Ints, small: Ints) -> Floats:
        """Each set's weighted similarity over the pairs that have a large one. A pair serves both sets."""
        from scipy.sparse import csr_array

        holds = np.ones(len(self.code), np.int16), self.code, np.append(0, self.ends)
        held, sizes = csr_array(holds, (self.valid, self.codes)), self.sizes.astype(np.int16)
        of_large, of_small = ([(tile, held[tile]) for tile in _tiles(each)] for each in (large, small))
        similar = np.zeros_like(margin)
        for place, (ones, their_codes) in enumerate(of_large):
            by_code = their_codes.T.toarray(order="C")
            for others, other_codes in [*of_large[place:], *of_small]:
                between = _similarity(sizes[others, None], sizes[ones], other_codes @ by_code)
                similar[..., ones] += margin[..., others] @ between
                if others is not ones:
                    similar[..., others] += margin[..., ones] @ between.T
        return similar

    def _subsets(self, owner: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each length from 0, every subset of these sets: the set's number, and one for the subset."""
        subset, after = np.zeros_like(owner), self.ends[owner] - self.sizes[owner]
        while len(owner):
            yield owner, subset
            # Each subset grows by each code that its set holds after the subset's last.
            shorter, member = ranges(after, self.ends[owner] - after)
            keys = subset[shorter] * self.codes + self.code[member]
            owner, subset, after = owner[shorter], np.unique(keys, return_inverse=True)[1], member + 1


def _tiles(sets: Ints) -> list[Ints]:
    return [sets[start : start + TILE] for start in range(0, len(sets), TILE)]


def _similarity(one: Any, other: Any, shared: Any) -> Floats:
    """From the two sizes and the number of shared codes, as whole numbers of any width."""
    union = one + other - shared
    # Monotonicity is a third, and a third more for each set that the other holds whole.
    thirds = np.int16(1) + (shared == one) + (shared == other)
    return np.asarray((shared + (union == 0)) * thirds / (3 * np.maximum(union, 1)))


@cache
def _newton(length: int) -> Floats:
    """The similarity's forward difference of this order, for each two sizes of small set."""
    sizes = np.arange(SMALL_SET + 1)
    similarities = [_similarity(sizes[:, None], sizes, shared) for shared in range(length + 1)]
    return np.asarray(np.diff(similarities, length, axis=0)[0])
