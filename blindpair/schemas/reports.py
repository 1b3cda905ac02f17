"""The checklist and the report that the annex is written from."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from blindpair.display import Block, Table
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.fields import Reply
from blindpair.schemas.findings import KeptFinding, Shares
from blindpair.schemas.notices import NoticeKind
from blindpair.schemas.ongoing import Pilot, Round, RunComparison
from blindpair.schemas.runs import RunDetail
from blindpair.schemas.samples import SampleOut
from blindpair.schemas.validation import (
    Blindness,
    Diagnosis,
    History,
    SampleAgreement,
    Scored,
)

Format = Literal["markdown", "json", "html"]
ChartName = Literal["headline", "history", "codes", "confusion", "scatter", "shares"]


class Caveat(Reply):
    id: NoticeKind | Literal["stale"]
    text: str


class Check(Reply):
    id: str
    title: str
    met: bool
    evidence: str
    """What the stored record shows."""


class Checklist(Scored):
    checks: list[Check]
    caveats: list[Caveat]
    """What limits the study. The methods paragraph ends with these."""
    methods: str
    """The methods paragraph, as plain text."""

    def outline(self) -> Iterator[Block]:
        yield self.methods
        rows = [(each.title, "Met" if each.met else "Not met", each.evidence) for each in self.checks]
        yield Table(("Line", "Status", "What the record shows"), rows)


class InstructionsShown(Reply):
    version: int
    text: str


class Briefing(Reply):
    """What coders had before them at any time from the draw to their last answer."""

    recorded: bool
    """False for a sample from before this was kept. Then only later changes are listed."""
    instructions: list[InstructionsShown]
    columns: list[str]
    """Those shown beside the text."""


@dataclass(frozen=True, slots=True)
class CodeAsShown:
    """`at_draw` is its label before any correction of its spelling."""

    id: str
    label: str
    definition: str | None
    at_draw: str


@dataclass(frozen=True, slots=True)
class StratumWeight:
    """`used` counts the items with both a label and an answer or, without a run, with an answer.

    `weight` is the population over that.
    """

    id: str
    population: int
    size: int
    used: int
    weight: float | None


class QuestionReport(Checklist):
    """With over 50 codes, `agreement` and `shares` leave out those that do not occur in the sample."""

    prompt: str
    kind: str
    codes: list[CodeAsShown]
    """In the version that coders answered in."""
    skips: int
    """Times that a coder skipped this question."""
    uncodable: int
    """Items that nobody could code."""
    not_an_answer: int
    """Items in which coders found nothing to code."""
    strata: list[StratumWeight]
    agreement: SampleAgreement
    linearised: Estimate
    """The headline figure with the standard interval of survey statistics."""
    history: History
    shares: Shares
    diagnosis: Diagnosis
    comparison: RunComparison | None
    """With the run named at the draw, where another is reported."""
    pilot: Pilot | None
    """Where there is no machine."""
    rounds: list[Round]
    """The pilot rounds that came before."""


class Unscored(Reply):
    question: str
    reason: str


class Report(Reply):
    """Coders appear under pseudonyms throughout."""

    blindpair_version: str
    project: str
    project_name: str
    methods: str
    """The methods paragraph of the question that the sample was drawn for."""
    sample: SampleOut
    last_answer_at: datetime | None
    run: RunDetail | None
    runs_tried: int
    blindness: Blindness
    """For the question that the sample was drawn for."""
    briefing: Briefing | None
    """None for imported answers."""
    questions: list[QuestionReport]
    unscored: list[Unscored]
    """Questions on which this run cannot be compared with the answers."""
    findings: list[KeptFinding]

    def outline(self) -> Iterator[Block]:
        for question in self.questions:
            yield from question.outline()
