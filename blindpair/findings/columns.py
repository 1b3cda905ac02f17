"""A column of the items' data, read as categories, as numbers or as groups."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blindpair.errors import Invalid
from blindpair.files.cells import as_text, is_missing
from blindpair.findings.notation import natural_order, read_dates, read_numbers, read_waves
from blindpair.stats.arrays import Floats, Ints, Mask, divide, sum_by
from blindpair.wording import quoted

MOST_VALUES = 60
"""A column with more distinct numbers than this is grouped into ranges."""
_RANGES = 5
_FEW_DATES = 12
_ANSWERS_A_PERIOD = 20
_PERIODS: dict[str, tuple[float, Callable[[date], str]]] = {
    "day": (1, date.isoformat),
    "week": (7, lambda day: f"{day:%G-W%V}"),
    "month": (365.25 / 12, lambda day: f"{day:%Y-%m}"),
    "quarter": (365.25 / 4, lambda day: f"{day.year}-Q{(day.month + 2) // 3}"),
    "year": (365.25, lambda day: str(day.year)),
}


class Groups(NamedTuple):
    names: list[str | None]
    """In their natural order. None, for blank cells, comes last."""
    of_item: Ints
    position: Floats | None = None
    """Where each group lies, if they lie along a line. NaN for the blank one."""
    step: str = ""
    """What a distance of 1 between positions is."""


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[str] | Floats
    """Texts, each once; or each item's number, which is NaN where it is blank."""
    index: Ints
    """For each item, its place in `cells`, or −1 where it is blank."""
    name_row: Callable[[int], str] = "row {}".format
    order: Sequence[str] = ()
    """Of its texts, where a data frame states one."""

    @classmethod
    def of(
        cls, name: str, texts: Iterable[str | None], name_row: Callable[[int], str] = "row {}".format
    ) -> "Column":
        listed = list(texts)
        cells = [text for text in dict.fromkeys(listed) if text is not None]
        place: dict[str | None, int] = {None: -1, **{text: at for at, text in enumerate(cells)}}
        return cls(name, cells, np.fromiter(map(place.__getitem__, listed), np.intp, len(listed)), name_row)

    def texts(self) -> list[str | None]:
        """For each item, as `of` was given them."""
        cells = [*map(str, self.cells), None]
        return [cells[at] for at in self.index.tolist()]

    def take(self, rows: Ints) -> "Column":
        """These rows, which are in order, with only the cells that they have."""
        if np.array_equal(rows, np.arange(len(self.index))):
            return self
        index = self.index[rows]
        used = np.unique(index[index >= 0])
        index = np.where(index < 0, -1, np.searchsorted(used, index))
        cells = [str(self.cells[at]) for at in used.tolist()]
        return Column(self.name, cells, index, lambda row: self.name_row(int(rows[row])))

    @property
    def blank(self) -> Mask:
        return np.isnan(self.numbers_or_nan()) if self.is_numeric else self.index < 0

    @cached_property
    def _read(self) -> tuple[Floats, list[int]]:
        """Each cell as a number, and the places of those that are neither numbers nor marked as missing."""
        if isinstance(self.cells, np.ndarray):
            return self.cells, np.flatnonzero(np.isinf(self.cells)).tolist()
        numbers = read_numbers(self.cells)
        return numbers, [
            at for at in np.flatnonzero(np.isnan(numbers)).tolist() if not is_missing(self.cells[at])
        ]

    @cached_property
    def has_numbers(self) -> bool:
        return bool(np.isfinite(self._read[0]).any())

    @property
    def is_numeric(self) -> bool:
        return self.has_numbers and not self._read[1]

    def numbers(self, field: str | None = None, advice: str = "") -> Floats:
        """For each item, NaN where the cell is blank or says that it is missing."""
        if others := self._read[1]:
            rows = np.flatnonzero(np.isin(self.index, others))
            more = f", and {len(rows) - 1:,} more are not numbers either" if len(rows) > 1 else ""
            raise Invalid(
                f"The column {quoted([self.name])} must hold numbers, but {self.name_row(int(rows[0]))} has "
                f"{quoted([str(self.cells[self.index[rows[0]]])])}{more}. "
                f"Correct or blank such cells{advice}.",
                field=field,
            )
        return self.numbers_or_nan()

    def numbers_or_nan(self) -> Floats:
        return (
            self.cells if isinstance(self.cells, np.ndarray) else np.append(self._read[0], np.nan)[self.index]
        )

    @cached_property
    def distinct_numbers(self) -> Floats:
        numbers = self._read[0]
        return np.unique(numbers[~np.isnan(numbers)])

    @cached_property
    def categories(self) -> Groups:
        """A group for each value."""
        step = f"step of {self.name}"
        if isinstance(self.cells, np.ndarray):
            values = self.distinct_numbers
            return _with_blanks(
                list(map(as_text, values.tolist())), np.searchsorted(values, self.cells), values, step
            )
        if not self.is_numeric:
            rank = {text: at for at, text in enumerate(self.order)}
            names = sorted(self.cells, key=lambda text: (rank.get(text, len(rank)), natural_order(text)))
            return self._grouped(names, self.cells)
        # As written, since 1.1 and 1.10 may be two versions, and long ids would be rounded together.
        numbers = sorted(
            pair for pair in zip(self._read[0].tolist(), self.cells, strict=True) if not np.isnan(pair[0])
        )
        position = np.array([number for number, _ in numbers])
        return self._grouped([text for _, text in numbers], self.cells, position, step)

    @cached_property
    def days(self) -> Floats | None:
        """For each item, the days since the earliest date, if the column holds dates."""
        if self._dates is None:
            return None
        days = np.array([day.toordinal() for day in self._dates], dtype=np.float64)
        return np.asarray(np.append(days - days.min(), np.nan)[self.index])

    def groups(self, answers: int) -> Groups:
        """As a reader would group it, given how many answers the groups must share."""
        if self.is_numeric:
            many = len(self.distinct_numbers) > MOST_VALUES
            return _ranges(self.name, self.numbers()) if many else self.categories
        if self._dates is not None and self.days is not None:
            return self._periods(self._dates, self.days, max(_FEW_DATES, answers // _ANSWERS_A_PERIOD))
        groups = self.categories
        if waves := read_waves([name for name in groups.names if name is not None]):
            position = np.array([*waves, np.nan][: len(groups.names)])
            return groups._replace(position=position, step=f"step of {self.name}")
        return groups

    @cached_property
    def _dates(self) -> list[date] | None:
        return None if isinstance(self.cells, np.ndarray) or not self.cells else read_dates(self.cells)

    def _periods(self, dates: list[date], days: Floats, most: int) -> Groups:
        """The dates as written if they are few, or else by the shortest period that makes them so."""
        choices = [list(map(str, self.cells)), *(list(map(name, dates)) for _, name in _PERIODS.values())]
        texts = next((each for each in choices if len(set(each)) <= most), choices[-1])
        in_order = dict.fromkeys(text for _, text in sorted(zip(dates, texts, strict=True)))
        groups = self._grouped(list(in_order), texts)
        middles = _means(groups, days)
        gap = np.median(np.diff(middles[: len(in_order)])) if len(in_order) > 1 else 1
        step = min(_PERIODS, key=lambda name: abs(np.log(max(gap, 1) / _PERIODS[name][0])))
        return groups._replace(position=middles / _PERIODS[step][0], step=step)

    def _grouped(
        self, names: list[str], texts: Sequence[str], position: Floats | None = None, step: str = ""
    ) -> Groups:
        """`texts` gives each cell's group. A cell whose text is not among the names counts as blank."""
        place = {name: at for at, name in enumerate(names)}
        index = np.array([*(place.get(text, len(names)) for text in texts), len(names)])[self.index]
        return _with_blanks(names, index, position, step)


def _with_blanks(names: list[str], index: Ints, position: Floats | None = None, step: str = "") -> Groups:
    """`index` is one past the names where the cell is blank."""
    if not (index == len(names)).any():
        return Groups([*names], index, position, step)
    return Groups([*names, None], index, None if position is None else np.append(position, np.nan), step)


def _means(groups: Groups, values: Floats) -> Floats:
    sizes = np.bincount(groups.of_item, minlength=len(groups.names)).astype(np.float64)
    return divide(sum_by(groups.of_item, values, len(sizes)), sizes, np.nan)


def _ranges(name: str, numbers: Floats) -> Groups:
    known = numbers[~np.isnan(numbers)]
    tops = np.unique(np.quantile(known, np.linspace(0, 1, _RANGES + 1)[1:], method="lower"))
    bottoms = [known.min(), *(known[known > top].min() for top in tops[:-1])]
    write = _brief({*bottoms, *tops})
    names = [
        f"{write(low)} to {write(high)}" if low < high else write(high)
        for low, high in zip(bottoms, tops, strict=True)
    ]
    groups = _with_blanks(names, np.searchsorted(tops, numbers))
    return groups._replace(position=_means(groups, numbers), step=f"unit of {name}")


def _brief(ends: set[float]) -> Callable[[float], str]:
    """With the fewest decimals that keep these apart, and give the largest three digits."""
    least = max(0, 2 - int(np.log10(max(map(abs, ends)) or 1) // 1))
    decimals = next((n for n in range(least, 17) if len({round(end, n) for end in ends}) == len(ends)), 17)
    return lambda end: f"{round(end, decimals):,.15g}"
