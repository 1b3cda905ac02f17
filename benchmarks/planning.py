"""What the design saves against a simple random sample, and whether the plan foresees its intervals.

python -m benchmarks.planning [--trials 1000] [--data FOLDER]
"""

import argparse
import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.tables import print_head, print_row
from benchmarks.worlds import DEFAULT, World, pandalm, simulated
from blindpair.sampling.forecast import Assumptions
from blindpair.sampling.frame import Frame, Request
from blindpair.sampling.looks import schedule
from blindpair.sampling.planning import Aim, Planner
from blindpair.sampling.sampling import draw
from blindpair.sampling.verdict import judge_human_level
from blindpair.schemas.estimates import Estimate
from blindpair.stats.arrays import Floats
from blindpair.stats.headline import Headline

SIMPLE = replace(DEFAULT, method="simple")
HALF = replace(DEFAULT, size=200, double_coded=60)
GOOD_SIGNAL = 16
BACKWARD_SIGNAL = 0.5
"""The least confident items have half the errors of the others."""
ACCURACY = {
    "92/4/3/1": 0.95,
    "40/30/20/10": 0.88,
    "60% and 11 rare": 0.88,
    "30 codes, Zipf": 0.88,
    "ordinal, 5 steps": 0.8,
    "multiple, 6 codes": 0.85,
}


@dataclass(frozen=True)
class Precision:
    deviation: float
    """The standard deviation of the headline coefficient over the trials."""
    variance: float
    """The mean of its estimated variance, which tells designs apart with far fewer trials."""
    half_width: float

    def against(self, other: "Precision") -> str:
        """The answers that the other design needs for each of this one's."""
        by_width = (other.half_width / self.half_width) ** 2
        return f"{other.variance / self.variance:.2f} ({by_width:.2f})"


def samples(world: World, frame: Frame, request: Request, trials: int) -> Iterator[Headline]:
    """One draw, refilled from its strata with replacement, so that using up a small one gains nothing."""
    rng = np.random.default_rng(1)
    first = draw(frame, request, rng)
    members = np.concatenate([each.reserve for each in first.strata])
    ends = np.cumsum([0, *(len(each.reserve) for each in first.strata)])
    for _ in range(trials):
        items = members[rng.integers(ends[first.stratum], ends[first.stratum + 1])]
        yield Headline(world.study([replace(first, items=items)]))


def half_width(estimate: Estimate) -> float:
    return np.nan if estimate.low is None or estimate.high is None else (estimate.high - estimate.low) / 2


def politeness(folder: Path, copies: int = 8) -> World:
    """GPT-4o, with its stated confidence, against the one human label. Repeated, as PandaLM's items are."""
    codes = ["impolite", "polite"]
    with (folder / "items.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file)) * copies
    machine, human = (np.array([codes.index(row[name]) for row in rows]) for name in ("gpt4o", "human"))
    confidence = np.array([float(row["gpt4o_confidence"] or "nan") for row in rows])
    frame = Frame(
        scale="nominal", codes=codes, values=codes, label=machine, size=len(rows), confidence=confidence
    )
    return World(frame, np.array([human, human]), np.zeros(len(rows), dtype=np.bool_))


REAL: dict[str, Callable[[Path], World]] = {"pandalm-pairwise": pandalm, "politeness-gpt4o": politeness}


def precision(world: World, frame: Frame, request: Request, trials: int) -> Precision:
    rows = []
    for each in samples(world, frame, request, trials):
        own, standard = each.machine_human(), Headline(each.study, "linearised").machine_human()
        rows.append([own.value, own.low, own.high, (half_width(standard) / 1.96) ** 2])
    value, low, high, variance = np.array(rows, dtype=np.float64).T
    return Precision(float(value.std()), float(variance.mean()), float(np.mean(high - low) / 2))


def savings(trials: int, real: dict[str, World]) -> None:
    print_head(
        "Frame",
        "Unsplit against simple",
        "Split against unsplit: useless signal",
        "Good signal",
        "Backward signal",
    )
    for name, accuracy in ACCURACY.items():
        worlds = [simulated(name, accuracy, hard_ratio=ratio) for ratio in (1, GOOD_SIGNAL, BACKWARD_SIGNAL)]
        unsplit = [precision(world, world.unsplit, DEFAULT, trials) for world in worlds]
        gains = (
            precision(each, each.frame, DEFAULT, trials).against(plain)
            for each, plain in zip(worlds, unsplit, strict=True)
        )
        print_row(name, unsplit[0].against(precision(worlds[0], worlds[0].unsplit, SIMPLE, trials)), *gains)
    print_head("Real data", "Unsplit against simple", "Split against unsplit")
    for name, world in real.items():
        plain, split = (precision(world, frame, DEFAULT, trials) for frame in (world.unsplit, world.frame))
        print_row(name, plain.against(precision(world, world.unsplit, SIMPLE, trials)), split.against(plain))


def human_level(trials: int) -> None:
    """For a machine that is exactly as good as the coders."""
    print_head("Frame", "Goal", "Items", "Answers", "Planned chance", "Shown")
    for name in ("40/30/20/10", "92/4/3/1", "ordinal, 5 steps", "multiple, 6 codes"):
        world = simulated(name, ACCURACY[name], size=100_000)
        assumed = Assumptions(kappa=world.truth().machine_human().value or 0)
        planner = Planner(world.unsplit, DEFAULT, assumed, Aim("human_level"))
        for goal, request in (
            ("threshold", DEFAULT),
            ("human level", planner.for_goal(replace(DEFAULT, double_coded=400))),
        ):
            plan, looks, passes = planner.plan(request), schedule(request.size, census=False), 0
            for each in samples(world, world.unsplit, request, trials):
                judged = (judge_human_level(each.study, look) for look in looks)
                passes += next((found.outcome for found in judged if found.is_final), None) == "pass"
            print_row(name, goal, plan.size, plan.answers, f"{plan.chance:.0%}", f"{passes / trials:.0%}")


def half_the_answers(trials: int) -> None:
    world = simulated("92/4/3/1", ACCURACY["92/4/3/1"], hard_ratio=GOOD_SIGNAL)
    print_head("Design", "Answers", "Standard deviation of kappa", "Half-width")
    for name, request in (("Simple random", SIMPLE), ("Split by confidence", HALF)):
        found = precision(world, world.frame, request, trials)
        print_row(
            name, request.size + request.double_coded, f"{found.deviation:.3f}", f"{found.half_width:.3f}"
        )


def half_widths(sample: Headline) -> Floats:
    return np.array([half_width(each) for each in (sample.machine_human(), sample.gap(), *sample.recalls())])


def foresight(name: str, world: World, frame: Frame, request: Request, trials: int) -> None:
    """The plan is told the true coefficients and the signal's strength, and no more about the errors."""
    truth = world.truth()
    kappa, human_kappa = truth.machine_human().value, truth.human_human().value
    assert kappa is not None
    assumptions = Assumptions(kappa=kappa, human_kappa=human_kappa, doubt_ratio=GOOD_SIGNAL)
    expected = Planner(frame, request, assumptions).plan(request).expected
    planned = np.array([expected.headline, expected.gap, *expected.recall.values()], dtype=np.float64)
    found = np.nanmean([half_widths(each) for each in samples(world, frame, request, trials)], axis=0)
    errors = planned / found - 1
    overall = (f"{planned[index]:.3f} / {found[index]:.3f} ({errors[index]:+.0%})" for index in (0, 1))
    print_row(name, f"{kappa:.2f}", *overall, f"{np.nanmin(errors[2:]):+.0%} to {np.nanmax(errors[2:]):+.0%}")


def planned_widths(trials: int, real: World | None) -> None:
    print_head("Frame and design", "Truth", "Headline: planned / simulated", "Gap", "Recalls")
    for name, accuracy in ACCURACY.items():
        world = simulated(name, accuracy)
        foresight(name, world, world.unsplit, DEFAULT, trials)
    world = simulated("92/4/3/1", 0.95)
    foresight("92/4/3/1, simple random", world, world.unsplit, SIMPLE, trials)
    foresight("92/4/3/1, 200 items", world, world.unsplit, HALF, trials)
    world = simulated("92/4/3/1", 0.95, hard_ratio=GOOD_SIGNAL)
    foresight("92/4/3/1, split", world, world.frame, DEFAULT, trials)
    if real:
        foresight("pandalm-pairwise (real)", real, real.unsplit, DEFAULT, trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--data", type=Path, help="a folder with pandalm-pairwise and politeness-gpt4o")
    options = parser.parse_args()
    real = {name: read(options.data / name) for name, read in REAL.items() if options.data}
    savings(options.trials, real)
    half_the_answers(options.trials)
    human_level(options.trials // 2)
    planned_widths(options.trials // 2, real.get("pandalm-pairwise"))


if __name__ == "__main__":
    main()
