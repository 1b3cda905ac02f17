"""What exports share: their form, and the project's items a chunk at a time, so that memory stays flat."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app import progress
from app.db.bulk import CHUNK_ROWS, by_bytes
from app.db.types import to_json
from app.items.columns import merged
from app.items.standing import items_of, not_withdrawn
from app.models import Item, Project
from app.models.audit import Shown
from blindpair.files.cells import is_missing
from blindpair.files.fields import Chunk, Field, Part, Value, with_distinct_names
from blindpair.schemas.exports import Format

_CHUNK_CELLS = 200_000
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+]?[0-9]{1,2})?)?")
"""What loses nothing as a number. 007 and a long id would."""
_VERSION = re.compile(r"[0-9]{1,4}\.[1-9]0?")
"""Such as 3.1 and 3.10, which as numbers would become one value."""


@dataclass(frozen=True)
class Export:
    name: str
    fields: Sequence[Field]
    chunks: Iterable[Chunk]
    """Read from the database as they are taken, so within the transaction that made the export."""
    shown: Shown | None = None
    """The labels and answers that it reveals."""


def bounded(
    tx: Session, query: Select[*tuple[Any, ...]], size: Any, count: int, width: int
) -> Iterator[list[list[Any]]]:
    """As `by_bytes`, for keys up to `count`. `width` is the number of cells that a row will become."""
    step = max(1, min(CHUNK_ROWS, _CHUNK_CELLS // width))
    for start in range(0, count, step):
        progress.report("Exporting", start, count)
        yield from by_bytes(tx, query, size, range(start, min(start + step, count)))


@dataclass(frozen=True)
class ItemColumns:
    """The columns that come from the items themselves. Withdrawn items have no row."""

    tx: Session
    project: Project
    format: Format
    with_texts: bool
    with_columns: bool

    @cached_property
    def _texts(self) -> list[str]:
        return list(self.project.text_columns) if self.with_texts else []

    @cached_property
    def _has_text(self) -> bool:
        """Items that have only named texts need no column of blanks."""
        filled = select(Item.number).where(items_of(self.project), func.length(Item.text) > 0).limit(1)
        return self.with_texts and (not self._texts or self.tx.scalar(filled) is not None)

    @cached_property
    def _columns(self) -> list[str]:
        names = [*self.project.context_columns, *self.project.meta_columns]
        return list(dict.fromkeys(names)) if self.with_columns else []

    @cached_property
    def _numeric(self) -> set[str]:
        """The columns of numbers, in a format that has types."""
        candidates, filled = (
            set(self._columns if self.format in ("sav", "parquet", "xlsx") else ()),
            set[str](),
        )
        versions = {name: set[str]() for name in candidates}
        for _, *found in self._read([Item.context, Item.meta], len(candidates)) if candidates else ():
            objects = merged(*found)
            for name in list(candidates):
                cells = [c for c in set(_cells(objects, name)) if c and not is_missing(c)]
                filled |= {name} if cells else set()
                versions[name].update(filter(_VERSION.fullmatch, cells))
                if not all(map(_PLAIN_NUMBER.fullmatch, cells)):
                    candidates.remove(name)
            if not candidates:
                break
        return {
            name
            for name in candidates & filled
            if not any(f"{each}0" in versions[name] for each in versions[name])
        }

    def fields_before(self, coded: Sequence[Field]) -> list[Field]:
        """All of an export's fields. Where names clash, the codes' columns keep theirs."""
        own = [Field("id", key=True), *([Field("text")] if self._has_text else [])]
        coded = with_distinct_names(coded, own)
        others = [*map(Field, self._texts), *(Field(name, name in self._numeric) for name in self._columns)]
        return [*own, *with_distinct_names(others, [*own, *coded]), *coded]

    def chunks(self, width: int) -> Iterator[tuple[list[int], list[Part]]]:
        """Items' numbers, and their cells."""
        wanted: list[Any] = [Item.id, Item.text] if self._has_text else [Item.id]
        wanted += [Item.texts] if self._texts else []
        wanted += [Item.context, Item.meta] if self._columns else []
        for numbers, ids, *rest in self._read(wanted, width):
            columns: list[Iterable[Value]] = [ids]
            if self._has_text:
                columns.append(map(bytes.decode, rest.pop(0)))
            if self._texts:
                texts = merged(rest.pop(0))
                columns += [[each.get(name) for each in texts] for name in self._texts]
            objects = merged(*rest) if self._columns else []
            for name in self._columns:
                cells = _cells(objects, name)
                columns.append(map(_as_number, cells) if name in self._numeric else cells)
            yield numbers, list(zip(*columns, strict=True))

    def _read(self, wanted: Sequence[Any], width: int) -> Iterator[list[list[Any]]]:
        """Items' numbers, and then these columns."""
        size, project = sum(map(func.length, wanted[1:]), func.length(wanted[0])), self.project
        # Given a second upper bound, as in `items_of`, SQLite would scan on to it for every chunk.
        query = select(Item.number, *wanted).where(
            Item.project_pk == project.pk, not_withdrawn(project, Item.number)
        )
        return bounded(self.tx, query, size, project.item_count, width)


def _cells(objects: Sequence[dict[str, Any]], name: str) -> list[str | None]:
    values = [each.get(name) for each in objects]
    return [value if isinstance(value, str) or value is None else to_json(value) for value in values]


def _as_number(cell: str | None) -> float | None:
    return None if cell is None or is_missing(cell) else float(cell)
