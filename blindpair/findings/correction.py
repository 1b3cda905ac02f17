"""The corrected value of each item: q = p + (R/π)(Y − p).

p is the prediction, R marks an answered item, π is its chance of that, and Y is its mean answer. Whatever p
is, the mean of q over any group estimates the mean of Y there (Egami et al. 2023; Angelopoulos et al. 2023).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import numpy as np

from blindpair.findings.corpus import Corpus, Phase
from blindpair.findings.prediction import Predictor
from blindpair.stats.arrays import Floats, divide, sum_by


@dataclass(frozen=True)
class Correction:
    """For one code, net or number."""

    corpus: Corpus
    by_phase: Sequence[Floats]
    """For each phase, each member's prediction."""
    answer: Floats
    """Y, for each of the corpus's `coded`."""

    @cached_property
    def predicted(self) -> Floats:
        """p, for each of the corpus's `coded`."""
        pairs = zip(self.corpus.phases, self.by_phase, strict=True)
        return np.concatenate([predicted[phase.coded] for phase, predicted in pairs])

    @cached_property
    def values(self) -> Floats:
        """q, for each item."""
        corpus = self.corpus
        errors = corpus.expansion * (self.answer - self.predicted)
        return corpus.mixed(self.by_phase) + sum_by(corpus.coded, errors, corpus.size)

    @cached_property
    def surprises(self) -> tuple[Floats, Floats]:
        """For each of `coded`, the lowest and the highest answer that an item like it might well have had."""
        ends, answer = self.corpus.bounds, self.answer
        if not self.corpus.is_number or (np.isfinite(ends).all() and self._is_no_guide):
            return np.full(len(answer), float(ends[0])), np.full(len(answer), float(ends[1]))
        spread = answer.std() if len(answer) else 0.0
        return self.predicted - spread, self.predicted + spread

    @property
    def _is_no_guide(self) -> bool:
        """Answers that are all alike, or all at the scale's ends, do not show how far off one could be."""
        return bool(np.isin(self.answer, self.corpus.bounds).all() or np.ptp(self.answer) == 0)


def corrector(corpus: Corpus) -> Callable[[str], Correction]:
    """A function from a code, a net or `MEAN` to its correction."""
    phases = [_PhasePredictions(corpus, phase) for phase in corpus.phases]

    def correct(name: str) -> Correction:
        codes = corpus.codes_of(name)
        answer = np.concatenate([phase.mean_answers(codes) for phase in corpus.phases])
        return Correction(corpus, [phase.predict(codes) for phase in phases], answer)

    return correct


class _PhasePredictions:
    def __init__(self, corpus: Corpus, phase: Phase) -> None:
        self._corpus = corpus
        self._predictor = predictor = Predictor(phase)
        self._of_code = cache(lambda code: predictor.fit([code]))

    def predict(self, codes: Sequence[str]) -> Floats:
        corpus = self._corpus
        if corpus.is_number or corpus.several:
            predictions = np.clip(self._predictor.fit(codes)(), *corpus.bounds)
        elif len(corpus.outcomes) == 2 and len(codes) == 1:
            first = self._of_code(corpus.outcomes[0])()
            predictions = first if codes[0] == corpus.outcomes[0] else 1 - first
        else:
            # An answer has one code, and so has a prediction. Then shares sum to 1, and nets to their codes.
            predictions = divide(self._sum(codes), self._total, len(codes) / len(corpus.outcomes))
        return self._predictor.settle(predictions)

    @cached_property
    def _total(self) -> Floats:
        return self._sum(
            [code for code in self._corpus.outcomes if code in self._corpus.used] or self._corpus.outcomes
        )

    def _sum(self, codes: Sequence[str]) -> Floats:
        return reduce(np.add, (self._of_code(code)() for code in codes))
