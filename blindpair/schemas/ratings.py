"""What a user may state about a table of ratings, and what was read from it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from blindpair import limits
from blindpair.display import Block
from blindpair.schemas.agreement import RatingsAgreement
from blindpair.schemas.fields import Body, Name, Note, Reply
from blindpair.wording import counted, quoted

Shape = Literal["wide", "long", "rows", "counts"]
Scale = Literal["nominal", "ordinal", "interval", "ratio", "multiple"]
ColumnName = Note
Names = Annotated[list[Note], Field(max_length=limits.CODES)]


class Reading(Body):
    encoding: Name | None = None
    """Such as utf-8 or windows-1252. Detected, if left out."""
    sheet: Name | None = None
    """A workbook's sheet. The first that suits the upload, if left out."""


class Identified(Reading):
    id_column: ColumnName | None = None
    """The column of the items' ids. If left out, one with a name such as id, item or ResponseId."""
    make_ids: bool = False
    """Take each row for an item of its own, as happens where there is no id column."""
    all_rows: bool = False
    """Keep the rows that look like previews, rejected work, totals or footnotes."""


class LayoutOptions(Identified):
    """Whatever is stated wins. The rest is proposed from the table, if only one reading fits it."""

    shape: Shape | None = None
    """A column for each rater (wide), a row for each rating (long), a row for each rater (rows), or a
    column for each code with how many raters gave it (counts)."""
    header: bool | None = None
    """Whether the first row names the columns."""
    question_column: ColumnName | None = None
    label_columns: Names = []
    """In a long table. Several hold one answer: a column for each mention, or for each code."""
    missing: Names = []
    """What else stands for no rating, such as -99."""
    stratum_column: ColumnName | None = None
    population_column: ColumnName | None = None
    """Each stratum's size in the population."""
    weight_column: ColumnName | None = None
    """How many items of the population each one stands for."""
    unweighted: bool = False
    """Ignore the table's strata and weights."""


class RatingsOptions(LayoutOptions):
    raters: Names = []
    """The only raters to read."""
    rater_column: ColumnName | None = None
    question: Name | None = None
    """The only question to read."""
    scale: Scale | None = None
    """Nominal, unless the table holds lists or states its scale."""
    codes: Names = []
    """All of them, from lowest to highest."""
    keep: Names = []
    """What is a rating, though it looks like a mark for a missing one."""
    count_column: ColumnName | None = None
    """In a table of frequencies: how many items had each row's ratings."""
    cluster_column: ColumnName | None = None
    """What items have in common, such as a user or a document. The intervals then allow for it."""
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    """What divides the codes in a cell, on the multiple scale."""


class RatingsRead(Reply):
    items: int
    raters: list[str]
    scale: Scale
    codes: list[str]
    """Empty for measurements."""
    left_out: list[str]
    """A sentence for each kind of column, row or cell that no figure rests on."""
    layout: str = Field("", exclude=True)

    def outline(self) -> Iterator[str]:
        yield f"{counted(self.items, 'item')}, on the {self.scale} scale. {self.layout}".strip()
        yield f"{counted(len(self.raters), 'rater')}: {quoted(self.raters)}"
        if self.codes:
            order = ", from lowest to highest" if self.scale == "ordinal" else ""
            yield f"{counted(len(self.codes), 'code')}{order}: {quoted(self.codes, 20)}"
        yield from self.left_out


class AgreementOut(RatingsAgreement):
    read: RatingsRead

    def outline(self, everything: bool = False) -> Iterator[Block]:
        yield from self.read.outline()
        yield from super().outline(everything)
