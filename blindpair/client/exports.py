"""Fetching an export or an annex, as a file or as a data frame."""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, get_args
from urllib.parse import unquote

from pydantic_core import from_json

from blindpair import schemas
from blindpair.client.transport import Address
from blindpair.errors import Conflict, Invalid
from blindpair.results import Library, frame_library, to_frame
from blindpair.schemas.exports import NOTICE_HEADER, Format

File = str | os.PathLike[str]

TABLES = {f".{format}": format for format in get_args(Format)}
ANNEXES = {".md": "markdown", ".html": "html", ".json": "json"}


def refuse_unblinding(cost: "schemas.validation.RevealCost") -> None:
    if cost.unblinds:
        raise Conflict(f"{cost.text} To go ahead all the same, pass unblind=True.", field="unblind")


def export(address: Address, file: File | None, library: Library | None = None, **query: Any) -> Any:
    """Write the file and return its path, or with no file return a frame."""
    if file is not None:
        return save(address, file, TABLES, **query)
    # An export is logged as a reveal, so what is plainly wrong is refused before asking for one.
    library = frame_library(library)
    with fetched(address, format="jsonl", **query) as lines:
        return to_frame([from_json(line) for line in lines], library)


def save(address: Address, file: File, formats: Mapping[str, str], **query: Any) -> Path:
    path = Path(file)
    with fetched(address, format=format_of(path, formats), **query) as whole, path.open("wb") as out:
        shutil.copyfileobj(whole, out)
    return path


def format_of(path: Path, formats: Mapping[str, str]) -> str:
    """Refuse a file that cannot be written, before an export is logged as a reveal for its sake."""
    if path.suffix.lower() not in formats:
        raise Invalid(f"The file's name must end in one of {', '.join(formats)}.")
    if not path.parent.is_dir():
        raise Invalid("The file's folder does not exist. Create it first.")
    is_new = not os.path.lexists(path)
    path.open("ab").close()
    if is_new:
        path.unlink()
    return formats[path.suffix.lower()]


@contextmanager
def fetched(address: Address, **query: Any) -> Iterator[IO[bytes]]:
    """The whole download, so that one that breaks off never replaces a file or passes for complete."""
    with tempfile.TemporaryFile() as whole:
        if notice := address.download(whole, **query).get(NOTICE_HEADER):
            warnings.warn(unquote(notice), stacklevel=1)
        whole.seek(0)
        yield whole
