"""From columns to a regression's terms, and the items that it can use."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from blindpair import limits
from blindpair.errors import Invalid, TooLarge
from blindpair.findings import wording
from blindpair.findings.columns import Column, Groups
from blindpair.findings.corpus import FEWEST_ITEMS, Corpus
from blindpair.schemas.findings import Model
from blindpair.stats.arrays import Floats, Mask
from blindpair.wording import quoted

_MOST_CELLS = 20_000_000
_YES = {"yes", "y"}
_NO = {"no", "n"}


class Predictor(NamedTuple):
    """One term."""

    name: str
    change: str
    """What its coefficient is the effect of, such as "With each unit of age"."""
    values: Floats | None = None
    """For each item. None where the term cannot be estimated."""
    reason: str | None = None
    column: str | None = None


@dataclass(frozen=True)
class Terms:
    predictors: list[Predictor]
    references: dict[str, str]
    outcome: Floats | None
    usable: Mask
    """For each item."""


def read_terms(
    corpus: Corpus,
    columns: Sequence[Column],
    categorical: Collection[str],
    outcome: Column | None,
    model: Model,
) -> Terms:
    if model == "logistic" and outcome is None and not 0 <= corpus.bounds[0] <= corpus.bounds[1] <= 1:
        raise Invalid(
            "A logistic model's outcome is a code, not a number. Use a linear model.", field="model"
        )
    names = [column.name for column in columns]
    if len(set(names)) < len(names) or (outcome and outcome.name in names):
        raise Invalid("A column is named twice in the model. Name each once.", field="predictors")
    if strays := [name for name in categorical if name not in names]:
        raise Invalid(f"{quoted(strays)} is not among the predictors. Add it to them.", field="categorical")
    read = [_read(column, column.name in categorical) for column in columns]
    values = _outcome(outcome, model) if outcome else None

    usable = corpus.weight > 0
    for each in [*read, *([] if values is None else [values])]:
        if not isinstance(each, Groups):
            usable &= ~np.isnan(each)
        elif each.names[-1] is None:
            usable &= each.of_item < len(each.names) - 1
    predictors: list[Predictor] = []
    references, complete = {}, usable.copy()
    for column, each in zip(columns, read, strict=True):
        if isinstance(each, Groups):
            reasons = _why_no_term(corpus, each, complete)
            usable &= np.array([reason is None for reason in reasons])[each.of_item]
            base = reasons.index(None) if None in reasons else 0
            references[column.name] = str(each.names[base])
            predictors += _levels(column.name, each, base, reasons)
        else:
            unit = "day" if not column.is_numeric else "unit"
            predictors.append(
                Predictor(column.name, f"With each {unit} of {column.name}", each, None, column.name)
            )
    if len(predictors) > limits.REGRESSION_TERMS:
        raise _too_many_terms()
    if len(predictors) * corpus.size > _MOST_CELLS:
        raise TooLarge(
            f"With {corpus.size:,} items a model may have {_MOST_CELLS // corpus.size} terms. Use fewer.",
            field="predictors",
        )
    return Terms(predictors, references, values, usable)


def _read(column: Column, categorical: bool) -> Floats | Groups:
    if not categorical:
        if not column.is_numeric and column.days is not None:
            return column.days
        if column.has_numbers:
            return column.numbers("predictors", ", or have the column read as categories")
    if len(column.categories.names) > limits.REGRESSION_TERMS:
        raise _too_many_terms(
            f"The column {quoted([column.name])} has {len(column.categories.names):,} values. "
        )
    return column.categories


def _too_many_terms(cause: str = "") -> Invalid:
    return Invalid(
        f"{cause}A model may have {limits.REGRESSION_TERMS} terms, and each category is one. Use fewer.",
        field="predictors",
    )


def _outcome(column: Column, model: Model) -> Floats:
    if not column.has_numbers:
        groups = column.categories
        words = [name.casefold() if name else None for name in groups.names]
        if set(words) <= {*_YES, *_NO, None}:
            return np.array([float(word in _YES) if word else np.nan for word in words])[groups.of_item]
    numbers = column.numbers("outcome")
    if model == "logistic" and len(wrong := np.flatnonzero((numbers < 0) | (numbers > 1))):
        raise Invalid(
            f"A logistic model's outcome is 0 or 1, but {column.name_row(int(wrong[0]))} has "
            f"{numbers[wrong[0]]:g} in {quoted([column.name])}. Use a linear model.",
            field="outcome",
        )
    return numbers


def _why_no_term(corpus: Corpus, groups: Groups, complete: Mask) -> list[str | None]:
    sizes = np.bincount(groups.of_item[complete], minlength=len(groups.names))
    answered = corpus.answered[complete[corpus.answered]]
    answers = np.bincount(groups.of_item[answered], minlength=len(groups.names))
    return [
        wording.TOO_SMALL if size < FEWEST_ITEMS else wording.why_uncorrected(count, 0)
        for size, count in zip(sizes.tolist(), answers.tolist(), strict=True)
    ]


def _levels(column: str, groups: Groups, base: int, reasons: list[str | None]) -> Iterator[Predictor]:
    for at, (name, reason) in enumerate(zip(groups.names, reasons, strict=True)):
        if name is not None and at != base:
            values = None if reason else (groups.of_item == at).astype(np.float64)
            change = f"Where {column} is “{name}” and not “{groups.names[base]}”"
            yield Predictor(f"{column}={name}", change, values, reason, column)
