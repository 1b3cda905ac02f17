"""SPSS .sav files, in and out, with pyreadstat from the `spss` extra."""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from blindpair.files.cells import as_text
from blindpair.files.errors import FileError, FileLimitError, needs_extra
from blindpair.files.fields import Chunk, Field, Value, cells_that_fit
from blindpair.files.headers import named_apart
from blindpair.files.limits import MAX_CELLS_IN_MEMORY
from blindpair.files.table import Column, Row, Table
from blindpair.wording import quoted

_MAX_STRING_BYTES = 32_767
_MAX_VALUE_LABEL_BYTES = 120
_MAX_VARIABLE_LABEL_BYTES = 255
_NAME_LENGTH = 56
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def _library() -> Any:
    try:
        import pyreadstat
    except ImportError:
        raise needs_extra("SPSS", "spss") from None
    return pyreadstat


def read_sav(data: bytes, encoding: str | None) -> Table:
    """Cells show value labels, as SPSS does. User-missing values are blank."""
    library = _library()
    options = {"output_format": "dict", "encoding": encoding}
    try:
        _, about = library.read_sav(io.BytesIO(data), metadataonly=True, **options)
        if (about.number_rows or 0) * about.number_columns > MAX_CELLS_IN_MEMORY:
            raise FileLimitError(
                f"The SPSS file has more than {MAX_CELLS_IN_MEMORY:,} cells. Save fewer variables."
            )
        variables, about = library.read_sav(io.BytesIO(data), **options)
    except (library.ReadstatError, library.PyreadstatError, UnicodeError, OverflowError) as error:
        raise FileError(
            f"The SPSS file cannot be read ({error}). Save it again, or name its encoding."
        ) from None
    shown = [_shown_labels(about.variable_value_labels.get(name, {})) for name in variables]
    wording = [label or "" for label in about.column_labels]
    # In our own exports, each label is the column's name from before it was made fit for SPSS.
    names = wording if _variable_names(wording) == list(variables) and all(wording) else list(variables)
    columns = [
        Column(name, label if label != name else "", values={t: as_text(v) for v, t in labels.items()})
        for name, label, labels in zip(names, wording, shown, strict=True)
    ]

    def rows() -> Iterator[Row]:
        for number, values in enumerate(zip(*variables.values(), strict=True), 1):
            cells = zip(values, shown, strict=True)
            yield number, [labels.get(value) or as_text(value) for value, labels in cells]

    return Table(named_apart(columns), rows, "sav", encoding=about.file_encoding)


def _shown_labels(labels: Mapping[Any, str]) -> Mapping[Any, str]:
    """Labels that two values share would merge them, so such a variable shows its values."""
    return labels if len(set(labels.values())) == len(labels) else {}


def write_sav(file: IO[bytes], fields: Sequence[Field], chunks: Iterable[Chunk]) -> None:
    """pyreadstat takes only a whole table, and writes only to a path."""
    library = _library()
    import pandas

    checked = cells_that_fit(fields, chunks, lambda text: len(text.encode()), _MAX_STRING_BYTES, "SPSS")
    columns = list(zip(*checked, strict=True)) or [() for _ in fields]
    variables, value_labels = {}, {}
    names = _variable_names([field.name for field in fields])
    for name, field, values in zip(names, fields, columns, strict=True):
        if field.codes:
            numbers = _code_numbers(list(field.codes))
            value_labels[name] = {numbers[code]: _value_label(code, field.codes) for code in field.codes}
            variables[name] = pandas.Series([numbers.get(value) for value in values], dtype=float)
        elif field.numeric:
            variables[name] = pandas.Series(values, dtype=float)
        else:
            # An SPSS string ends at its first NUL.
            texts = [as_text(value).replace("\0", "\ufffd") for value in values]
            variables[name] = pandas.Series(texts, dtype=object)
    with tempfile.TemporaryDirectory(prefix="blindpair-") as folder:
        path = Path(folder, "export.sav")
        try:
            library.write_sav(
                pandas.DataFrame(variables),
                path,
                column_labels=[_cut(field.name, _MAX_VARIABLE_LABEL_BYTES) for field in fields],
                variable_value_labels=value_labels,
                row_compress=True,
            )
        except (library.ReadstatError, library.PyreadstatError) as error:
            raise FileError(f"SPSS cannot hold {quoted(names)} ({error}). Export CSV instead.") from None
        file.write(path.read_bytes())


def _code_numbers(codes: list[str]) -> dict[Value, int]:
    """Codes that are all whole numbers keep them. Others are numbered in the codeframe's order."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", code) for code in codes):
        return {code: int(code) for code in codes}
    return {code: number for number, code in enumerate(codes, 1)}


def _value_label(code: str, labels: Mapping[str, str]) -> str:
    """A label that SPSS would cut short could not be matched on import, so the code's id stands in."""
    fits = len(labels[code].encode()) <= _MAX_VALUE_LABEL_BYTES
    return labels[code] if fits else _cut(code, _MAX_VALUE_LABEL_BYTES)


def _variable_names(headings: Sequence[str]) -> list[str]:
    """Names that SPSS accepts. The column's own name is kept as the variable's label."""
    names: dict[str, str] = {}
    for position, heading in enumerate(headings, 1):
        name = re.sub(r"[^A-Za-z0-9]+", "_", heading)[:_NAME_LENGTH].strip("_")
        if not name[:1].isalpha() or name.lower() in _RESERVED:
            name = f"v{name or position}"
        while name.lower() in names:
            name = f"{name}_{position}"
        names[name.lower()] = name
    return list(names.values())


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
