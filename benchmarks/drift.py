"""How often the drift alarm is false, and how soon it finds a fall in agreement.

python -m benchmarks.drift [--samples 8000] [--data FOLDER]
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.planning import REAL, samples
from benchmarks.tables import print_head, print_row
from benchmarks.worlds import DEFAULT, World, simulated
from blindpair.sampling.drift import FALL, LIMIT, WAVES_TO_FIND, Reading, cusum
from blindpair.sampling.forecast import Assumptions
from blindpair.sampling.planning import SMALLEST_WAVE, Aim, Planner

FRAMES = (
    "25/25/25/25",
    "40/30/20/10",
    "50/30/20",
    "50/50",
    "30 codes, Zipf",
    "60% and 11 rare",
    "92/4/3/1",
    "ordinal, 5 steps",
    "multiple, 6 codes",
)
KAPPA = 0.8
WAVE = replace(DEFAULT, size=SMALLEST_WAVE, double_coded=0)


def agreeing_at(name: str, kappa: float) -> World:
    """The world whose machine has this headline coefficient, beside the same good humans."""
    low, high, make = 0.0, 1.0, partial(simulated, name, human_accuracy=0.98, size=20_000)
    for _ in range(9):
        accuracy = (low + high) / 2
        low, high = (
            (low, accuracy)
            if (make(accuracy).truth().machine_human().value or 0) > kappa
            else (accuracy, high)
        )
    return make((low + high) / 2)


def readings(world: World, size: int, count: int) -> list[Reading]:
    found = (
        Reading.of(each.study) for each in samples(world, world.unsplit, replace(WAVE, size=size), count)
    )
    return [reading for reading in found if reading]


def alarm_rate(baselines: list[Reading], waves: list[Reading], length: int, years: int = 4000) -> float:
    """Each year takes its baseline and its waves at random from these."""
    rng = np.random.default_rng(2)
    chosen = zip(
        rng.integers(len(baselines), size=years), rng.integers(len(waves), size=(years, length)), strict=True
    )
    return float(
        np.mean([max(cusum(baselines[first], [waves[n] for n in rest])) > LIMIT for first, rest in chosen])
    )


def mixed_otherwise(world: World) -> World:
    """The same raters, on items among which every code but the first is half as common."""
    kept = np.flatnonzero((world.humans[0] == 0) | (np.arange(world.frame.size) % 2 == 0))
    return replace(
        world, frame=world.frame.of(kept), humans=world.humans[:, kept], uncodable=world.uncodable[kept]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=8000)
    parser.add_argument("--data", type=Path, help="a folder with pandalm-pairwise and politeness-gpt4o")
    options = parser.parse_args()
    # A false alarm is a rare event, so it needs many more steady waves than the other rates do.
    count, few = options.samples, options.samples // 16
    print_head(
        "Frame",
        "False in 52 waves",
        "Found by the fourth",
        "Planned size",
        "Found at that size",
        "Alarm after a change of mix",
    )
    for name in FRAMES:
        steady, fallen = agreeing_at(name, KAPPA), agreeing_at(name, KAPPA - FALL)
        planner = Planner(steady.unsplit, WAVE, Assumptions(kappa=KAPPA), Aim("drift"))
        planned, baselines = planner.for_goal(WAVE).size, readings(steady, 400, few)
        false = alarm_rate(baselines, readings(steady, WAVE.size, count), 52)
        found = {
            size: alarm_rate(baselines, readings(fallen, size, few), WAVES_TO_FIND)
            for size in {WAVE.size, planned}
        }
        shifted = alarm_rate(baselines, readings(mixed_otherwise(steady), WAVE.size, 2 * few), 52)
        print_row(
            name,
            f"{false:.1%}",
            f"{found[WAVE.size]:.0%}",
            planned,
            f"{found[planned]:.0%}",
            f"{shifted:.0%}",
        )
    if options.data:
        print_head("Real data", "False, 52 waves of 50")
        for name, read in REAL.items():
            world = read(options.data / name)
            print_row(
                name, f"{alarm_rate(readings(world, 400, few), readings(world, WAVE.size, count), 52):.1%}"
            )


if __name__ == "__main__":
    main()
