"""The one reader: any supported file as a table."""

from collections.abc import Callable
from pathlib import PurePath

from app.tabular import names
from app.tabular.delimited import read_delimited
from app.tabular.errors import FileError
from app.tabular.records import read_json
from app.tabular.spss import read_sav
from app.tabular.table import Table
from app.tabular.text import detect_encoding, lines
from app.tabular.workbook import read_workbook

_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (xls) or a workbook with a password",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "a Parquet file",
    b"<stata_dta>": "a Stata file",
}


def is_about_items(table: Table) -> bool:
    return bool(table.usual((*names.ID, *names.TEXT, *names.RATER))) and not table.usual(names.DEFINITION[:1])


def read_table(
    data: bytes,
    filename: str,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    suits: Callable[[Table], bool] = is_about_items,
) -> Table:
    """Read CSV, TSV, xlsx, JSON, JSON Lines, SPSS or a batch's results. The content decides which.

    With no `sheet`, a workbook gives the first that `suits`, or else the first that holds a table.
    """
    if not data:
        raise FileError("The file is empty. Export it again.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, sheet, suits)
    if data.startswith((b"$FL2", b"$FL3")):
        return read_sav(data, encoding)
    for signature, kind in _NOT_READ.items():
        if data.startswith(signature):
            raise FileError(f"This file is {kind}. Save it as CSV, or as xlsx with no password.")
    encoding = encoding or detect_encoding(data)
    table = (read_json if _is_json(data, filename, encoding) else read_delimited)(data, encoding)
    if data.count(b"\n") > table.most_rows:
        table.check_length()
    return table


def _is_json(data: bytes, filename: str, encoding: str) -> bool:
    suffix = PurePath(filename).suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson"):
        return True
    first = next(filter(None, map(str.lstrip, lines(data, encoding))), "")
    return first.startswith('{"') or (suffix not in (".csv", ".tsv") and first.startswith(("{", "[")))
