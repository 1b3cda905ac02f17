"""What an upload, a dry run or a preview says about a file."""

from collections.abc import Iterator
from typing import Literal

from blindpair.display import Block
from blindpair.files.errors import as_fields
from blindpair.files.multicode import Layout
from blindpair.schemas.fields import Alternative, Reply
from blindpair.schemas.items import MetaChanged
from blindpair.schemas.projects import Format, Question
from blindpair.schemas.ratings import AgreementOut
from blindpair.schemas.runs import LabelsStored
from blindpair.wording import counted, quoted

_MOST_PROBLEMS = 50


class FileColumn(Reply):
    name: str
    label: str
    """The question's wording, where a survey tool exported it."""


class FileRow(Reply):
    row: int
    cells: list[str]


class FileRead(Reply):
    format: str
    """csv, tsv, xlsx, json, jsonl, parquet, sav, or a provider's results, such as openai-batch."""
    encoding: str | None
    separator: str | None
    sheet: str | None
    sheets: list[str]
    title_rows: int
    header_rows: int
    columns: list[FileColumn]
    first_rows: list[FileRow]
    """Up to ten, with long cells cut short."""


class RowProblem(Reply):
    row: int | None
    """As a spreadsheet numbers it. Null for a problem with the columns or the whole file."""
    message: str

    @property
    def text(self) -> str:
        return f"{'Problem' if self.row is None else f'Row {self.row}'}: {self.message}"


class Report(Reply):
    stored: bool = False
    """False for a dry run or a preview."""
    file: FileRead
    problems: list[RowProblem] = []
    """Any of these stops the import. Checking ends at 1,000."""
    readings: list[Alternative] = []
    """Where the first problem is that several readings fit the file: each, with the fields that choose it."""
    warnings: list[str] = []
    """What was left out, and what the reader had to decide."""

    def outline(self) -> Iterator[Block]:
        file = self.file
        facts = [
            file.format,
            None if file.encoding == "ascii" else file.encoding,
            file.sheet and f"sheet {quoted([file.sheet])}",
        ]
        columns = quoted((column.name for column in file.columns), 20)
        yield f"Read as {', '.join(filter(None, facts))}, with the columns {columns}."
        if not self.problems:
            yield from self.findings()
        yield from (f"Warning: {warning}" for warning in self.warnings)
        yield from (problem.text for problem in self.problems[:_MOST_PROBLEMS])
        if len(self.problems) > _MOST_PROBLEMS:
            yield f"And {len(self.problems) - _MOST_PROBLEMS:,} more, which the JSON lists."
        yield from (f"Choose {as_fields(each.fields)} if {each.text}." for each in self.readings)
        yield "Stored." if self.stored else "Nothing was stored."

    def findings(self) -> Iterator[Block]:
        """What the file came to, if it has no problems."""
        yield from ()


class LabelColumns(Reply):
    question: str | None
    """Null where a column of the file gives each row's question."""
    columns: list[str]
    layout: Layout
    confidence: str | None
    rationale: str | None


class ChosenColumns(Reply):
    id: str | None = None
    """Null where ids are made from the row numbers."""
    text: str | None = None
    texts: list[str] = []
    """Several open ends, or the two sides of a pair."""
    context: list[str] = []
    meta: list[str] = []
    labels: list[LabelColumns] = []

    def outline(self) -> Iterator[str]:
        yield f"Ids: {quoted([self.id]) if self.id else 'made from the row numbers'}"
        roles: dict[str, list[str | None]] = {
            "Texts": [self.text, *self.texts],
            "Shown to coders": [*self.context],
            "Hidden from coders": [*self.meta],
        }
        for each in self.labels:
            of = f" for {quoted([each.question])}" if each.question else ""
            roles.setdefault(f"Codes{of}", []).extend(each.columns)
            roles |= {f"Confidences{of}": [each.confidence], f"Rationales{of}": [each.rationale]}
        yield from (f"{role}: {quoted(filter(None, names))}" for role, names in roles.items() if any(names))


class Candidates(Reply):
    """The columns to offer, where the choice was left open or was wrong."""

    id: list[str] = []
    text: list[str] = []
    label: list[str] = []
    cluster: list[str] = []
    """Those whose values make many small groups, as users and documents do."""


class LabelsReport(Report):
    columns: ChosenColumns = ChosenColumns()
    candidates: Candidates = Candidates()
    run: str | None = None
    labels: LabelsStored | None = None

    def findings(self) -> Iterator[Block]:
        yield from self.columns.outline()
        yield from self.labels.outline() if self.labels else ()


class ItemsReport(LabelsReport):
    added: int = 0
    unchanged: int = 0
    """Rows that repeat a stored item or an earlier row."""
    blank: int = 0
    """Rows with no text, which are left out."""

    def findings(self) -> Iterator[Block]:
        yield from super().findings()
        yield f"Items: {self.added:,} new, {self.unchanged:,} unchanged, {self.blank:,} blank."


class PreviewReport(ItemsReport):
    questions: list[Question] = []
    """Proposed from the label columns, ready for POST /api/projects."""
    code_counts: dict[str, dict[str, int]] = {}
    """By question, how many labels have each code."""
    withheld: dict[str, list[str]] = {}
    """By question, labels that look like marks of a failure. They are proposed as no codes."""
    format: Format = "plain"

    def findings(self) -> Iterator[Block]:
        yield from (question.summary() for question in self.questions)
        yield from super().findings()


class ColumnsReport(Report):
    columns: ChosenColumns = ChosenColumns()
    candidates: Candidates = Candidates()
    changed: MetaChanged | None = None

    def findings(self) -> Iterator[Block]:
        yield from self.columns.outline()
        yield from self.changed.outline() if self.changed else ()


class CodeframeReport(Report):
    columns: dict[str, str] = {}
    """The column that was read for each of: question, prompt, kind, code, label, definition, examples, net,
    exclusive."""
    questions: list[Question] = []
    """In a project, the whole codeframe after the change."""
    change: Literal["none", "corrected", "new_version"] | None = None
    version: int | None = None

    def findings(self) -> Iterator[Block]:
        yield from (question.summary() for question in self.questions)
        if self.change:
            changes = {"none": "no change", "corrected": "labels corrected", "new_version": "a new version"}
            yield f"Codeframe version {self.version}: {changes[self.change]}."


class AnswersReport(Report):
    sample: str
    columns: ChosenColumns = ChosenColumns()
    items: int = 0
    double_coded: int = 0
    coders: dict[str, int] = {}
    """How many items each coder answered."""
    strata: int = 0
    layout: str = ""
    not_random: bool = False
    """The run's labels show that the items are no random sample. See `picked_by_labels`."""

    def findings(self) -> Iterator[Block]:
        yield self.layout
        yield (
            f"Sample {quoted([self.sample])}: {counted(self.items, 'item')}, {self.double_coded:,} "
            f"double-coded, answered by {quoted(self.coders)}. They are marked as not verified blind."
        )


class RatingsReport(Report):
    results: dict[str, AgreementOut] = {}
    """By question. A table that names none has the one question ""."""
    layout: str = ""

    def findings(self) -> Iterator[Block]:
        for question, result in self.results.items():
            yield from [f"Question: {question}"] if question else []
            yield from result.outline()
