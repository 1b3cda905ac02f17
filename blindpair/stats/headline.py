"""A study's headline coefficient in the forms that verdicts, diagnosis and simulations need.

An interval at confidence 1 − 2t gives one-sided bounds at the tail t. Intervals come from a formula, so
far tails are as stable as near ones.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from blindpair.schemas.estimates import Estimate
from blindpair.stats.codebook import MISSING
from blindpair.stats.coefficients import Comparison, headline_coefficient
from blindpair.stats.estimator import Difference, Estimator
from blindpair.stats.sample import CodedSample
from blindpair.stats.study import Study, Value

NO_RUN = "There is no run to compare the answers with."
NO_ANSWERS = "No item has a human answer yet."
NO_LABELLED_ANSWERS = "No item has both a label from the run and a human answer yet."
NO_BENCHMARK = "No item has answers from two coders yet."


class CoderFigures(NamedTuple):
    coder: str
    against_humans: Estimate
    against_machine: Estimate


class TwoRuns(NamedTuple):
    """Two runs on the answered items that both labelled."""

    first: Estimate
    second: Estimate
    difference: Estimate
    """The first minus the second."""


class Headline:
    """Reads the study once; each method then takes about a millisecond for 400 items."""

    def __init__(self, study: Study, interval: Literal["default", "linearised"] = "default") -> None:
        self.study = study
        self.sample = CodedSample.of(study)
        self.coefficient = headline_coefficient(study.scale)
        self._lacking = NO_RUN if study.machine is None else NO_LABELLED_ANSWERS
        self._linearised = interval == "linearised"

    def machine_human(self, confidence: float = 0.95, *, at_worst: bool = False) -> Estimate:
        """`at_worst` gives the machine no credit for the items that were too hard to code."""
        return self._figure(self._machine_human(at_worst), confidence, self._lacking)

    def human_human(self, confidence: float = 0.95) -> Estimate:
        return self._figure(self.sample.human_human, confidence, NO_BENCHMARK)

    def main(self) -> Estimate:
        """The machine against the humans or, without a label, the humans against each other."""
        return self.human_human() if (self.sample.machine == MISSING).all() else self.machine_human()

    def gap(self, confidence: float = 0.95, *, at_worst: bool = False) -> Estimate:
        """Machine–human minus human–human. Items that were too hard count against the machine alone."""
        return gap(self._estimator(confidence), self.sample, self._machine_human(at_worst), self._lacking)

    def subgroup(self, members: ArrayLike, confidence: float = 0.95) -> Estimate:
        """Machine–human with each item's weight multiplied by its entry: true or false, or any factor."""
        whole = self.sample.machine_human
        weights = whole.weights.in_domain(np.array(members, dtype=np.float64))
        return self._figure(replace(whole, weights=weights), confidence, self._lacking)

    def coders(self, confidence: float = 0.95) -> list[CoderFigures]:
        sample = self.sample
        each = zip(
            sample.coders, sample.coders_against_others(), sample.machine_against_coders(), strict=True
        )
        return [
            CoderFigures(
                coder,
                self._figure(others, confidence, NO_BENCHMARK),
                self._figure(machine, confidence, self._lacking),
            )
            for coder, others, machine in each
        ]

    def prefixes(self, sizes: Iterable[int], confidence: float = 0.95) -> list[Estimate]:
        """Machine–human on the first `size` items of the serving order, for each size."""
        humans = self.sample.humans
        comparisons = (self.sample.machine_against(humans.where(humans.item < size)) for size in sizes)
        return [self._figure(comparison, confidence, self._lacking) for comparison in comparisons]

    def recalls(self, confidence: float = 0.95) -> list[Estimate]:
        """The machine's recall of each code, in the codeframe's order."""
        figures = self._estimator(confidence).per_code(self.sample.machine_human, lacking=self._lacking)
        return figures["recall"]

    def reliability_by_code(self, confidence: float = 0.95) -> list[Estimate]:
        """The coders' kappa for each code as present or absent, in the codeframe's order."""
        figures = self._estimator(confidence).per_code(self.sample.human_human, lacking=NO_BENCHMARK)
        return figures["cohen_kappa"]

    def against_run(self, labels: Sequence[Value | None], confidence: float = 0.95) -> TwoRuns:
        """The study's run (first) against another run's label for each item (second)."""
        sample = CodedSample.of(self.study, labels)
        columns = np.array([sample.machine, sample.codebook.encode(labels)])
        columns[:, (columns == MISSING).any(axis=0)] = MISSING
        first, second = (replace(sample, machine=column).machine_human for column in columns)
        if first.weights.n == 0:
            return TwoRuns(*[Estimate.undefined(self._lacking)] * 3)
        difference = self._estimator(confidence).difference(Difference(first.headline, second.headline))
        if np.array_equal(*columns) and difference.value is not None:
            # Room for an unseen disagreement is for runs that differ somewhere.
            difference = Estimate.defined(0.0, 0.0, 0.0, difference.n)
        figures = (self._figure(each, confidence, self._lacking) for each in (first, second))
        return TwoRuns(next(figures), next(figures), difference)

    def _machine_human(self, at_worst: bool) -> Comparison:
        return self.sample.machine_human_at_worst if at_worst else self.sample.machine_human

    def _estimator(self, confidence: float) -> Estimator:
        return Estimator(confidence, linearised=self._linearised)

    def _figure(self, comparison: Comparison, confidence: float, lacking: str) -> Estimate:
        return self._estimator(confidence).figure(comparison, self.coefficient, lacking=lacking)


def gap(estimator: Estimator, sample: CodedSample, machine: Comparison, lacking: str) -> Estimate:
    """The machine's headline coefficient minus the benchmark's."""
    if machine.weights.n == 0:
        return Estimate.undefined(lacking)
    if sample.human_human.weights.n == 0:
        return Estimate.undefined(NO_BENCHMARK)
    return estimator.difference(*sample.gap(machine))
