"""A regression as it stands before any answer: its rows, what each item bears on, and the labels' own fit."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blindpair.findings.corpus import Corpus
from blindpair.findings.glm import Fit, Rows
from blindpair.findings.intervals import MANY, Spread, deleted
from blindpair.findings.terms import Terms
from blindpair.stats.arrays import Floats, Ints, Mask, divide, sum_by

Items = Ints | slice
ALL = slice(None)


def by_term(amounts: Floats) -> Floats:
    return np.asarray(amounts.sum(axis=1))


class Bearing(NamedTuple):
    """For each term, the effective numbers that it rests on."""

    items: Floats
    answers: Floats
    clusters: Floats
    by_cluster: Floats | float = 0.0
    """Terms × clusters: each one's part."""


class ScaledModel:
    """Terms are centred and scaled for the solver, and `unscale` brings its results back.

    `own` is a guess at the code or number for each item, and `spread` the standard deviation of its values.
    Where it is a predictor, it is the first after the intercept.
    """

    def __init__(self, corpus: Corpus, terms: Terms, own: Floats, spread: float) -> None:
        usable, columns = terms.usable, [each.values for each in terms.predictors if each.values is not None]
        self.corpus, self.weight, self._own, self._spread = corpus, corpus.weight * usable, own, spread
        self.outcome = None if terms.outcome is None else np.where(usable, terms.outcome, 0)
        if self.outcome is not None:
            columns.insert(0, own)
        self.design = np.ones((len(columns) + 1, len(usable)))
        self._centre, self.scale = np.zeros(len(self.design)), np.ones(len(self.design))
        unusable, count = np.flatnonzero(~usable), max(np.count_nonzero(usable), 1)
        for at, (row, values) in enumerate(zip(self.design[1:], columns, strict=True), 1):
            row[:], row[unusable] = values, 0
            self._centre[at] = row.sum() / count
            row -= self._centre[at]
            row[unusable] = 0
            self.scale[at] = np.sqrt(row @ row / count) or 1
            row /= self.scale[at]
        if self.outcome is not None and spread:
            self.scale[1] = spread
        self.unscale = np.diag(1 / self.scale)
        self.unscale[0, 1:] = -self._centre[1:] / self.scale[1:]

    def rows(self, items: Items, value: Floats | float, times: Floats | Mask | float = 1.0) -> Rows:
        """The rows that these items make if the code or number has this value."""
        design, weight = self.design[:, items], self.weight[items] * times
        if self.outcome is None:
            return Rows(design, np.broadcast_to(value, weight.shape), weight)
        design = design.copy()
        design[1] = (value - self._centre[1]) / self.scale[1]
        return Rows(design, self.outcome[items], weight)

    def influence(self, fit: Fit, items: Items, value: Floats | float) -> Floats:
        """Terms × items: how far each would move the result, with this value and standing for no other."""
        return np.asarray(self.unscale @ fit.bread @ fit.scores(self.rows(items, value)))

    def swing(self, fit: Fit) -> Floats:
        """Terms × items: how far an error would move the result. For a number, one of size `spread`."""
        size = self._spread if self.corpus.is_number else 1.0
        if self.outcome is None:
            moves = size * self.unscale @ fit.bread @ self.design
            moves *= self.weight
        else:
            middle = self._own if self.corpus.is_number else 0.5
            moves = self.influence(fit, ALL, middle + size / 2) - self.influence(fit, ALL, middle - size / 2)
        return np.abs(moves, out=moves)

    def of_labels(self, fit: Fit, rows: Rows) -> Spread:
        """As if they were true."""
        if self.corpus.target == "corpus":
            return Spread(np.zeros(len(self.design)))
        return self.about_the_process(fit, fit.scores(rows))

    def about_the_process(self, fit: Fit, scores: Floats) -> Spread:
        bread, unit = self.unscale @ fit.bread, self.corpus.unit
        if unit is None:
            return Spread(np.maximum((bread @ (scores @ scores.T) @ bread.T).diagonal(), 0))
        totals = bread @ np.array([sum_by(unit, row, 0) for row in scores])
        spread = Spread.of(deleted(totals, self.bearing.by_cluster), by_term)
        return replace(spread, freedom=self.bearing.clusters - 1)

    @cached_property
    def bearing(self) -> Bearing:
        """Each item has a part in deciding each term, by its predictors and weight alone."""
        parts = self.unscale @ np.linalg.pinv((self.design * self.weight) @ self.design.T) @ self.design
        parts *= self.weight
        parts *= parts
        parts *= divide(1.0, parts.sum(axis=1, keepdims=True))
        items, unit = divide(1.0, np.vecdot(parts, parts)), self.corpus.unit
        answers = by_term(np.minimum(parts[:, self.corpus.answered] * items[:, None], 1))
        if unit is None:
            return Bearing(items, answers, np.full(len(items), MANY))
        by_cluster = np.array([sum_by(unit, row, 0) for row in parts])
        return Bearing(items, answers, divide(1.0, by_term(by_cluster**2)), by_cluster)
