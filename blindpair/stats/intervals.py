"""The default interval: a beta distribution on the effective counts of disagreement and agreement.

Every figure is 1 − D / E, for an observed disagreement D and an expected one E. Write E = slope × D + A,
so that A is the part of E that agreement earned. D and A are weighted counts, each close to a gamma
variable, and so their odds follow a scaled F distribution whose two shapes come from the stratified
variance. For a proportion in a simple random sample this is the familiar beta interval.

A sample cannot show a disagreement that it happens to lack, so each end first adds one unseen item,
most of which pulls its way, as the mid-p interval does. docs/statistics.md has the coverage.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from blindpair.stats.arrays import TINY, Floats, divide

Numbers = Floats | float

UNSEEN = 0.7
"""The part of the unseen item that pulls an end outwards. The rest pulls it inwards."""
LEAST_VARIANCE = 1e-9
"""Keeps the beta's shapes finite for a count that does not vary."""


class Step(NamedTuple):
    """What one more item would add to D and to A."""

    disagreement: Numbers
    agreement: Numbers


class Moments(NamedTuple):
    """All that the interval needs to know about a figure, or about an array of figures."""

    observed: Numbers
    expected: Numbers
    observed_variance: Numbers
    covariance: Numbers
    expected_variance: Numbers
    slope: Numbers
    """E / D if every item were a disagreement: 1 for a proportion, 1/2 for a figure that can reach −1."""
    worse: Step
    better: Step
    design_effect: Numbers = 1.0
    """What clusters multiply the variances by."""
    freedom: float = math.inf
    """The variances' degrees of freedom, where few clusters limit them."""


def value_of(observed: Numbers, expected: Numbers) -> Floats:
    """1 − D / E, or NaN where that is 0/0."""
    return 1 - divide(observed, np.where(np.greater(expected, TINY), expected, 0.0), np.nan)


class Counts(NamedTuple):
    """D and A, with their variances and covariance."""

    d: Numbers
    a: Numbers
    dd: Numbers
    da: Numbers
    aa: Numbers

    def plus(self, amount: float, step: Step, scale: Numbers = 1.0) -> "Counts":
        d, a = step.disagreement * scale, step.agreement * scale
        return Counts(
            *(own + amount * added for own, added in zip(self, (d, a, d * d, d * a, a * a), strict=True))
        )


def bounds(moments: Moments, tail: float) -> tuple[Floats, Floats]:
    """The ends that leave the probability `tail` on each side."""
    observed, expected, _, _, _, slope, worse, better, design_effect, freedom = moments
    variance, covariance, expected_variance = (each * design_effect for each in moments[2:5])
    tail = normal_tail(tail, freedom)
    slope = np.minimum(slope, divide(expected, observed, 1.0))
    seen = Counts(
        d=observed,
        a=expected - slope * observed,
        dd=variance,
        da=covariance - slope * variance,
        aa=expected_variance - 2 * slope * covariance + slope**2 * variance,
    )
    # An item that pulls an end inwards is no heavier than those seen, whose size is variance / total.
    like_seen_better = np.minimum(divide(seen.aa, seen.a * better.agreement), 1)
    like_seen_worse = np.minimum(divide(seen.dd, seen.d * worse.disagreement), 1)
    low = seen.plus(UNSEEN, worse).plus(1 - UNSEEN, better, like_seen_better)
    high = seen.plus(UNSEEN, better).plus(1 - UNSEEN, worse, like_seen_worse)
    return _quantile(low, slope, 1 - tail), _quantile(high, slope, tail)


def normal_tail(tail: float, freedom: float) -> float:
    """The normal tail that reaches as far as Student's does on these degrees of freedom."""
    from scipy.special import ndtr, stdtrit

    return tail if math.isinf(freedom) else max(float(ndtr(stdtrit(freedom, tail))), 1e-15)


def _quantile(counts: Counts, slope: Floats, probability: float) -> Floats:
    """The figure at this quantile of the odds D / A."""
    d, a = np.maximum(counts.d, TINY), np.maximum(counts.a, TINY)
    # What D and A have in common cancels in their odds; the rest is each one's own relative variance.
    common = counts.da / (d * a)
    total = np.maximum(counts.dd / d**2 + counts.aa / a**2 - 2 * common, 2 * LEAST_VARIANCE)
    of_d = np.maximum(np.minimum(counts.dd / d**2 - common, total), LEAST_VARIANCE)
    of_a = np.maximum(total - of_d, LEAST_VARIANCE)
    beta = _beta_quantile(1 / of_d, 1 / of_a, probability)
    d, a = d * of_d * beta, a * of_a * (1 - beta)
    return 1 - divide(d, slope * d + a)


def _beta_quantile(a: Floats, b: Floats, probability: float) -> Floats:
    from scipy.special import betaincinv  # Slow to import, so kept off the start-up path.

    if a.ndim == 0:
        return cast(Floats, betaincinv(a, b, probability))
    # It is costly, and most codes of a long codeframe have the same shapes.
    shapes, place = np.unique(a + 1j * b, return_inverse=True)
    return cast(Floats, betaincinv(shapes.real, shapes.imag, probability)[place])


def mover(one: Numbers, other: Numbers, correlation: float) -> Floats:
    """How far a difference reaches, from how far its two figures do (Zou 2007)."""
    return np.asarray(np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0)))
