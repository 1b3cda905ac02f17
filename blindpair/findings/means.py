"""Groups' means of a corrected value, and the differences and slopes that are made of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from blindpair.findings.corpus import Corpus
from blindpair.findings.correction import Correction
from blindpair.findings.intervals import MANY, Figures, Spread, deleted
from blindpair.stats.arrays import Floats, Ints, divide, sum_by


class Means(NamedTuple):
    figures: Figures
    """One for each group."""
    covariance: Floats | None = None
    """Groups × groups, where clusters span them."""

    def contrast(self, matrix: Floats) -> Figures:
        """Sums of the groups' means, with a row of multipliers for each."""
        value, spread, census_variance = self.figures
        up, down = np.maximum(matrix, 0), np.maximum(-matrix, 0)
        fall = (up * spread.fall + down * spread.rise).max(axis=1)
        rise = (up * spread.rise + down * spread.fall).max(axis=1)
        parts, fourth = matrix**2 * spread.variance, (matrix**4 * spread.fourth_moment).sum(axis=1)
        if self.covariance is None:
            variance, third = parts.sum(axis=1), (matrix**3 * spread.third_moment).sum(axis=1)
            # Satterthwaite's rule.
            freedom = divide(variance**2, (parts**2 / np.maximum(spread.freedom, 1)).sum(axis=1), MANY)
        else:
            variance = np.maximum(((matrix @ self.covariance) * matrix).sum(axis=1), 0)
            third, freedom = np.zeros(len(matrix)), np.where(matrix != 0, spread.freedom, MANY).min(axis=1)
        spread = Spread(variance, third, fourth, fall, rise, freedom)
        return Figures(matrix @ value, spread, (matrix**2 * census_variance).sum(axis=1))


@dataclass(frozen=True)
class Grouping:
    corpus: Corpus
    group: Ints
    """For each item."""
    count: int
    weight: Floats

    def total(self, amounts: Floats) -> Floats:
        return sum_by(self.group, amounts, self.count) if self.count > 1 else np.array([amounts.sum()])

    def _of_item(self, of_group: Floats) -> Floats:
        return of_group[self.group] if self.count > 1 else of_group

    @cached_property
    def share(self) -> Floats:
        """Each item's part of its group."""
        return self.weight * self._of_item(divide(1.0, self.total(self.weight)))

    @cached_property
    def effective_items(self) -> Floats:
        return divide(1.0, self.total(self.share**2))

    @cached_property
    def clusters(self) -> Floats:
        """The effective number in each group."""
        if self.corpus.unit is None:
            return self.effective_items
        return divide(1.0, sum_by(self._cells.group, self._cells.leverage**2, self.count))

    @cached_property
    def filled_in(self) -> Floats:
        """For each group, the share of its items that are not void."""
        return 1 - self._coded_total(self._stands_for * self.corpus.void)

    def of_labels(self, values: Floats) -> Means:
        """As if the values were true."""
        value = self.total(self.share * values)
        if self.corpus.target == "corpus":
            return Means(Figures(value, Spread(np.zeros(self.count))))
        return self._about_the_process(self.share, values, value)

    def without_voids(self, correction: Correction) -> Correction:
        """Each void item's answer becomes its group's corrected mean, and so has no say in that."""
        void, answer = self.corpus.void, correction.answer
        if not void.any():
            return correction
        rest = self.total(self.share * correction.values) - self._coded_total(
            self._stands_for * void * answer
        )
        mean = divide(rest, self.filled_in)[self._coded_group]
        return replace(correction, answer=np.where(void, mean, answer))

    def of_correction(self, correction: Correction) -> Means:
        corpus, correction, total = self.corpus, self.without_voids(correction), self._coded_total
        value = self.total(self.share * correction.values)
        share = self._filled_in_share
        pull = share[corpus.coded] * corpus.pull
        if corpus.target == "corpus":
            errors = pull * (correction.answer - correction.predicted)
            means = Means(Figures(value, Spread.of(errors, total)))
        else:
            means = self._about_the_process(share, correction.values, value)
        # The items that matter most to the variance are those whose unseen errors would.
        steps = (np.abs(pull * (surprise - correction.predicted)) for surprise in correction.surprises)
        fall, rise = (divide(total(step**2 * step), total(step**2)) for step in steps)
        freedom = means.figures.spread.freedom
        if corpus.is_number:
            freedom = np.minimum(freedom, divide(total(pull**2) ** 2, total(pull**4), MANY) - 1)
        spread = replace(means.figures.spread, fall=fall, rise=rise, freedom=freedom)
        return Means(Figures(value, spread, self._census_variance(correction.answer)), means.covariance)

    def _census_variance(self, answer: Floats) -> Floats:
        total, weight = self._coded_total, self._answer_shares
        variance = total(weight * (answer - total(weight * answer)[self._coded_group]) ** 2)
        return divide(variance, self.effective_items * self.filled_in)

    def _coded_total(self, amounts: Floats) -> Floats:
        return sum_by(self._coded_group, amounts, self.count)

    @cached_property
    def _coded_group(self) -> Ints:
        return self.group[self.corpus.coded]

    @cached_property
    def _answer_shares(self) -> Floats:
        """For each of the corpus's `coded`, its part of its group's answers. A void one has none."""
        weight = self._stands_for * ~self.corpus.void
        return divide(weight, self._coded_total(weight)[self._coded_group])

    @cached_property
    def _filled_in_share(self) -> Floats:
        """As `share`, of the items that are not void."""
        return divide(self.share, self.filled_in[self.group]) if self.corpus.void.any() else self.share

    @cached_property
    def _stands_for(self) -> Floats:
        """For each of the corpus's `coded`, a part of its group."""
        return self.share[self.corpus.coded] * self.corpus.expansion

    def _about_the_process(self, share: Floats, values: Floats, value: Floats) -> Means:
        influence = share * (values - self._of_item(value))
        if self.corpus.unit is None:
            return Means(Figures(value, Spread.of(influence, self.total)))
        cells = self._cells
        totals = deleted(sum_by(cells.of_item, influence, len(cells.group)), cells.leverage)
        covariance = None
        if len(cells.group) > cells.unit.max() + 1:
            table = csr_array((totals, (cells.unit, cells.group)), (cells.unit.max() + 1, self.count))
            covariance = (table.T @ table).toarray()
        spread = Spread.of(totals, lambda amounts: sum_by(cells.group, amounts, self.count))
        return Means(Figures(value, replace(spread, freedom=self.clusters - 1)), covariance)

    @cached_property
    def _cells(self) -> "_Cells":
        assert self.corpus.unit is not None
        keys, of_item = np.unique(self.corpus.unit * self.count + self.group, return_inverse=True)
        return _Cells(of_item, keys // self.count, keys % self.count, sum_by(of_item, self.share, len(keys)))


class _Cells(NamedTuple):
    """The parts into which the groups cut the clusters."""

    of_item: Ints
    unit: Ints
    group: Ints
    leverage: Floats
