from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from blindpair.schemas.fields import Body, Choice, Id, Note, PlainId, Reply


class ReviewPage(Body):
    question: PlainId | None = None
    """The sample's own, if left out."""
    limit: int = Field(default=20, ge=1, le=200)
    """A page of long texts has fewer items, so follow its cursor."""
    cursor: str | None = None


class QueueRequest(ReviewPage):
    model_config = ConfigDict(json_schema_extra={"examples": [{"limit": 1}]})

    adjudicated: bool = False
    """List the items already adjudicated, in place of those still to do."""
    item: PlainId | None = None
    """List this item alone, whether or not it is adjudicated."""


class ItemsRequest(ReviewPage):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"view": "cell", "human": "price", "machine": "service"}]}
    )

    view: Literal["cell", "confused", "changed", "noted"]
    """A cell of the confusion matrix; two codes that coders confuse; two runs' differences; or skips, flags
    and notes."""
    codes: tuple[PlainId, PlainId] | None = None
    """For confused codes: the items on which one coder gave the first, and another the second instead."""
    run: Id | None = None
    """The sample's own, if left out."""
    human: PlainId | None = None
    """For a cell, its row. In a multiple question, null means answers without the `machine` code."""
    machine: PlainId | None = None
    """For a cell, its column. Null means invalid labels or, in a multiple question, those without `human`."""
    against: Id | None = None
    """For changed items, the run to compare with. The sample's own, if left out."""

    @model_validator(mode="after")
    def _view_is_named(self) -> Self:
        if self.view == "cell" and self.human is None and self.machine is None:
            raise ValueError("name the cell with human, machine or both")
        if self.view == "confused" and self.codes is None:
            raise ValueError("name the two codes")
        return self


class ReviewCounts(Reply):
    disagreements: int
    """Among the items on which no answer is due."""
    adjudicated: int
    items_due: int
    """Items that cannot be shown yet, whether or not they are disagreements."""


class ShownItem(Reply):
    item: str
    text: str
    texts: dict[str, str]
    context: dict[str, Any]


class Disagreement(ShownItem):
    options: list[Choice]
    """The different answers, in codeframe order, with nothing to tell the machine's from a coder's."""
    adjudicated: Choice | None
    note: str | None
    adjudicated_by: str | None


class Queue(ReviewCounts):
    question: str
    items: list[Disagreement]
    next_cursor: str | None


class CoderAnswer(Reply):
    coder: str
    value: Choice | None
    """Null is a skip."""
    not_an_answer: bool
    """The coder skipped it because the text held nothing to code."""
    swapped: bool | None
    """Whether the coder saw the second of a pair as Response A. Null if no pair was shown."""
    note: str | None
    flagged: bool


class CodedItem(ShownItem):
    machine: Choice | None
    """Null where the label is invalid or missing."""
    machine_raw: str | None
    rationale: str | None
    against: Choice | None
    """The other run's label, for changed items."""
    answers: list[CoderAnswer]


class CodedItems(Reply):
    items: list[CodedItem]
    total: int
    answers: int | None
    """For a cell, how many answers on those items fall in it. A double-coded item can have two."""
    withheld: int
    """Matching items that are not shown, because an answer on them is still due."""
    next_cursor: str | None


class Decision(Body):
    value: Choice | None
    """Null stands for an item that is not adjudicated."""
    note: Note | None = None


class AdjudicationIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"item": "007", "value": "price"}]})

    item: PlainId
    question: PlainId | None = None
    value: Choice | None
    """Null takes an adjudication back."""
    note: Note | None = None
    """If it is left out and the value stays, so does the note. An empty one removes it."""
    replaces: Decision | None = None
    """The adjudication as you last saw it. The request is refused if it has changed since.

    Without this, only an adjudication of your own can be replaced.
    """
