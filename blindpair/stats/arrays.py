"""Array types, and the few array operations that the statistics share."""

from collections.abc import Iterable
from typing import cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]
Draws = NDArray[np.uint8]
"""How often each bootstrap replicate (row) drew each item (column)."""

TINY = 1e-13
"""A weighted share below this is rounding error."""
DENSE = 30_000
"""A table with up to this many cells is quicker to fill in than to store as sparse."""


def objects(values: Iterable[object]) -> Objects:
    """One entry for each value, even for one that is itself a sequence."""
    return np.fromiter(values, np.object_)


def sum_by(index: Ints, amounts: Floats | Mask, size: int) -> Floats:
    """The sum of the amounts at each index from 0 to `size`."""
    return np.bincount(index, amounts, minlength=size).astype(np.float64, copy=False)


def weighted_totals(weights: Floats, item: Ints, column: Ints, amounts: Floats, size: int) -> Floats:
    """Column totals of a sparse items × columns table, for one vector of item weights or a row of each."""
    if weights.ndim == 1:
        return sum_by(column, weights[item] * amounts, size)
    items = weights.shape[1]
    if items * size <= DENSE:
        return weights @ sum_by(item * size + column, amounts, items * size).reshape(items, size)
    from scipy.sparse import csr_array  # Slow to import, and only the bootstrap needs it.

    return np.asarray(weights @ csr_array((amounts, (item, column)), shape=(items, size)))


def divide(top: Floats | Ints | float, bottom: Floats | Ints | float, otherwise: float = 0.0) -> Floats:
    """`top / bottom`, or `otherwise` where `bottom` is not positive."""
    if isinstance(top, float) and isinstance(bottom, float):
        # Most calls are on two numbers, for which NumPy's masks cost ten times the division.
        return cast(Floats, np.float64(top / bottom if bottom > 0 else otherwise))
    usable = np.greater(bottom, 0)
    if np.count_nonzero(usable) == usable.size:
        return cast(Floats, np.divide(top, bottom))
    return np.where(usable, top / np.where(usable, bottom, 1.0), otherwise)


def distinct(keys: Ints, size: int) -> tuple[Ints, Ints]:
    """The keys that occur, all below `size`, and each one's place among them. Sorts only where it must."""
    if size > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    occurs = np.bincount(keys, minlength=size) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]


def members_of(group: Ints, groups: int = 0) -> list[Ints]:
    """For each group, the indices of its members, in order."""
    return np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group, minlength=groups)))[:-1]


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Several ranges laid end to end: which range each number came from, and the number."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]
