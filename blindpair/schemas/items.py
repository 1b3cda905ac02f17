from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from blindpair import limits
from blindpair.display import Block
from blindpair.schemas.fields import Body, FailFast, JsonObject, LongText, Name, Note, PlainId, Reply
from blindpair.wording import counted, quoted


def _as_column(context: Any) -> Any:
    return {"context": context} if isinstance(context, str) else context


class ItemIn(Body):
    id: PlainId
    text: LongText
    texts: Annotated[FailFast[dict[Name, LongText | None]], Field(max_length=limits.QUESTIONS)] = {}
    """Named texts, for several open ends or the two sides of a pair. Give `text`, these, or both."""
    context: Annotated[JsonObject | None, BeforeValidator(_as_column, JsonObject | str | None)] = None
    """Named columns to show coders beside the text. A plain string is the column `context`."""
    meta: JsonObject | None = None
    """Never shown to coders or submitters."""

    @model_validator(mode="before")
    @classmethod
    def _texts_may_stand_alone(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("texts") and given.get("text") is None:
            return given | {"text": ""}
        return given


class ItemsIn(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"items": [{"id": "007", "text": "Too dear", "meta": {"wave": 1}}]}]}
    )

    items: FailFast[list[ItemIn]] = Field(max_length=limits.ROWS_PER_CALL)


class ItemsAdded(Reply):
    added: int = 0
    unchanged: int = 0
    """Items that were already stored with the same content."""
    were_erased: list[str] = Field(default=[], exclude_if=lambda ids: not ids)
    """The new items whose ids were those of erased ones. Left out if there are none."""


class ItemOut(Reply):
    id: str
    text: str
    texts: dict[str, str] = Field(default={}, exclude_if=lambda texts: not texts)
    """Left out if it has none."""
    context: dict[str, Any]
    meta: dict[str, Any] | None
    """Null for a submitter, since it may hold human answers."""


class ItemPage(Reply):
    items: list[ItemOut]
    next_cursor: str | None


class ImportOut(Reply):
    id: int
    source: str | None
    """The file's name."""
    items: int
    withdrawn: int
    erased: int
    created_at: datetime | None
    """Null for the entry that stands for all the imports made before they were listed."""


class Imports(Reply):
    imports: list[ImportOut]


class Withdrawal(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"items": ["007"], "reason": "A test row."}]})

    items: Annotated[FailFast[list[PlainId]], Field(min_length=1, max_length=limits.ROWS_PER_CALL)] | None = (
        None
    )
    import_id: int | None = Field(default=None, ge=0, lt=2**31)
    """In place of `items`, all that one import added."""
    erase: bool = False
    """Also erase their texts and columns, and a model's own words about them, for good."""
    reason: Note = ""

    @model_validator(mode="after")
    def _items_or_import(self) -> Self:
        if (self.items is None) == (self.import_id is None):
            raise ValueError("name either the items or one import")
        return self


class ItemsWithdrawn(Reply):
    withdrawn: int
    """Without those that had been withdrawn before."""
    erased: int
    samples: dict[str, int]
    """How many of them each sample holds."""

    def outline(self) -> Iterable[Block]:
        erased = f", and erased the texts of {self.erased:,}" if self.erased else ""
        yield f"Withdrew {counted(self.withdrawn, 'item')}{erased}."
        for sample, items in self.samples.items():
            yield f"The sample {quoted([sample])} holds {items:,} of them. Answers already given still count."


class ItemMeta(Body):
    id: PlainId
    meta: JsonObject
    """The cells to set. Null empties one, and the item's other cells stay."""


class MetaIn(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"items": [{"id": "007", "meta": {"region": "North"}}]}]}
    )

    items: FailFast[list[ItemMeta]] = Field(max_length=limits.ROWS_PER_CALL)


class MetaChanged(Reply):
    changed: int = 0
    """How many items."""
    unchanged: int = 0
    columns: list[str] = []
    """Those in which a cell changed."""
    waiting: list[str] = []
    """The unfinished samples whose populations changed. Figures by these columns must wait for them."""

    def outline(self) -> Iterable[Block]:
        where = f" in {quoted(self.columns)}" if self.columns else ""
        yield f"Changed {counted(self.changed, 'item')}{where}. {self.unchanged:,} stayed as they were."


class ContextIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"context": ["product"]}]})

    context: FailFast[list[str]]
    """The columns that coders see. All others are hidden."""


class Columns(Reply):
    context: list[str]
    meta: list[str]
