"""What the routes say about a sample, beyond its figures."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from pydantic import computed_field

from blindpair.display import Block
from blindpair.schemas.agreement import SampleFigures
from blindpair.schemas.diagnosis import AltTest, Conflation
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.fields import Reply
from blindpair.schemas.notices import texts
from blindpair.schemas.verdicts import Judgement, Outcome
from blindpair.wording import quoted

Goal = Literal["threshold", "human_level", "drift", "reliability", "none"]


class Decision(Reply):
    outcome: Outcome
    """A pass or fail is final."""
    reason: str
    looks: list[Judgement]
    """Those taken so far."""
    next_look: int | None
    """The number of items at which it will next be judged."""


class Verdict(Decision):
    coefficient: str
    threshold: float
    margin: float
    applies: bool
    """False where there are figures only, as for any run but the one named at the draw."""
    human_level: Decision
    """Whether the machine is no more than `margin` below the human benchmark."""


class Conclusion(Reply):
    """The one answer to what the sample was drawn to show."""

    goal: Goal
    """`reliability` is a pilot's and `drift` a wave's. With `none` there are figures only."""
    outcome: Outcome | None
    title: str
    text: str
    coefficient: str
    estimate: Estimate
    """The figure to quote: the gap to the human benchmark for `human_level`, and otherwise the agreement."""
    bar: float | None
    """What the figure must clear."""
    stopped_early: bool
    """An early look decided it, and coding is unfinished. The interval is then widened."""
    next_look: int | None
    stale: bool
    """The project has changed, so that the outcome no longer speaks for it."""
    unblinded: bool
    """The record does not show that the coders worked blind."""
    covers: str
    """Which items and labels the outcome is about."""


class BeforeExclusion(Reply):
    """How things stood just before a coder's answers were set aside."""

    coder: str
    reason: str
    at: datetime
    answers: int
    """How many were set aside."""
    reviewed: int
    """How many of the sample's items a lead had opened for review by then."""
    estimate: Estimate
    verdict: Verdict


class Blindness(Reply):
    verified: bool
    """The answers were given here, and nothing below could have shown a coder the labels."""
    imported: bool
    reveals: int
    """Logged reveals that showed the label or the answers of an item whose coding was not over."""
    first_reveal: datetime | None
    items_revealed: int
    answers_after_reveal: int
    other_labels_shown: int
    """Further items for which only another run's labels were shown."""
    singled_out: int = 0
    """Items whose labels could be worked out from figures by columns, read while their answers were due."""
    resumed: bool = False
    """It was closed with answers due and reopened, so figures by columns went unchecked in between."""
    reviewed_before: int
    """Items that had been opened for review, or imported, in another sample when this one drew them."""
    lead_coders: list[str]
    """Coders with access to machine labels."""


class Unblinded(Reply):
    sample: str
    items: int


class RevealCost(Reply):
    unblinds: list[Unblinded]
    """The samples that still wait for answers on items that the export would show."""
    text: str

    def outline(self) -> Iterator[Block]:
        yield self.text


class Counts(Reply):
    planned: int
    """The sample's items."""
    coded: int
    """Those with an answer to this question."""
    double_coded: int
    """Those with two or more."""


class Scored(Reply):
    question: str
    run: str | None
    codeframe_version: int
    """The version in which the figures are given."""


class SampleAgreement(SampleFigures, Scored):
    answer: Conclusion
    n: Counts
    verdict: Verdict
    blindness: Blindness
    before_exclusions: list[BeforeExclusion]
    distinct_texts: Estimate | None
    """The headline figure with each text counted once. Only where many are identical."""
    runs_tried: int
    """The project's runs, and deleted ones that had been scored. The best of many looks better than it is."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stale(self) -> list[str]:
        """What has changed in the project since the draw. Empty while the validation is current."""
        return texts(self.notices, "stale")

    def outline(self, everything: bool = False) -> Iterator[Block]:
        """The figures come first, so that in a terminal the answer is the last thing shown."""
        of_run = f", run {quoted([self.run])}" if self.run else ""
        yield f"Question {quoted([self.question])}{of_run}."
        yield from super().outline(everything)
        answer = self.answer
        yield answer.covers
        if answer.goal in ("reliability", "drift"):
            yield f"{'Wave' if answer.goal == 'drift' else 'Pilot'}: {answer.outcome}. {answer.text}"
        else:
            decision = self.verdict.human_level if answer.goal == "human_level" else self.verdict
            yield (
                f"{'Human level' if answer.goal == 'human_level' else 'Verdict'}: {decision.outcome}. "
                f"{decision.reason}"
            )
        if answer.outcome == "pass" and (answer.stale or answer.unblinded):
            yield f"{answer.title}. The warnings above say why."


class History(Scored):
    coefficient: str
    points: list[Estimate]
    """The headline figure on ever longer prefixes of the serving order."""


class CoderDiagnosis(Reply):
    coder: str
    answered: int
    skipped: int
    median_seconds: float | None
    against_humans: Estimate
    against_machine: Estimate


class CodeDefinition(Reply):
    id: str
    label: str
    definition: str | None


class SideLeaning(Reply):
    left: Estimate
    """Of the answers that chose one response of a pair, the share that chose the one shown on the left."""
    leans: bool
    """Whether its interval excludes one half."""


class Diagnosis(Scored):
    conflation: Conflation
    definitions: list[CodeDefinition]
    """Of the codes in the conflated pairs."""
    coders: list[CoderDiagnosis]
    side: SideLeaning | None
    """Only for a question about a pair."""
    alt_test: AltTest


class Subgroup(Reply):
    value: Any
    items: int
    """How many of the sample's items have it."""
    machine_human: Estimate


class Subgroups(Scored):
    by: str
    coefficient: str
    groups: list[Subgroup]
    """The 50 largest. Each keeps the whole sample's weights."""
    unlisted: int
