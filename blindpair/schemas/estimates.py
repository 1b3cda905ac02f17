"""The estimate that every figure is reported as, the figures' names, and the options for intervals."""

from bisect import bisect_left
from functools import cache
from typing import Literal, Self

from pydantic import BaseModel, Field

MAX_PERCENTILE_ITEMS = 20_000
"""The bootstrap's time and memory are items × replicates."""

NAMES = {
    "cohen_kappa": "Cohen's kappa",
    "linear_kappa": "Linear kappa",
    "quadratic_kappa": "Quadratic kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
    "gwet_ac2": "Gwet's AC2",
    "icc": "Intraclass correlation",
    "rank_correlation": "Rank correlation",
    "bias": "Bias",
    "mean_absolute_error": "Mean absolute error",
    "raw_agreement": "Raw agreement",
}
"""Each figure's name, by its field, in the order that they are shown."""

Interval = Literal["default", "linearised", "percentile"]
INTERVALS: dict[Interval, str] = {
    "default": "Beta on effective counts",
    "linearised": "Linearised, as R's survey",
    "percentile": "Percentile bootstrap",
}

Band = Literal["poor", "slight", "fair", "moderate", "substantial", "almost perfect"]
BANDS: tuple[Band, ...] = ("slight", "fair", "moderate", "substantial", "almost perfect")


def band(value: float) -> Band:
    return "poor" if value < 0 else BANDS[bisect_left((0.2, 0.4, 0.6, 0.8), value)]


def in_sentence(figure: str) -> str:
    """A figure's name as it stands inside a sentence: only a person's name keeps its capital."""
    return NAMES[figure] if "'" in NAMES[figure] else NAMES[figure].lower()


class Bands(BaseModel):
    """Landis and Koch's words for the value and for both ends. They are a convention, not a test."""

    value: Band
    low: Band
    high: Band
    convention: str = "Landis and Koch (1977)"

    def __str__(self) -> str:
        return self.value if self.low == self.high else f"{self.value} ({self.low} to {self.high})"


@cache
def _bands(value: Band, low: Band, high: Band) -> Bands:
    """A large reply has thousands, of a few kinds."""
    return Bands(value=value, low=low, high=high)


class Estimate(BaseModel):
    """A figure with its interval. An undefined one has a null value and a reason."""

    value: float | None
    low: float | None
    high: float | None
    n: int = Field(description="The items that the figure rests on.")
    reason: str | None = None
    bands: Bands | None = Field(None, description="Only for coefficients that correct for chance.")

    @classmethod
    def defined(cls, value: float, low: float, high: float, n: int, *, banded: bool = False) -> Self:
        bands = _bands(band(value), band(low), band(high)) if banded else None
        return cls(value=value, low=low, high=high, n=n, bands=bands)

    @classmethod
    def undefined(cls, reason: str, n: int = 0) -> Self:
        return cls(value=None, low=None, high=None, n=n, reason=reason)

    @property
    def numbers(self) -> tuple[float, float, float] | None:
        """The value and both ends, if the figure is defined."""
        if self.value is None or self.low is None or self.high is None:
            return None
        return self.value, self.low, self.high

    def text(self, places: int = 3) -> str:
        """As a reader sees it: 0.712 (0.655 to 0.764), or n/a."""
        if self.numbers is None:
            return "n/a"
        value, low, high = (f"{number:z.{places}f}" for number in self.numbers)
        return f"{value} ({low} to {high})"


class Options(BaseModel):
    confidence: float = Field(0.95, ge=0.5, le=0.9999, description="The level of every interval.")
    interval: Interval = Field(
        "default",
        description=(
            "`linearised` is the standard interval of survey statistics, and `percentile` the usual "
            "bootstrap. Both are too narrow where disagreements or codes are rare."
        ),
    )
