"""What every import shares: reading the file, gathering its problems, and dry runs."""

import hashlib
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy.orm import Session

from app.access.callers import Caller
from app.changes.batches import Batch, open_batch, project_lock
from app.db.database import Database
from app.items.service import known_numbers
from app.models import Project
from blindpair.errors import Conflict, Invalid
from blindpair.files import names
from blindpair.files.errors import Ambiguous, FileLimitError
from blindpair.files.reading import is_about_items, read_table
from blindpair.files.strays import left_out, without_strays
from blindpair.files.table import Table, ignore_row
from blindpair.schemas.fields import Alternative
from blindpair.schemas.imports import CodeframePreview
from blindpair.schemas.ratings import Identified, LayoutOptions, Reading
from blindpair.schemas.uploads import FileColumn, FileRead, FileRow, Report, RowProblem
from blindpair.wording import quoted

MOST_PROBLEMS = 1_000
_PROBLEMS_IN_A_MESSAGE = 5
_ROWS_SHOWN = 10
_CHARACTERS_SHOWN = 300
_DIGITS = re.compile(r"\d+")


def as_read(cell: str) -> str:
    """A cell without what saving it again may change: line ends, outer space, the form of its accents."""
    return unicodedata.normalize("NFC", cell).replace("\r\n", "\n").replace("\r", "\n").strip()


@dataclass
class Upload:
    name: str
    data: bytes
    table: Table
    strays: Counter[str]
    """How many rows were left out of the table, by reason."""
    doubts: list[str]
    """What the reader had to decide, and may have got wrong."""
    _earlier_stem: str | None = None

    def made_id(self, row: int) -> str:
        """The same however this file is saved, and different for a second wave."""
        if self._earlier_stem:
            return f"{self._earlier_stem}-{row}"
        stem, rows = self._content
        # The first item is 2, as it is in a spreadsheet with one header row.
        return f"{stem}-{bisect_left(rows, row) + 2}"

    @cached_property
    def _content(self) -> tuple[str, list[int]]:
        digest, rows = hashlib.sha256(), []
        for row, cells in without_strays(self.table)[0].rows(ignore_row):
            digest.update("\x1f".join([*filter(None, map(as_read, cells)), "\x1e"]).encode())
            rows.append(row)
        return digest.hexdigest()[:10], rows

    def keep_earlier_ids(self, tx: Session, project: Project) -> None:
        """A database of format 0001 has ids that were made from a file's bytes. That file keeps them."""
        stem = hashlib.sha256(self.data + (self.table.sheet or "").encode()).hexdigest()[:10]
        if known_numbers(tx, project, [f"{stem}-{row}" for row, _ in self.table.head], project.item_count):
            self._earlier_stem = stem

    def item_id(self, row: int, cells: list[str], id_column: int | None) -> str:
        return self.made_id(row) if id_column is None else cells[id_column].strip()

    def describe(self) -> FileRead:
        table = self.table
        return FileRead(
            format=table.format,
            encoding=table.encoding,
            separator=table.separator,
            sheet=table.sheet,
            sheets=list(table.sheets),
            title_rows=table.title_rows,
            header_rows=table.header_rows,
            columns=[FileColumn.model_validate(column) for column in table.columns],
            first_rows=[
                FileRow(
                    row=row,
                    cells=[
                        cell[:_CHARACTERS_SHOWN] + "…" * (len(cell) > _CHARACTERS_SHOWN) for cell in cells
                    ],
                )
                for row, cells in table.head[:_ROWS_SHOWN]
            ],
        )


def read_upload(data: bytes, filename: str, reading: Reading) -> Upload:
    suits = _is_codeframe if isinstance(reading, CodeframePreview) else is_about_items
    header = not (isinstance(reading, LayoutOptions) and reading.header is False)
    table = read_table(
        data, filename, encoding=reading.encoding, sheet=reading.sheet, header=header, suits=suits
    )
    doubts = list(_doubts(data, table, reading))
    strays: Counter[str] = Counter()
    # The reader of ratings sets its own aside, and a code may well be called Total.
    if isinstance(reading, Identified) and not isinstance(reading, LayoutOptions) and not reading.all_rows:
        table, strays = without_strays(table)
    return Upload(filename, data, table, strays, doubts)


def _is_codeframe(table: Table) -> bool:
    return bool(table.usual((*names.CODE_ID, *names.CODE_LABEL))) and not table.usual(names.TEXT[:2])


def _doubts(data: bytes, table: Table, reading: Reading) -> Iterator[str]:
    if len(table.sheets) > 1 and not reading.sheet:
        yield f"The sheet {quoted([table.sheet or ''])} was read, of {quoted(table.sheets)}."
    guessed = table.format != "sav" and not reading.encoding and table.encoding
    if guessed and not guessed.startswith("utf") and not data.isascii():
        yield f"The file was read as {guessed}. If its letters look wrong, name its encoding."
    if isinstance(reading, LayoutOptions):
        return
    if table.header_rows == 1 and not is_about_items(table) and _starts_with_data(table):
        yield "The first row was read as the header, but looks like data. If it is, put a header above it."


def _starts_with_data(table: Table) -> bool:
    """Whether the first name is a lone answer, or an id like the one below it: R1 above R2."""
    name = table.names[0]
    if len(table.columns) == 1:
        return " " in name and "?" not in name
    shape = _DIGITS.sub("0", name)
    return name.isdecimal() or ("0" in shape and shape in (_DIGITS.sub("0", c) for c in table.filled(0)[:1]))


class _Stop(Exception):
    """Leaves a dry run's last transaction, or a file that has too many problems to go on with."""


class Checks:
    """Gathers problems in a report. A dry run returns them; a real import is refused for them."""

    def __init__(self, upload: Upload, report: Report, *, dry_run: bool) -> None:
        self.report = report
        self.dry_run = dry_run
        self.bad_rows: set[int] = set()
        self._conflicts = 0
        self._strays = upload.strays
        report.warnings += upload.doubts

    def warn(self, message: str) -> None:
        self.report.warnings.append(message)

    def problem(self, row: int, message: str) -> None:
        self.bad_rows.add(row)
        self.report.problems.append(RowProblem(row=row, message=message))
        if len(self.report.problems) >= MOST_PROBLEMS:
            self.stop_at_problems()

    def conflict(self, row: int, message: str) -> None:
        """A row that is sound, but whose id is already used for something else."""
        self._conflicts += 1
        self.problem(row, message)

    def stop_at_problems(self) -> None:
        problems = self.report.problems
        if not problems:
            return
        problems.sort(key=lambda problem: problem.row or 0)
        if self.dry_run:
            raise _Stop
        shown = [f"Row {problem.row}: {problem.message}" for problem in problems[:_PROBLEMS_IN_A_MESSAGE]]
        if len(problems) > len(shown):
            shown.append("There are more problems, which a dry run lists.")
        refusal = Conflict if self._conflicts == len(problems) else Invalid
        raise refusal(" ".join([*shown, "Nothing was stored."]), field="file")

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            with suppress(_Stop):
                yield
        except (Invalid, Conflict) as error:
            if not self.dry_run or isinstance(error, FileLimitError):
                raise
            if isinstance(error, Ambiguous):
                self.report.readings = [
                    Alternative(text=text, fields=dict(own)) for text, own in error.readings
                ]
            message = error.cause if isinstance(error, Ambiguous) else error.detail
            self.report.problems.insert(0, RowProblem(row=None, message=message))
        self.report.warnings += left_out(self._strays)
        self.report.stored = not self.dry_run

    @contextmanager
    def batch(self, db: Database, caller: Caller) -> Iterator[Batch]:
        """A dry run is the real import, hidden and then removed, so that the two cannot disagree."""

        def last_step(_tx: Session, _project: Project) -> None:
            if self.dry_run:
                raise _Stop

        try:
            with open_batch(db, caller.project_pk, caller.name) as batch:
                yield batch
                self.stop_at_problems()
                batch.last_steps.append(last_step)
        except (_Stop, Invalid, Conflict):
            # Taking the lock removes the hidden rows.
            with project_lock(db, caller.project_pk):
                raise
