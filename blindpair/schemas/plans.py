from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from blindpair import limits
from blindpair.display import Block, Table
from blindpair.schemas.fields import Body, Name, Reply
from blindpair.schemas.findings import Model, Target
from blindpair.schemas.samples import NO_VERDICT, Design, Goal, Setting, strata_outline
from blindpair.wording import counted

_AIMS: dict[Goal, str] = {
    "threshold": "of a pass",
    "human_level": "of showing human level",
    "drift": "of an alarm within four waves, if the coefficient falls by 0.2,",
}


class PlannedFinding(Body):
    """The fields are those of the finding itself: of a share, or with `predictors` or `outcome` a regression.

    The figure is the overall share, the widest difference between `by`'s groups, or one term of the model:
    the code if there is an `outcome`, and otherwise the first predictor.
    """

    code: Name | None = None
    """A code or a net. Left out for a number question."""
    by: Name | None = None
    against: Name | None = None
    outcome: Name | None = None
    predictors: list[Name] = Field([], max_length=limits.REGRESSION_TERMS)
    categorical: list[Name] = Field([], max_length=limits.REGRESSION_TERMS)
    model: Model = "linear"
    weights: Name | None = None
    target: Target = "process"
    half_width: float | None = Field(default=None, gt=0)
    """Find the size at which its 95% interval reaches this far each way: 0.03 is three points of a share."""

    @property
    def is_regression(self) -> bool:
        return bool(self.predictors or self.outcome)

    @model_validator(mode="after")
    def _one_finding(self) -> Self:
        if self.by and self.is_regression:
            raise ValueError("give by for groups, or predictors and outcome for a regression, and not both")
        if self.model != "linear" and not self.is_regression:
            raise ValueError("a model needs predictors or an outcome")
        return self


class PlanIn(Design):
    model_config = ConfigDict(json_schema_extra={"examples": [{"run": "run-1", "size": 400}]})

    half_width: float | None = Field(default=None, ge=0.005, le=1)
    """Find the size at which the 95% interval reaches this far each way, in place of using `size`."""
    figure: Literal["headline", "gap"] | None = None
    """The figure that `half_width` is for: by default the gap for human level, and otherwise the headline."""
    finding: PlannedFinding | None = None
    kappa: float = Field(default=0.75, ge=0.01, le=0.99)
    """The agreement that is expected between machine and human."""
    human_kappa: float | None = Field(default=None, ge=0.01, le=0.99)
    """The same between two humans. Equal to `kappa`, if left out."""


class Subset(Reply):
    value: str
    items: int


class Subsets(Reply):
    subsets: list[Subset]
    """In the order in which their first items were imported."""
    unlisted: int
    """How many earlier values there are, if the column has too many to list."""


class PlannedStratum(Reply):
    id: str
    codes: list[str]
    population: int
    size: int
    double_coded: float
    """The expected number, which is whole unless the stratum shares its draw with others."""
    weight: float


class PlannedLook(Reply):
    items: int
    level: float
    """The tail probability outside each of the two bounds."""
    can_pass: bool
    last: bool


class HalfWidths(Reply):
    """Half the expected width of each 95% interval; null where the figure would be undefined."""

    headline: float | None = None
    benchmark: float | None = None
    gap: float | None = None
    recall: dict[str, float | None] = {}
    finding: float | None = None


class Plan(Reply):
    goal: Goal
    size: int
    double_coded: int
    answers: int
    """The human answers that the sample needs."""
    chance: float | None
    """Of meeting the goal, if the raters agree as assumed."""
    size_needed: int | None
    """About how many items make that chance 80%. Null if no size does."""
    passes_from: float | None
    """About the lowest true coefficient that has that chance of clearing the threshold at this size."""
    coefficient: str
    strata: list[PlannedStratum]
    looks: list[PlannedLook]
    expected: HalfWidths
    simple: HalfWidths
    """The same for a simple random sample with as many answers."""
    notes: list[str]


class PlanOut(Plan, Setting):
    def records(self) -> list[dict[str, Any]]:
        return [stratum.to_dict() for stratum in self.strata]

    def outline(self) -> Iterable[Block]:
        yield (
            f"{self.size:,} of {counted(self.population, 'item')}, {self.double_coded:,} of them "
            f"double-coded, need {counted(self.answers, 'answer')}. Nothing was drawn."
        )
        looks = ", ".join(str(look.items) for look in self.looks)
        if not self.run:
            yield NO_VERDICT
        elif self.goal != "drift":
            yield f"The verdict looks at {looks} items."
        if self.goal == "threshold" and self.passes_from is not None:
            yield f"A pass is likely if the true coefficient is at least {self.passes_from:.2f}."
        elif self.chance is not None:
            needed = (
                f" About {self.size_needed:,} items make it 80%."
                if self.size_needed and self.chance < 0.75
                else ""
            )
            yield f"The chance {_AIMS[self.goal]} is about {self.chance:.0%}.{needed}"
        yield from strata_outline(self, self.strata, self.notes)
        names = {
            "headline": "Machine-human",
            "benchmark": "Human-human",
            "gap": "The gap",
            "finding": "The finding",
        }
        headers = ("Expected half-width of the 95% interval", "This design", "Simple random")
        rows = [
            (name, f"{own:.3f}", "" if (simple := getattr(self.simple, figure)) is None else f"{simple:.3f}")
            for figure, name in names.items()
            if (own := getattr(self.expected, figure)) is not None
        ]
        yield Table(headers, rows, headers[1:])
