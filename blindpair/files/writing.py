"""Rows as a file, in constant memory but for SPSS."""

import codecs
import csv
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, count
from types import SimpleNamespace
from typing import IO, Any, NamedTuple

import numpy as np
from more_itertools import constrained_batches, split_into
from pydantic_core import to_json

from blindpair import limits
from blindpair.files.cells import guard_all
from blindpair.files.errors import FileError, needs_extra
from blindpair.files.fields import Chunk, Field, Part, Value, cells_that_fit
from blindpair.files.spss import write_sav
from blindpair.schemas.exports import Format
from blindpair.wording import quoted

MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
    "sav": "application/x-spss-sav",
}
_EXCEL_ROWS = 1_048_576
_EXCEL_COLUMNS = 16_384
_EXCEL_CELL_LENGTH = 32_767
_ROW_GROUP_BYTES = 4 * limits.MEGABYTE


class Written(NamedTuple):
    file: IO[bytes]
    """Temporary, and ready to be read. Closing it removes it."""
    notice: str | None
    """What the format could not hold exactly."""


def write_file(fields: Sequence[Field], chunks: Iterable[Chunk], format: Format) -> Written:
    altered: set[str] = set()
    writers: dict[Format, Callable[[IO[bytes], Sequence[Field], Iterable[Chunk]], None]] = {
        "csv": partial(_write_csv, altered=altered),
        "xlsx": _write_xlsx,
        "jsonl": _write_json_lines,
        "parquet": _write_parquet,
        "sav": write_sav,
    }
    with ExitStack() as unless_written:
        file = unless_written.enter_context(tempfile.TemporaryFile())
        writers[format](file, fields, (chunk for chunk in chunks if chunk[0]))
        file.seek(0)
        unless_written.pop_all()
    notice = (
        f"Ids or codes in {quoted(sorted(altered))} begin with =, +, - or @, so the CSV has an apostrophe "
        "before them, to stop a spreadsheet from running them. Joins in pandas or R will miss those rows: "
        "for exact cells, export xlsx, Parquet or JSON Lines."
    )
    return Written(file, notice if altered else None)


def _lines(
    fields: Sequence[Field], chunk: Chunk, encode: Callable[[Sequence[Field], Collection[Part]], list[bytes]]
) -> Iterator[bytes]:
    """Each row's encoded parts, with commas between them."""
    blocks = []
    for own, parts in zip(split_into(fields, [len(block[0]) for block in chunk]), chunk, strict=True):
        # Hashing a part is most of this work, so it is done once: to find the first row that has it.
        first_row: dict[Part, int] = {}
        same_as = list(map(first_row.setdefault, parts, count()))
        encoded = dict(zip(first_row.values(), encode(own, first_row.keys()), strict=True))
        blocks.append(map(encoded.__getitem__, same_as))
    return map(b",".join, zip(*blocks, strict=True))


def _write_csv(file: IO[bytes], fields: Sequence[Field], chunks: Iterable[Chunk], altered: set[str]) -> None:
    encode = partial(_as_csv, altered=altered)
    [header] = encode([Field(field.name) for field in fields], [tuple(field.name for field in fields)])
    # Without the byte-order mark, Excel reads UTF-8 as the computer's own legacy encoding.
    file.write(codecs.BOM_UTF8 + header + b"\r\n")
    for chunk in chunks:
        file.write(b"\r\n".join(_lines(fields, chunk, encode)) + b"\r\n")


def _as_csv(fields: Sequence[Field], parts: Collection[Part], altered: set[str]) -> list[bytes]:
    columns = []
    for field, cells in zip(fields, zip(*parts, strict=True), strict=True):
        columns.append(cells if field.numeric else guard_all(cells))
        if (field.key or field.codes) and tuple(columns[-1]) != cells:
            altered.add(field.name)
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(zip(*columns, strict=True))
    return [line.removesuffix("\r\n").encode() for line in lines]


def _write_json_lines(file: IO[bytes], fields: Sequence[Field], chunks: Iterable[Chunk]) -> None:
    for chunk in chunks:
        file.write(b"{%b}\n" % b"}\n{".join(_lines(fields, chunk, _as_json_members)))


def _as_json_members(fields: Sequence[Field], parts: Collection[Part]) -> list[bytes]:
    """A column at a time, which takes half as long as an object at a time."""
    template = b",".join(to_json(field.name).replace(b"%", b"%%") + b":%b" for field in fields)
    # An indented list has a line for each value, and no value holds a bare line break.
    columns = [to_json(cells, indent=0)[2:-2].split(b",\n") for cells in zip(*parts, strict=True)]
    return [template % cells for cells in zip(*columns, strict=True)]


def _write_parquet(file: IO[bytes], fields: Sequence[Field], chunks: Iterable[Chunk]) -> None:
    try:
        import pyarrow.parquet
    except ImportError:
        raise needs_extra("Parquet", "parquet") from None
    schema = pyarrow.schema((f.name, pyarrow.float64() if f.numeric else pyarrow.string()) for f in fields)

    def array(field: Field, cells: Sequence[Any]) -> Any:
        # Given Python's own values, pyarrow would load pandas, which takes more memory than the export does.
        buffers = list(map(pyarrow.py_buffer, _arrow_buffers(field, cells)))
        return pyarrow.Array.from_buffers(
            pyarrow.float64() if field.numeric else pyarrow.string(), len(cells), buffers
        )

    def batch(chunk: Chunk) -> Any:
        columns = (cells for block in chunk for cells in zip(*block, strict=True))
        return pyarrow.RecordBatch.from_arrays(list(map(array, fields, columns)), schema=schema)

    groups = constrained_batches(
        map(batch, chunks), _ROW_GROUP_BYTES, get_len=lambda b: b.nbytes, strict=False
    )
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for group in groups:
            writer.write_table(pyarrow.Table.from_batches(group))


def _arrow_buffers(field: Field, cells: Sequence[Any]) -> list[Any]:
    """Arrow's layout: which cells are filled, then the numbers, or the texts' ends and bytes."""
    filled = np.packbits([cell is not None for cell in cells], bitorder="little")
    if field.numeric:
        return [filled, np.array(cells, np.float64)]
    texts = [(cell or "").encode() for cell in cells]
    return [filled, np.cumsum([0, *map(len, texts)], dtype=np.int32), b"".join(texts)]


def _write_xlsx(file: IO[bytes], fields: Sequence[Field], chunks: Iterable[Chunk]) -> None:
    import xlsxwriter

    if len(fields) > _EXCEL_COLUMNS:
        raise FileError(
            f"The export has {len(fields):,} columns, and Excel holds {_EXCEL_COLUMNS:,}. Export CSV instead."
        )
    header: Chunk = [[tuple(field.name for field in fields)]]
    rows = cells_that_fit(fields, chain([header], chunks), _utf16_length, _EXCEL_CELL_LENGTH, "Excel")
    with (
        tempfile.TemporaryDirectory(prefix="blindpair-") as folder,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as workbook,
    ):
        sheet = workbook.add_worksheet("Data")
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if number == _EXCEL_ROWS:
                raise FileError(f"Excel holds {_EXCEL_ROWS:,} rows at most. Export CSV or Parquet instead.")
            for column, value in enumerate(row):
                # XlsxWriter tells of a cell that it dropped or cut only by what it returns.
                if _write_cell(sheet, number, column, value):
                    where = f"{quoted([fields[column].name])} of {quoted([str(row[0])])}"
                    raise FileError(f"Excel cannot hold the {where}. Export CSV or Parquet instead.")


def _write_cell(sheet: Any, row: int, column: int, value: Value) -> Any:
    if isinstance(value, int | float):
        return sheet.write_number(row, column, value)
    if value and value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would copy this text into the sheet as markup.
        return sheet.write_rich_string(row, column, value[0], value[1], value[2:])
    return value and sheet.write_string(row, column, value)


def _utf16_length(text: str) -> int:
    """Excel counts an emoji as two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
