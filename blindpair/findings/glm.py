"""Linear and logistic regression by their estimating equations, on rows whose weights may be negative."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from blindpair.schemas.findings import Model
from blindpair.stats.arrays import Floats

_STEPS = 40
_WARM_ROWS = 2_000
_WARM_STRIDE = 17
_LONGEST_STEP = 2.0
_LARGEST_LOG_ODDS = 25


class NoSolution(Exception):
    def __init__(self, direction: Floats, *, collinear: bool) -> None:
        self.terms: list[int] = np.flatnonzero(np.abs(direction) > 0.1 * np.abs(direction).max()).tolist()
        """Those that the data leave undecided."""
        self.collinear = collinear
        """Otherwise they separate the outcomes, and would be infinite."""


@dataclass(frozen=True)
class Rows:
    design: Floats
    """Terms × rows, with each term on a scale near 1."""
    outcome: Floats
    weight: Floats

    def residuals(self, mean: Floats) -> Floats:
        residuals = self.outcome - mean
        residuals *= self.weight
        return residuals

    @classmethod
    def stacked(cls, parts: Sequence["Rows"]) -> "Rows":
        if len(parts) == 1:
            return parts[0]
        designs, outcomes, weights = zip(
            *((each.design, each.outcome, each.weight) for each in parts), strict=True
        )
        return cls(np.hstack(designs), np.concatenate(outcomes), np.concatenate(weights))


@dataclass(frozen=True)
class Fit:
    model: Model
    coefficients: Floats
    information: Floats

    @cached_property
    def bread(self) -> Floats:
        return np.asarray(np.linalg.inv(self.information), np.float64)

    def mean(self, design: Floats) -> Floats:
        linear = self.coefficients @ design
        return expit(linear) if self.model == "logistic" else linear

    def curvature(self, mean: Floats) -> Floats | float:
        return mean * (1 - mean) if self.model == "logistic" else 1.0

    def scores(self, rows: Rows) -> Floats:
        """Terms × rows."""
        return rows.design * rows.residuals(self.mean(rows.design))


def solve(rows: Rows, model: Model, start: Floats | None = None) -> Fit:
    """Newton's method. A linear model needs its first step alone."""
    design, terms = rows.design, len(rows.design)
    fit = Fit(model, np.zeros(terms) if start is None else start, np.eye(terms))
    if model == "logistic" and start is None:
        fit = _warmed(rows, fit)
    for number in range(_STEPS):
        mean = fit.mean(design)
        information = (design * (rows.weight * fit.curvature(mean))) @ design.T
        values, vectors = np.linalg.eigh(information)
        if values[0] <= 1e-10 * values[-1]:
            raise NoSolution(vectors[:, 0], collinear=number == 0)
        step = vectors @ (vectors.T @ (design @ rows.residuals(mean)) / values)
        size = np.abs(step).max()
        if model == "linear" or size < 1e-4:
            return Fit(model, fit.coefficients + step, information)
        fit = Fit(model, fit.coefficients + step / max(1, size / _LONGEST_STEP), information)
        if np.abs(fit.coefficients).max() > _LARGEST_LOG_ODDS:
            break
    raise NoSolution(step, collinear=False)


def _warmed(rows: Rows, fit: Fit) -> Fit:
    """Most of the steps can be taken on a small part of many rows."""
    if len(rows.outcome) < _WARM_STRIDE * _WARM_ROWS:
        return fit
    part = slice(None, None, _WARM_STRIDE)
    try:
        return solve(Rows(rows.design[:, part], rows.outcome[part], rows.weight[part]), fit.model)
    except NoSolution:
        return fit
