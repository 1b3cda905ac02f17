"""Typed values as text, and text that a spreadsheet must not take for a formula."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

_LARGEST_WHOLE_FLOAT = 1e21

# Leading apostrophes count, so that guarding can be undone without doubt.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")
_MISSING = {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "#n/a", "#null!", ".", "-", "--", "–", "—"}
_NO_VALUE = {"nan", "NaN", "<NA>", "NaT"}
_FORMULA_ERRORS = {"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"}
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def as_text(value: object) -> str:
    """Write a typed value as its owner saw it: 3, not 3.0. NaN and its kin are blank, and a list is JSON."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float():
            is_whole = value.is_integer() and abs(value) < _LARGEST_WHOLE_FLOAT
            return str(int(value)) if is_whole else "" if math.isnan(value) else str(value)
        case bool():
            return "TRUE" if value else "FALSE"
        case int():
            return str(value)
        case list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
        case set() | frozenset():
            return as_text(sorted(map(as_text, value)))
        case bytes():
            return value.decode(errors="replace")
        case _ if hasattr(value, "tolist"):
            return as_text(value.tolist())
        case _ if str(value) in _NO_VALUE:
            return ""
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
        case _:
            return str(value)


def as_number(cell: str) -> float | None:
    """Read 0.5, 0,5 or 50%. None for anything else, and for 1,234, which could be either of two numbers."""
    text = (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()
    if "_" in text:
        # Python would read the code 1_2 as twelve.
        return None
    if "," in text and not _THOUSANDS.fullmatch(text):
        text = text.replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def is_missing(cell: str) -> bool:
    """Whether a cell says "no value", as R, pandas, SPSS, Excel or a typist would."""
    return cell.strip().casefold() in _MISSING


def is_formula_error(cell: str) -> bool:
    return cell in _FORMULA_ERRORS


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. A number such as -9 is safe as it is."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def guard_all(texts: Sequence[Any]) -> Sequence[Any]:
    """Guard a column of texts and Nones. Few need it, and they are found without a loop in Python."""
    guarded = {text: guard(text) for text in filter(_FORMULA.match, filter(None, texts))}
    return list(map(guarded.get, texts, texts)) if guarded else texts


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text
