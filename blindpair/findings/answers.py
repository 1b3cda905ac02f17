"""A table's columns of answers and labels, read as codes or as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from blindpair import limits
from blindpair.errors import Invalid
from blindpair.files.cells import is_missing
from blindpair.files.multicode import split_codes
from blindpair.findings.columns import Column
from blindpair.findings.corpus import Codes, Ratings
from blindpair.findings.notation import natural_order, read_numbers
from blindpair.schemas.findings import MEAN
from blindpair.wording import quoted

_MOST_STEPS = 11
"""Whole numbers with more values than a scale from 0 to 10 are taken for amounts."""


def _key(code: str) -> str | float:
    """Yes is yes, and 1 is 1.0 and true."""
    number = float(read_numbers([code])[0])
    return code.casefold() if np.isnan(number) or len(code) > 15 else number


@dataclass(frozen=True)
class Reading:
    human: Column
    machine: Column
    is_number: bool
    delimiter: str | None = None
    """Between an answer's several codes."""

    @property
    def several(self) -> bool:
        return self.delimiter is not None

    @cached_property
    def answers(self) -> Ratings:
        return self.human.numbers("human") if self.is_number else self._as_codes(self.human)

    @cached_property
    def labels(self) -> Ratings:
        return self.machine.numbers_or_nan() if self.is_number else self._as_codes(self.machine)

    @cached_property
    def codes(self) -> list[str]:
        return [] if self.is_number else sorted(self._spelling.values(), key=natural_order)

    @property
    def names(self) -> Mapping[str, str]:
        """What sentences call a number, or a code that is only a 0 or a 1."""
        if self.is_number:
            return {MEAN: self.human.name}
        return {code: f"{self.human.name} = {code}" for code in self.codes if self.is_binary}

    @cached_property
    def is_binary(self) -> bool:
        return not self.is_number and {0, 1} >= set(self.keys_in(self.human))

    @property
    def bounds(self) -> tuple[float, float]:
        """A mean of 0s and 1s is a share, and any other number has no known ends."""
        if isinstance(self.answers, Codes) or not ((self.answers < 0) | (self.answers > 1)).any():
            return 0, 1
        return -np.inf, np.inf

    def name(self, code: object) -> str | None:
        """Where the labels are chances, the share of 1s is the mean, and needs no name."""
        if code is None or (self.is_number and _key(str(code)) == 1):
            return None
        return str(code) if self.is_number else self._spelling.get(_key(str(code)), str(code))

    def as_labels(self, signal: Column) -> Ratings | None:
        """A signal that holds codes is another run."""
        if self.is_number or (signal.is_numeric and len(signal.distinct_numbers) > len(self.codes)):
            return None
        known = (
            self._spelling.keys() & self.keys_in(signal)
            if len(signal.categories.names) <= limits.CODES
            else ()
        )
        return self._as_codes(signal) if len(known) > 1 else None

    def keys_in(self, column: Column) -> dict[str | float, str]:
        """Each code in a column, with its first spelling."""
        codes = (code for cell in column.categories.names for code in self._split(cell) or ())
        return {_key(code): code for code in reversed(list(dict.fromkeys(codes)))}

    @cached_property
    def _spelling(self) -> dict[str | float, str]:
        return self.keys_in(self.machine) | self.keys_in(self.human)

    @cached_property
    def _blanks(self) -> set[str]:
        """ "N/A" among the answers is a code only if the machine gives it too."""
        said = {cell.casefold() for cell in self.machine.categories.names if cell}
        return {
            cell
            for cell in self.human.categories.names
            if cell and is_missing(cell) and cell.casefold() not in said
        }

    def _split(self, cell: str | None) -> Sequence[str] | None:
        if cell is None or cell in self._blanks:
            return None
        return split_codes(cell, self.delimiter) if self.delimiter else [cell]

    def _as_codes(self, column: Column) -> Codes:
        cells = [self._split(cell) for cell in column.categories.names]
        spelt = {
            code: self._spelling.get(_key(code), code) for code in {c for cell in cells for c in cell or ()}
        }
        values = [frozenset(map(spelt.__getitem__, cell or ())) for cell in cells]
        place = np.array([-1 if cell is None else at for at, cell in enumerate(cells)])
        return Codes(values, place[column.categories.of_item])


def read_answers(human: Column, machine: Column, kind: Literal["codes", "number"] | None) -> Reading:
    """0s and 1s are codes, unless the machine gives their chances. Words are never read as numbers."""
    if kind not in ("codes", "number", None):
        raise Invalid(f"{quoted([str(kind)])} is not a kind. Use 'codes' or 'number'.", field="kind")
    if not len(human.index) or not (human.has_numbers or any(human.categories.names)):
        raise Invalid(
            f"{quoted([human.name])} has no answers. Code a sample of the items first.", field="human"
        )
    if _are_chances(machine, of=human):
        return Reading(human, machine, is_number=True)
    if human.has_numbers and kind != "codes":
        values = np.union1d(human.distinct_numbers, machine.distinct_numbers)
        amounts = len(values) > _MOST_STEPS or (values % 1 != 0).any()
        if (amounts and (human.is_numeric or len(human.distinct_numbers) > _MOST_STEPS)) or (
            kind == "number" and not np.isin(values, (0, 1)).all()
        ):
            return Reading(human, machine, is_number=True)
    reading = Reading(human, machine, is_number=False, delimiter=_delimiter(human, machine))
    if not reading.codes:
        raise Invalid(
            f"{quoted([human.name, machine.name])} hold no code. Name the right columns.", field="human"
        )
    if len(reading.codes) > limits.CODES:
        raise Invalid(
            f"{quoted([human.name, machine.name])} have {len(reading.codes):,} codes, and the limit is "
            f"{limits.CODES:,}. Name the columns that hold the answers and the labels.",
            field="machine",
        )
    answered, labelled = reading.keys_in(human), reading.keys_in(machine)
    if len(labelled) > 1 and len(answered) > 1 and not answered.keys() & labelled.keys():
        raise Invalid(
            f"{quoted([human.name])} has {quoted(answered.values(), 4)} and {quoted([machine.name])} has "
            f"{quoted(labelled.values(), 4)}. Write the codes the same way in both.",
            field="machine",
        )
    return reading


def _are_chances(labels: Column, of: Column) -> bool:
    binary = of.is_numeric and np.isin(of.distinct_numbers, (0, 1)).all()
    return bool(binary and ((labels.distinct_numbers > 0) & (labels.distinct_numbers < 1)).any())


def _delimiter(human: Column, machine: Column) -> str | None:
    """Answers have several codes if they are lists, have bars, or are other answers joined."""
    answers = [cell for cell in human.categories.names if cell]
    if any("|" in cell or (cell.startswith("[") and cell.endswith("]")) for cell in answers):
        return "|"
    cells = {*answers, *filter(None, machine.categories.names)}
    joined = (
        mark for mark in "|;," for cell in answers if mark in cell and cells >= set(split_codes(cell, mark))
    )
    return next(joined, None)
