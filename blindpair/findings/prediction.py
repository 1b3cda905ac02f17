"""A guess at each item's human answer, from its label and whatever else is known about it.

The guess decides only how narrow an interval is, never whether it is right. It is a ridge regression,
logistic for a code, in which each signal has a penalty of its own. The penalties are set by the evidence, as
in automatic relevance determination, so a useless signal drops out and costs next to nothing. A coded item
is predicted as if its own answer were unknown, by one Newton step from the full fit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import expit, logit

from blindpair.findings.columns import Column
from blindpair.findings.corpus import FEWEST_ANSWERS, Codes, Phase, given, measure
from blindpair.stats.arrays import Floats, Ints, divide, sum_by

_FEWEST_EVENTS = 8
"""With fewer answers that have a code, or that lack it, only the label is used."""
_MOST_LEVELS = 40
_MOST_TRAINING = 5_000
_ROUNDS = 12
_EVIDENCE = 0.4
"""Added to each signal's degrees of freedom, so that it stays only if its z is above about 1.8."""
_LEAST_PENALTY = 0.1
_LABEL_PRIOR = np.array([0.0, 0.75])
_LABEL_PRIOR_ANSWERS = np.array([0.01, 0.5])
"""Before any answer, an item is taken to lack a code that its label lacks, and probably to have the rest."""


@dataclass(frozen=True)
class _Signal:
    design: Floats
    """Training items × coefficients."""
    effect: Callable[[Floats], Floats]
    """From its coefficients, what it adds for each member."""
    by_label: bool = True
    """Whether it may also work one way where the label has the code, and the other way where it has not."""


class Predictor:
    """For one phase. What does not depend on the code is worked out once."""

    def __init__(self, phase: Phase) -> None:
        self._phase = phase
        # An item that was certain to be answered stands for no other, and may be unlike them.
        self._trains = phase.probability[phase.coded] < 1
        # More answers would hardly improve the guess. Those left out of the fit are held out already.
        self._trains &= np.cumsum(self._trains) % -(-max(self._trains.sum(), 1) // _MOST_TRAINING) == 0
        self._train = phase.coded[self._trains]
        self._stratum = np.zeros(len(phase.members), np.intp) if phase.stratum is None else phase.stratum
        self._runs = [run for run in phase.labels if phase.is_alike_in(~given(run))]

    def fit(self, codes: Sequence[str]) -> Callable[[], Floats]:
        """A function, since holding every code's predictions would fill memory.

        It gives each member's prediction, and then each training item's with its own answer held out.
        """
        phase = self._phase
        if len(self._train) < FEWEST_ANSWERS:
            means = self._stratum_means(codes)
            return lambda: means[np.append(self._stratum, self._stratum[self._train])]
        answers = phase.mean_answers(codes)[self._trains]
        if not isinstance(phase.answers, Codes):
            return self._fit_number(answers)

        def label() -> Ints:
            present = measure(self._runs[0], codes) if self._runs else np.zeros(len(phase.members))
            return present.astype(np.intp)

        own = label()[self._train]
        sizes = np.bincount(own, minlength=2) + _LABEL_PRIOR_ANSWERS
        totals = sum_by(own, answers, 2) + _LABEL_PRIOR_ANSWERS * _LABEL_PRIOR
        if min(answers.sum(), (1 - answers).sum()) < _FEWEST_EVENTS:
            held_out = (totals[own] - answers) / np.maximum(sizes[own] - 1, 0.5)
            return lambda: np.append((totals / sizes)[label()], held_out)

        others = [s for run in self._runs[1:] for s in self._numeric(measure(run, codes), by_label=False)]
        start = logit((totals + 0.25) / (sizes + 0.5))
        sign = 2.0 * own - 1 if self._runs else None
        fit = _Fit(np.eye(2)[own], start, [*others, *self._signals], sign, answers, logistic=True)

        def predict() -> Floats:
            present = label()
            linear = np.append(fit.add_signals(fit.base[present], lambda: 2.0 * present - 1), fit.held_out)
            return np.asarray(expit(linear, out=linear))

        return predict

    def _stratum_means(self, codes: Sequence[str]) -> Floats:
        """With these for predictions, the corrected share is the weighted share of the answers."""
        phase, stratum = self._phase, self._stratum
        weighted, count = phase.expansion * phase.mean_answers(codes), int(stratum.max()) + 1
        totals, sizes = (sum_by(stratum[phase.coded], each, count) for each in (weighted, phase.expansion))
        return divide(totals, sizes, float(divide(totals.sum(), sizes.sum())))

    def _fit_number(self, answers: Floats) -> Callable[[], Floats]:
        phase = self._phase
        centre, spread = answers.mean(), answers.std()
        if not spread > 0:
            return lambda: np.full(len(phase.members) + len(answers), centre)
        runs = [signal for run in self._runs for signal in self._numeric(measure(run, ()), by_label=False)]
        own = runs[0] if runs else None
        fit = _Fit(
            np.ones((len(answers), 1)),
            np.zeros(1),
            [*runs, *self._signals],
            own.design[:, 0] if own else None,
            (answers - centre) / spread,
            logistic=False,
        )
        constant = np.full(len(phase.members), fit.base[0])
        linear = fit.add_signals(constant, lambda: own.effect(np.ones(1)) if own else constant)
        return lambda: np.append(centre + spread * linear, centre + spread * fit.held_out)

    def settle(self, predictions: Floats) -> Floats:
        """One for each member, in which a training item has the one that held it out.

        Those are centred on the full fit in each stratum. Where the strata say all that the labels do, the
        corrected share is then just the stratified share of the answers.
        """
        if not len(self._train):
            return predictions
        predicted, held_out = np.split(predictions, [len(self._phase.members)])
        stratum, others = self._stratum[self._train], np.maximum(self._phase.expansion[self._trains] - 1, 0)
        gap = sum_by(stratum, others * (predicted[self._train] - held_out), 0)
        predicted[self._train] = held_out + divide(gap, sum_by(stratum, others, 0))[stratum]
        return predicted

    @cached_property
    def _signals(self) -> list[_Signal]:
        phase = self._phase
        signals = [signal for column in phase.signals for signal in self._of_column(column)]
        if phase.stratum is not None:
            signals += self._factor(phase.stratum, by_label=False)
        if self._runs and isinstance(self._runs[0], Codes):
            # Which other code the machine gave says where a missed one is likely to be.
            signals += self._factor(self._runs[0].index + 1, by_label=False, fewest=3)
        return signals

    def _of_column(self, column: Column) -> Iterator[_Signal]:
        members = self._phase.members
        if not self._phase.is_alike_in(column.blank[members]):
            return
        numbers = column.numbers() if column.is_numeric else column.days
        if numbers is None:
            yield from self._factor(column.categories.of_item[members])
            return
        numbers = numbers[members]
        yield from self._numeric(numbers)
        values = np.unique(numbers[self._train])
        values = values[~np.isnan(values)]
        if len(values) > 2:
            if values[0] >= 0 and values[-1] <= 1:
                yield from self._numeric(logit(np.clip(numbers, 0.001, 0.999)))
            # The values may name categories, or bend.
            cuts = values[1:] if len(values) <= _MOST_LEVELS else np.quantile(values, [0.2, 0.4, 0.6, 0.8])
            level = cache(lambda: np.searchsorted(cuts, numbers, side="right"))
            seen = np.searchsorted(cuts, numbers[self._train], side="right")
            yield _Signal(np.eye(len(cuts) + 1)[seen], lambda coefficients: coefficients[level()])

    def _numeric(self, numbers: Floats, by_label: bool = True) -> Iterator[_Signal]:
        seen = numbers[self._train]
        known = seen[~np.isnan(seen)]
        if len(known) and known.min() < known.max():
            low, high, centre, spread = known.min(), known.max(), known.mean(), known.std()

            def scaled(values: Floats) -> Floats:
                # No answer vouches for a value far beyond those seen.
                standard = np.clip(values, low - spread, high + spread)
                standard[np.isnan(standard)] = centre
                return np.asarray((standard - centre) / spread)

            everywhere = cache(lambda: scaled(numbers))
            yield _Signal(scaled(seen)[:, None], lambda slope: slope[0] * everywhere(), by_label)
        if 0 < len(known) < len(seen):
            yield from self._factor(np.isnan(numbers).astype(np.intp), by_label)

    def _factor(self, level: Ints, by_label: bool = True, fewest: int = 2) -> Iterator[_Signal]:
        counts = np.bincount(level[self._train], minlength=int(level.max()) + 1)
        least = max(2, np.sort(counts)[-_MOST_LEVELS - 1] + 1) if len(counts) > _MOST_LEVELS else 2
        kept = np.flatnonzero(counts >= least)
        if len(kept) >= fewest:

            def effect(coefficients: Floats) -> Floats:
                return sum_by(kept, coefficients, len(counts))[level]

            yield _Signal((level[self._train, None] == kept).astype(np.float64), effect, by_label)


class _Fit:
    """Newton's method on the coefficients, with the penalties set anew after each step."""

    def __init__(
        self,
        base: Floats,
        start: Floats,
        signals: Sequence[_Signal],
        sign: Floats | None,
        answers: Floats,
        *,
        logistic: bool,
    ) -> None:
        self._terms = [(signal, False) for signal in signals]
        designs = [base, *(signal.design for signal in signals)]
        if sign is not None:
            self._terms += [(signal, True) for signal in signals if signal.by_label]
            designs += [signal.design * sign[:, None] for signal in signals if signal.by_label]
        # For each coefficient, its term, counted from 1 after the base.
        term = np.repeat(np.arange(len(designs)), [design.shape[1] for design in designs])
        design, penalties = np.hstack(designs), np.full(len(designs), 2.0)
        prior = np.append(start, np.zeros(len(term) - len(start)))
        coefficients, noise = prior.copy(), 1.0
        for round_ in range(_ROUNDS + 1):
            penalties[0] = _LEAST_PENALTY
            penalty, linear = penalties[term], design @ coefficients
            mean = expit(linear) if logistic else linear
            curvature = mean * (1 - mean) if logistic else np.full(len(mean), 1 / noise)
            errors = (answers - mean) / noise
            weighted = design.T * np.sqrt(curvature)
            covariance = np.linalg.inv(weighted @ weighted.T + np.diag(penalty))
            step = covariance @ (design.T @ errors - penalty * (coefficients - prior))
            coefficients += step / max(1, np.abs(step).max() / 2)
            if round_ >= _ROUNDS - 1:
                continue
            freedom = sum_by(term, 1 - penalty * covariance.diagonal(), len(designs))
            sizes = sum_by(term, coefficients**2, len(designs))
            penalties = np.clip(divide(freedom + _EVIDENCE, sizes, 1e9), _LEAST_PENALTY, 1e9)
            if not logistic:
                left = answers - design @ coefficients
                noise = (left @ left + 1e-3) / max(len(left) - freedom.sum(), 1)
            stays = (term == 0) | (freedom[term] > 0.02)
            design, term, prior, coefficients = (
                design[:, stays],
                term[stays],
                prior[stays],
                coefficients[stays],
            )
        reach = np.einsum("ij,ij->i", design @ covariance, design)
        self.held_out: Floats = design @ coefficients - reach * errors / (1 - reach * curvature)
        self.base: Floats = coefficients[term == 0]
        self._coefficients = {number: coefficients[term == number] for number in set(term.tolist()) - {0}}

    def add_signals(self, linear: Floats, sign: Callable[[], Floats]) -> Floats:
        for number, coefficients in sorted(self._coefficients.items()):
            signal, by_label = self._terms[number - 1]
            linear = linear + signal.effect(coefficients) * (sign() if by_label else 1)
        return linear
