"""Figures for each code, on its table of present against absent."""

from functools import cached_property

import numpy as np

from blindpair.stats.arrays import Draws, Floats, Ints, distinct, divide, sum_by
from blindpair.stats.codebook import Codebook
from blindpair.stats.coefficients import Comparison
from blindpair.stats.intervals import Moments, Step
from blindpair.stats.ratings import Ratings
from blindpair.stats.tally import Tally
from blindpair.stats.weights import Term, Weights


class CodeAgreement:
    """Recall, precision, F1 and kappa of the first side against the second, as figures × codes."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        codebook, pairs = comparison.codebook, comparison.pairs
        # Two values that differ share no code, unless they are sets.
        pairs = pairs if codebook.scale == "multiple" else pairs.alike_or_not(codebook.uncodable)
        pairs = pairs.both_ways()
        codes = len(codebook.codes)
        said_by, said = codebook.codes_in(pairs.first)
        found_by, found = codebook.codes_in(pairs.second)
        # An invalid set is not an empty one: kappa counts it as wrong about the absent codes too.
        void_by = np.flatnonzero((pairs.first == codebook.invalid) & (codebook.scale == "multiple"))
        void_by, void = np.repeat(void_by, codes), np.tile(np.arange(codes), len(void_by))

        pair = np.concatenate([said_by, found_by, void_by])
        side = np.repeat([0, 1, 2], [len(said), len(found), len(void)])
        code = np.concatenate([said, found, void])
        keys, entry = distinct(pairs.item[pair] * codes + code, len(pairs.ratings) * codes)
        share = pairs.share[pair]
        first, second, invalid = sum_by(side * len(keys) + entry, share, 3 * len(keys)).reshape(3, len(keys))
        shared = np.flatnonzero(np.isin(said_by * codes + said, found_by * codes + found, assume_unique=True))
        hits = sum_by(entry[shared], share[shared], len(keys))
        amounts = np.array([hits, second - hits, first - hits, invalid * (1 - second)])
        self.tally = Tally(comparison.weights, codes, keys // codes, keys % codes, np.maximum(amounts, 0))

    @property
    def n(self) -> Ints:
        """The items that each figure rests on."""
        tally = self.tally
        hit, miss, alarm, _ = (tally.amounts > 1e-9) & tally.weights.used[tally.item]
        kinds = (hit | miss, hit | alarm, hit | miss | alarm)
        counts = [sum_by(tally.code, kind * tally.weights.copies[tally.item], tally.codes) for kind in kinds]
        return np.array([*counts, np.full(tally.codes, tally.weights.n)], dtype=np.intp)

    def parts(self, draws: Draws) -> tuple[Floats, Floats]:
        observed, expected = _disagreements(self.tally.totals(self.tally.weights.resampled(draws)))
        return observed.swapaxes(0, 1), expected.swapaxes(0, 1)

    @property
    def moments(self) -> Moments:
        tally, (observed, expected) = self.tally, _disagreements(self._totals)
        covariance = np.einsum("pfic,ijc,qfjc->pqfc", self._gradients, tally.within_strata, self._gradients)
        variances = covariance[0, 0], covariance[0, 1], covariance[1, 1]
        added = self._variance(tally.covariance(tally.weights.cluster_terms))
        clustering = 1 + divide(added, self._variance(tally.within_strata)), tally.weights.freedom
        slope = np.ones_like(expected)
        slope[-1] = np.maximum(expected[-1], 1 - expected[-1])
        return Moments(observed, expected, *variances, slope, *self._steps(self._totals), *clustering)

    @property
    def standard_variance(self) -> Floats:
        return self._variance(self.tally.covariance(self.tally.weights.standard_terms))

    @cached_property
    def _totals(self) -> Floats:
        return self.tally.totals(self.tally.weights.shares)

    @cached_property
    def _gradients(self) -> Floats:
        """Of D and E: 2 × figures × kinds × codes."""
        # The formulas are quadratic, so a central difference of any size gives their exact gradient.
        totals, nudge = self._totals[:, None], np.eye(len(self._totals))[:, :, None]
        return (np.array(_disagreements(totals + nudge)) - np.array(_disagreements(totals - nudge))) / 2

    def _variance(self, covariance: Floats) -> Floats:
        """Of each figure, given this covariance of the totals."""
        observed, expected = (each[:, None] for each in _disagreements(self._totals))
        gradient = divide(self._gradients[1] * observed - self._gradients[0] * expected, expected**2)
        return np.asarray(np.maximum(np.einsum("fic,ijc,fjc->fc", gradient, covariance, gradient), 0))

    def _steps(self, totals: Floats) -> tuple[Step, Step]:
        """What an unseen error and an unseen hit would weigh, given the strata in which each can occur."""
        tally, pairs = self.tally, self.comparison.pairs
        hits, misses, alarms, _ = tally.amounts
        hit = miss = alarm = neither = np.full(tally.codes, tally.weights.heavy)
        first_fixed, second_fixed = self._fixed_by_strata(pairs.first), self._fixed_by_strata(pairs.second)
        if first_fixed:
            hit, neither = alarm, miss = self._heavy_with_and_without(hits + alarms)
        elif second_fixed:
            hit, neither = miss, alarm = self._heavy_with_and_without(hits + misses)
        error = np.maximum(miss, alarm)
        share = totals[0] + (totals[1] + totals[2]) / 2
        agreement = 2 * np.maximum(hit * (1 - share) ** 2, neither * share**2)
        nothing = np.zeros((4, tally.codes))
        worse = np.array([[miss, alarm, error, error], nothing])
        better = np.array([nothing, [hit, hit, 2 * hit, agreement]])
        if first_fixed or second_fixed:
            # The strata fix how often that side gives the code, so a new item takes its weight from the rest.
            figure, errors = (1, totals[2]) if first_fixed else (0, totals[1])
            shift = np.array([[1], [-1]]) * hit / (totals[0] + errors + hit)
            worse[:, figure], better[:, figure] = shift * totals[0], -shift * errors
        return Step(*worse), Step(*better)

    def _heavy_with_and_without(self, present: Floats) -> tuple[Floats, Floats]:
        """`Weights.heavy` among the items that have each code, and among the rest."""
        tally, heavy = self.tally, self.tally.weights.heavy
        weights = tally.weights
        squared = present * weights.squares[tally.item]
        cubed = squared * (weights.shares / weights.copies)[tally.item]
        squares, cubes = (sum_by(tally.code, each, tally.codes) for each in (squared, cubed))
        all_squares = weights.squares.sum()
        others = np.where(squares < all_squares * (1 - 1e-9), all_squares - squares, 0.0)
        return divide(cubes, squares, heavy), divide(heavy * all_squares - cubes, others, heavy)

    def _fixed_by_strata(self, values: Ints) -> bool:
        """Whether the strata were made from this side's values, to judge by the items seen.

        They were if each stratum's items all share a code, or all have none. Among many strata, one may
        be a pool of rare codes.
        """
        pairs, weights, codebook = self.comparison.pairs, self.tally.weights, self.comparison.codebook
        stratum, strata = weights.group[pairs.item], len(weights.population)
        sizes = np.bincount(stratum, minlength=strata)
        if strata == 1:
            return False
        pair, code = codebook.codes_in(values)
        keys, cell = distinct(stratum[pair] * self.tally.codes + code, strata * self.tally.codes)
        commonest = _greatest_by(keys // self.tally.codes, np.bincount(cell), np.zeros(strata))
        mixed = np.count_nonzero((commonest > 0) & (commonest < sizes))
        return bool(mixed <= (strata >= 6))


def _disagreements(totals: Floats) -> tuple[Floats, Floats]:
    """D and E of recall, precision, F1 and kappa."""
    hits, misses, alarms, voids = totals
    errors = misses + alarms
    first, second = hits + alarms + voids, hits + misses
    by_chance = first * (1 - second) + second * (1 - first)
    return (
        np.array([misses, alarms, errors, errors + voids]),
        np.array([second, hits + alarms, 2 * hits + errors, by_chance]),
    )


class Prevalence:
    """Each code's share among items like these, with an item's weight split among its ratings."""

    def __init__(self, codebook: Codebook, ratings: Ratings, weights: Weights, doubt: Floats) -> None:
        """`doubt` is the relative variance of each stratum's population, which is itself a sample."""
        codes = len(codebook.codes)
        rating, code = codebook.codes_in(ratings.value)
        keys, entry = distinct(ratings.item[rating] * codes + code, ratings.items * codes)
        amounts = sum_by(entry, ratings.parts[rating], len(keys))
        self.tally = Tally(weights, codes, keys // codes, keys % codes, amounts[None])
        self.between_strata = Term(weights.group, doubt)

    def parts(self, draws: Draws) -> tuple[Floats, Floats]:
        (share,) = self.tally.totals(self.tally.weights.resampled(draws))
        return 1 - share, np.ones_like(share)

    @property
    def moments(self) -> Moments:
        tally, weights = self.tally, self.tally.weights
        stratum, code, (totals,) = tally.by(weights.group, weights.shares)
        whole = sum_by(weights.group, weights.shares, len(weights.population))
        # One more item in a stratum moves its share of the code towards 0 or 1 by one part in n + 1.
        part = 1 / (weights.effective_sizes + 1)
        fall = _greatest_by(code, totals * part[stratum], np.zeros(tally.codes))
        elsewhere = _greatest_without(whole * part, stratum, code, tally.codes)
        rise = _greatest_by(code, (whole[stratum] - totals) * part[stratum], elsewhere)
        share = sum_by(code, totals, tally.codes)
        of_clusters = np.maximum(tally.covariance(weights.cluster_terms)[0, 0], 0)
        variance = (tally.within_strata + tally.covariance([self.between_strata]))[0, 0] + of_clusters
        # Where a code comes in clusters, what the sample may lack is a cluster like those that it has.
        fall, rise = fall + divide(of_clusters, 1 - share), rise + divide(of_clusters, share)
        steps = Step(fall, -fall), Step(-rise, rise)
        return Moments(1 - share, 1.0, variance, 0.0, 0.0, 1.0, *steps, 1.0, weights.freedom)

    @property
    def standard_variance(self) -> Floats:
        return np.asarray(np.maximum(self.tally.covariance(self.tally.weights.standard_terms)[0, 0], 0))


def _greatest_by(index: Ints, amounts: Floats | Ints, least: Floats) -> Floats:
    greatest = least.copy()
    np.maximum.at(greatest, index, amounts.astype(np.float64))
    return greatest


def _greatest_without(amounts: Floats, stratum: Ints, code: Ints, codes: int) -> Floats:
    """For each code, the greatest amount of any stratum that is not listed with it, or 0."""
    descending = np.argsort(-amounts)
    code, rank = np.divmod(np.sort(code * len(amounts) + np.argsort(descending)[stratum]), len(amounts))
    # A code's ranks match their places in its own list only as far as the first stratum that lacks it.
    leading = rank == np.arange(len(code)) - np.searchsorted(code, code)
    return np.append(amounts[descending], 0.0)[np.bincount(code[leading], minlength=codes)]
