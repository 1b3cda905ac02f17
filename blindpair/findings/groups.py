"""The groups of a finding, and which of them can be given a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blindpair import limits
from blindpair.errors import Invalid
from blindpair.findings import wording
from blindpair.findings.columns import Column, Groups
from blindpair.findings.corpus import FEWEST_ITEMS, MOST_LEFT_OUT, Corpus, given, measure
from blindpair.findings.correction import Correction
from blindpair.findings.intervals import Figures
from blindpair.findings.means import Grouping, Means
from blindpair.schemas.findings import CodeShare, Group
from blindpair.stats.arrays import Floats, Ints
from blindpair.wording import quoted

_MOST_GROUPS = 200


def by_group(corpus: Corpus, by: Column, figures: int, answers: int) -> "GroupTable":
    groups = by.groups(answers)
    sizes = np.bincount(groups.of_item, minlength=len(groups.names))
    if sizes.max() < FEWEST_ITEMS <= corpus.size:
        raise Invalid(
            f"No value of {quoted([by.name])} is shared by {FEWEST_ITEMS} items. "
            "Choose a column with fewer values.",
            field="by",
        )
    listed = np.sort(np.argsort(-sizes, kind="stable")[: min(_MOST_GROUPS, np.count_nonzero(sizes))])
    if len(listed) * figures > limits.GROUP_FIGURES:
        raise Invalid(
            f"{figures:,} codes by {len(listed):,} groups is over the limit of "
            f"{limits.GROUP_FIGURES:,} figures. Choose one code.",
            field="code",
        )
    # Those that are not listed go into one more group, at the end.
    place = np.full(len(sizes), len(listed))
    place[listed] = np.arange(len(listed))
    position = None if groups.position is None else groups.position[listed]
    return GroupTable(
        corpus, Groups([groups.names[at] for at in listed], place[groups.of_item], position, groups.step)
    )


class GroupFigures(NamedTuple):
    naive: Means
    corrected: Means
    withheld: str | None


@dataclass(frozen=True)
class GroupTable:
    """What is known about some groups, whatever the code."""

    corpus: Corpus
    groups: Groups

    @cached_property
    def everyone(self) -> Grouping:
        return Grouping(
            self.corpus, self.groups.of_item, int(self.groups.of_item.max()) + 1, self.corpus.weight
        )

    @cached_property
    def labelled(self) -> Grouping:
        has_label = given(self.corpus.machine)
        return (
            self.everyone
            if has_label.all()
            else replace(self.everyone, weight=self.corpus.weight * has_label)
        )

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.groups.of_item)

    @cached_property
    def answers(self) -> Ints:
        answered = self.corpus.answered[self.corpus.weight[self.corpus.answered] > 0]
        return np.bincount(self.groups.of_item[answered], minlength=self.everyone.count)

    @cached_property
    def left_out(self) -> Floats:
        return self.everyone.total(self.everyone.share * self.corpus.unreached)

    @cached_property
    def no_naive(self) -> list[str | None]:
        """For each group, why it has no uncorrected figure."""
        sizes = self.labelled.effective_items[: len(self.groups.names)].round(6)
        reasons = [
            None if n >= FEWEST_ITEMS else wording.TOO_SMALL if n else wording.NO_LABELS for n in sizes
        ]
        shown = [at for at, reason in enumerate(reasons) if not reason]
        hidden = np.isin(np.arange(self.everyone.count), shown, invert=True)
        if (
            shown
            and hidden.any()
            and self.corpus.would_betray(hidden[self.groups.of_item] & (self.labelled.weight > 0))
        ):
            reasons[min(shown, key=self.sizes.__getitem__)] = wording.BESIDE_SMALL
        return reasons

    @cached_property
    def no_corrected(self) -> list[str | None]:
        def why(at: int) -> str | None:
            if self.everyone.effective_items[at].round(6) < FEWEST_ITEMS:
                return wording.TOO_SMALL
            if self.no_naive[at] == wording.BESIDE_SMALL:
                return wording.BESIDE_SMALL
            if self.everyone.filled_in[at] < wording.LEAST_FILLED_IN:
                return wording.MOSTLY_VOID
            few = wording.FEW_CLUSTERS if self.everyone.clusters[at] < wording.FEWEST_CLUSTERS else None
            return wording.why_uncorrected(int(self.answers[at]), self.left_out[at]) or few

        return [why(at) for at in range(len(self.groups.names))]

    def figures(self, name: str, correction: Correction) -> GroupFigures:
        corpus = self.corpus
        labels = measure(corpus.machine, corpus.codes_of(name))
        naive = self.labelled.of_labels(np.nan_to_num(labels) if corpus.is_number else labels)
        return GroupFigures(naive, self.everyone.of_correction(correction), corpus.withheld.get(name))

    def base(self, against: str | None, reasons: Sequence[str | None]) -> int:
        """The group that the others are compared with: by default the first that has a figure."""
        names = self.groups.names
        if against is None:
            return next((at for at, name in enumerate(names) if name is not None and not reasons[at]), 0)
        if against not in names:
            known = quoted(name for name in names if name is not None)
            raise Invalid(f"{quoted([against])} is not a group. Name one of {known}.", field="against")
        return names.index(against)

    def is_represented(self, at: int) -> bool:
        """Whether the sample stands for a group, however few of the answers fell in it."""
        barred = wording.TOO_SMALL, wording.BESIDE_SMALL, wording.MOSTLY_VOID, wording.FEW_CLUSTERS
        return self.left_out[at] <= MOST_LEFT_OUT and self.no_corrected[at] not in barred

    def shares(self, named: Mapping[str, GroupFigures]) -> list[list[CodeShare]]:
        """For each group, each code's or net's."""
        corpus, count = self.corpus, self.everyone.count
        sizes, answers = np.tile(self.sizes, len(named)), np.tile(self.answers, len(named))
        unlisted: list[str | None] = [None] * (count - len(self.groups.names))
        reasons = [each.withheld or why for each in named.values() for why in self.no_corrected + unlisted]
        naive = Figures.joined([each.naive.figures for each in named.values()])
        corrected = Figures.joined([each.corrected.figures for each in named.values()])
        shares = [
            CodeShare(code=name, machine=one.value, naive=one, corrected=other)
            for name, one, other in zip(
                (name for name in named for _ in range(count)),
                naive.estimates(sizes, (self.no_naive + unlisted) * len(named), corpus.bounds),
                corrected.with_worth(
                    corrected.estimates(answers, reasons, corpus.bounds), sizes, corpus.target
                ),
                strict=True,
            )
        ]
        return [shares[at::count] for at in range(len(self.groups.names))]

    def listed(self, named: Mapping[str, GroupFigures], codes: int) -> list[Group]:
        return [
            Group(
                value=name,
                population=self.sizes[at],
                coded=self.answers[at],
                codes=shares[:codes],
                nets=shares[codes:],
            )
            for at, (name, shares) in enumerate(zip(self.groups.names, self.shares(named), strict=True))
        ]


class WholeTable(GroupTable):
    """All the items as one group. It has a figure from the first answer on, however wide its interval is."""

    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus, Groups([None], np.zeros(corpus.size, dtype=np.intp)))

    @cached_property
    def no_naive(self) -> list[str | None]:
        if self.corpus.weights:
            return super().no_naive
        return [None if self.labelled.weight.any() else wording.NO_LABELS]

    @cached_property
    def no_corrected(self) -> list[str | None]:
        if self.corpus.unit is not None and self.everyone.clusters[0] < wording.FEWEST_CLUSTERS:
            return [wording.FEW_CLUSTERS]
        if self.corpus.weights and self.everyone.effective_items[0] < FEWEST_ITEMS:
            return [wording.TOO_SMALL]
        if self.everyone.filled_in[0] < wording.LEAST_FILLED_IN:
            return [wording.MOSTLY_VOID]
        bounded = np.isfinite(self.corpus.bounds).all()
        if self.answers[0] and not self.corpus.is_number:
            return [None]
        return [wording.why_uncorrected(int(self.answers[0]), 0 if bounded else self.left_out[0])]

    def figures(self, name: str, correction: Correction) -> GroupFigures:
        figures = super().figures(name, correction)
        if self.left_out[0] <= MOST_LEFT_OUT:
            return figures
        return figures._replace(corrected=self._reached.of_correction(correction))

    def shares(self, named: Mapping[str, GroupFigures]) -> list[list[CodeShare]]:
        """Strata with no answer are left out of the value. The interval allows for anything in them."""
        [shares], left_out, (lowest, highest) = (
            super().shares(named),
            float(self.left_out[0]),
            self.corpus.bounds,
        )
        for corrected in (share.corrected for share in shares if left_out > MOST_LEFT_OUT):
            if corrected.low is not None and corrected.high is not None:
                corrected.low += left_out * (lowest - corrected.low)
                corrected.high += left_out * (highest - corrected.high)
                corrected.effective_answers = None
        return [shares]

    @cached_property
    def _reached(self) -> Grouping:
        return replace(self.everyone, weight=self.corpus.weight * (1 - self.corpus.unreached))
