"""The alternative annotator test (Calderon, Reichart and Dror 2025), beside a machine that reads nothing.

Each human is left out in turn. That human and the machine are scored by how well they match the
other humans, and the machine beats the human if the human's advantage is significantly below epsilon.
"""

from dataclasses import replace

import numpy as np

from blindpair.schemas.diagnosis import EXPERT_EPSILON, AgainstCoder, AltTest, Contest
from blindpair.stats.arrays import TINY, Floats, Ints, Mask, divide, members_of, ranges, sum_by
from blindpair.stats.codebook import MISSING
from blindpair.stats.distances import Distance, Nominal
from blindpair.stats.sample import CodedSample

FALSE_DISCOVERY_RATE = 0.05
FEWEST_ITEMS = 30


def alt_test(sample: CodedSample, epsilon: float = EXPERT_EPSILON) -> AltTest:
    """Epsilon is the machine's allowance: 0.2 against experts, 0.15 skilled coders, 0.1 crowd workers."""
    if (sample.machine == MISSING).all():
        summary = "The test cannot be run: there is no run, or it labelled none of the sample."
        return AltTest(epsilon=epsilon, machine=None, summary=summary)
    usable = (sample.humans.counts > 1) & (sample.machine != MISSING)
    sample = replace(sample, humans=sample.humans.where(usable[sample.humans.item]))
    items = np.bincount(sample.humans.rater, minlength=len(sample.coders))
    tested = np.flatnonzero(items >= FEWEST_ITEMS).tolist()
    if not tested:
        summary = (
            f"The test cannot be run: it needs a coder with {FEWEST_ITEMS} labelled items that another "
            f"coder also answered, and the most that any has is {items.max(initial=0)}."
        )
        return AltTest(epsilon=epsilon, machine=None, summary=summary)

    weights = sample.strata.pooled_weights(usable).shares
    humans = sample.humans
    commonest = int(np.argmax(sum_by(humans.value, weights[humans.item] / humans.counts[humans.item], 0)))
    own = _own_misfit(sample)
    machine, baseline = (
        _contest(sample, _misfit(sample, labels) - own, tested, weights, epsilon)
        for labels in (sample.machine, np.full_like(sample.machine, commonest))
    )
    _, held = sample.codebook.codes_in(np.array([commonest]))
    return AltTest(
        epsilon=epsilon,
        machine=machine,
        baseline=baseline,
        baseline_codes=tuple(sample.codebook.codes[code] for code in held),
        summary=_summary(machine, baseline, epsilon),
        notes=_notes(sample, untested=len(sample.coders) - len(tested)),
    )


def _contest(
    sample: CodedSample, leads: Floats, tested: list[int], weights: Floats, epsilon: float
) -> Contest:
    """`leads` says, for each answer, how much better it fits the item's other answers than the label does."""
    counts, advantages, p_values = [], [], []
    for own in map(members_of(sample.humans.rater).__getitem__, tested):
        lead, answered = leads[own], sample.humans.item[own]
        human_wins = np.sign(lead) * (np.abs(lead) > TINY)
        shares = weights[answered] / weights[answered].sum()
        counts.append(len(shares))
        advantages.append(float(shares @ (human_wins <= 0)))
        p_values.append(_p_below(human_wins, shares, epsilon))
    beaten = _discoveries(np.array(p_values))
    names = [sample.coders[coder] for coder in tested]
    rows = zip(names, counts, advantages, p_values, beaten.tolist(), strict=True)
    rate = float(beaten.mean())
    return Contest(rate >= 0.5, rate, float(np.mean(advantages)), [AgainstCoder(*row) for row in rows])


def _discoveries(p_values: Floats) -> Mask:
    """By Benjamini and Yekutieli's (2001) rule. SciPy's would take a second and 40 MB to import."""
    ordered, rank = np.sort(p_values), np.arange(1, len(p_values) + 1)
    allowed = FALSE_DISCOVERY_RATE * rank / len(rank) / np.sum(1 / rank)
    return p_values <= float(ordered[ordered <= allowed].max(initial=-1))


def _misfit(sample: CodedSample, labels: Ints) -> Floats:
    """For each answer, the label's mean distance from the item's other answers."""
    humans = sample.humans
    apart = _distance(sample).between(labels[humans.item], humans.value)
    return divide(sum_by(humans.item, apart, 0)[humans.item] - apart, humans.counts[humans.item] - 1)


def _own_misfit(sample: CodedSample) -> Floats:
    """For each answer, its mean distance from the item's other answers."""
    humans = sample.humans
    item, value, entry = humans.distinct
    start, times = np.arange(len(item)), np.bincount(entry)
    one, other = ranges(start + 1, np.cumsum(np.bincount(item))[item] - start - 1)
    apart = _distance(sample).between(value[one], value[other])
    totals = sum_by(one, apart * times[other], len(item)) + sum_by(other, apart * times[one], len(item))
    return divide(totals[entry], humans.counts[humans.item] - 1)


def _distance(sample: CodedSample) -> Distance:
    """Codes match or do not. Sets and numbers seldom match whole, so they are scored by how near they are."""
    codebook = sample.codebook
    return Nominal(codebook.invalid) if codebook.scale == "ordinal" else codebook.distance


def _p_below(values: Floats, shares: Floats, bound: float) -> float:
    """A one-sided t-test that the weighted mean is below the bound. Equal weights give the usual one."""
    from scipy.special import stdtr

    mean = float(shares @ values)
    effective = 1 / float(shares @ shares)
    variance = float(shares**2 @ (values - mean) ** 2) * len(values) / (len(values) - 1)
    if variance < TINY:
        return 0.0 if mean < bound else 1.0
    return float(stdtr(max(effective - 1, 1), (mean - bound) / np.sqrt(variance)))


def _summary(machine: Contest, baseline: Contest, epsilon: float) -> str:
    beaten = sum(coder.beaten for coder in machine.coders)
    result = (
        f"The machine {'passes' if machine.passed else 'does not pass'}: with an allowance of {epsilon:g}, "
        f"it beats {beaten} of {len(machine.coders)} coders."
    )
    if not baseline.passed:
        return f"{result} Always giving the commonest answer does not pass."
    return f"{result} Always giving the commonest answer passes, so a pass is no evidence of skill here."


def _notes(sample: CodedSample, untested: int) -> tuple[str, ...]:
    notes = []
    if sample.humans.counts.max() < 3:
        notes.append(
            "No item has three human answers, so each coder is scored against one other coder alone. "
            "The test's authors recommend at least three."
        )
    if untested:
        notes.append(f"Coders left out for having fewer than {FEWEST_ITEMS} shared items: {untested}.")
    return tuple(notes)
