"""The default interval: a beta distribution on the effective counts of disagreement and agreement.

Every figure is 1 − D / E, for an observed disagreement D and an expected one E. Write E = slope × D + A,
so that A is the part of E that agreement earned. D and A are weighted counts, each close to a gamma
variable, and so their odds follow a scaled F distribution whose two shapes come from the stratified
variance. For a proportion in a simple random sample this is the familiar beta interval.

A sample cannot show a disagreement that it happens to lack, so each end first adds part of one unseen
item that pulls its way, as the mid-p interval does. docs/statistics.md has the coverage.
"""

from typing import NamedTuple

import numpy as np

from app.stats.arrays import TINY, Floats, divide

Numbers = Floats | float

UNSEEN = 0.7
"""How much of an unseen item each end adds in its own direction."""
OPPOSED = 0.3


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


def value_of(observed: Numbers, expected: Numbers) -> Floats:
    """1 − D / E, or NaN where that is 0/0."""
    return 1 - divide(observed, np.where(np.greater(expected, TINY), expected, 0.0), np.nan)


def bounds(moments: Moments, tail: float) -> tuple[Floats, Floats]:
    """The ends that leave the probability `tail` on each side."""
    return _end(moments, UNSEEN, 0, 1 - tail), _end(moments, 0, UNSEEN, tail)


def _end(moments: Moments, worse: float, better: float, probability: float) -> Floats:
    from scipy.special import betaincinv  # Slow to import, so kept off the start-up path.

    observed, expected, variance, covariance, expected_variance, slope, down, up = moments
    slope = np.minimum(slope, divide(expected, observed, 1.0))
    d, a = observed, expected - slope * observed
    dd, da = variance, covariance - slope * variance
    aa = expected_variance - 2 * slope * covariance + slope**2 * variance
    for amount, (step_d, step_a) in ((worse, down), (better, up)):
        d, a = d + amount * step_d, a + amount * step_a
        dd, da, aa = dd + amount * step_d**2, da + amount * step_d * step_a, aa + amount * step_a**2
    d, a = np.maximum(d, TINY), np.maximum(a, TINY)
    # What D and A have in common cancels in their odds; the rest is each one's own relative variance.
    common = da / (d * a)
    total = np.maximum(dd / d**2 + aa / a**2 - 2 * common, 2e-9)
    own = np.minimum(np.maximum(dd / d**2 - common, 1e-9), total - 1e-9)
    shape_d, shape_a = 1 / own, 1 / (total - own)
    quantile = betaincinv(shape_d, shape_a, probability)
    d, a = d * quantile / shape_d, a * (1 - quantile) / shape_a
    return 1 - divide(d, slope * d + a)


def combined(one: Numbers, other: Numbers, correlation: float) -> Floats:
    """How far a difference reaches, from how far its two figures do (Zou's MOVER, 2007)."""
    return np.asarray(np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0)))
