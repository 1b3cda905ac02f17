"""Rows as a file, a chunk at a time."""

import csv
import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal

from more_itertools import chunked
from pydantic_core import to_json

from app.tabular.cells import guard
from app.tabular.errors import FileError
from app.tabular.fields import Field, Value, check_lengths
from app.tabular.spss import write_sav

Format = Literal["csv", "xlsx", "jsonl", "sav"]
Rows = Iterable[Sequence[Value]]

MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
    "sav": "application/x-spss-sav",
}
_CHUNK_ROWS = 2000
_CHUNK_BYTES = 1 << 18
_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_LENGTH = 32_767


def write_table(fields: Sequence[Field], rows: Rows, format: Format) -> Iterator[bytes]:
    """Yield the file's bytes. Whatever a format cannot hold is refused before the first chunk."""
    if format == "csv":
        return _csv(fields, rows)
    if format == "jsonl":
        return _json_lines(fields, rows)
    return _through_file(_write_xlsx if format == "xlsx" else write_sav, fields, rows)


def _csv(fields: Sequence[Field], rows: Rows) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads UTF-8 as the computer's own legacy encoding.
    mark = "\ufeff"
    for chunk in chunked(chain([[field.name for field in fields]], rows), _CHUNK_ROWS):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(
            [guard(value) if isinstance(value, str) else value for value in row] for row in chunk
        )
        yield (mark + buffer.getvalue()).encode()
        mark = ""


def _json_lines(fields: Sequence[Field], rows: Rows) -> Iterator[bytes]:
    names = [field.name for field in fields]
    for chunk in chunked(rows, _CHUNK_ROWS):
        yield b"".join(to_json(dict(zip(names, row, strict=True))) + b"\n" for row in chunk)


def _through_file(
    write: Callable[[Path, Sequence[Field], Rows], None], fields: Sequence[Field], rows: Rows
) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory(prefix="blindpair-") as folder:
        path = Path(folder, "export")
        write(path, fields, rows)
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk


def _write_xlsx(path: Path, fields: Sequence[Field], rows: Rows) -> None:
    import xlsxwriter

    checked = check_lengths(fields, rows, len, _EXCEL_CELL_LENGTH, "Excel")
    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as workbook:
        sheet = workbook.add_worksheet("Data")
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain([[field.name for field in fields]], checked)):
            if number == _EXCEL_ROWS:
                raise FileError(f"Excel holds {_EXCEL_ROWS:,} rows at most. Export CSV instead.")
            for column, value in enumerate(row):
                if isinstance(value, int | float):
                    sheet.write_number(number, column, value)
                elif value and value.startswith("<r>") and value.endswith("</r>"):
                    # XlsxWriter would copy this text into the sheet as markup.
                    sheet.write_rich_string(number, column, value[0], value[1], value[2:])
                elif value:
                    sheet.write_string(number, column, value)
