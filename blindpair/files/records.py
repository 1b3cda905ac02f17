"""JSON and JSON Lines: each object is a row, and each key a column."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from blindpair.files.batches import batch_format, batch_table, is_batch_request
from blindpair.files.errors import FileError, FileLimitError
from blindpair.files.headers import named_apart, table_from_grid
from blindpair.files.limits import MAX_CELLS_IN_MEMORY
from blindpair.files.names import is_heading
from blindpair.files.table import Column, Row, Table, check_width
from blindpair.files.text import is_fence, lines

Records = Callable[[], Iterator[tuple[int, Any]]]

_MAX_DEPTH = 32
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def read_json(data: bytes, encoding: str, *, named_lines: bool = False) -> Table:
    """In a file whose name says JSON Lines, a lone line with an id is one record, whatever lists it holds."""

    def unfenced() -> Iterator[str]:
        return ("\n" if is_fence(line) else line for line in lines(data, encoding))

    def one_per_line() -> Iterator[tuple[int, Any]]:
        return ((number, _parse(line, number)) for number, line in enumerate(unfenced(), 1) if line.strip())

    opening = list(islice(filter(None, map(str.strip, unfenced())), 2))
    if len(opening) == 2 and opening[0].startswith("{") and opening[0].endswith("}"):
        table = _table(one_per_line, "jsonl")
    else:
        document = _parse("".join(unfenced()), 1)
        is_record = named_lines and isinstance(document, dict) and any(map(is_heading, document))
        records = [document] if is_record else _records_in(document)
        table = _table(lambda: enumerate(records, 1), "json")
    return replace(table, encoding=encoding)


def _parse(text: str, first_line: int) -> Any:
    # Each value follows one of these marks, so they can be counted before any takes up memory.
    if len(text) > MAX_CELLS_IN_MEMORY and sum(map(text.count, ",[{")) > MAX_CELLS_IN_MEMORY:
        raise FileLimitError(
            f"The JSON from line {first_line} has more than {MAX_CELLS_IN_MEMORY:,} values. "
            "Save it as JSON Lines, with one record on each line, or as CSV."
        )
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        mend = (
            "Put the records in one list, or each on one line with no comma after it."
            if error.msg == "Extra data"
            else "Look for single quotes, a comment, a comma too many, or a file that was cut short."
        )
        raise FileError(
            f"Line {first_line + error.lineno - 1} is not valid JSON: {error.msg} (character {error.colno}). "
            + mend
        ) from None
    except RecursionError:
        raise _too_deep(first_line) from None


def _records_in(document: Any) -> list[Any]:
    """The rows of a document, in any of the shapes that scripts and pandas write."""
    if not isinstance(document, dict) or batch_format(document):
        return document if isinstance(document, list) else [document]
    match document:
        case {"columns": [str(), *_] as names, "data": [list(), *_] as rows}:
            return [names, *rows]
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(lists) == 1:
        return lists[0]
    if lists:
        raise FileError("The JSON holds several lists of objects. Save the one that you want by itself.")
    if _is_keyed_by_id(document):
        return [
            {"id": key, **(value if isinstance(value, dict) else {"value": value})}
            for key, value in document.items()
        ]
    if values and all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        values = [[value[row] for row in values[0]] for value in values]
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _is_keyed_by_id(document: dict[str, Any]) -> bool:
    """As in {"r1": "price", "r2": "other"} or {"r1": {"text": "…"}}, whose keys are no columns' names."""
    if len(document) < 2 or any(map(is_heading, document)):
        return False
    return all(
        any(map(is_heading, value)) if isinstance(value, dict) else not isinstance(value, list)
        for value in document.values()
    )


def _table(records: Records, format: str) -> Table:
    _, first = next(records(), (0, None))
    if batch := batch_format(first):
        return batch_table(records, batch)
    if is_batch_request(first):
        raise FileError("This file holds a batch's requests. Download its results and use those.")
    if isinstance(first, list):
        return table_from_grid(lambda: (_listed(number, record) for number, record in records()), format)
    keys: dict[str, str] = {}
    for number, record in records():
        keys |= _flatten(record, number)
        check_width(len(keys))
    if not keys:
        raise FileError('The JSON has no records. It should be a list such as [{"id": "1", "text": "…"}].')

    def rows() -> Iterator[Row]:
        for number, record in records():
            cells = _flatten(record, number)
            yield number, [cells.get(name, "") for name in keys]

    return Table(named_apart([Column(name.strip()) for name in keys]), rows, format)


def _listed(number: int, record: Any) -> Row:
    return number, [_cell(value, number) for value in (record if isinstance(record, list) else [record])]


def _flatten(record: Any, number: int, prefix: str = "", depth: int = 0) -> dict[str, str]:
    """Cells by column name. A nested object gives columns such as `meta.region`; a bare value is a text."""
    if not isinstance(record, dict):
        return {"text": _cell(record, number)}
    if depth > _MAX_DEPTH:
        raise _too_deep(number)
    cells: dict[str, str] = {}
    for name, value in record.items():
        name = prefix + _cell(name, number)
        if isinstance(value, dict):
            cells |= _flatten(value, number, f"{name}.", depth + 1)
        else:
            cells[name] = _cell(value, number)
    return cells


def _cell(value: Any, number: int) -> str:
    if value is None:
        return ""
    try:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        text.encode()
    except UnicodeEncodeError:
        raise FileError(
            f"Row {number} holds half of a character (a lone \\ud… escape), as when an emoji is cut in two. "
            "Remove it."
        ) from None
    except RecursionError:
        raise _too_deep(number) from None
    return text


def _too_deep(number: int) -> FileLimitError:
    return FileLimitError(f"Row {number} is nested more than {_MAX_DEPTH} deep. Flatten it.")
