"""Each code's and net's share, or a number's mean: overall, by group, between groups and along them."""

from collections.abc import Container, Iterator
from typing import Any

import numpy as np

from blindpair.findings import wording
from blindpair.findings.columns import Column
from blindpair.findings.corpus import NOT_AN_ANSWER, Corpus
from blindpair.findings.correction import corrector
from blindpair.findings.groups import GroupFigures, GroupTable, WholeTable, by_group
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.findings import MEAN, Corrected, Difference, Shares, Trend, group_name
from blindpair.stats.arrays import Floats
from blindpair.wording import counted, quoted

_FEWEST_POINTS = 3
_MANY_COMPARISONS = 4


def find_shares(
    corpus: Corpus,
    by: Column | None = None,
    *,
    code: str | None = None,
    against: str | None = None,
    among: Container[str] | None = None,
) -> Shares:
    """`among` limits the codes that are listed, and leaves the nets."""
    codes = [MEAN] if corpus.is_number else list(corpus.codes)
    nets = [net for net in corpus.nets if net not in codes]
    if among is not None:
        codes = [each for each in codes if each in among]
    if code is not None:
        chosen = corpus.pick(code)
        codes, nets = ([chosen], []) if chosen in codes else ([], [chosen])
    whole = WholeTable(corpus)
    table = by_group(corpus, by, len(codes) + len(nets), len(corpus.answered)) if by else None

    correct = corrector(corpus)
    overall: dict[str, GroupFigures] = {}
    grouped: dict[str, GroupFigures] = {}
    unused: GroupFigures | None = None
    for name in [*codes, *nets]:
        # In a long codeframe most codes may be in no label or answer, and those all have the same figures.
        is_unused = (
            not table and corpus.used.isdisjoint(corpus.codes_of(name)) and name not in corpus.withheld
        )
        if is_unused and unused:
            overall[name] = unused
            continue
        correction = correct(name)
        overall[name] = whole.figures(name, correction)
        unused = overall[name] if is_unused else unused
        if table:
            grouped[name] = table.figures(name, correction)
    if has_voids := NOT_AN_ANSWER in corpus.outcomes and NOT_AN_ANSWER not in overall:
        overall[NOT_AN_ANSWER] = whole.figures(NOT_AN_ANSWER, correct(NOT_AN_ANSWER))
    [shares] = whole.shares(overall) if overall else [[]]

    estimated = f"{'The mean was' if corpus.is_number else 'Shares were'} estimated"
    found = Shares(
        **wording.common_fields(corpus, f"{estimated} by {quoted([by.name])}" if by else estimated),
        number=corpus.is_number,
        codes=shares[: len(codes)],
        nets=shares[len(codes) : len(codes) + len(nets)],
        invalid=corpus.invalid,
        not_an_answer=shares[-1].corrected if has_voids else None,
    )
    if table and by:
        comparisons = _Comparisons(table, by.name, against)
        found.by, found.groups = by.name, table.listed(grouped, len(codes))
        found.notes += comparisons.notes
        found.differences = [each for named in grouped.items() for each in comparisons.differences(*named)]
        found.trends = [each for named in grouped.items() for each in comparisons.trend(*named)]
    return found


class _Comparisons:
    """Each group against one of them, and a line through them all. A group with no figure takes no part."""

    def __init__(self, table: GroupTable, by: str, against: str | None) -> None:
        self._table, self._by = table, by
        names = table.groups.names
        named = [at for at, name in enumerate(names) if name is not None]
        self._base = table.base(against, table.no_corrected)
        self._others = [at for at in named if at != self._base and table.no_naive[at] != wording.TOO_SMALL]
        # A group with few answers still bears on a line through many, as long as some stand for it.
        self._points = [at for at in named if table.is_represented(at)]

    @property
    def notes(self) -> Iterator[str]:
        table = self._table
        if table.everyone.count > len(table.groups.names):
            yield f"Only the {len(table.groups.names)} largest groups are listed."
        if len(self._others) >= _MANY_COMPARISONS:
            yield (
                f"There are {counted(len(self._others), 'comparison')} for each figure. Where there is no "
                "difference, about one comparison in twenty shows one by chance."
            )

    def differences(self, name: str, figures: GroupFigures) -> Iterator[Difference]:
        table, base, names = self._table, self._base, self._table.groups.names
        unit = np.eye(table.everyone.count)
        pairs = self._contrasts(
            figures,
            unit[self._others] - unit[base],
            [table.no_naive[at] or table.no_naive[base] for at in self._others],
            [table.no_corrected[at] or table.no_corrected[base] for at in self._others],
            table.corpus.bounds[1] - table.corpus.bounds[0],
        )
        for at, (naive, corrected) in zip(self._others, pairs, strict=True):
            where = f"Where {self._by} is “{names[at]}” and not “{group_name(names[base])}”"
            effect = self._judge(naive, corrected, where, name)
            yield Difference(code=name, group=names[at], against=names[base], **effect)

    def trend(self, name: str, figures: GroupFigures) -> Iterator[Trend]:
        table, points = self._table, self._points
        position, step = table.groups.position, table.groups.step
        if position is None or len(set(position[points])) < _FEWEST_POINTS:
            return
        weight = table.everyone.total(table.corpus.weight)[points]
        centred = position[points] - np.average(position[points], weights=weight)
        slope = np.zeros((1, table.everyone.count))
        slope[0, points] = weight * centred / (weight @ centred**2)
        [(naive, corrected)] = self._contrasts(
            figures,
            slope,
            [next(filter(None, (table.no_naive[at] for at in points)), None)],
            [wording.why_uncorrected(int(table.answers[points].sum()), 0)],
            np.inf,
        )
        yield Trend(code=name, per=step, **self._judge(naive, corrected, f"With each {step}", name))

    def _contrasts(
        self,
        figures: GroupFigures,
        matrix: Floats,
        no_naive: list[str | None],
        no_corrected: list[str | None],
        most: float,
    ) -> Iterator[tuple[Estimate, Corrected]]:
        table, bounds = self._table, (-most, most)
        sizes, answers = (matrix != 0) @ table.sizes, (matrix != 0) @ table.answers
        naive, corrected = figures.naive.contrast(matrix), figures.corrected.contrast(matrix)
        estimates = corrected.estimates(answers, [figures.withheld or why for why in no_corrected], bounds)
        worth = corrected.with_worth(estimates, sizes, table.corpus.target)
        return zip(naive.estimates(sizes, no_naive, bounds), worth, strict=True)

    def _judge(self, naive: Estimate, corrected: Corrected, condition: str, name: str) -> dict[str, Any]:
        corpus = self._table.corpus
        subject = f"{condition}, the {'mean' if corpus.is_number else 'share'} of “{corpus.label(name)}” is"
        return wording.judge(naive, corrected, subject, points=not corpus.is_number)
