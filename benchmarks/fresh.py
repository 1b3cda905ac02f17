"""Whether a fresh sample is unbiased for a run that copies the answers to an earlier one.

No copied label is drawn, so an honest run gets the very same figures.

python -m benchmarks.fresh [--trials 1000]
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks.tables import print_head, print_row
from benchmarks.worlds import DEFAULT, World, simulated, verdict
from blindpair.sampling.frame import group
from blindpair.sampling.fresh import EarlierSample, weigh_unseen
from blindpair.sampling.looks import schedule
from blindpair.sampling.sampling import draw
from blindpair.sampling.verdict import judge_threshold
from blindpair.stats.arrays import Ints
from blindpair.stats.headline import Headline

ACCURACY = {
    "40/30/20/10": 0.88,
    "92/4/3/1": 0.96,
    "60% and 11 rare": 0.88,
    "30 codes, Zipf": 0.88,
    "ordinal, 5 steps": 0.8,
}
SIZES = (600, 2000)
POOL = 40_000


def trial(pool: World, size: int, truth: float, rng: np.random.Generator) -> tuple[float, bool, bool] | None:
    """A fresh sample's error, whether its interval covers and whether it passes. None if it gets no verdict.

    The first run is the later one with a tenth of its labels changed at random.
    """
    items = rng.choice(POOL, size, replace=False)
    frame, humans = pool.unsplit.of(items), pool.humans[:, items]
    assert frame.label is not None
    label: Ints = frame.label
    first = draw(
        replace(frame, label=np.where(rng.random(size) < 0.1, rng.permutation(label), label)), DEFAULT, rng
    )
    stratum, held = np.zeros(size, dtype=np.intp), np.isin(np.arange(size), first.items)
    stratum[first.items] = first.stratum
    for number, each in enumerate(first.strata):
        stratum[each.reserve] = number
    frame = replace(frame, label=np.where(held, humans[0], label))

    unseen = weigh_unseen(size, [EarlierSample(stratum, held)])
    if not unseen.keeps_the_mix(group(frame).cell):
        return None
    left = replace(frame, weight=unseen.weight).of(~held)
    fresh = draw(left, DEFAULT, rng)
    study = replace(pool, frame=left, humans=humans[:, ~held]).study([fresh])
    study = replace(study, weight=unseen.weight[~held][fresh.items].tolist())
    figure = Headline(study).machine_human()
    if figure.value is None or figure.low is None or figure.high is None:
        return None
    looks = schedule(len(fresh.items), census=left.is_census(len(fresh.items)))
    passed = verdict(judge_threshold, study, truth, looks).outcome == "pass"
    return figure.value - truth, figure.low <= truth <= figure.high, passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials, rng = parser.parse_args().trials, np.random.default_rng(3)
    print_head("Frame", "Items", "Truth", "Bias", "Coverage", "False passes", "No verdict")
    for name, accuracy in ACCURACY.items():
        pool = simulated(name, accuracy, size=POOL)
        truth = pool.truth().machine_human().value or 0
        for size in SIZES:
            judged = [each for _ in range(trials) if (each := trial(pool, size, truth, rng))]
            bias, covers, passes = np.mean(judged, axis=0)
            rates = (f"{rate:.1%}" for rate in (covers, passes, 1 - len(judged) / trials))
            print_row(name, size, f"{truth:.2f}", f"{bias:+.3f}", *rates)


if __name__ == "__main__":
    main()
