"""How often the conflation test cries wolf, and how often it finds a planted pair.

python -m benchmarks.diagnosis [--trials 500]
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks.tables import print_head, print_row
from benchmarks.worlds import DEFAULT, World, simulated
from blindpair.sampling.sampling import draw
from blindpair.stats.arrays import Ints, Mask
from blindpair.stats.conflation import conflation
from blindpair.stats.sample import CodedSample

CASES = (
    ("40/30/20/10", 0.88, (1, 2)),
    ("92/4/3/1", 0.95, (1, 2)),
    ("92/4/3/1", 0.95, (1, 0)),
    ("50/30/20", 0.85, (1, 2)),
    ("40/30/20/10", 0.88, (1, 0)),
    ("60% and 11 rare", 0.88, (1, 2)),
    ("60% and 11 rare", 0.88, (1, 0)),
    ("30 codes, Zipf", 0.88, (2, 3)),
    ("ordinal, 5 steps", 0.8, (1, 2)),
    ("ordinal, 5 steps", 0.8, (3, 4)),
    ("multiple, 6 codes", 0.85, (1, 2)),
)


def _some(world: World, share: float) -> Mask:
    return np.random.default_rng(2).random(world.frame.size) < share


def _relabelled(world: World, where: Mask, labels: Ints | int) -> World:
    return replace(world, frame=replace(world.frame, label=np.where(where, labels, world.frame.label)))


def conflating(world: World, pair: tuple[int, int], share: float) -> World:
    """The machine gives the second code in place of the first, for this share of the first's items."""
    label, (one, other) = world.frame.label, pair
    assert label is not None
    if world.frame.scale == "multiple":
        return _relabelled(world, _some(world, share) & (label >> one & 1 > 0), label ^ 1 << one | 1 << other)
    return _relabelled(world, _some(world, share) & (label == one), other)


def scattering(world: World, code: int | None, share: float) -> World:
    """The machine gives another item's label to this share of one code's items, or of all."""
    label = world.frame.label
    assert label is not None
    where = _some(world, share) & (True if code is None else label == code)
    return _relabelled(world, where, np.random.default_rng(3).permutation(label))


def flagged(world: World, trials: int) -> list[set[frozenset[str]]]:
    rng = np.random.default_rng(1)
    samples = (CodedSample.of(world.study([draw(world.unsplit, DEFAULT, rng)])) for _ in range(trials))
    return [{frozenset(pair.codes) for pair in conflation(sample).pairs} for sample in samples]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    trials = parser.parse_args().trials

    print_head(
        "Frame", "Equal raters", "Faultless humans", "Faultless machine", "Errors follow use", "One hard code"
    )
    for name, accuracy in dict.fromkeys(case[:2] for case in CASES):
        plain = simulated(name, accuracy)
        worlds = (
            plain,
            simulated(name, 2 * accuracy - 1, human_accuracy=1),
            simulated(name, 1, human_accuracy=2 * accuracy - 1),
            scattering(simulated(name, 1), None, 0.3),
            scattering(plain, 2, 0.4),
        )
        print_row(name, *(f"{np.mean(list(map(bool, flagged(each, trials)))):.1%}" for each in worlds))

    print_head("Frame", "Codes, by rank", "15% conflated", "30%", "50%", "80%", "Another pair named")
    for name, accuracy, pair in CASES:
        world, planted = simulated(name, accuracy), frozenset(f"c{code}" for code in pair)
        runs = [flagged(conflating(world, pair, share), trials) for share in (0.15, 0.3, 0.5, 0.8)]
        rates = [f"{np.mean([planted in found for found in run]):.0%}" for run in runs]
        others = np.mean([bool(found - {planted}) for run in runs for found in run])
        print_row(name, f"{pair[0] + 1} as {pair[1] + 1}", *rates, f"{others:.1%}")


if __name__ == "__main__":
    main()
