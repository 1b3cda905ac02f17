"""Ratings that are ready for their figures, whether they came as JSON, a file or a data frame."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np

from blindpair.agreement.stateless import panel_agreement
from blindpair.errors import Invalid
from blindpair.files.cells import as_number, as_text
from blindpair.files.sheet import Places
from blindpair.schemas.agreement import Code
from blindpair.schemas.estimates import MAX_PERCENTILE_ITEMS, Options
from blindpair.schemas.notices import Notice
from blindpair.schemas.ratings import AgreementOut, RatingsRead, Scale
from blindpair.stats.codebook import MISSING, Codebook
from blindpair.stats.panel import Panel
from blindpair.stats.ratings import Ratings
from blindpair.stats.study import Value
from blindpair.stats.weights import Strata
from blindpair.wording import quoted

MAX_ITEMS = 1_000_000
MAX_RATERS = 2_000
MAX_CELLS = 10_000_000
MAX_CODES = 2_000
MAX_STRATA = 2_000
MAX_DISTINCT = 20_000
"""Sets on the multiple scale, or numbers on the ratio scale: alpha compares every two of them."""
MAX_VALUE_PAIRS = 5_000_000


@dataclass(frozen=True, kw_only=True)
class Rated:
    panel: Panel
    options: Options
    spelling: Mapping[str, Code]
    """Each code as the user wrote it, by its text."""
    strata: Sequence[str]
    nets: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    """What was assumed in reading the ratings."""
    left_out: Sequence[str] = ()
    layout: str = ""
    anonymous: bool = False
    """The raters are not known apart, so no pair of them has figures."""

    def spelt_as_numbers(self) -> "Rated":
        """For ratings that were given as numbers, whose codes come back as such."""
        numbers = {code: as_number(code) for code in self.spelling}
        whole = {code: int(n) if n.is_integer() else n for code, n in numbers.items() if n is not None}
        return replace(self, spelling={**self.spelling, **whole})

    def agreement(self) -> AgreementOut:
        panel = self.panel
        notices = [Notice(kind="reading", text=text) for text in self.notes]
        figures = panel_agreement(
            panel, self.options, spelling=self.spelling, nets=self.nets, strata=self.strata, notices=notices
        )
        read = RatingsRead(
            items=panel.ratings.items,
            raters=list(panel.raters),
            scale=panel.codebook.scale,
            codes=list(self.spelling),
            left_out=list(self.left_out),
            layout=self.layout,
        )
        return AgreementOut(**dict(figures) | {"pairs": [] if self.anonymous else figures.pairs}, read=read)


def rate(
    raters: Sequence[str],
    table: Places,
    values: Sequence[Value | None],
    *,
    scale: Scale,
    codes: Sequence[str],
    stratum: Sequence[str] | None,
    population: Mapping[str, float] | None,
    cluster: Places | None = None,
    options: Options,
) -> Rated:
    """`table` is items × raters of places in `values`. With no `codes`, they are those that occur."""
    if len(table) > MAX_ITEMS or len(raters) > MAX_RATERS:
        raise Invalid(f"There may be {MAX_ITEMS:,} items and {MAX_RATERS:,} raters. Give fewer.")
    measured = scale in ("interval", "ratio")
    ordered = [] if measured else list(codes) or _in_order({c for v in values for c in _codes_in(v)}, scale)
    codebook = Codebook(scale, ordered or [""] * (not measured), values)
    ratings = Ratings.from_table(np.append(codebook.encode(values), MISSING)[table])
    _check_work(codebook, ratings, options)
    notes = []
    if scale == "ordinal" and ordered and not codes:
        notes.append(
            f"No codes were given, so the scale is taken to run from {ordered[0]} to {ordered[-1]} in "
            f"{len(ordered):,} even steps. If it has other points, list them all."
        )
    names = sorted(population or [""])
    panel = Panel(codebook, _strata(len(table), stratum, population, cluster), ratings, raters)
    return Rated(panel=panel, options=options, spelling={c: c for c in ordered}, strata=names, notes=notes)


def _codes_in(value: Value | None) -> Collection[str]:
    return value if isinstance(value, frozenset) else [value] if isinstance(value, str) else []


def _in_order(used: Collection[str], scale: Scale) -> list[str]:
    """Numbers order themselves. Words do not: the alphabet would put `high` below `low`."""
    if len(used) > MAX_CODES:
        raise Invalid(
            f"The ratings have {len(used):,} different codes, and the limit is {MAX_CODES:,}. "
            "Check that no column holds ids or texts. For measurements, use the interval scale.",
            field="scale",
        )
    numbers = {code: number for code in used if (number := as_number(code)) is not None}
    if len(numbers) == len(used):
        ordered = sorted(used, key=lambda code: (numbers[code], code))
        return _every_step(ordered, numbers) if scale == "ordinal" else ordered
    if scale == "ordinal":
        raise Invalid(
            f"The ordinal scale has words, such as {quoted(sorted(used - numbers.keys()), 3)}, whose "
            "order is not known. Give all its codes, from lowest to highest.",
            field="codes",
        )
    return sorted(used)


def _every_step(ordered: list[str], numbers: Mapping[str, float]) -> list[str]:
    """With the steps that nobody used, so that 7 is further from 2 than 2 is from 1."""
    exact = {Decimal(repr(numbers[code])): code for code in ordered}
    if len(exact) < 3:
        return ordered
    unit = Decimal(1).scaleb(min(int(number.as_tuple().exponent) for number in exact))
    low, high = min(exact), max(exact)
    step = unit * math.gcd(*(int((number - low) / unit) for number in exact))
    if (steps := int((high - low) / step) + 1) > MAX_CODES or len(exact) < len(ordered):
        raise Invalid(
            f"The numbers from {ordered[0]} to {ordered[-1]} do not lie on a scale of even steps. Give "
            "all its codes, from lowest to highest, or use the interval scale.",
            field="codes",
        )
    points = (low + step * place for place in range(steps))
    return [exact.get(point) or as_text(float(point)) for point in points]


def _check_work(codebook: Codebook, ratings: Ratings, options: Options) -> None:
    if codebook.scale in ("multiple", "ratio") and len(codebook.values) > MAX_DISTINCT:
        raise Invalid(
            f"The ratings have over {MAX_DISTINCT:,} different values, the limit on the "
            f"{codebook.scale} scale. Round the numbers, merge rare codes or give fewer items."
        )
    if options.interval == "percentile" and (
        ratings.items > MAX_PERCENTILE_ITEMS or len(codebook.values) > MAX_CODES
    ):
        raise Invalid(
            f"The percentile interval takes up to {MAX_PERCENTILE_ITEMS:,} items and {MAX_CODES:,} different "
            "values. Use the default interval.",
            field="interval",
        )
    per_item = np.bincount(ratings.distinct[0])
    if per_item @ (per_item - 1) // 2 > MAX_VALUE_PAIRS:
        raise Invalid(
            f"The ratings have over {MAX_VALUE_PAIRS:,} pairs of different values within items. "
            "Round the numbers, or give fewer items or raters."
        )


def _strata(
    size: int, stratum: Sequence[str] | None, population: Mapping[str, float] | None, cluster: Places | None
) -> Strata:
    if stratum is None or population is None:
        return Strata.separate(np.zeros(size, dtype=np.intp), np.array([float(size)]), cluster=cluster)
    if len(population) > MAX_STRATA:
        raise Invalid(f"There are over {MAX_STRATA:,} strata or different weights. Merge or round them.")
    names = sorted(population)
    index = {name: number for number, name in enumerate(names)}
    for name in set(stratum) - index.keys():
        raise Invalid(f"The population lacks the stratum {quoted([name])}. Add its size.", field="population")
    numbers = np.fromiter(map(index.__getitem__, stratum), np.intp, size)
    strata = Strata.separate(numbers, np.array([population[name] for name in names]), cluster=cluster)
    for short in np.flatnonzero(strata.population < strata.sampled):
        raise Invalid(
            f"The population gives the stratum {quoted([names[short]])} {strata.population[short]:g} items, "
            f"but {strata.sampled[short]} were rated. Give its number of items in the whole population.",
            field="population",
        )
    return strata
