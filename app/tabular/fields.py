"""The columns of a file that is to be written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.tabular.errors import FileError
from app.tabular.headers import named_apart
from app.tabular.table import Column
from app.wording import quoted

Value = str | int | float | None


@dataclass(frozen=True)
class Field:
    name: str
    numeric: bool = False
    # Each code's label by its id, for a column of codes. SPSS files carry these as value labels.
    codes: Mapping[str, str] = field(default_factory=dict)


def with_distinct_names(fields: Sequence[Field], others: Sequence[Field]) -> list[Field]:
    """Rename those of `fields` whose names are taken, as a reader would: `text (2)`."""
    columns = named_apart([Column(each.name) for each in [*others, *fields]])[len(others) :]
    return [replace(each, name=column.name) for each, column in zip(fields, columns, strict=True)]


def check_lengths(
    fields: Sequence[Field],
    rows: Iterable[Sequence[Value]],
    size: Callable[[str], int],
    most: int,
    program: str,
) -> Iterator[Sequence[Value]]:
    """Pass the rows on, but stop at a text that the program would cut short."""
    for row in rows:
        for column, value in zip(fields, row, strict=True):
            if isinstance(value, str) and size(value) > most:
                raise FileError(
                    f"The {quoted([column.name])} of {quoted([str(row[0])])} is too long for {program}, "
                    f"whose limit is {most:,}. Export CSV or JSON Lines instead."
                )
        yield row
