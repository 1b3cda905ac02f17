"""`shares` and `regress`, for a table with a row for every item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack, get_args

import numpy as np
from scipy.special import chdtrc

from blindpair.errors import Invalid
from blindpair.files.cells import as_text
from blindpair.files.sheet import Sheet, open_sheet
from blindpair.findings.answers import Reading, read_answers
from blindpair.findings.columns import Column
from blindpair.findings.corpus import Codes, Corpus, Phase, Ratings, given
from blindpair.findings.regression import find_regression
from blindpair.findings.shares import find_shares
from blindpair.schemas.findings import MEAN, Model, Regression, Shares, Target
from blindpair.stats.arrays import Floats, Ints
from blindpair.wording import quoted

Names = str | Sequence[str]

_NOT_BY_CHANCE = 1e-6
_EXACT_AS_FLOAT = 2**53

_ALL_ALIKE = "Every answer is the same number, so nothing shows how far off another could be."


class Design(TypedDict, total=False):
    """How the answered items were drawn, and what else is known. All but `target` name columns."""

    strata: Names | None
    """They were drawn at random within each value of these."""
    probability: str | None
    """Or each was drawn with this chance. With neither, they are a simple random sample."""
    signals: Names | None
    """Whatever else predicts the human answer, such as a confidence or another run's labels."""
    cluster: str | None
    weights: str | None
    """Respondents' survey weights."""
    target: Target
    """"process", the default, for items like these; "corpus" for just these."""


def shares(
    data: Any,
    *,
    human: str,
    machine: str,
    by: str | None = None,
    code: object = None,
    against: object = None,
    kind: Literal["codes", "number"] | None = None,
    **design: Unpack[Design],
) -> Shares:
    """Each code's share, or a number's mean, as people would have found it had they answered every item.

    Use it to report a share, a difference between groups or a trend from machine labels, when people have
    answered a probability sample of the items. `data` is a data frame, a dict of columns or a path, and
    `human` is missing where nobody answered. With `by`, each group is compared with the first, or with
    `against`. Numbers are taken for codes if they are whole and few, unless `kind` says otherwise.

    The method is that of design-based estimating equations: Egami, Hinck, Stewart and Wei (2023), and
    Angelopoulos, Bates, Fannjiang, Jordan and Zrnic (2023). The labels and signals must not have been
    tuned to the answers.

    >>> truth = ["price" if item % 5 < 2 else "other" for item in range(2100)]
    >>> labels = ["other" if item % 25 == 0 else code for item, code in enumerate(truth)]
    >>> answers = [code if item % 7 == 0 else None for item, code in enumerate(truth)]
    >>> price = shares({"coder": answers, "llm": labels}, human="coder", machine="llm").codes[1]
    >>> price.code, price.machine, round(price.corrected.value, 2)
    ('price', 0.36, 0.4)
    """
    table = _Table(open_sheet(data))
    grouped = table.column(by) if by is not None else None
    reading = read_answers(table.column(human), table.column(machine), "codes" if code is not None else kind)
    corpus = table.corpus(reading, [grouped] if grouped else [], design)
    if isinstance(against, bool | np.bool_) and grouped and isinstance(grouped.cells, np.ndarray):
        against = int(against)
    return find_shares(
        corpus, grouped, code=reading.name(code), against=None if against is None else as_text(against)
    )


def regress(
    data: Any,
    *,
    human: str,
    machine: str,
    predictors: Names,
    code: object = None,
    outcome: str | None = None,
    model: Model = "linear",
    categorical: Names = (),
    **design: Unpack[Design],
) -> Regression:
    """A linear or logistic regression, as people would have found it had they answered every item.

    Use it when a machine's label is a model's outcome or, with `outcome`, one of its predictors. The label
    counts as the presence of `code`, which a column of numbers does not need. A text or categorical column
    is read as categories, as are those in `categorical`. Rows that lack a predictor or the outcome are left
    out. The rest is as for `shares`, whose method this shares.

    >>> hedged = [item % 2 for item in range(2100)]
    >>> truth = [int(item // 2 % 10 < 3 + 2 * hedge) for item, hedge in enumerate(hedged)]
    >>> labels = [0 if item % 20 == 9 else polite for item, polite in enumerate(truth)]
    >>> answers = [polite if item % 7 == 0 else None for item, polite in enumerate(truth)]
    >>> data = {"coder": answers, "llm": labels, "hedge": hedged}
    >>> hedge = regress(data, human="coder", machine="llm", predictors=["hedge"]).terms[1]
    >>> hedge.term, hedge.naive.value, round(hedge.corrected.value, 2)
    ('hedge', 0.1, 0.2)
    """
    _check_choice("model", model, get_args(Model))
    table = _Table(open_sheet(data))
    columns = table.columns(predictors)
    explained = table.column(outcome) if outcome is not None else None
    reading = read_answers(table.column(human), table.column(machine), "number" if code is None else "codes")
    corpus = table.corpus(reading, [*columns, *([explained] if explained else [])], design)
    return find_regression(
        corpus,
        columns,
        code=reading.name(1 if code is None and reading.is_binary else code),
        outcome=explained,
        model=model,
        categorical=[
            column.name for column in [*table.columns(categorical), *filter(table.is_categorical, columns)]
        ],
        term=human if code is None else None,
    )


def _check_choice(name: str, given: object, choices: Sequence[str]) -> None:
    if given not in choices:
        raise Invalid(f"{quoted([str(given)])} is not a {name}. Use one of {quoted(choices)}.", field=name)


@dataclass(frozen=True)
class _Table:
    sheet: Sheet

    def column(self, name: str) -> Column:
        sheet = self.sheet
        at = sheet.table.index(str(name))

        def name_row(row: int) -> str:
            return f"row {sheet.rows[row]:,}"

        # Long ids, such as those of tweets and their authors, would be rounded together.
        if (numbers := sheet.typed(at)) is not None and not _is_long(numbers):
            return Column(str(name), numbers, np.arange(len(sheet)), name_row)
        cells = sheet[at]
        place = np.cumsum(filled := np.array(list(map(bool, cells.texts)), dtype=np.bool_)) - 1
        index = np.where(filled, place, -1)[cells.at]
        return Column(
            str(name), list(filter(None, cells.texts)), index, name_row, sheet.table.columns[at].order
        )

    def columns(self, names: Names | None) -> list[Column]:
        if names is None:
            return []
        return list(
            map(self.column, [names] if isinstance(names, str) or not isinstance(names, Iterable) else names)
        )

    def is_categorical(self, column: Column) -> bool:
        return self.sheet.table.index(column.name) in self.sheet.categorical

    def corpus(self, reading: Reading, modelled: list[Column], design: Design) -> Corpus:
        if unknown := [name for name in design if name not in Design.__annotations__]:
            raise TypeError(
                f"{quoted(unknown)} is not an option. The design has {quoted(Design.__annotations__)}."
            )
        _check_choice("target", target := design.get("target", "process"), get_args(Target))
        signals, chances = self.columns(design.get("signals")), self.columns(design.get("probability"))
        if any(
            column.name == reading.human.name
            for column in [*modelled, *signals, *self.columns(design.get("strata"))]
        ):
            raise Invalid(
                f"{quoted([reading.human.name])} holds the answers, and can have no other part.",
                field="human",
            )
        runs = [reading.as_labels(column) for column in signals]
        others = [column for column, run in zip(signals, runs, strict=True) if run is None]
        coded = np.flatnonzero(given(reading.answers))
        stratum, probability = self._draw(reading, coded, self.columns(design.get("strata")), chances)
        phase = Phase(
            members=np.arange(len(self.sheet)),
            stratum=stratum,
            item=coded,
            answers=reading.answers[coded],
            weight=1 / probability[coded],
            probability=probability,
            labels=[reading.labels, *(run for run in runs if run is not None)],
            signals=list({column.name: column for column in [*others, *modelled]}.values()),
        )
        alike = (
            not np.isfinite(reading.bounds).all()
            and np.unique(phase.mean_answers([MEAN]).round(10)).size == 1
        )
        return Corpus(
            size=len(self.sheet),
            machine=reading.labels,
            phases=[phase],
            codes=reading.codes,
            several=reading.several,
            labels=reading.names,
            withheld={MEAN: _ALL_ALIKE} if alike else {},
            bounds=reading.bounds,
            weights=next(iter(self.columns(design.get("weights"))), None),
            cluster=next(iter(self.columns(design.get("cluster"))), None),
            target=target,
        )

    def _draw(
        self, reading: Reading, coded: Ints, strata: list[Column], chances: list[Column]
    ) -> tuple[Ints | None, Floats]:
        """Each item's stratum, and its chance of having an answer."""
        size = len(self.sheet)
        if strata and chances:
            raise Invalid(
                "Give strata or probability, and not both: each says how the items were drawn.",
                field="strata",
            )
        if chances:
            return None, _probability(chances[0], coded)
        if not strata:
            _check_random(reading.labels, coded, size)
            return None, np.full(size, len(coded) / size)
        stratum = strata[0].categories.of_item
        for column in strata[1:]:
            stratum = np.unique(stratum * size + column.categories.of_item, return_inverse=True)[1]
        sizes = np.bincount(stratum)
        return stratum, np.bincount(stratum[coded], minlength=len(sizes))[stratum] / sizes[stratum]


def _is_long(numbers: Floats) -> bool:
    return bool(((numbers >= _EXACT_AS_FLOAT) | (numbers <= -_EXACT_AS_FLOAT)).any())


def _probability(column: Column, coded: Ints) -> Floats:
    """Needed only for the answered rows. They are scaled to stand for all the rows, as after some skips."""
    chance = column.numbers("probability").copy()
    wrong = (chance < 0) | (chance > 1)
    wrong[coded] |= ~(chance[coded] > 0)
    if wrong.any():
        row = int(np.argmax(wrong))
        raise Invalid(
            f"{quoted([column.name])} is {chance[row]:g} in {column.name_row(row)}. An answered item's "
            "probability is above 0 and at most 1; for a weight, give 1 / weight.",
            field="probability",
        )
    others = 1 / chance[coded] - 1
    if others.any():
        if np.count_nonzero(chance) == len(coded):
            # The answers stand for some other rows, so the zeros on all of those are only filled-in blanks.
            chance[chance == 0] = np.nan
        chance[coded] = 1 / (1 + others * (np.count_nonzero(chance != 0) - len(coded)) / others.sum())
    elif len(coded) < np.count_nonzero(chance != 0):
        raise Invalid(
            f"{quoted([column.name])} is 1 wherever there is an answer, so none stands for the rest.",
            field="probability",
        )
    return chance


def _check_random(labels: Ratings, coded: Ints, size: int) -> None:
    """A sample that was picked by the labels shows it in them (Pearson's test)."""
    if isinstance(labels, Codes):
        kind = labels.index + 1
    else:
        known = labels[~np.isnan(labels)]
        kind = np.searchsorted(np.quantile(known, [0.1, 0.5, 0.9, 1]) if len(known) else [], labels)
    expected = np.bincount(kind) * len(coded) / size
    seen = np.bincount(kind[coded], minlength=len(expected))
    rare = expected < 5
    expected, seen = (np.append(each[~rare], each[rare].sum()) for each in (expected, seen))
    statistic = ((seen - expected) ** 2 / np.maximum(expected, 5)).sum()
    if chdtrc(max(len(expected) - 1, 1), statistic) < _NOT_BY_CHANCE:
        raise Invalid(
            "The answered rows are not a simple random sample: their labels differ from the rest by far more "
            "than chance. Say how they were drawn, with strata or probability.",
            field="strata",
        )
