"""A regression's estimating equations, for the labels alone and corrected.

The second is Σ [ψ(p) + (R/π)(ψ(Y) − ψ(p))] = 0, where ψ is the model's score. For a code, ψ(p) stands for
p ψ(1) + (1 − p) ψ(0), so that the sum is the score of an ordinary fit to the corrected values q.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from blindpair.findings import wording
from blindpair.findings.corpus import FEWEST_ITEMS, given
from blindpair.findings.correction import Correction
from blindpair.findings.glm import Fit, NoSolution, Rows, solve
from blindpair.findings.intervals import Figures, Spread
from blindpair.findings.model import ALL, Items, ScaledModel, by_term
from blindpair.findings.terms import Terms
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.findings import Corrected, Model
from blindpair.stats.arrays import Floats, divide

FEWEST_EVENTS = 5
ANSWERS_A_TERM = 5
_FEWEST_BEARING = 3
"""A term that rests on fewer items would give their labels away, and on fewer answers would be wild."""
_WIDEST_LOG_ODDS = 8
_FEWEST_FREEDOM = 40
"""With fewer errors than this, the unseen one widens the interval instead."""
_NORMAL_RATIO = 4 / np.pi
"""How far out a normal column's items lie. One usual error is allowance enough for those."""

_Pieces = list[tuple[Items, Rows]]


class Equations:
    def __init__(self, correction: Correction, terms: Terms, model: Model, names: list[str]) -> None:
        self._correction, self._corpus, self._model, self._names = correction, correction.corpus, model, names
        # Predictions may hardly vary, but the solver is given answers.
        spread = float(correction.answer.std()) if len(correction.answer) else 0
        self._scaled = ScaledModel(self._corpus, terms, self._corpus.mixed(correction.by_phase), spread)

    def naive(self, labels: Floats) -> tuple[list[Estimate], Floats | None]:
        scaled, has_label = self._scaled, given(self._corpus.machine)
        rows = scaled.rows(ALL, np.where(has_label, labels, 0), has_label)
        n = np.full(len(self._names), np.count_nonzero(rows.weight))
        if n[0] < FEWEST_ITEMS:
            return [Estimate.undefined(wording.TOO_SMALL if n[0] else wording.NO_LABELS)] * len(n), None
        try:
            fit = solve(rows, self._model)
        except NoSolution as problem:
            return [Estimate.undefined(wording.unsolved(problem, self._names), int(n[0]))] * len(n), None
        figures = Figures(scaled.unscale @ fit.coefficients, scaled.of_labels(fit, rows))
        reasons = [wording.FEW_VALUES if few else None for few in scaled.bearing.items < _FEWEST_BEARING]
        return figures.estimates(n, reasons), fit.coefficients

    def corrected(self, withheld: str | None, start: Floats | None) -> list[Corrected]:
        corpus, weight = self._corpus, self._scaled.weight
        population = np.full(len(self._names), np.count_nonzero(weight))
        n = np.full(len(self._names), np.count_nonzero(weight[corpus.answered]))
        if reason := withheld or self._why_not(int(n[0])):
            return [Corrected.undefined(reason, int(n[0]))] * len(n)
        pieces = list(self._pieces())
        try:
            fit = solve(Rows.stacked([rows for _, rows in pieces]), self._model, start)
        except NoSolution as problem:
            return [Corrected.undefined(wording.unsolved(problem, self._names), int(n[0]))] * len(n)
        figures = self._figures(fit, pieces)
        return figures.with_worth(figures.estimates(n, self._doubts(figures)), population, corpus.target)

    def _pieces(self) -> Iterator[tuple[Items, Rows]]:
        """Rows whose scores sum to the estimating equation, each with its items."""
        corpus, correction, rows = self._corpus, self._correction, self._scaled.rows
        if self._scaled.outcome is None:
            yield ALL, rows(ALL, correction.values)
        elif not corpus.is_number:
            yield ALL, rows(ALL, 1.0, correction.values)
            yield ALL, rows(ALL, 0.0, 1 - correction.values)
        else:
            for phase, say, predicted in zip(corpus.phases, corpus.says, correction.by_phase, strict=True):
                yield phase.members, rows(phase.members, predicted, say)
            yield corpus.coded, rows(corpus.coded, correction.answer, corpus.expansion)
            yield corpus.coded, rows(corpus.coded, correction.predicted, -corpus.expansion)
        if (void := corpus.void).any():
            yield (
                corpus.coded[void],
                rows(corpus.coded[void], correction.answer[void], -corpus.expansion[void]),
            )

    def _figures(self, fit: Fit, pieces: _Pieces) -> Figures:
        corpus, correction, scaled, pull = self._corpus, self._correction, self._scaled, self._corpus.pull

        def influence(value: Floats) -> Floats:
            if corpus.is_number or scaled.outcome is None:
                return scaled.influence(fit, corpus.coded, value)
            present, absent = (scaled.influence(fit, corpus.coded, each) for each in (1.0, 0.0))
            return value * present + (1 - value) * absent

        expected, seen = influence(correction.predicted), influence(correction.answer) * ~corpus.void
        spread = Spread.of(pull * (seen - expected), by_term)
        if corpus.target == "process":
            whole = scaled.about_the_process(fit, self._scores(fit, pieces))
            # Among independent items, the answered ones have all the skew that there is to speak of.
            spread = replace(spread, variance=whole.variance) if corpus.unit is None else whole
        moves = np.hstack([pull * (influence(surprise) - expected) for surprise in correction.surprises])
        ways = np.maximum(-moves, 0), np.maximum(moves, 0)
        far_out = self._far_out(fit)
        fall, rise = (far_out * divide(by_term(way**2), by_term(way)) for way in ways)
        # Where errors are of every size, a variance from few answers is itself uncertain.
        freedom = spread.freedom
        if corpus.is_number:
            freedom = np.minimum(freedom, scaled.bearing.answers - 1)
        elif scaled.outcome is not None:
            errors = divide(spread.variance**2, spread.fourth_moment)
            freedom = np.minimum(freedom, np.maximum(errors, _FEWEST_FREEDOM))
        spread = replace(spread, fall=fall, rise=rise, freedom=freedom)
        return Figures(scaled.unscale @ fit.coefficients, spread, seen**2 @ corpus.expansion)

    def _scores(self, fit: Fit, pieces: _Pieces) -> Floats:
        """Terms × items."""
        if len(pieces) == 1:
            return fit.scores(pieces[0][1])
        scores = np.zeros_like(self._scaled.design)
        for items, rows in pieces:
            if isinstance(items, slice):
                scores += fit.scores(rows)
            else:
                np.add.at(scores.T, items, fit.scores(rows).T)
        return scores

    def _far_out(self, fit: Fit) -> Floats:
        """For each term, an error's weight on the items that matter most, over its weight on a usual answer.

        A skewed column has a few far-out items, and a sample often holds none of them.
        """
        swing = self._scaled.swing(fit)
        answered = swing[:, self._corpus.answered]
        usual = divide(by_term(answered**2), by_term(answered))
        ratio = divide(np.einsum("ti,ti,ti->t", swing, swing, swing), np.vecdot(swing, swing) * usual)
        return np.maximum(1 + ratio - _NORMAL_RATIO, 1)

    def _why_not(self, answers: int) -> str | None:
        corpus, terms, weight = self._corpus, len(self._names), self._scaled.weight
        left_out = float(divide(weight @ corpus.unreached, weight.sum()))
        if reason := wording.why_uncorrected(answers, left_out):
            return reason
        if (weight[corpus.coded] * corpus.expansion) @ corpus.void > (
            1 - wording.LEAST_FILLED_IN
        ) * weight.sum():
            return wording.MOSTLY_VOID
        if answers < ANSWERS_A_TERM * terms:
            return f"{answers:,} answers are too few for {terms} terms. Code more, or use fewer predictors."
        answer = self._correction.answer[weight[corpus.coded] > 0]
        rarer = min(np.count_nonzero(answer > 0), np.count_nonzero(answer < 1))
        needs_events = not corpus.is_number and (
            self._model == "logistic" or self._scaled.outcome is not None
        )
        if needs_events and rarer < FEWEST_EVENTS:
            return f"This model needs {FEWEST_EVENTS} answers with the code, and as many without. Code more."
        return None

    def _doubts(self, figures: Figures) -> list[str | None]:
        """For each term, why its figure would mislead."""
        widths = sum(figures.spread.reaches) * self._scaled.scale * (self._model == "logistic")
        widths[0], bearing = 0, self._scaled.bearing

        def doubt(at: int) -> str | None:
            if min(bearing.items[at], bearing.answers[at]) < _FEWEST_BEARING:
                return wording.FEW_VALUES
            if bearing.clusters[at] < wording.FEWEST_CLUSTERS:
                return wording.FEW_CLUSTERS
            return wording.separated([self._names[at]]) if widths[at] > _WIDEST_LOG_ODDS else None

        return list(map(doubt, range(len(self._names))))
