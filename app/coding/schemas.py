"""All that a coder ever receives."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from blindpair.schemas.fields import Body, Choices, FailFast, Id, Note, Reply
from blindpair.schemas.projects import Format, Question

Skip = Literal["too_hard", "not_an_answer"]


class Progress(Reply):
    """A coder's own counts in the open samples. Nothing here depends on anyone else's work."""

    answered: int
    skipped: int
    share: int
    """Their part of the work, if all coders do the same amount."""
    most: int
    """The most items that they could be asked for."""


class PracticeProgress(Reply):
    total: int
    done: int


class Brief(Reply):
    project: str
    """Its name."""
    project_id: str
    instructions: str
    edition: int
    """Rises when the instructions or a code's label change."""
    coder: str
    undo_seconds: float | None
    """Set for a lead's own coder link, which can change only its last answer, within this time."""
    hold_seconds: float
    practice: PracticeProgress
    progress: Progress


class Questions(Reply):
    version: int
    questions: list[Question]


class Shown(Reply):
    text: str
    texts: dict[str, str]
    """The named texts that its questions are about."""
    context: dict[str, Any]
    format: Format
    codeframe: int
    """The version of the codeframe to answer in."""
    questions: list[str]
    """The ids of those to answer. A question is not asked where its text is blank."""
    swapped: bool
    """Show the second text of a pair on the left. This is random, and answers are by code, not by side."""


class NextItem(Shown):
    assignment: str
    edition: int
    """Rises when the instructions or a code's label change. Fetch them again then."""
    progress: Progress


class Origin(Body):
    """Lets a client that retries, or has several tabs, keep an old answer from replacing a newer one."""

    device: Id
    """Any name that the client keeps for itself."""
    sequence: int = Field(ge=0, le=2**53)
    """Higher for each answer that the device gives. One that arrives after a higher one changes nothing."""
    age_seconds: float = Field(default=0, ge=0, le=1e9)
    """How long the answer waited to be sent. It is refused if the coder answered elsewhere meanwhile."""
    version: int | None = Field(default=None, ge=0)
    """The version of this answer that the client last saw, or 0 for none.

    The request is refused if another device has changed the answer since.
    """


class AnswerIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"answers": {"reason": "price"}}]})

    answers: Choices
    """For every question asked: a code, a list of codes, a number, or null to skip it."""
    skip: Skip | FailFast[dict[str, Skip]] = "too_hard"
    """Why the null ones were skipped, for all or by question. An empty or senseless text is not an answer."""
    note: Note | None = None
    flagged: bool = False
    seconds: float | None = Field(default=None, ge=0, le=1e9)
    """The time spent on the item."""
    origin: Origin | None = None
    next: bool = False
    """Also get the next item, which saves a request."""

    def skip_of(self, question: str) -> Skip:
        return self.skip if isinstance(self.skip, str) else self.skip.get(question, "too_hard")


class Saved(Reply):
    assignment: str
    version: int
    """How many times the coder has answered the item, or changed the answer."""
    progress: Progress
    next: NextItem | None = Field(default=None, exclude_if=lambda item: item is None)
    """Left out unless one was asked for and is on offer. `POST /next` then says whether to wait for one."""


class OwnAnswer(Shown):
    assignment: str
    version: int
    answers: Choices
    skip: dict[str, Skip]
    """Why each skipped question was skipped."""
    note: str | None
    flagged: bool


class OwnAnswers(Reply):
    answers: list[OwnAnswer]
    """Newest first."""
    next_cursor: str | None


class PracticeAnswerIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"answers": {"reason": "price"}}]})

    answers: Choices


class PracticeResult(Reply):
    answers: Choices
    expected: Choices
    """The lead's answers."""
    feedback: str


class PracticeTask(Shown):
    id: str
    result: PracticeResult | None
    """Null until the coder has tried it."""


class PracticeRound(Reply):
    items: list[PracticeTask]
