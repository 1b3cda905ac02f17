"""What a sample will be able to say before it is drawn, and how large it must be to say it."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from blindpair.sampling import drift
from blindpair.sampling.allocation import Allocation, allocate
from blindpair.sampling.forecast import Assumptions, Forecast
from blindpair.sampling.frame import Frame, Request
from blindpair.sampling.looks import FEWEST_TO_PASS, Look, schedule
from blindpair.schemas.plans import HalfWidths, Plan, PlannedLook, PlannedStratum
from blindpair.schemas.samples import Goal
from blindpair.schemas.verdicts import DEFAULT_MARGIN
from blindpair.stats.arrays import Floats
from blindpair.stats.coders import LEAST_BENCHMARK
from blindpair.stats.coefficients import headline_coefficient

USUAL_SIZE = 400
POWER = 0.8
MARGIN_NEEDED = 1.6
"""In half-widths: a look's bound lies about 2.3 standard errors out, and 80% power adds 0.84."""
GUARDED_MARGIN_NEEDED = 1.75
PAST_THE_GUARD = 0.92
"""Human level also needs coders who are shown to be alike, which equal ones now and then are not."""
SMALLEST_WAVE = 50
LARGEST_BY_DEFAULT = 1000
"""A larger sample is drawn only if its size is asked for."""

PlannedFigure = Literal["headline", "gap", "benchmark"]


@dataclass(frozen=True)
class Aim:
    goal: Goal = "threshold"
    threshold: float = 0.7
    margin: float = DEFAULT_MARGIN
    baseline: drift.Reading | None = None
    """What waves are compared with. By default, a sample of the usual size."""


class Planner:
    """The allocation that `draw` would make, its precision, and the size for a goal.

    Use it to size a sample before any answer is in. It simulates answers to the run's own labels, and
    measures the product's own intervals on them. It raises ValueError as `draw` does.

    >>> frame = Frame(scale="nominal", codes="ab", values="ab", label=np.arange(5000) % 2, size=5000)
    >>> request = Request(size=400, double_coded=120, method="stratified")
    >>> plan = Planner(frame, request).plan(request)
    >>> plan.answers, round(plan.expected.headline, 2)
    (520, 0.06)
    """

    def __init__(
        self, frame: Frame, request: Request, assumptions: Assumptions | None = None, aim: Aim | None = None
    ) -> None:
        self.frame, self.assumptions, self.aim = frame, assumptions or Assumptions(), aim or Aim()
        self.forecast = Forecast(frame, request, self.assumptions)

    def plan(self, request: Request) -> Plan:
        allocation = allocate(self.forecast.groups, request)
        size, doubled = int(allocation.sizes.sum()), int(allocation.doubles.sum())
        expected = self.forecast.half_widths(request)
        looks = schedule(size, census=self.frame.is_census(size))
        # However it is divided, a draw that takes everything is the same draw.
        if len(allocation.parts) == 1 or size == self.frame.size:
            simple = expected.model_copy()
        else:
            simple = self.forecast.half_widths(replace(request, method="simple"))
        chance, needed = self._prospects(replace(request, size=size), expected, looks)
        lowest = self.aim.threshold + MARGIN_NEEDED * (expected.headline or 0)
        result = Plan(
            goal=self.aim.goal,
            size=size,
            double_coded=doubled,
            answers=size + doubled * (self.assumptions.coders_per_item - 1),
            chance=chance,
            size_needed=needed if needed and needed <= self.frame.size else None,
            passes_from=round(lowest, 2) if expected.headline and looks[-1].can_pass and lowest < 1 else None,
            coefficient=headline_coefficient(self.frame.scale),
            strata=_strata(allocation),
            looks=[PlannedLook.model_validate(look) for look in looks],
            expected=expected,
            simple=simple,
            notes=allocation.notes,
        )
        result.notes.extend(self._notes(result, request))
        return result

    def for_width(self, request: Request, half_width: float, figure: PlannedFigure = "headline") -> Request:
        """About the smallest size at which the figure has this half-width, or else a census.

        For the gap and the benchmark the request's share of double-coded items is kept. Otherwise
        their number is.
        """
        if not half_width > 0:
            raise ValueError("The wanted half-width must be above 0.")
        size = min(USUAL_SIZE, self.frame.size)
        for _ in range(3):
            width = getattr(
                self.forecast.half_widths(_resized(request, size, figure), per_code=False), figure
            )
            if width is None:
                raise ValueError(
                    f"No size gives the {figure} figure an interval: it needs two codes in use, and for "
                    "the gap or the benchmark some double-coded items."
                )
            size = min(_rounded(size * (width / half_width) ** 2), self.frame.size)
        return _resized(request, size, figure)

    def for_goal(self, request: Request) -> Request:
        """The size that is likely to show human level, or that a wave needs. Failing that, the request's."""
        size = None
        if self.aim.goal == "drift":
            size = self._wave_size(request)
        elif self.forecast.kappa and self.frame.label is not None and request.double_coded and self._room > 0:
            size = max(
                self.for_width(request, self._room / self._margin_needed, self._figure).size, FEWEST_TO_PASS
            )
        return _resized(request, min(size or request.size, LARGEST_BY_DEFAULT, self.frame.size), self._figure)

    def for_finding(
        self, request: Request, half_width: float, width_at: Callable[[Floats], float]
    ) -> Request:
        """The same for a finding, whose half-width follows from each item's chance of being drawn."""
        sizes = [*range(SMALLEST_WAVE, self.frame.size, 10), self.frame.size]
        enough = bisect_left(
            sizes, True, key=lambda size: width_at(self.rates(replace(request, size=size))) <= half_width
        )
        return replace(request, size=sizes[min(enough, len(sizes) - 1)])

    def rates(self, request: Request) -> Floats:
        """For each item, its chance of being drawn."""
        allocation = allocate(self.forecast.groups, request)
        return (allocation.sizes / allocation.populations)[allocation.stratum_of_items(self.forecast.groups)]

    @property
    def _figure(self) -> PlannedFigure:
        if self.frame.label is None:
            return "benchmark"
        return "gap" if self.aim.goal == "human_level" else "headline"

    @property
    def _margin_needed(self) -> float:
        return GUARDED_MARGIN_NEEDED if self._figure == "gap" else MARGIN_NEEDED

    @property
    def _room(self) -> float:
        """How far above the bar the truth is assumed to be."""
        kappa, humans = self.assumptions.kappa, self.assumptions.human_kappa or self.assumptions.kappa
        if self._figure == "gap" and humans <= LEAST_BENCHMARK:
            return 0
        above = {"benchmark": humans - self.aim.threshold, "gap": kappa - humans + self.aim.margin}
        return round(above.get(self._figure, kappa - self.aim.threshold), 6)

    def _prospects(
        self, request: Request, expected: HalfWidths, looks: Sequence[Look]
    ) -> tuple[float | None, int | None]:
        """The chance of meeting the goal, and the size that would make it likely."""
        if self.aim.goal == "drift":
            alarm = self._chance_of_alarm(request)
            return alarm and round(alarm(request.size), 2), self._wave_size(request)
        width = getattr(expected, self._figure)
        if not width or self.frame.label is None:
            return None, None
        guard = PAST_THE_GUARD if self._figure == "gap" else 1
        chance = round(guard * _chance_of_pass(self._room / width * 1.96, looks), 2)
        if self._room <= 0:
            return chance, None
        needed = _rounded(request.size * (self._margin_needed * width / self._room) ** 2)
        return chance, max(needed, min(FEWEST_TO_PASS, self.frame.size))

    def _chance_of_alarm(self, request: Request) -> Callable[[int], float] | None:
        """By the size of a wave."""
        wave, known = self.forecast.drift_error(request), self.aim.baseline
        baseline = known.error if known else self.forecast.drift_error(replace(request, size=USUAL_SIZE))
        if not wave or not baseline:
            return None
        rise = drift.level_of(self.assumptions.kappa - drift.FALL) - drift.level_of(self.assumptions.kappa)
        return lambda size: drift.chance_of_alarm(rise, wave * math.sqrt(request.size / size), baseline)

    def _wave_size(self, request: Request) -> int | None:
        chance = self._chance_of_alarm(replace(request, size=2 * SMALLEST_WAVE))
        sizes = range(SMALLEST_WAVE, LARGEST_BY_DEFAULT + 1, 10)
        enough = bisect_left(sizes, POWER, key=chance) if chance else len(sizes)
        return sizes[enough] if enough < len(sizes) else None

    def _notes(self, result: Plan, request: Request) -> Iterator[str]:
        kappa = self.forecast.kappa
        if kappa is None:
            yield "Fewer than two codes are in use, so there is nothing to base the expected intervals on."
        elif abs(kappa - self.assumptions.kappa) > 0.03:
            yield (
                f"With these labels the simulation could not reach the assumed {self.assumptions.kappa:g}, "
                f"so the intervals are those for {kappa:.2f}."
            )
        if self.frame.label is None:
            yield "With no run to go by, the plan assumes that every answer is equally common."
        elif self.aim.goal == "drift":
            yield from self._wave_notes(result)
        else:
            yield from self._verdict_notes(result)
        if request.priority:
            yield (
                "More items under a code sharpen its precision. Its recall also depends on the misses among "
                "the other codes' items, so it may not gain."
            )

    def _wave_notes(self, result: Plan) -> Iterator[str]:
        which = (
            "The baseline's agreement is"
            if self.aim.baseline
            else f"This assumes a baseline of {USUAL_SIZE} items at"
        )
        yield f"{which} {self.assumptions.kappa:.2f}."
        if (result.size_needed or math.inf) > SMALLEST_WAVE:
            yield (
                f"Waves of {SMALLEST_WAVE} would often miss a fall, which shows slowly with few codes, "
                "where one dominates, or where agreement is low already."
            )

    def _verdict_notes(self, result: Plan) -> Iterator[str]:
        if not result.looks[-1].can_pass:
            yield f"A sample of fewer than {FEWEST_TO_PASS} items that is not a census can fail but not pass."
        if self._room <= 0:
            yield "The agreement that is assumed does not clear the bar, so no size is likely to pass."
        if result.double_coded == 0:
            yield "With no double-coded items there is no human benchmark to read the figures against."
        elif self._figure == "gap" and (gap := result.expected.gap) and (result.chance or 0) < POWER - 0.05:
            yield (
                f"With {result.double_coded:,} double-coded items, the gap to the human benchmark is known "
                f"to about ±{gap:.2f}. To show that a machine as good as the humans is at human level, "
                f"the margin (now {self.aim.margin:g}) should be at least {self._margin_needed * gap:.2f}."
            )


def _chance_of_pass(errors_above: float, looks: Sequence[Look]) -> float:
    """When the truth lies this many of the whole sample's standard errors above the bar."""
    from scipy.special import ndtri

    fractions = np.array([look.items / looks[-1].items for look in looks])
    steps = np.random.default_rng(0).standard_normal((4000, len(looks))) * np.sqrt(
        np.diff(fractions, prepend=0)
    )
    scores = (errors_above * fractions + np.cumsum(steps, axis=1)) / np.sqrt(fractions)
    bounds = [-ndtri(look.level) if look.can_pass else np.inf for look in looks]
    return float(np.mean((scores > bounds).any(axis=1)))


def _resized(request: Request, size: int, figure: PlannedFigure) -> Request:
    share = min(request.double_coded / request.size, 1)
    return replace(
        request,
        size=size,
        double_coded=request.double_coded if figure == "headline" else math.ceil(share * size),
    )


def _rounded(size: float) -> int:
    return 10 * math.ceil(size / 10)


def _strata(allocation: Allocation) -> list[PlannedStratum]:
    sizes, pools = allocation.sizes, allocation.pools
    doubled = sizes * allocation.doubles[pools] / np.bincount(pools, sizes)[pools]
    columns = allocation.populations.tolist(), sizes.tolist(), doubled.round(1).tolist()
    return [
        PlannedStratum(
            id=part.id,
            codes=list(part.codes),
            population=population,
            size=size,
            double_coded=doubles,
            weight=population / size,
        )
        for part, population, size, doubles in zip(allocation.parts, *columns, strict=True)
    ]
