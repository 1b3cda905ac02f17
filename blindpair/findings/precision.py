"""How precise a finding will be, before anyone has answered.

Coders are taken to give a code as the machine does, by group and by cluster, and to agree with it at a stated
kappa. A finding then has the variance of the labels' own result, and what a sample adds to a census.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from blindpair.errors import Invalid
from blindpair.findings import wording
from blindpair.findings.columns import Column, Groups
from blindpair.findings.corpus import FEWEST_ANSWERS, Corpus, measure
from blindpair.findings.equations import ANSWERS_A_TERM, FEWEST_EVENTS
from blindpair.findings.glm import NoSolution, solve
from blindpair.findings.groups import GroupTable, by_group
from blindpair.findings.intervals import Spread
from blindpair.findings.means import Means
from blindpair.findings.model import ALL, ScaledModel
from blindpair.findings.terms import read_terms
from blindpair.schemas.findings import Model
from blindpair.stats.arrays import Floats, Ints, divide
from blindpair.wording import quoted

WidthAt = Callable[[Floats], float]
"""From each item's chance of being drawn to the half-width. It is infinite if answers would be too few."""

_MARGIN = 1.5
"""Answers fall by chance, so a plan needs this many times the fewest that give a figure."""
_USUAL_ANSWERS = 400
_ONE_GROUP = "The column {} has no two groups to compare among these items. Choose another."


class Outlook:
    """For one code, net or number, in a corpus where every item's label stands in for its answer."""

    def __init__(self, corpus: Corpus, code: str | None, kappa: float) -> None:
        self._corpus, self._kappa = corpus, kappa
        self._label = measure(corpus.machine, corpus.codes_of(corpus.pick(code)))

    def of_shares(self, by: Column | None, against: str | None) -> WidthAt:
        """The overall share, or the widest difference between groups."""
        corpus = self._corpus
        everything = Groups([None], np.zeros(corpus.size, np.intp))
        table = by_group(corpus, by, 1, _USUAL_ANSWERS) if by else GroupTable(corpus, everything)
        grouping, base = table.everyone, table.base(against, table.no_corrected)
        others = [
            at
            for at, name in enumerate(table.groups.names)
            if at != base and name is not None and table.no_corrected[at] != wording.TOO_SMALL
        ]
        if by and not others:
            raise Invalid(_ONE_GROUP.format(quoted([by.name])), field="finding")
        used, unit = [base, *others], np.eye(grouping.count)
        if reason := next(filter(None, (table.no_corrected[at] for at in used)), None):
            raise Invalid(reason, field="finding")
        figures, covariance = grouping.of_labels(self._label)
        error = self._error(figures.value[grouping.group])
        swing = grouping.share * (self._label.std() if corpus.is_number else 1)

        def width_at(rate: Floats) -> float:
            if not rate.all() or _too_few(grouping.total(rate), table.sizes, FEWEST_ANSWERS)[used].any():
                return np.inf
            spread = self._sampled(
                figures.spread, lambda power, each: grouping.total(swing**power * each), error, rate
            )
            added = np.diag(spread.variance - figures.spread.variance)
            means = Means(figures._replace(spread=spread), None if covariance is None else covariance + added)
            return _widest(means.contrast(unit[others] - unit[base] if by else unit).spread)

        return width_at

    def of_regression(
        self, columns: Sequence[Column], categorical: Collection[str], outcome: Column | None, model: Model
    ) -> WidthAt:
        """The code's own term if it is a predictor, and otherwise the widest of the first column's."""
        corpus, label = self._corpus, self._label
        terms = read_terms(corpus, columns, categorical, outcome, model)
        scaled = ScaledModel(corpus, terms, label, float(label.std()))
        fitted = [each for each in terms.predictors if each.values is not None]
        aimed = (
            [1] if outcome else [at for at, each in enumerate(fitted, 1) if each.column == columns[0].name]
        )
        if not aimed:
            raise Invalid(_ONE_GROUP.format(quoted([columns[0].name])), field="finding")
        try:
            fit = solve(rows := scaled.rows(ALL, label), model)
        except NoSolution as problem:
            names = ["intercept", *(["the code"] if outcome else []), *(each.name for each in fitted)]
            raise Invalid(wording.unsolved(problem, names), field="finding") from problem
        known = scaled.of_labels(fit, rows)
        error = self._error(np.full(corpus.size, label.mean()) if outcome else fit.mean(scaled.design))
        swing = scaled.swing(fit)
        powers = cache(lambda power: swing**power)

        needs = [(terms.usable * 1.0, max(ANSWERS_A_TERM * len(scaled.design), FEWEST_ANSWERS))]
        if not corpus.is_number and (outcome or model == "logistic"):
            needs += [(terms.usable * each, FEWEST_EVENTS) for each in (label, 1 - label)]
        if not outcome and columns[0].name in terms.references:
            levels = [scaled.design[at] > 0 for at in aimed]
            needs += [
                (terms.usable * each * 1.0, FEWEST_ANSWERS) for each in (*levels, ~np.any(levels, axis=0))
            ]

        def width_at(rate: Floats) -> float:
            if not rate.all() or any(_too_few(each @ rate, each.sum(), fewest) for each, fewest in needs):
                return np.inf
            return _widest(self._sampled(known, lambda power, each: powers(power) @ each, error, rate), aimed)

        return width_at

    def _error(self, centre: Floats) -> Floats:
        """For each item, the variance of its answer given its label. A number's is in standard deviations."""
        if self._corpus.is_number:
            return np.full(len(centre), 1 - self._kappa**2)
        chance = self._kappa * self._label + (1 - self._kappa) * np.clip(centre, 0, 1)
        return chance * (1 - chance)

    def _sampled(
        self, census: Spread, total: Callable[[int, Floats], Floats], error: Floats, rate: Floats
    ) -> Spread:
        """`total` sums over the items, each times a power of how far an error in it moves a figure."""
        variance = census.variance + total(2, error * (1 / rate - 1))
        step = divide(total(3, rate**-2), total(2, 1 / rate))
        if self._corpus.target == "corpus":
            step *= np.sqrt(1 - rate.mean())
        return replace(
            census,
            variance=variance,
            third_moment=0.0,
            fourth_moment=variance * step**2,
            fall=step,
            rise=step,
        )


def _too_few(expected: Floats, items: Floats | Ints, fewest: int) -> Floats:
    return np.asarray(expected < np.minimum(_MARGIN * fewest, items) - 1e-9)


def _widest(spread: Spread, among: list[int] | slice = ALL) -> float:
    below, above = spread.reaches
    return float((below + above)[among].max() / 2)
