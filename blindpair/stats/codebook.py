"""A codeframe as numbers: which values can occur, which codes each holds, and the distances between them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from blindpair.stats.arrays import Floats, Ints, ranges
from blindpair.stats.distances import MARKS, Distance, Masi, Nominal, Ranks, Ratio, Squared
from blindpair.stats.study import INVALID, Scale, Value

MISSING = -1
"""The number of no value."""


class Codebook:
    """Numbers the values: the codes, or the sets or numbers seen, and then the two marks."""

    def __init__(self, scale: Scale, codes: Sequence[str], seen: Iterable[Value | None] = ()) -> None:
        self.scale = scale
        self.codes = list(codes)
        self.values: list[Value] = list(codes)
        if scale == "multiple":
            sets = {value for value in set(seen) if isinstance(value, frozenset)} | {frozenset[str]()}
            self.values = [*sorted(sets, key=sorted)]
        elif not codes:
            self.values = [*sorted({value for value in set(seen) if isinstance(value, int | float)} or {0.0})]
        self.invalid = len(self.values)
        self.uncodable = self.invalid + 1
        self.size = self.invalid + MARKS
        self._numbers: dict[Value | None, int] = {value: number for number, value in enumerate(self.values)}
        self._numbers |= {INVALID: self.invalid, None: MISSING}

    @property
    def ordered(self) -> bool:
        return self.scale in ("ordinal", "interval", "ratio")

    @property
    def measured(self) -> bool:
        return self.scale in ("interval", "ratio")

    @cached_property
    def positions(self) -> Floats:
        """Where each value lies on an ordered scale: its own number, or its step along the codeframe."""
        if self.measured:
            return np.array(self.values, dtype=np.float64)
        return np.arange(self.invalid, dtype=np.float64)

    def encode(self, values: Iterable[Value | None]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, values), np.intp)

    def codes_in(self, values: Ints) -> tuple[Ints, Ints]:
        """Every code that the values hold: the position in `values`, and the code's index."""
        if self.scale != "multiple":
            valid = np.flatnonzero((values >= 0) & (values < len(self.codes)))
            return valid, values[valid]
        starts, sizes, codes = self._members
        position, member = ranges(starts[values], sizes[values])
        return position, codes[member]

    def netted(self, nets: Mapping[str, str]) -> tuple["Codebook", Ints]:
        """The codebook of the nets, and each value's number in it. A code with no net stands for itself."""
        net = {code: nets.get(code, code) for code in self.codes}
        values = [in_nets(value, net) for value in self.values]
        codebook = Codebook(self.scale, list(dict.fromkeys(net.values())), values)
        return codebook, np.append(codebook.encode(values), [codebook.invalid, codebook.uncodable, MISSING])

    @cached_property
    def distance(self) -> Distance:
        """The distance that Krippendorff's alpha uses on this scale."""
        match self.scale:
            case "nominal":
                return Nominal(self.invalid)
            case "ordinal":
                return Ranks(self.positions)
            case "interval":
                return Squared(self.positions)
            case "ratio":
                return Ratio(self.positions)
            case "multiple":
                return self.masi(np.arange(self.invalid))

    def masi(self, sets: Ints) -> Masi:
        """The distance among these sets alone, numbered in this order."""
        owner, code = self.codes_in(sets)
        return Masi(len(self.codes), np.bincount(owner, minlength=len(sets)), code)

    @cached_property
    def _members(self) -> tuple[Ints, Ints, Ints]:
        """Where each set's codes start and how many it has, in one list of them all, and that list."""
        index = {code: number for number, code in enumerate(self.codes)}
        sets = [sorted(map(index.__getitem__, each)) for each in self.values if isinstance(each, frozenset)]
        # The marks hold no code, and nor does MISSING, which indexes the last mark.
        sizes = np.array([*map(len, sets), *[0] * MARKS], dtype=np.intp)
        return np.cumsum(sizes) - sizes, sizes, np.fromiter(chain.from_iterable(sets), np.intp)


def in_nets(value: Value, net: Mapping[str, str]) -> Value:
    if isinstance(value, frozenset):
        return frozenset(net[code] for code in value)
    return net[value] if isinstance(value, str) else value
