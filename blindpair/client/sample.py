"""One sample: collecting its answers, and what they show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blindpair import schemas
from blindpair.client.exports import ANNEXES, File, export, fetched, refuse_unblinding, save
from blindpair.client.transport import Address
from blindpair.schemas.fields import Choice


@dataclass(frozen=True)
class Analysed:
    """A sample gives findings from its own answers, and a project from all its samples'."""

    id: str
    _at: Address

    def shares(self, by: str | None = None, **options: Any) -> schemas.findings.Shares:
        """Each code's corrected share, overall and by a column. It takes `code`, `weights` and `target`."""
        return (self._at / "shares").get(schemas.findings.Shares, by=by, **options)

    def regress(self, predictors: str | Sequence[str], **options: Any) -> schemas.findings.Regression:
        """A corrected regression. The `code` is the outcome, or with `outcome` a predictor."""
        predictors = [predictors] if isinstance(predictors, str) else predictors
        return (self._at / "regression").post(schemas.findings.Regression, predictors=predictors, **options)

    def chart(self, name: str, **options: Any) -> str:
        """One of the console's charts, as SVG: a project's `trend`, or a sample's `headline` and the like."""
        with fetched(self._at / "charts" / name, **options) as svg:
            return svg.read().decode()


@dataclass(frozen=True, repr=False)
class SampleClient(Analysed):
    """`question` and `run` default to the sample's own."""

    project: str
    _reveal_cost: Callable[..., schemas.validation.RevealCost]

    def __repr__(self) -> str:
        return f"<Sample {self.id!r} of the project {self.project!r}>"

    def read(self, question: str | None = None) -> schemas.samples.SampleOut:
        """Its strata and progress."""
        return self._at.get(schemas.samples.SampleOut, question=question)

    def top_up(self, size: int, *, double_coded: int | None = None) -> schemas.samples.SampleOut:
        """Draw more items, up to these new totals."""
        return (self._at / "top-up").post(schemas.samples.SampleOut, size=size, double_coded=double_coded)

    def close(self) -> schemas.samples.SampleOut:
        return (self._at / "close").post(schemas.samples.SampleOut)

    def reopen(self) -> schemas.samples.SampleOut:
        return (self._at / "reopen").post(schemas.samples.SampleOut)

    def discard(self, reason: str | None = None) -> None:
        """A sample that has answers stays on the record."""
        self._at.delete(reason=reason)

    def agreement(
        self, question: str | None = None, run: str | None = None, **options: Any
    ) -> schemas.validation.SampleAgreement:
        """Every figure. `answer` has the verdict, and `notices` what qualifies it."""
        return (self._at / "agreement").get(
            schemas.validation.SampleAgreement, question=question, run=run, **options
        )

    def history(self, question: str | None = None, run: str | None = None) -> schemas.validation.History:
        return (self._at / "history").get(schemas.validation.History, question=question, run=run)

    def pilot(self, question: str | None = None) -> schemas.ongoing.Pilot:
        """Agreement among people, code by code and round against round."""
        return (self._at / "pilot").get(schemas.ongoing.Pilot, question=question)

    def diagnosis(
        self, question: str | None = None, run: str | None = None, **options: Any
    ) -> schemas.validation.Diagnosis:
        return (self._at / "diagnosis").get(
            schemas.validation.Diagnosis, question=question, run=run, **options
        )

    def subgroups(
        self, by: str, question: str | None = None, run: str | None = None
    ) -> schemas.validation.Subgroups:
        return (self._at / "subgroups").get(schemas.validation.Subgroups, by=by, question=question, run=run)

    def runs(
        self, against: str | None = None, *, question: str | None = None, margin: float | None = None
    ) -> schemas.ongoing.RunTable:
        """Every run on these answers, each paired with `against`."""
        return (self._at / "runs").get(
            schemas.ongoing.RunTable, against=against, question=question, margin=margin
        )

    def compare(
        self,
        run: str,
        against: str | None = None,
        *,
        question: str | None = None,
        margin: float | None = None,
    ) -> schemas.ongoing.RunComparison:
        return (self._at / "comparison").get(
            schemas.ongoing.RunComparison, run=run, against=against, question=question, margin=margin
        )

    def gate(
        self,
        run: str,
        against: str | None = None,
        *,
        question: str | None = None,
        margin: float | None = None,
    ) -> schemas.ongoing.RunComparison:
        """`outcome` is "pass" if `run` is shown to be no worse than `against` by more than the margin.

        Each use is counted in the annex.
        """
        return (self._at / "gate").post(
            schemas.ongoing.RunComparison, run=run, against=against, question=question, margin=margin
        )

    def items(self) -> schemas.items.ItemPage:
        """The coded items, with no answers: what a changed prompt must label for `gate`."""
        pages = (self._at / "items").pages(schemas.items.ItemPage)
        return schemas.items.ItemPage(items=[item for page in pages for item in page.items], next_cursor=None)

    def review_counts(self, question: str | None = None) -> schemas.review.ReviewCounts:
        return (self._at / "review").get(schemas.review.ReviewCounts, question=question)

    def open_disagreements(self, **options: Any) -> schemas.review.Queue:
        """One page of them. Their answers are frozen from then on."""
        return (self._at / "review" / "queue").post(schemas.review.Queue, **options)

    def open_items(self, view: str, **options: Any) -> schemas.review.CodedItems:
        """One page of the items behind a figure. Their answers are frozen from then on."""
        return (self._at / "review" / "items").post(schemas.review.CodedItems, view=view, **options)

    def adjudicate(self, item: str, value: Choice | None, **options: Any) -> schemas.review.ReviewCounts:
        """None takes a decision back."""
        body = {"item": item, "value": value, **options}
        return (self._at / "adjudications").send_whole("PUT", schemas.review.ReviewCounts, body)

    def checklist(self, question: str | None = None, run: str | None = None) -> schemas.reports.Checklist:
        return (self._at / "checklist").get(schemas.reports.Checklist, question=question, run=run)

    def report(self, run: str | None = None) -> schemas.reports.Report:
        """All that the annex says, as data."""
        return (self._at / "report").get(schemas.reports.Report, format="json", run=run)

    def annex(self, run: str | None = None) -> str:
        """The annex as Markdown."""
        with fetched(self._at / "report", format="markdown", run=run) as annex:
            return annex.read().decode()

    def save_annex(self, file: File, run: str | None = None) -> Path:
        """The file's ending sets the format: .md, .html or .json."""
        return save(self._at / "report", file, ANNEXES, run=run)

    def answers(self, *, unblind: bool = False) -> schemas.samples.AnswerPage:
        """Every current answer. It is logged as a reveal."""
        self._check_reveal(unblind, None)
        pages = (self._at / "answers").pages(schemas.samples.AnswerPage)
        return schemas.samples.AnswerPage(
            answers=[answer for page in pages for answer in page.answers], next_cursor=None
        )

    def export_ratings(self, file: File | None = None, *, unblind: bool = False, **options: Any) -> Any:
        """Every raw rating, with its stratum and weight. With no file, a data frame."""
        self._check_reveal(unblind, options.get("run"))
        return export(self._at / "exports" / "ratings", file, **options)

    def _check_reveal(self, unblind: bool, run: str | None) -> None:
        if not unblind:
            refuse_unblinding(self._reveal_cost(sample=self.id, run=run))
