"""Pairs of codes that are systematically conflated, told apart from diffuse noise.

Common codes are confused often by noise alone, and a stratified sample sees the errors of rare codes
far more often than they occur. So a pair's count is compared with what diffuse noise would have put
in this very sample, given how many items it has under each of the machine's codes.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from blindpair.schemas.diagnosis import ConflatedPair, Conflation, HumanConfusion
from blindpair.stats.arrays import Floats, Ints, Mask, divide, ranges, sum_by
from blindpair.stats.coefficients import Comparison
from blindpair.stats.noise import noise_at
from blindpair.stats.sample import CodedSample
from blindpair.wording import quoted

FALSE_ALARM_RATE = 0.05
LEAST_EXCESS = 1.5
"""A pair must have this many times what noise would give it, however large the sample."""
FEWEST_CONFUSIONS = 10
MOST_PAIRS = 12
MOST_CODES = 200
"""The tables are codes × codes, so they hold only this many, the most used."""
MOST_COMPARED = 200_000
"""Pairs of coders' answers. A crowd has millions, and an even selection of them shows the same."""
DOMINANT, RARE = 0.5, 0.1
"""A dominant code has over the first share of the machine's codes, and a rare one under the second."""
FOLD_ALLOWANCE = 0.5
"""The part of the false alarm rate that the test for folded codes gets. The other test uses far less."""


@dataclass(frozen=True)
class Confusions:
    """Tables over the codes in use: rows are the machine's code, columns the humans'."""

    codes: list[str]
    places: Ints
    """Each code's place in the codeframe."""
    weighted: Floats
    counts: Floats
    """Effective counts: unequal weights within a row make its items worth fewer."""
    exposure: Floats
    """For each code, the effective number of sampled items that the machine gave it to."""
    said: Floats
    shares: Floats
    """Each code's share of the machine's codes, and of both sides' codes."""
    disagreement: float
    item: Ints
    cell: Ints
    """For each confusion, its item and its place in the flattened table."""

    def items_with(self, one: int, other: int) -> int:
        """The items on which the two were confused, either way."""
        size = len(self.codes)
        return len(np.unique(self.item[np.isin(self.cell, [one * size + other, other * size + one])]))


class _Cell(NamedTuple):
    machine: int
    human: int
    excess: float
    p_value: float


def conflation(sample: CodedSample, labels: Mapping[str, str] | None = None) -> Conflation:
    """The summary names codes by their `labels`, where those are given."""
    if sample.machine_human.weights.n == 0:
        return Conflation("undetermined", [], "No item has both a label and a human answer yet.")
    if sample.codebook.measured:
        return Conflation("undetermined", [], "The answers are numbers, so there are no codes to conflate.")
    table = _confusions(sample.machine_human)
    items = np.count_nonzero(np.bincount(table.item))
    if len(table.codes) < 3:
        summary = "Fewer than three codes are in use, so no pair can stand out from the others."
        return Conflation("undetermined", [], summary)
    ordered = sample.codebook.ordered
    pairs = sorted(_conflated(table, ordered), key=lambda pair: -pair.share)
    if pairs:
        named = "; ".join(_named(pair, labels or {}) for pair in pairs)
        summary = f"Confused more often than noise explains, with their share of all confusions: {named}."
        return Conflation("conflated", pairs, f"{summary} Check how their definitions tell them apart.")
    if items < FEWEST_CONFUSIONS:
        summary = f"Too few items confuse one code with another ({items}) to show a pattern."
        return Conflation("undetermined", [], summary)
    return Conflation("diffuse", [], f"No pair of codes stands out from noise in {items:,} confused items.")


def confused_by_humans(sample: CodedSample) -> list[HumanConfusion]:
    """The pairs of codes that coders most often give to one item, largest share first."""
    comparison = sample.human_human
    if comparison.weights.n == 0 or sample.codebook.measured:
        return []
    differing = comparison.pairs.differing
    some = np.arange(0, len(differing.item), len(differing.item) // MOST_COMPARED + 1)
    table = _confusions(replace(comparison, pairs=differing.taken(some)))
    both = np.triu(table.weighted + table.weighted.T)
    one, other = np.nonzero(both)
    return [
        HumanConfusion(
            (table.codes[one[pair]], table.codes[other[pair]]),
            table.items_with(one[pair], other[pair]),
            float(both[one[pair], other[pair]] / both.sum()),
        )
        for pair in np.argsort(-both[one, other], kind="stable")[:MOST_PAIRS]
    ]


def _named(pair: ConflatedPair, labels: Mapping[str, str]) -> str:
    machine, human = (quoted([labels.get(code, code)]) for code in pair.codes)
    return f"{machine} and {human} ({pair.share:.0%})"


def _confusions(comparison: Comparison) -> Confusions:
    """A confusion is a code that only the machine gave, with one that only the human gave.

    On the multiple scale an answer can have several, and they share its weight.
    """
    pairs, codebook = comparison.pairs, comparison.codebook
    item_weight = comparison.weights.shares[pairs.item]
    weight = item_weight * pairs.share
    (said_by, said), (found_by, found) = codebook.codes_in(pairs.first), codebook.codes_in(pairs.second)
    uses = np.bincount(np.concatenate([said, found]), minlength=len(codebook.codes))
    used = np.sort(np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), MOST_CODES)])
    said_by, found_by = said_by[np.isin(said, used)], found_by[np.isin(found, used)]
    said, found = (np.searchsorted(used, each[np.isin(each, used)]) for each in (said, found))
    size = len(used)

    machine_shares = sum_by(said, weight[said_by], size)
    exposure = divide(machine_shares**2, sum_by(said, (weight * item_weight)[said_by], size))
    both = machine_shares + sum_by(found, weight[found_by], size)

    gave, met = said_by * size + said, found_by * size + found
    added, missed = ~np.isin(gave, met, assume_unique=True), ~np.isin(met, gave, assume_unique=True)
    misses = np.bincount(found_by[missed], minlength=len(weight))
    one, other = ranges((np.cumsum(misses) - misses)[said_by[added]], misses[said_by[added]])
    pair, cell = said_by[added][one], said[added][one] * size + found[missed][other]
    weighted = sum_by(cell, weight[pair] / np.bincount(pair)[pair], size * size).reshape(size, size)
    return Confusions(
        codes=[codebook.codes[code] for code in used],
        places=used,
        weighted=weighted,
        counts=weighted * divide(exposure, machine_shares)[:, None],
        exposure=exposure,
        said=divide(machine_shares, machine_shares.sum()),
        shares=divide(both, both.sum()),
        disagreement=float(divide(weighted.sum(), machine_shares.sum())),
        item=pairs.item[pair],
        cell=cell,
    )


def _kinds_of_noise(table: Confusions, ordered: bool) -> Floats:
    """Kinds × codes × codes: the counts that each kind of diffuse noise gives, up to a factor.

    On each side, errors may fall evenly on the codes or in proportion to their use. On an ordered
    scale they may also keep to codes one or two steps away.
    """
    said, found = noise_at(table.said, table.disagreement), noise_at(table.shares, table.disagreement)
    rows = table.exposure, table.exposure * (1 - said.known)
    kinds = [np.outer(row, column) for row in rows for column in (found.shares, found.guessed)]
    if ordered:
        steps = np.abs(table.places[:, None] - table.places)
        kinds += [kind * (steps == near) for kind in kinds for near in (1, 2)]
    return np.array(kinds)


def _fitted(kinds: Floats, counts: Floats) -> Floats:
    """The mixture of the kinds that best explains the counts, by expectation–maximisation."""
    kinds = divide(kinds, kinds.sum(axis=(1, 2), keepdims=True))
    seen, at_seen = counts[counts > 0], kinds[:, counts > 0]
    amounts = np.ones(len(kinds))
    for _ in range(50):
        amounts = amounts * (at_seen @ divide(seen, amounts @ at_seen))
    return np.tensordot(amounts, kinds, axes=1)


def _conflated(table: Confusions, ordered: bool) -> list[ConflatedPair]:
    """Take out the clearest pair and look again, so that a large one cannot hide a smaller."""
    kinds = _kinds_of_noise(table, ordered)
    remaining = ~np.eye(len(table.codes), dtype=np.bool_)
    found: list[ConflatedPair] = []
    while len(found) < MOST_PAIRS and (counts := table.counts * remaining).any():
        cell = _above_noise(counts, _fitted(kinds * remaining, counts))
        if cell is None and not ordered:
            cell = _folded(counts, table.said, remaining)
        if cell is None:
            break
        found.append(_pair(table, cell))
        remaining[cell.machine, cell.human] = remaining[cell.human, cell.machine] = False
    return found


def _above_noise(counts: Floats, due: Floats) -> _Cell | None:
    """The cell that most clearly has more than is `due` to it, if any does."""
    one, other = np.nonzero(counts)
    # Three tests for each pair: one way, the other way, and both together.
    count = np.array([counts[one, other], counts[one, other] + counts[other, one]])
    expected = np.array([due[one, other], due[one, other] + due[other, one]])
    p_values = 3 * math.comb(len(counts), 2) * _at_least(count, counts.sum(), expected / counts.sum())
    excess = divide(count, expected)
    clear = (p_values < FALSE_ALARM_RATE) & (excess >= LEAST_EXCESS)
    for axis, code in ((1, one), (0, other)):
        seen_with, due_with = (
            np.array([each.sum(axis), (each + each.T).sum(axis)])[:, code] for each in (counts, due)
        )
        clear &= _singles_out(count, seen_with, divide(expected, due_with))
    if not clear.any():
        return None
    best = np.unravel_index(np.argmin(np.where(clear, p_values, np.inf)), clear.shape)
    return _Cell(int(one[best[1]]), int(other[best[1]]), float(excess[best]), float(p_values[best]))


def _folded(counts: Floats, said: Floats, remaining: Mask) -> _Cell | None:
    """A rare code that the machine folds into the dominant one, if there is one.

    That leaves a handful of items in the sample: too few to stand out among all pairs, and the fitted
    noise bends to them. So the dominant code's errors are tested apart. Noise would share them among
    the other codes evenly or by the machine's use of those, and a code must exceed both.
    """
    dominant = int(said.argmax())
    errors, partners = counts[dominant], remaining[dominant]
    rare = np.flatnonzero((errors > 0) & (said < RARE))
    if said[dominant] <= DOMINANT or not len(rare):
        return None
    chance = np.maximum(1 / partners.sum(), divide(said[rare], said @ partners))
    # Half an item more gives about the mid-p value. On so few, the plain tail is far stricter than it says.
    tails = _at_least(errors[rare] + 0.5, errors.sum(), chance)
    p_values = tails * partners.sum() / FOLD_ALLOWANCE
    excess = errors[rare] / (chance * errors.sum())
    best = np.argmin(np.where(excess >= LEAST_EXCESS, p_values, np.inf))
    if p_values[best] >= FALSE_ALARM_RATE or excess[best] < LEAST_EXCESS:
        return None
    return _Cell(dominant, int(rare[best]), float(excess[best]), float(p_values[best]))


def _singles_out(count: Floats, of_code: Floats, chance: Floats) -> Mask:
    """Whether a code's confusions favour this partner, as those of a code that is simply hard do not.

    A partner that noise would give most of them anyway cannot be favoured further, so it is let through.
    """
    return np.asarray((chance > 0.6) | (_at_least(count, of_code, chance) < FALSE_ALARM_RATE / 2))


def _at_least(count: Floats, trials: Floats | float, chance: Floats) -> Floats:
    """The binomial upper tail, for counts that need not be whole."""
    from scipy.special import betainc

    return np.asarray(betainc(count, np.maximum(trials - count, 0) + 1, np.minimum(chance, 1)))


def _pair(table: Confusions, cell: _Cell) -> ConflatedPair:
    one, other = cell.machine, cell.human
    if table.weighted[one, other] < table.weighted[other, one]:
        one, other = other, one
    forward, backward = table.weighted[one, other], table.weighted[other, one]
    return ConflatedPair(
        codes=(table.codes[one], table.codes[other]),
        items=table.items_with(one, other),
        share=float((forward + backward) / table.weighted.sum()),
        one_way=float(forward / (forward + backward)),
        excess=cell.excess,
        p_value=cell.p_value,
    )
