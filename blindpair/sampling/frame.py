"""The items to draw from, and their division by the run's label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from blindpair.stats.arrays import Floats, Ints, Mask, members_of
from blindpair.stats.study import INVALID, Scale, Value

DOUBTFUL_SHARE = 0.2
"""The share of a code's items, counted from the lowest confidence, that a split treats as doubtful."""
RANGES = 5
"""Numbers are grouped into this many ranges of equal width."""
OTHER_GROUPS = ("(no code)", "(invalid)", "(not asked)")


@dataclass(frozen=True, kw_only=True)
class Frame:
    """The items that can be drawn, as arrays with one entry for each."""

    scale: Scale
    codes: Sequence[str]
    """Empty where the values are numbers."""
    bounds: tuple[float, float] | None = None
    """The ends of a number's scale."""
    values: Sequence[Value | None]
    """The run's distinct labels, in any order. None is for items that the question is not asked of."""
    label: Ints | None
    """For each item, its index into `values`. None without a run."""
    size: int
    confidence: Floats | None = None
    """For each item, NaN where absent. Any scale on which higher is surer."""
    agrees: Mask | None = None
    """For each item, whether a second run gave the same label."""
    weight: Floats | None = None
    """For each item, how many of the population's it stands for, where some cannot be drawn."""
    sections: Sequence[str] = ("",)
    """The values of a column to stratify by."""
    section: Ints | None = None
    """For each item, its index into `sections`."""

    def of(self, items: Ints | Mask) -> "Frame":
        """The frame of some of the items."""
        arrays: dict[str, Any] = {
            name: each[items] for name, each in vars(self).items() if isinstance(each, np.ndarray)
        }
        return replace(self, **arrays, size=len(np.arange(self.size)[items]))

    def is_census(self, size: int) -> bool:
        """Whether a sample of this size cannot grow, and holds at least half of what it stands for."""
        return size >= self.size and (self.weight is None or bool(self.weight.mean() <= 2))


@dataclass(frozen=True, kw_only=True)
class Request:
    size: int
    double_coded: int
    method: Literal["stratified", "simple"]
    priority: Sequence[str] = ()
    """The codes that matter, which get more items."""


@dataclass(frozen=True)
class Groups:
    """The items by section, by the run's label and by doubt. A cell is a flat index into `counts`."""

    codes: Sequence[str]
    """The codes, or the ranges of a number."""
    sections: Sequence[str]
    cell: Ints
    """For each item, its cell."""
    counts: Ints
    """Sections × groups × (sure, doubtful)."""
    populations: Floats
    """The same, counting the items that these stand for."""
    has_run: bool

    @property
    def names(self) -> list[str]:
        return [*self.codes, *OTHER_GROUPS]


def group(frame: Frame, priority: Sequence[str] = ()) -> Groups:
    """Divide the items. Without a run, every one is in the group of the empty set."""
    codes = frame.codes
    if frame.label is None:
        groups = np.full(frame.size, len(codes))
    else:
        codes, of_value = _by_code(frame, frame.label, priority) if codes else _by_range(frame, frame.label)
        groups = of_value[frame.label]
    shape = len(frame.sections), len(codes) + len(OTHER_GROUPS), 2
    section = 0 if frame.section is None else frame.section
    cell = (section * shape[1] + groups) * 2 + _doubtful(frame, groups)
    counts, populations = (
        np.bincount(cell, weight, minlength=np.prod(shape)).reshape(shape) for weight in (None, frame.weight)
    )
    return Groups(codes, frame.sections, cell, counts, populations.astype(float), frame.label is not None)


def codes_in(value: Value | None) -> frozenset[str]:
    if isinstance(value, frozenset):
        return value
    return frozenset([value]) if isinstance(value, str) else frozenset()


def _by_code(frame: Frame, label: Ints, priority: Sequence[str]) -> tuple[Sequence[str], Ints]:
    """A set of codes goes under its rarest one, and a code that matters comes before any other."""
    uses = dict.fromkeys(frame.codes, 0)
    counts = np.bincount(label, minlength=len(frame.values)).tolist()
    for value, count in zip(frame.values, counts, strict=True):
        for code in codes_in(value):
            uses[code] += count
    rank = {code: (code not in priority, uses[code], index) for index, code in enumerate(frame.codes)}

    def group_of(value: Value | None) -> int:
        ranks = [rank[code] for code in codes_in(value)]
        return min(ranks)[-1] if ranks else len(frame.codes) + _other_group(value)

    return frame.codes, np.array([group_of(value) for value in frame.values], dtype=np.intp)


def _by_range(frame: Frame, label: Ints) -> tuple[Sequence[str], Ints]:
    """Equal widths, unlike equal counts, give a rare kind of score a stratum of its own."""
    numbers = as_numbers(frame.values)
    valid = ~np.isnan(numbers) & (np.bincount(label, minlength=len(numbers)) > 0)
    low, high = (numbers[valid].min(), numbers[valid].max()) if valid.any() else (0, 0)
    edges = np.unique(np.linspace(low, high, RANGES + 1))
    texts = [f"{edge:.12g}" for edge in edges]
    names = [f"{start} to {end}" for start, end in pairwise(texts)] or texts
    others = [len(names) + _other_group(value) for value in frame.values]
    return names, np.where(valid, np.searchsorted(edges[1:-1], numbers, side="right"), others)


def as_numbers(values: Sequence[Value | None]) -> Floats:
    """NaN for what is not a number."""
    return np.array([value if isinstance(value, int | float) else np.nan for value in values], dtype=float)


def _other_group(value: Value | None) -> int:
    return OTHER_GROUPS.index(
        "(not asked)" if value is None else "(invalid)" if value is INVALID else "(no code)"
    )


def _doubtful(frame: Frame, groups: Ints) -> Mask:
    """Confidence is cut within each code, since a model is surer of some codes than of others."""
    doubtful = np.zeros(frame.size, dtype=bool) if frame.agrees is None else ~frame.agrees
    if frame.confidence is not None:
        for members in members_of(groups):
            confidence = frame.confidence[members]
            doubtful[members] |= confidence <= _confidence_cut(confidence)
    return doubtful


def _confidence_cut(confidence: Floats) -> float:
    """The highest doubtful confidence. Models repeat a few round numbers, and equal ones stay together."""
    levels, counts = np.unique(confidence[~np.isnan(confidence)], return_counts=True)
    if len(levels) < 2:
        return -np.inf
    share_up_to = np.cumsum(counts[:-1]) / counts.sum()
    # As a ratio, so that a fifth is nearer to 45% of the items than to a handful of them.
    return float(levels[np.argmin(np.abs(np.log(share_up_to / DOUBTFUL_SHARE)))])
