"""From each item's influence on an estimate to its interval.

About items like these, the variance sums the squared influence of every cluster. About this corpus, only the
draw of the sample varies. Either way a sample cannot show an error that it happens to lack, so each end adds
one unseen error in its own direction, and is a score interval: the variance moves with the value, as the
skew of the influences says. For a share in a simple random sample this is close to Wilson's interval.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from blindpair.schemas.estimates import Estimate
from blindpair.schemas.findings import Corrected, Target
from blindpair.stats.arrays import Floats, Ints, divide

CONFIDENCE = 0.95
FADING = 6
"""Among this many errors of its size, an unseen one counts half."""
MANY = 1e9
"""Degrees of freedom that make t the normal distribution."""
UNBOUNDED = (-np.inf, np.inf)
_NORMAL = stdtrit(MANY, (1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Spread:
    """What is known about the errors of some estimates. Each field has an entry for each."""

    variance: Floats
    third_moment: Floats | float = 0.0
    fourth_moment: Floats | float = 0.0
    fall: Floats | float = 0.0
    """How far one unseen error could lower it."""
    rise: Floats | float = 0.0
    freedom: Floats | float = MANY

    @cached_property
    def reaches(self) -> tuple[Floats, Floats]:
        """How far the interval goes below the estimate, and above it."""
        t = stdtrit(np.maximum(self.freedom, 1), (1 + CONFIDENCE) / 2)

        def reach(step: Floats | float, third_moment: Floats | float) -> Floats:
            unseen = divide(FADING * step**2, FADING * step**2 + self.variance)
            variance, third = self.variance + unseen * step**2, third_moment + unseen * step**3
            # This is 1 where the errors all go one way. Where they go both, most of their skew is chance.
            one_way = np.minimum(divide(third**2, variance * (self.fourth_moment + unseen * step**4)), 1)
            growth = np.where(third > 0, np.sqrt(one_way), one_way**2) * divide(third, variance) * t**2 / 2
            return np.asarray(growth + np.sqrt(growth**2 + t**2 * variance))

        return reach(self.fall, -self.third_moment), reach(self.rise, self.third_moment)

    @classmethod
    def of(cls, influence: Floats, total: Callable[[Floats], Floats]) -> "Spread":
        """From independent parts, which `total` sums for each estimate."""
        squares = influence * influence
        return cls(total(squares), total(squares * influence), total(squares * squares))


class Figures(NamedTuple):
    """Some estimates, before they are checked and named."""

    value: Floats
    spread: Spread
    census_variance: Floats | float = 0.0
    """What the variance about items like these would be if every item had one human answer."""

    @classmethod
    def joined(cls, parts: Sequence["Figures"]) -> "Figures":
        """Laid end to end. All come from one source, so a field is the same number in each, or an array."""

        def join(*values: Any) -> Any:
            return np.concatenate(values) if np.ndim(values[0]) else values[0]

        spread = Spread(*(join(*(getattr(p.spread, field.name) for p in parts)) for field in fields(Spread)))
        return cls(join(*(p.value for p in parts)), spread, join(*(p.census_variance for p in parts)))

    def estimates(
        self, n: Ints, reasons: Sequence[str | None], bounds: tuple[float, float] = UNBOUNDED
    ) -> list[Estimate]:
        """An estimate has no value if its reason is given."""
        below, above = self.spread.reaches
        # The correction of a rare code can pass zero. The interval then still reaches up from there.
        value = np.clip(self.value, *bounds)
        ends = np.clip([value, value - below, value + above], *bounds)
        return [
            Estimate.undefined(reason, count)
            if reason
            else Estimate(value=middle, low=low, high=high, n=count)
            for reason, count, (middle, low, high) in zip(reasons, n.tolist(), _tidy(ends.T), strict=True)
        ]

    def with_worth(self, estimates: Sequence[Estimate], population: Ints, target: Target) -> list[Corrected]:
        """Adds the size of a simple random sample whose normal interval would be as wide."""
        variance = (sum(self.spread.reaches) / (2 * _NORMAL)) ** 2
        if target == "corpus":
            variance = variance + self.census_variance
        worth = np.minimum(divide(self.census_variance, variance), 1) * population
        return [
            Corrected(**dict(each), effective_answers=None if each.reason else round(answers) or None)
            for each, answers in zip(estimates, worth.tolist(), strict=True)
        ]


def _tidy(rows: Floats) -> list[list[float]]:
    """Sums depend on their order in the last digits, and a figure should not."""
    return [[float(f"{end:.10g}") + 0.0 for end in row] for row in rows.round(14).tolist()]


def deleted(totals: Floats, leverage: Floats | float) -> Floats:
    """Clusters' influences as the jackknife would have them. A fit leans towards each of its few clusters."""
    return np.asarray(totals / np.maximum(1 - leverage, 0.1))
