"""Corrected shares and regressions, and the findings that are kept for the annex."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from blindpair import limits
from blindpair.display import Block, Table
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.fields import Body, Id, Name, PlainId, Reply
from blindpair.wording import quoted

Target = Literal["process", "corpus"]
"""What an interval is about: items like these, or just these items."""
Model = Literal["linear", "logistic"]
Conclusion = Literal["holds", "absent", "resized", "uncertain", "revealed", "overturned", "unknown"]
"""What the correction does to the labels' own conclusion. `absent` is where neither shows anything."""

MEAN = "mean"
"""A number question has no codes, and its one figure goes by this name."""
CHANGED: tuple[Conclusion, ...] = ("overturned", "revealed", "resized")

_MOST_ROWS = 60


class Corrected(Estimate):
    effective_answers: int | None = None
    """How many human answers, drawn at random and used alone, would be as precise."""


class CodeShare(Reply):
    code: str
    machine: float | None
    """The share that the run gave this code, or the mean of its numbers."""
    naive: Estimate
    """The same, with the interval that it would have if the labels were right."""
    corrected: Corrected
    """What human coders would give, estimated from the sample."""


class Group(Reply):
    value: str | None
    """Null for the items whose cell is blank."""
    population: int
    coded: int
    codes: list[CodeShare]
    nets: list[CodeShare]


class Effect(Reply):
    naive: Estimate
    """From the labels alone."""
    corrected: Corrected
    conclusion: Conclusion
    sentence: str


class Difference(Effect):
    """The group's share minus that of `against`."""

    code: str
    group: str | None
    against: str | None


class Trend(Effect):
    """The slope of a straight line through the groups' shares."""

    code: str
    per: str
    """The step that the slope is for, such as "month"."""


class Term(Effect):
    term: str


class Finding(Reply):
    question: str | None = None
    run: str | None = None
    codeframe_version: int | None = None
    samples: list[str] = []
    """Those whose answers were used."""
    target: Target
    population: int
    coded: int
    """The items with a human answer."""
    left_out_share: float
    """The population share in strata with no answer yet. Above 2%, only the overall shares are given."""
    signals: list[str] = []
    """The columns that could help the labels to predict an answer. `effective_answers` owes to them too."""
    notes: list[str] = []
    method: str
    """For a methods section."""


class Shares(Finding):
    number: bool
    """Whether the figures are means of a number, under the code `mean`."""
    codes: list[CodeShare]
    nets: list[CodeShare]
    invalid: float | None
    """The share of the labels that are invalid."""
    not_an_answer: Corrected | None = None
    """The share that coders find empty or gibberish, if they found any. Such items have no code."""
    by: str | None = None
    groups: list[Group] = []
    differences: list[Difference] = []
    trends: list[Trend] = []
    """Where `by` holds numbers, dates or numbered waves."""

    def records(self) -> list[dict[str, Any]]:
        if not self.by:
            return [_share_record(share) for share in (*self.codes, *self.nets)]
        return [
            {"group": group.value, "population": group.population, **_share_record(share)}
            for group in self.groups
            for share in (*group.codes, *group.nets)
        ]

    def outline(self) -> Iterator[Block]:
        percent = not self.number
        parts: list[tuple[tuple[str, ...], Shares | Group]] = [(("(all)",) if self.by else (), self)]
        parts += [((group_name(group.value),), group) for group in self.groups]
        shares = [(where, share) for where, part in parts for share in (*part.codes, *part.nets)]
        rows = [
            (*where, share.code, show(share.naive.value, percent), *_cells(share.corrected, percent))
            for where, share in shares
        ]
        yield f"{self.population:,} items, of which {self.coded:,} have a human answer."
        if self.not_an_answer:
            yield f"Not an answer, and so with no code: {show_range(self.not_an_answer, percent=True)}."
        yield from _table([*([self.by] if self.by else []), "Code"], rows)
        yield from _reasons((where[0] if where else share.code, share.corrected) for where, share in shares)
        # Of two codes that sum to 1, each one's sentences are the other's, mirrored.
        shares_sum = sum(share.corrected.value or 0 for share in self.codes)
        mirrored = self.codes[0].code if len(self.codes) == 2 and abs(shares_sum - 1) < 1e-9 else None
        for effects in (self.trends, self.differences):
            yield from _sentences([each for each in effects if each.code != mirrored])
        yield from self.notes


class Regression(Finding):
    model: Model
    outcome: str
    terms: list[Term]
    """A logistic model's are log odds. A category's term is `column=value`."""
    references: dict[str, str]
    """For each categorical column, the value that its terms are compared with."""
    omitted: int
    """Items left out of both results, for a missing value or a category with too few answers."""

    def records(self) -> list[dict[str, Any]]:
        return [
            {"term": term.term, **_ends("naive", term.naive), **_corrected_record(term.corrected)}
            for term in self.terms
        ]

    def outline(self) -> Iterator[Block]:
        yield (
            f"{self.model.capitalize()} regression of {self.outcome} on {self.population - self.omitted:,} "
            f"items, of which {self.coded:,} have a human answer."
        )
        rows = [(term.term, show_range(term.naive), *_cells(term.corrected, False)) for term in self.terms]
        yield from _table(["Term"], rows)
        yield from _reasons((term.term, term.corrected) for term in self.terms)
        yield from _sentences(self.terms[1:])
        yield from self.notes


def show(value: float | None, percent: bool = False) -> str:
    if value is None:
        return "–"
    text = f"{value:.1%}" if percent else f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:#.3g}"
    return text.removesuffix(".").replace("-", "−")


def show_range(estimate: Estimate, percent: bool = False) -> str:
    value, low, high = (show(end, percent) for end in (estimate.value, estimate.low, estimate.high))
    return value if estimate.low == estimate.high else f"{value} ({low} to {high})"


def group_name(value: str | None) -> str:
    return "(blank)" if value is None else value


def _reasons(named: Iterable[tuple[str, Corrected]]) -> Iterator[str]:
    """Each once, after the rows that it is for."""
    rows: dict[str, dict[str, None]] = {}
    for name, corrected in named:
        if corrected.reason:
            rows.setdefault(corrected.reason, {})[name] = None
    return (f"{quoted(names)}: {reason}" for reason, names in rows.items())


def _sentences(effects: Sequence[Effect]) -> list[str]:
    """All of a few, and of many just those that the correction changes."""
    known = [effect for effect in effects if effect.conclusion != "unknown"]
    return [each.sentence for each in known if len(known) <= 4 or each.conclusion in CHANGED][:_MOST_ROWS]


def _cells(corrected: Corrected, percent: bool) -> tuple[str, str]:
    worth = corrected.effective_answers
    return show_range(corrected, percent), f"{worth:,} answers" if worth else ""


def _table(names: list[str], rows: Sequence[Sequence[str]]) -> Iterator[Block]:
    figures = ["Labels alone", "Corrected (95% interval)", "As precise as"]
    yield Table([*names, *figures], rows[:_MOST_ROWS], figures)
    if len(rows) > _MOST_ROWS:
        yield f"These are the first {_MOST_ROWS} of {len(rows):,} rows."


def _ends(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def _corrected_record(corrected: Corrected) -> dict[str, Any]:
    return _ends("corrected", corrected) | corrected.model_dump(include={"n", "effective_answers", "reason"})


def _share_record(share: CodeShare) -> dict[str, Any]:
    return {"code": share.code, "machine": share.machine, **_corrected_record(share.corrected)}


class Subject(Body):
    """What every finding can be told."""

    question: PlainId | None = None
    """By default the sample's own."""
    run: Id | None = None
    """Whose labels give the uncorrected result. By default the sample's own."""
    code: Name | None = None
    """A code or a net."""
    weights: Name | None = None
    """A column of respondents' survey weights."""
    target: Target = "process"
    """`process` is about items like these. `corpus` is about just these items, and is narrower."""


class SharesQuery(Subject):
    by: Name | None = None
    """A column whose values, ranges or dates make the groups."""
    against: Name | None = None
    """The group that the others are compared with. By default the first that has enough answers."""


class RegressionIn(Subject):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"code": "price", "predictors": ["age"], "model": "logistic"}]}
    )

    outcome: Name | None = None
    """A column. With it, the code is a predictor; without it, the code is the outcome."""
    predictors: list[Name] = Field([], max_length=limits.REGRESSION_TERMS)
    categorical: list[Name] = Field([], max_length=limits.REGRESSION_TERMS)
    """Those predictors whose numbers only name categories."""
    model: Model = "linear"


class FindingIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"shares": {"code": "price", "by": "region"}}]})

    sample: Id | None = None
    """By default the finding spans all the samples."""
    shares: SharesQuery | None = None
    regression: RegressionIn | None = None

    @model_validator(mode="after")
    def _one_finding(self) -> Self:
        if (self.shares is None) == (self.regression is None):
            raise ValueError("give either shares or regression")
        return self

    @property
    def subject(self) -> Subject:
        return self.shares or self.regression or Subject()


class KeptRow(Reply):
    name: str
    naive: Estimate
    corrected: Corrected


class KeptFinding(Reply):
    """What was asked is stored. The figures are worked out from the answers as they stand."""

    id: int
    created_at: datetime
    request: FindingIn
    title: str
    sentences: list[str]
    method: str = ""
    samples: list[str] = []
    rows: list[KeptRow] = []
    percent: bool = False

    @property
    def table(self) -> Table:
        headers = ["", "Labels alone", "Corrected (95% interval)", "As precise as"]
        rows = [
            (row.name, show_range(row.naive, self.percent), *_cells(row.corrected, self.percent))
            for row in self.rows
        ]
        return Table(headers, rows, headers[1:])

    def outline(self) -> Iterator[Block]:
        yield from (f"{self.id}. {self.title}", *self.sentences)
        yield self.table


class KeptFindings(Reply):
    findings: list[KeptFinding]

    def outline(self) -> Iterator[Block]:
        for finding in self.findings:
            yield from finding.outline()
