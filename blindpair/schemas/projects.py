from collections import Counter
from collections.abc import Container, Iterable
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AliasChoices, ConfigDict, Field, model_validator

from blindpair import limits
from blindpair.display import Block, Table
from blindpair.schemas.fields import Body, FailFast, Id, LongText, Name, Note, PlainId, Reply
from blindpair.wording import counted, quoted

KindName = Literal["single", "ordinal", "multiple", "number"]
Format = Literal["plain", "markdown", "chat"]
Bound = Annotated[float, Field(ge=-1e12, le=1e12)]


def _refuse_repeats(what: str, ids: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"the {what} id {quoted(repeated)} is used twice; give each {what} its own id")


class Code(Body):
    id: PlainId
    """Stays the same across versions. Labels and answers are stored by it."""
    label: Note = ""
    """What coders see. The id, if left out."""
    definition: Note | None = None
    examples: list[Note] = Field(default=[], max_length=100)
    parent: Name | None = None
    """The name of the net that this code belongs to."""
    exclusive: bool = False
    """In a multiple question, it cannot be given with another code."""

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        # Each assignment grows the model, and a project may have 200,000 of them.
        if not self.label:
            self.label = self.id
        if self.definition == "":
            self.definition = None
        return self


class Question(Body):
    id: PlainId
    prompt: Note = ""
    kind: KindName = "single"
    codes: FailFast[list[Code]] = Field(default=[], max_length=limits.CODES)
    """In the order shown to coders; for an ordinal question, from lowest to highest. None for a number."""
    minimum: Bound | None = None
    """The lowest answer to a number question."""
    maximum: Bound | None = None
    text: Name | None = None
    """Which of an item's `texts` it is about. It is not asked where that is blank."""
    pair: dict[PlainId, Name] | None = Field(default=None, min_length=2, max_length=2)
    """For two of its codes, the one of an item's `texts` that each prefers. They stand side by side."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        _refuse_repeats("code", (code.id for code in self.codes))
        if self.kind == "number":
            if self.codes:
                raise ValueError("a number question has no codes; leave them out")
            if self.minimum is None or self.maximum is None or self.minimum >= self.maximum:
                raise ValueError("a number question needs a minimum, and a maximum above it")
        elif not self.codes:
            raise ValueError("a question needs at least one code")
        elif self.minimum is not None or self.maximum is not None:
            raise ValueError("only a number question has a minimum and a maximum; leave them out")
        return self

    @model_validator(mode="after")
    def _pair_is_sound(self) -> Self:
        if self.pair is None:
            return self
        if self.kind != "single":
            raise ValueError("a pair needs a question that takes a single code")
        if unknown := self.pair.keys() - {code.id for code in self.codes}:
            raise ValueError(f"the pair names {quoted(sorted(unknown))}, which is not one of the codes")
        if len({*self.pair.values()} - {self.text}) < 2:
            raise ValueError("a pair needs two different texts, besides the one that the question is about")
        return self

    @property
    def nets(self) -> dict[str, list[str]]:
        """Each net's codes."""
        found: dict[str, list[str]] = {}
        for code in self.codes:
            if code.parent:
                found.setdefault(code.parent, []).append(code.id)
        return found

    @property
    def bounds(self) -> tuple[float, float]:
        """The ends of a number question's scale."""
        assert self.minimum is not None
        assert self.maximum is not None
        return self.minimum, self.maximum

    def summary(self) -> str:
        answers = (
            f"{counted(len(self.codes), 'code')}: {quoted(self.order, most=20)}"
            if self.codes
            else f"from {self.minimum:g} to {self.maximum:g}"
        )
        return f"Question {quoted([self.id])} ({self.kind}), {answers}."

    def is_asked(self, texts: Container[str]) -> bool:
        """Whether it is asked of an item with these `texts`. A blank text is never stored."""
        return self.text is None or self.text in texts

    @cached_property
    def order(self) -> dict[str, int]:
        """Each code id with its place in the codeframe."""
        return {code.id: place for place, code in enumerate(self.codes)}

    @cached_property
    def exclusive(self) -> set[str]:
        """The ids of the codes that must be given alone."""
        return {code.id for code in self.codes if code.exclusive}

    def in_order(self, codes: Iterable[str]) -> list[str]:
        """The one stored form of a set of codes."""
        return sorted(set(codes), key=self.order.__getitem__)


def _distinct_questions(questions: list[Question]) -> list[Question]:
    _refuse_repeats("question", (question.id for question in questions))
    return questions


Questions = Annotated[
    FailFast[list[Question]],
    Field(min_length=1, max_length=limits.QUESTIONS),
    AfterValidator(_distinct_questions),
]

_EXAMPLE_QUESTION: dict[str, Any] = {
    "id": "reason",
    "prompt": "Why did the customer leave?",
    "kind": "single",
    "codes": [
        {"id": "price", "label": "Price", "definition": "Cost, fees or value for money"},
        {"id": "service", "label": "Service"},
    ],
}


class ProjectIn(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"id": "churn", "name": "Churn", "questions": [_EXAMPLE_QUESTION]}]}
    )

    id: Id
    name: Name
    instructions: LongText = ""
    """Shown to coders before their first item."""
    questions: Questions
    format: Format = "plain"
    """How texts are shown: as they are, as Markdown, or as a chat (a JSON list of messages)."""
    cluster: Name | None = None
    """The column that groups items which are alike, such as a user or a document."""


class ProjectChange(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"instructions": "Code the first reason."}]})

    name: Name | None = None
    instructions: LongText | None = None
    """A change makes a new version of them."""
    based_on: int | None = None
    """The version of the instructions that was edited. If there is a later one, the edit is refused."""
    format: Format | None = None
    cluster: Name | Literal[""] | None = None
    """Empty, to name no column. A sample keeps the one that it was drawn with."""


class ProjectSummary(Reply):
    id: str
    name: str
    item_count: int = Field(validation_alias=AliasChoices("live_items", "item_count"))
    """Without those that were withdrawn."""
    codeframe_version: int
    created_at: datetime


class ProjectOut(ProjectSummary):
    instructions: str
    instructions_version: int
    format: Format
    cluster: str | None
    questions: list[Question]
    """The current codeframe."""
    codeframe_tag: str
    """Changes with any edit of the codeframe. Send it back as `based_on`."""
    texts: list[str]
    """The names of the items' `texts`."""

    def outline(self) -> Iterable[Block]:
        yield f"{self.name}: {counted(self.item_count, 'item')}, codeframe version {self.codeframe_version}."
        yield from (question.summary() for question in self.questions)


class InstructionsOut(Reply):
    version: int
    text: str
    created_at: datetime | None
    """Null if they were written before versions were kept."""


class InstructionsHistory(Reply):
    instructions: list[InstructionsOut]


class Projects(Reply):
    projects: list[ProjectSummary]

    def outline(self) -> Iterable[Block]:
        yield f"This token reaches {counted(len(self.projects), 'project')}."
        if rows := [(project.id, project.name, project.item_count) for project in self.projects]:
            yield Table(("Project", "Name", "Items"), rows, numbers=["Items"])


class CodeframeIn(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"questions": [_EXAMPLE_QUESTION], "mapping": {}}]}
    )

    questions: Questions
    mapping: FailFast[dict[str, FailFast[dict[str, str]]]] = {}
    """By question, the code that each removed code is merged into. A code that stays maps to itself."""
    spelling: bool | FailFast[dict[str, FailFast[list[str]]]] = False
    """Which changed labels only correct a spelling: all, or by question these codes' ids.

    Any other changed label is a new meaning, to which earlier labels and answers are not carried over.
    """
    based_on: Name | None = None
    """The `codeframe_tag` of what was edited. If someone has saved since, the edit is refused."""

    def respells(self, question: str, code: str) -> bool:
        return self.spelling if isinstance(self.spelling, bool) else code in self.spelling.get(question, ())


class CodeframeOut(Reply):
    version: int
    questions: list[Question]
    mapping: dict[str, dict[str, str]]
    """By question, the code that each of the previous version's codes became."""
    created_at: datetime


class CodeframeSaved(CodeframeOut):
    change: Literal["none", "corrected", "new_version"]
    """Correcting only the spelling of labels makes no new version."""
    new_meanings: dict[str, list[str]]
    """By question, the codes whose changed label was taken as a new meaning."""


class Codeframes(Reply):
    codeframes: list[CodeframeOut]
