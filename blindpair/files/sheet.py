"""A whole table by column, from a file or a data frame. Work is done once for each distinct cell."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from blindpair.files.cells import as_number, as_text, is_missing
from blindpair.files.errors import FileError, FileLimitError
from blindpair.files.headers import named_apart
from blindpair.files.limits import MAX_CELLS_IN_MEMORY
from blindpair.files.reading import read_path, read_table
from blindpair.files.table import Column, OnProblem, Row, Table, refuse_row
from blindpair.wording import quoted

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Cells:
    """One column: its distinct texts in order of appearance, and each row's place among them."""

    texts: list[str]
    at: Places

    @classmethod
    def of(cls, values: Sequence[Any]) -> Self:
        try:
            places = dict(zip(dict.fromkeys(values), count()))
        except TypeError:
            # Lists and arrays cannot be told apart until they are text.
            return cls.of(list(map(as_text, values)))
        return cls.from_distinct(places, np.fromiter(map(places.__getitem__, values), np.intp, len(values)))

    @classmethod
    def from_distinct(cls, values: Iterable[Any], at: Places) -> Self:
        """Values that differ, such as 1 and "1 ", may be one text."""
        return cls.merged([as_text(value).strip() for value in values], at)

    @classmethod
    def merged(cls, texts: Sequence[str], at: Places) -> Self:
        places = dict(zip(dict.fromkeys(texts), count()))
        if len(places) < len(texts):
            at = np.array([places[text] for text in texts], np.intp)[at]
        return cls(list(places), at)

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> Self:
        """One column below another."""
        starts = accumulate((len(part.texts) for part in parts), initial=0)
        at = np.concatenate([part.at + start for part, start in zip(parts, starts, strict=False)])
        return cls.merged([text for part in parts for text in part.texts], at)

    def __getitem__(self, row: int | np.intp) -> str:
        return str(self.texts[self.at[row]])

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        return np.array([bool(test(text)) for text in self.texts], np.bool_)[self.at]

    def take(self, rows: Places) -> "Cells":
        used, at = numbered(self.at[rows])
        return Cells([self.texts[place] for place in used.tolist()], at)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each row's number, or NaN."""
        return np.array(list(map(as_number, self.texts)), np.float64)[self.at]


def numbered(keys: Places) -> tuple[Places, Places]:
    """The distinct keys in order of appearance, and each key's place among them."""
    distinct, first, at = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return distinct[order], np.argsort(order)[at]


@dataclass(frozen=True)
class Sheet:
    table: Table
    """Gives the columns' names, and finds the one that a user named."""
    rows: Places
    """Each row's number, for messages."""
    load: Callable[[int], Cells]
    typed: Callable[[int], NDArray[np.float64] | None] = lambda _: None
    """A column that a data frame already holds as numbers."""
    categorical: frozenset[int] = frozenset()
    """The columns that a data frame holds as categories."""
    _loaded: dict[int, Cells] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Cells:
        if index not in self._loaded:
            self._loaded[index] = self.load(index)
        return self._loaded[index]

    def numbers(self, index: int) -> NDArray[np.float64]:
        """NaN where a cell is missing. Any other cell that is no number is refused by its row."""
        if (typed := self.typed(index)) is not None:
            return typed
        cells = self[index]
        for row in np.flatnonzero(np.isnan(cells.numbers) & ~cells.where(is_missing)):
            refuse_row(
                self.rows[row],
                f"{self.table.quote([index])} is {quoted([cells[row]])}, which is not a number. "
                "Write it with no thousands separator, or leave it blank.",
            )
        return cells.numbers

    def distinct(self, *indexes: int | None) -> int:
        """How many combinations of these columns' values occur."""
        key, size = np.zeros(len(self), np.intp), 1
        for cells in (self[index] for index in indexes if index is not None):
            if size == 1:
                key, size = cells.at, len(cells.texts)
            else:
                found, key = np.unique(key * len(cells.texts) + cells.at, return_inverse=True)
                size = len(found)
        return size

    def without(self, unwanted: NDArray[np.bool_]) -> "Sheet":
        return self.take(np.flatnonzero(~unwanted)) if unwanted.any() else self

    def take(self, kept: Places) -> "Sheet":
        return replace(
            self,
            rows=self.rows[kept],
            load=lambda index: self[index].take(kept),
            typed=lambda index: None if (typed := self.typed(index)) is None else typed[kept],
        )


def open_sheet(
    data: Any, *, encoding: str | None = None, sheet: str | None = None, header: bool = True
) -> Sheet:
    """From a path, a data frame of any library that narwhals knows, a dict of columns or a 2-D array."""
    if isinstance(data, str | os.PathLike):
        path = Path(data)
        return sheet_of(read_table(read_path(path), path.name, encoding=encoding, sheet=sheet, header=header))
    if isinstance(data, Mapping):
        return from_columns(list(map(str, data)), [list(column) for column in data.values()])
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return from_columns([""] * data.shape[1], data.T.tolist())
    return _from_frame(data)


def sheet_of(table: Table, on_problem: OnProblem = refuse_row) -> Sheet:
    most = MAX_CELLS_IN_MEMORY // len(table.columns)
    numbers, rows = [], []
    for number, cells in table.rows(on_problem):
        numbers.append(number)
        rows.append(cells)
        if len(rows) > most:
            raise FileLimitError(
                f"The file has more than {MAX_CELLS_IN_MEMORY:,} cells. Keep the columns that you need."
            )
    return Sheet(table, np.array(numbers, np.intp), lambda index: Cells.of([row[index] for row in rows]))


def from_columns(names: Sequence[str], columns: Sequence[Sequence[Any]]) -> Sheet:
    if len(lengths := set(map(len, columns))) > 1:
        raise FileError("The columns differ in length. Give each a value, or None, for every row.")

    def typed(index: int) -> NDArray[np.float64] | None:
        is_typed = all(isinstance(value, int | float | None) for value in columns[index])
        return np.array(columns[index], np.float64) if is_typed else None

    sheet = _in_memory(names, max(lengths, default=0), lambda index: Cells.of(columns[index]))
    return replace(sheet, typed=typed)


def _from_frame(data: Any) -> Sheet:
    import narwhals

    from blindpair.files.frames import as_frame

    frame = as_frame(data)
    series = list(frame.iter_columns())

    def load(index: int) -> Cells:
        column = series[index]
        if column.dtype in (narwhals.String, narwhals.Categorical) and column.implementation.is_polars():
            column = column.cast(narwhals.String).fill_null("")
            texts = column.unique(maintain_order=True).to_list()
            at = column.replace_strict(texts, range(len(texts)), return_dtype=narwhals.Int64)
            return Cells.from_distinct(texts, at.to_numpy())
        if column.implementation.is_pandas():
            with suppress(TypeError, NotImplementedError):
                at, values = column.to_native().factorize(use_na_sentinel=False)
                return Cells.from_distinct(values.tolist(), at)
        return Cells.of(column.to_list())

    def typed(index: int) -> NDArray[np.float64] | None:
        column = series[index]
        is_typed = column.dtype.is_numeric() or column.dtype == narwhals.Boolean
        return column.cast(narwhals.Float64).to_numpy() if is_typed else None

    sheet = _in_memory(frame.columns, len(frame), load)
    for index, column in enumerate(series):
        if isinstance(column.dtype, narwhals.Enum):
            order = tuple(map(as_text, column.dtype.categories))
            sheet.table.columns[index] = replace(sheet.table.columns[index], order=order)
    kinds = narwhals.Categorical, narwhals.Enum
    categorical = frozenset(index for index, column in enumerate(series) if isinstance(column.dtype, kinds))
    return replace(sheet, typed=typed, categorical=categorical)


def _in_memory(names: Sequence[str], length: int, load: Callable[[int], Cells]) -> Sheet:
    """Rows are numbered from 0, as a data frame's are."""
    if not names:
        raise FileError("The data has no columns. Give it one for each rater.")

    def source() -> Iterator[Row]:
        return ((row, [sheet[index][row] for index in range(len(names))]) for row in range(length))

    sheet = Sheet(Table(_columns(names), source, "frame"), np.arange(length), load)
    return sheet


def _columns(names: Iterable[str]) -> list[Column]:
    return named_apart([Column(name.strip()) for name in names])
