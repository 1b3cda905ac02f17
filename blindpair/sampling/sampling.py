"""Drawing a sample, and topping it up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from blindpair.sampling.allocation import allocate
from blindpair.sampling.apportion import apportion, most_to_draw
from blindpair.sampling.frame import Frame, Request, group
from blindpair.stats.arrays import Ints, Mask, members_of


@dataclass(frozen=True)
class DrawnStratum:
    id: str
    codes: tuple[str, ...]
    """The codes that it was made from. Empty for invalid labels, the empty set and a simple sample."""
    pool: int
    population: int
    reserve: Ints
    """Its undrawn items, as indices into the frame, in random order."""


@dataclass(frozen=True)
class Draw:
    strata: list[DrawnStratum]
    items: Ints
    """Indices into the frame, in serving order."""
    stratum: Ints
    """For each drawn item, its index into `strata`."""
    double: Mask
    notes: list[str]


def draw(frame: Frame, request: Request, rng: np.random.Generator) -> Draw:
    """Draw a sample. Raises ValueError for an empty frame, a size below 1 or an unknown priority code."""
    groups = group(frame, request.priority)
    allocation = allocate(groups, request)
    stratum = allocation.stratum_of_items(groups)
    shuffled = rng.permutation(frame.size)
    members = [shuffled[each] for each in members_of(stratum[shuffled])]
    strata = [
        DrawnStratum(part.id, part.codes, int(pool), int(population), items)
        for part, pool, population, items in zip(
            allocation.parts, allocation.pools, allocation.populations, members, strict=True
        )
    ]
    return _take(strata, allocation.sizes, allocation.doubles, allocation.notes, rng)


def top_up(
    strata: Sequence[DrawnStratum],
    drawn: Sequence[int],
    doubled: Sequence[int],
    size: int,
    double_coded: int,
    rng: np.random.Generator,
) -> Draw:
    """Draw `size` more items in the proportions of the first draw, and return the new ones alone.

    `drawn` and `doubled` count each stratum's items so far. The answers play no part in the
    allocation, so each stratum stays a simple random sample, with the usual weight.
    """
    if size < 1 or double_coded < 0:
        raise ValueError("A top-up needs at least 1 item, and at least 0 double-coded items.")
    before = np.array(drawn, dtype=np.intp)
    left = np.array([len(stratum.reserve) for stratum in strata])
    notes = []
    if size > left.sum():
        notes.append(f"The top-up of {size:,} is above the {left.sum():,} items left, so it takes them all.")
        size = int(left.sum())
    room = np.maximum(most_to_draw(int(before.sum()) + size, before + left) - before, 0)
    sizes = _extend(before, size, before, room)

    pools = [stratum.pool for stratum in strata]
    sampled, new, doubles = (np.bincount(pools, each).astype(np.intp) for each in (before, sizes, doubled))
    return _take(strata, sizes, _extend(doubles, min(double_coded, size), sampled + new, new), notes, rng)


def _extend(counts: Ints, more: int, weights: Ints, room: Ints) -> Ints:
    """The additions that bring `counts` nearest to the proportions of `weights`."""
    return apportion(int(counts.sum()) + more, weights, counts, counts + room) - counts


def _take(
    strata: Sequence[DrawnStratum], sizes: Ints, doubles: Ints, notes: list[str], rng: np.random.Generator
) -> Draw:
    """Take items from the front of each reserve, choose the double-coded ones and shuffle."""
    items = np.concatenate([each.reserve[:size] for each, size in zip(strata, sizes, strict=True)])
    rest = [replace(each, reserve=each.reserve[size:]) for each, size in zip(strata, sizes, strict=True)]
    stratum = np.repeat(np.arange(len(strata)), sizes)
    double = choose_doubles(np.array([each.pool for each in strata])[stratum], doubles, rng)
    order = rng.permutation(len(items))
    return Draw(rest, items[order], stratum[order], double[order], notes)


def choose_doubles(pool: Ints, doubles: Ints, rng: np.random.Generator) -> Mask:
    """A simple random draw from each pool's items. `pool` is for each item, `doubles` for each pool."""
    by_pool = np.lexsort((rng.random(len(pool)), pool))
    sorted_pool = pool[by_pool]
    place_in_pool = np.arange(len(pool)) - np.searchsorted(sorted_pool, sorted_pool)
    double = np.zeros(len(pool), dtype=bool)
    double[by_pool] = place_in_pool < doubles[sorted_pool]
    return double
