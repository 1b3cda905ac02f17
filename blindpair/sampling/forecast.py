"""Simulated answers to a planned sample, so that the plan can measure the very intervals that it will get."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from blindpair.sampling.allocation import Allocation, allocate, check
from blindpair.sampling.drift import Reading
from blindpair.sampling.frame import Frame, Request, group
from blindpair.sampling.raters import Straying, raters_for, spread
from blindpair.sampling.sampling import choose_doubles
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.plans import HalfWidths
from blindpair.stats.arrays import Ints, objects, ranges
from blindpair.stats.headline import Headline
from blindpair.stats.study import Answers, StratumSize, Study

REHEARSED_ITEMS = 8_000
"""The items simulated for one design, over all its trials. A larger sample is simulated in miniature."""
MOST_TRIALS = 32
RECALLS = 2_000
"""About how many are averaged, over all codes and trials."""
ENOUGH_FOR_GAP = 1000
CALIBRATION_ITEMS = 2400


@dataclass(frozen=True, kw_only=True)
class Assumptions:
    kappa: float = 0.75
    """The headline coefficient that is expected, between machine and human."""
    human_kappa: float | None = None
    """The same between two humans. By default they are as good as the machine."""
    coders_per_item: int = 2
    doubt_ratio: float = 2.0
    """Where strata are split: how many times as often doubtful items are miscoded as sure ones."""

    def __post_init__(self) -> None:
        if not all(0 < kappa < 1 for kappa in (self.kappa, self.human_kappa) if kappa is not None):
            raise ValueError("An assumed kappa must be above 0 and below 1.")
        if self.coders_per_item < 1 or not self.doubt_ratio >= 1:
            raise ValueError("The coders per item and the doubt ratio must each be at least 1.")


class Forecast:
    """Raters are tuned once to agree as assumed. Each trial is seeded, so a plan is the same every time."""

    def __init__(self, frame: Frame, request: Request, assumptions: Assumptions) -> None:
        self.frame, self.assumptions = frame, assumptions
        self.groups = group(frame, request.priority)
        check(self.groups, request)
        self.raters = raters_for(frame, self.groups, assumptions.doubt_ratio)
        # An item with several codes tells more, and costs more to simulate.
        self.worth = max(float(self.raters.shares.sum()), 1) if len(self.raters.valid) else 1
        self.straying, self.kappa = self._calibrate() if len(self.raters.valid) else (Straying(0, 0), None)

    def half_widths(self, request: Request, *, per_code: bool = True) -> HalfWidths:
        unknown = HalfWidths(recall=dict.fromkeys(self.frame.codes))
        if self.kappa is None:
            return unknown
        size = min(request.size, self.frame.size)
        doubled = min(request.double_coded, size)
        studies, shrink = self._rehearse(request, size, doubled, min(size, REHEARSED_ITEMS) / size)
        paired, doubled_shrink = studies, shrink
        if size > ENOUGH_FOR_GAP and doubled:
            # The gap rests on the double-coded items, so it needs more trials than a large sample gets.
            kept = min(size, max(ENOUGH_FOR_GAP, 4 * doubled))
            paired, doubled_shrink = self._rehearse(request, kept, doubled, ENOUGH_FOR_GAP / kept)

        benchmark = _half_width((each.human_human() for each in paired), doubled_shrink)
        if self.frame.label is None:
            return HalfWidths(benchmark=benchmark, recall=unknown.recall)
        trials = max(RECALLS // len(self.frame.codes), 3) if per_code and self.frame.codes else 0
        recalls = [each.recalls() for each in studies[:trials]]
        return HalfWidths(
            headline=_half_width((each.machine_human() for each in studies), shrink),
            benchmark=benchmark,
            gap=_half_width((each.gap() for each in paired), doubled_shrink),
            recall={
                code: _half_width(figures, shrink)
                for code, *figures in zip(self.frame.codes, *recalls, strict=True)
            },
        )

    def drift_error(self, request: Request) -> float | None:
        """The standard error of such a sample's reading, on the drift alarm's scale."""
        if self.kappa is None or self.frame.label is None:
            return None
        size = min(request.size, self.frame.size)
        studies, shrink = self._rehearse(request, size, 0, min(size, ENOUGH_FOR_GAP) / size)
        errors = [reading.error for each in studies if (reading := Reading.of(each.study))]
        return float(np.mean(errors)) * shrink * math.sqrt(size / request.size) if errors else None

    def _calibrate(self) -> tuple[Straying, float | None]:
        """How far the raters must stray to agree as assumed, and the headline coefficient that results."""
        design = allocate(self.groups, Request(size=400, double_coded=400, method="stratified"))
        times = math.ceil(CALIBRATION_ITEMS / self.worth / design.sizes.sum())
        enlarged = replace(design, sizes=design.sizes * times, doubles=design.doubles * times)

        def measure(straying: Straying, coders: int) -> float | None:
            (headline,) = self._studies(enlarged, straying, coders, trials=1)
            return (headline.machine_human() if coders == 1 else headline.human_human()).value

        kappa, human_kappa = self.assumptions.kappa, self.assumptions.human_kappa
        if human_kappa is None:
            human = machine = _solve(lambda both: measure(Straying(both, both), 1), kappa)
        else:
            human = _solve(lambda both: measure(Straying(both, both), 2), human_kappa)
            machine = _solve(lambda own: measure(Straying(own, human), 1), kappa)
        return Straying(machine, human), measure(Straying(machine, human), 1)

    def _rehearse(
        self, request: Request, size: int, doubled: int, scale: float
    ) -> tuple[list[Headline], float]:
        """Trials of a sample in miniature, and the factor that takes their widths to the full size."""
        small = replace(request, size=round(size * scale), double_coded=math.ceil(doubled * scale))
        trials = min(math.ceil(REHEARSED_ITEMS / self.worth / small.size), MOST_TRIALS)
        coders = self.assumptions.coders_per_item
        studies = self._studies(allocate(self.groups, small), self.straying, coders, trials)
        return list(studies), math.sqrt(scale)

    def _studies(
        self, allocation: Allocation, straying: Straying, coders: int, trials: int
    ) -> Iterator[Headline]:
        rng, frame, raters = np.random.default_rng(0), self.frame, self.raters
        items = self._items(allocation, trials, rng)
        answers = raters.answers(items.ravel(), coders, straying, rng).reshape(-1, *items.shape)
        stratum = np.repeat(np.arange(len(allocation.sizes)), allocation.sizes)
        strata = [
            StratumSize(part.id, int(population), int(pool))
            for part, population, pool in zip(
                allocation.parts, allocation.populations, allocation.pools, strict=True
            )
        ]
        names = objects(map(str, range(coders)))
        for trial, drawn in enumerate(items):
            double = choose_doubles(allocation.pools[stratum], allocation.doubles, rng)
            labels = raters.labels(drawn).tolist()
            places = np.where(double, coders, 1) * [label is not None for label in labels]
            # The coders take turns, as a team that shares the work evenly does.
            item, turn = ranges(np.arange(len(drawn)), places)
            study = Study(
                scale=frame.scale,
                codes=frame.codes,
                strata=strata,
                stratum=stratum.tolist(),
                machine=labels,
                weight=None if frame.weight is None else frame.weight[drawn].tolist(),
                answers=Answers(item, names[turn % coders], answers[turn % coders, trial, item]),
            )
            yield Headline(study)

    def _items(self, allocation: Allocation, trials: int, rng: np.random.Generator) -> Ints:
        """Trials × items, stratum by stratum."""
        by_cell = self.raters.by_cell
        stratum = allocation.stratum_of_items(self.groups)[by_cell]
        members, counts = by_cell[np.argsort(stratum, kind="stable")], np.bincount(stratum)
        places = [
            start + (spread(trials * size, rng) * count).reshape(trials, size)
            for start, count, size in zip(np.cumsum(counts) - counts, counts, allocation.sizes, strict=True)
        ]
        return members[np.hstack(places).astype(np.intp)]


def _solve(agreement: Callable[[float], float | None], wanted: float) -> float:
    """The straying at which agreement has fallen to what is wanted, by bisection on its log-odds."""
    low, high = -9.0, 5.0
    for _ in range(9):
        middle = (low + high) / 2
        straying = 1 / (1 + math.exp(-middle))
        found = agreement(straying)
        low, high = (middle, high) if found is None or found > wanted else (low, middle)
    return straying


def _half_width(figures: Iterable[Estimate], shrink: float) -> float | None:
    """The mean over the trials, if most of them have the figure."""
    widths = [None if each.low is None or each.high is None else each.high - each.low for each in figures]
    defined = [width for width in widths if width is not None]
    return round(sum(defined) / len(defined) / 2 * shrink, 4) if 2 * len(defined) > len(widths) else None
