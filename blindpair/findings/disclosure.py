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
from blindpair.stats.arrays import Floats, Ints, Mask, divide

_ONE_OF_TWO = 0.49
_RIDGE = 1e-10
"""Most sums repeat others. This is above the rounding in XᵀX, and far below one item's part of it."""
_ROWS_AT_ONCE = 2_000
_DENSE_FROM = 0.05


class Sums(NamedTuple):
    """Sums of labels that share no item. For each item: its number, its sum, and its label's multiplier."""

    items: Ints
    group: Ints
    amount: Floats

    @classmethod
    def of(cls, items: Ints, group: Ints | int = 0, amount: Floats | Mask | float = 1.0) -> "Sums":
        group, amount = np.broadcast_to(group, len(items)), np.broadcast_to(amount, len(items))
        counts = amount != 0
        return cls(items[counts], group[counts], amount[counts].astype(np.float64))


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


def singled_out(known: Sequence[Sums], added: Sequence[Sums], unknown: Mask, items: Ints) -> Ints:
    """Those of `items` that are one of at most two with the added sums, and were not before.

    `unknown` is by item number. Any other item's label is taken to be known, and so hides nothing.
    """
    from scipy.linalg import cholesky, solve_triangular

    design, widths = _design([*known, *added], unknown)
    gram = _gram(design)
    scale = divide(1.0, np.sqrt(gram.diagonal()))
    root = cholesky(gram * scale * scale[:, None] + _RIDGE * np.eye(len(gram)), lower=True)
    found, first_added = [items[:0]], sum(widths[: len(known)])
    for start in range(0, len(items), _ROWS_AT_ONCE):
        some = items[start : start + _ROWS_AT_ONCE]
        # A triangular root takes the sums in order, so the first parts add up to the leverage before.
        parts = solve_triangular(root, (design[some].toarray() * scale).T, lower=True) ** 2
        found.append(
            some[(parts[:first_added].sum(axis=0) < _ONE_OF_TWO) & (parts.sum(axis=0) >= _ONE_OF_TWO)]
        )
    return np.concatenate(found)


def _design(sums: Sequence[Sums], unknown: Mask) -> tuple[csr_array, list[int]]:
    """X, and how many columns each of `sums` has in it."""
    widths = [int(each.group.max(initial=-1)) + 1 for each in sums]
    starts = np.cumsum([0, *widths])
    rows = np.concatenate([each.items for each in sums])
    columns = np.concatenate([each.group + start for each, start in zip(sums, starts, strict=False)])
    amounts = np.concatenate([each.amount for each in sums]) * unknown[rows]
    return csr_array((amounts, (rows, columns)), (len(unknown), starts[-1])), widths


def _gram(design: csr_array) -> Floats:
    size, width = design.shape
    if design.nnz < _DENSE_FROM * size * width:
        return np.asarray((design.T @ design).toarray())
    parts = (design[start : start + _ROWS_AT_ONCE].toarray() for start in range(0, size, _ROWS_AT_ONCE))
    return sum((part.T @ part for part in parts), np.zeros((width, width)))
