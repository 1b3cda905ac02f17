"""The figures of a sample, and of ratings that already exist."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, computed_field

from blindpair.display import Block
from blindpair.results import Result
from blindpair.schemas import outlines
from blindpair.schemas.estimates import NAMES, Estimate
from blindpair.schemas.notices import Notice, texts
from blindpair.wording import quoted

MAX_MATRIX_CODES = 300

Code = str | int | float
Ordinal = Annotated[
    Estimate | None,
    Field(description="Only on an ordinal scale.", exclude_if=lambda estimate: estimate is None),
]
Measured = Annotated[
    Estimate | None,
    Field(description="Only for numbers, on valid labels.", exclude_if=lambda estimate: estimate is None),
]


class Coefficients(BaseModel):
    def estimates(self) -> dict[str, Estimate]:
        """Those that the scale has, by field, in the order that they are shown."""
        return {name: estimate for name in NAMES if (estimate := getattr(self, name, None))}


class Figures(Result):
    """What every set of figures says about itself."""

    coefficient: Literal["cohen_kappa", "quadratic_kappa", "krippendorff_alpha"] = Field(
        description="The scale's headline coefficient, which a threshold, a gap and a verdict use."
    )
    method: str
    confidence: float = Field(description="The level of every interval.")
    notices: list[Notice]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def warnings(self) -> list[str]:
        """The texts of the notices, but for those that say why a validation is stale."""
        return texts(self.notices, "unblinded", "qualifies", "informs")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def names(self) -> dict[str, str]:
        """Each coefficient's name, by field, in the order that they are shown."""
        return NAMES


class AllRaters(Coefficients):
    raw_agreement: Estimate
    fleiss_kappa: Estimate
    krippendorff_alpha: Estimate
    gwet_ac1: Estimate
    gwet_ac2: Ordinal = None


class PairCoefficients(Coefficients):
    raw_agreement: Estimate
    cohen_kappa: Estimate
    krippendorff_alpha: Estimate
    linear_kappa: Ordinal = None
    quadratic_kappa: Ordinal = None
    icc: Measured = None
    rank_correlation: Measured = None
    bias: Measured = None
    mean_absolute_error: Measured = None


class Agreement(PairCoefficients):
    gwet_ac1: Estimate
    gwet_ac2: Ordinal = None


class Pair(PairCoefficients):
    raters: tuple[str, str]


class CodeFigures(BaseModel):
    """One code as present or absent. The reference is the humans, or a pair's second rater."""

    recall: Estimate
    precision: Estimate
    f1: Estimate
    cohen_kappa: Estimate


class SampleCode(CodeFigures):
    code: str
    prevalence: Estimate = Field(description="The code's share of the population, by the human answers.")


@dataclass(frozen=True, slots=True)
class ConfusionCell:
    human: int
    machine: int
    count: int
    share: float


class Confusion(BaseModel):
    """Rows are human answers and columns machine labels, both in the order of `codes`.

    With over 300 codes, `counts` and `shares` are empty.
    """

    codes: list[str]
    cells: list[ConfusionCell] = Field(description="The cells that are not 0, by their places in `codes`.")
    counts: list[list[int]] = Field(description="Human answers: a double-coded item counts once for each.")
    shares: list[list[float]] = Field(description="Weighted shares of the population; they sum to 1.")
    invalid_column: bool = Field(description="Whether the last of `codes` stands for invalid labels.")


class SampleLevel(BaseModel):
    """A sample's figures for its codes, or for their nets."""

    machine_human: Agreement
    human_human: Agreement
    gap: Estimate = Field(description="Machine–human minus human–human, on the headline coefficient.")
    all_raters: AllRaters
    pairs: list[Pair]
    codes: list[SampleCode]
    confusion: Confusion | None
    confusion_reason: str | None = Field(description="Why `confusion` is null, if it is.")


class CoderSay(BaseModel):
    coder: str
    answers: int
    say: float = Field(description="Their answers' share of the weight.")


class SampleFigures(SampleLevel, Figures):
    valid_labels: Estimate | None = Field(
        description="The machine–human headline on valid labels alone; null if no label is invalid."
    )
    coders: list[CoderSay]
    nets: SampleLevel | None = Field(description="The same figures at net level; null without nets.")
    invalid_labels: int = Field(description="Sampled items whose label is invalid or a failed call.")
    unlabelled_items: int = Field(description="Sampled items that the run has no label for.")
    uncodable_share: float = Field(description="The weighted share of items that were too hard to code.")
    not_an_answer_share: float = Field(description="The weighted share that coders found empty or gibberish.")
    left_out_share: float = Field(description="The population share in strata with nothing to compare yet.")

    def records(self) -> list[dict[str, Any]]:
        """A row for each figure."""
        parts = {name: getattr(self, name) for name in ("machine_human", "human_human", "all_raters")}
        rows = [row for name, part in parts.items() for row in outlines.records(name, part.estimates())]
        rows += outlines.records("gap", {self.coefficient: self.gap})
        return rows + [row for code in self.codes for row in _code_records("machine_human", code)]

    def outline(self, everything: bool = False) -> Iterator[Block]:
        """`everything` lists each code, however many they are."""
        for title, part in (("Machine–human", self.machine_human), ("Human–human", self.human_human)):
            if part.raw_agreement.n:
                yield from outlines.estimates(title, part.estimates(), self.confidence)
        if self.gap.numbers:
            yield f"Gap (machine–human minus human–human): {self.gap.text()}"
        if self.codes and self.machine_human.raw_agreement.n:
            yield from _codes(self.codes, everything)
        yield from outlines.closing(self.method, self.notices)


class PairCode(CodeFigures):
    code: Code


class RatingsPair(Pair):
    codes: list[PairCode]


class RatingsLevel(BaseModel):
    all_raters: AllRaters
    pairs: list[RatingsPair]


class RatingsAgreement(RatingsLevel, Figures):
    nets: RatingsLevel | None = Field(description="The same figures at net level; null without nets.")

    def records(self) -> list[dict[str, Any]]:
        """A row for each figure."""
        rows = outlines.records("all_raters", self.all_raters.estimates())
        for pair in self.pairs:
            both = " and ".join(pair.raters)
            rows += outlines.records(both, pair.estimates())
            rows += [row for code in pair.codes for row in _code_records(both, code)]
        return rows

    def outline(self, everything: bool = False) -> Iterator[Block]:
        """`everything` gives each pair in full, and lists each pair and code however many they are."""
        pairs, overall = [pair for pair in self.pairs if pair.raw_agreement.n], self.all_raters.estimates()
        if len(pairs) == len(self.pairs) == 1 and pairs[0].raw_agreement.n == overall["raw_agreement"].n:
            yield from self._pair("Both raters", pairs[0], pairs[0].estimates() | overall, everything)
        else:
            yield from outlines.estimates("All raters", overall, self.confidence)
            rows = [
                (" and ".join(each.raters), each.raw_agreement, each.estimates()[self.coefficient])
                for each in pairs
            ]
            yield from outlines.pairs(rows, self.coefficient, everything)
            for pair in pairs if everything else ():
                yield from self._pair(" and ".join(pair.raters), pair, pair.estimates(), everything)
        yield from outlines.closing(self.method, self.notices)

    def _pair(
        self, title: str, pair: RatingsPair, figures: dict[str, Estimate], everything: bool
    ) -> Iterator[Block]:
        yield from outlines.estimates(title, figures, self.confidence)
        rater, reference = (quoted([name]) for name in pair.raters)
        if pair.bias:
            yield f"Bias is {rater} minus {reference}."
        elif pair.codes:
            yield from _codes(pair.codes, everything)
            yield f"Recall and precision are those of {rater}, against {reference}."


def _codes(codes: Sequence[SampleCode | PairCode], everything: bool) -> Iterator[Block]:
    rows = [(str(code.code), code.f1, code.recall, code.precision, code.cohen_kappa) for code in codes]
    return outlines.codes(rows, everything)


def _code_records(comparison: str, code: SampleCode | PairCode) -> list[dict[str, Any]]:
    return outlines.records(comparison, {name: each for name, each in code if name != "code"}, str(code.code))
