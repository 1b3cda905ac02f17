"""Whether sums of labels, taken together, single out an item.

With a column of X for each sum, item i's leverage is h = xᵢ(XᵀX)⁻¹xᵢᵀ. It is 1 if adding and subtracting the
sums gives the item's label, and 1/k if the nearest that they come is the sum over k items.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from blindpair.findings.columns import Column
from blindpair.findings.corpus import Corpus
from blindpair.findings.groups import by_group
from blindpair.findings.terms import read_terms
from blindpair.stats.arrays import Floats, Ints, divide

_ONE_OF_TWO = 0.49
_RIDGE = 1e-10
"""Most sums repeat others. This is above the rounding in XᵀX, and far below one item's part of it."""
_ROWS_AT_ONCE = 2_000
_DENSE_FROM = 0.02


class Sums(NamedTuple):
    """Sums of labels that share no item. For each item, in order: its number, its sum, and its multiplier."""

    items: Ints
    group: Ints
    amount: Floats

    @classmethod
    def of(cls, items: Ints, group: Ints | int = 0, amount: Floats | float = 1.0) -> "Sums":
        return cls(items, np.broadcast_to(group, len(items)), np.broadcast_to(amount, len(items)))


def of_groups(items: Ints, corpus: Corpus, by: Column, answers: int) -> Sums:
    """What shares by a column give. `items` has the number of each of the corpus's."""
    table = by_group(corpus, by, 1, answers)
    shown, group = np.array([*(not reason for reason in table.no_naive), False]), table.groups.of_item
    return Sums.of(items, group, corpus.weight * shown[group])


def of_terms(
    items: Ints,
    corpus: Corpus,
    columns: Sequence[Column],
    categorical: Collection[str],
    outcome: Column | None,
) -> Iterator[Sums]:
    """What a regression gives: its coefficients can be turned back into each column's sum with the labels."""
    terms = read_terms(corpus, columns, categorical, outcome, "linear")
    items, weight = items[terms.usable], corpus.weight[terms.usable]
    yield Sums.of(items, amount=weight)
    for values in (terms.outcome, *(each.values for each in terms.predictors)):
        if values is not None and len(items):
            values = values[terms.usable] / (np.abs(values[terms.usable]).max() or 1)
            yield Sums.of(items, amount=weight * (values - values.min()))


def singled_out(known: Sequence[Sums], added: Sequence[Sums], unknown: Ints, items: Ints) -> Ints:
    """Those of `items` that are one of at most two with the added sums, and were not before.

    The label of an item that is not among `unknown` is taken to be known, and so hides nothing.
    """
    sums = [*known, *added]
    starts = np.cumsum([0, *(each.group.max(initial=-1) + 1 for each in sums)])
    gram = np.zeros((starts[-1], starts[-1]))
    for rows in _rows(sums, starts, unknown):
        design = csr_array(rows) if len(sums) < _DENSE_FROM * len(gram) else rows
        gram += design.T @ design
    scale = divide(1.0, np.sqrt(gram.diagonal()))
    root = np.linalg.cholesky(gram * scale * scale[:, None] + _RIDGE * np.eye(len(gram)))
    whiten, found = (np.linalg.inv(root) * scale).T, []
    items = np.intersect1d(items, unknown)
    for rows in _rows(sums, starts, items):
        # A triangular root takes the sums in order, so the first parts add up to the leverage before.
        parts = (rows @ whiten) ** 2
        before, after = parts[:, : starts[len(known)]].sum(axis=1), parts.sum(axis=1)
        found += ((before < _ONE_OF_TWO) & (after >= _ONE_OF_TWO)).tolist()
    return items[np.array(found, dtype=np.bool_)]


def _rows(sums: Sequence[Sums], starts: Ints, items: Ints) -> Iterator[Floats]:
    """These rows of X, which are in order, a few at a time. Each of `sums` has the columns from its start."""
    for first in range(0, len(items), _ROWS_AT_ONCE):
        some = items[first : first + _ROWS_AT_ONCE]
        rows, place = np.zeros((len(some) + 1, starts[-1])), np.full(some[-1] + 1 - some[0], len(some))
        place[some - some[0]] = np.arange(len(some))
        for each, start in zip(sums, starts, strict=False):
            span = slice(*np.searchsorted(each.items, [some[0], some[-1] + 1]))
            rows[place[each.items[span] - some[0]], start + each.group[span]] = each.amount[span]
        # The last row took the items in between.
        yield rows[:-1]
