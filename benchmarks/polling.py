"""How often a verdict is wrong when the truth sits on the bar, and how soon a clear case is decided.

python -m benchmarks.polling [--trials 2000]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.tables import print_head, print_row
from benchmarks.worlds import DEFAULT, World, simulated, verdict
from blindpair.sampling.looks import Look, top_up_look
from blindpair.sampling.sampling import Draw, draw, top_up
from blindpair.sampling.verdict import judge_human_level, judge_threshold
from blindpair.schemas.verdicts import Judgement
from blindpair.stats.headline import Headline
from blindpair.stats.study import Study

THRESHOLD = 0.7


@dataclass(frozen=True)
class Trial:
    world: World
    first: Draw
    study: Study
    rng: np.random.Generator

    def verdict(self, judge: Callable[[Study, Look, float], Judgement], bar: float) -> Judgement:
        """The planned looks, then a top-up by a lead who wants a pass: small if one is near, else large."""
        if (found := verdict(judge, self.study, bar)).is_final:
            return found
        more = 100 if found.low is not None and found.low > found.bar - 0.02 else 800
        first, count = self.first, len(self.first.strata)
        drawn = np.bincount(first.stratum, minlength=count).tolist()
        doubled = np.bincount(first.stratum[first.double], minlength=count).tolist()
        second = top_up(first.strata, drawn, doubled, more, more * 3 // 10, self.rng)
        return judge(self.world.study([first, second]), top_up_look(DEFAULT.size + more, census=False), bar)

    def passes_when_polled(self, threshold: float) -> bool:
        """The naive rule: pass as soon as the 95% interval clears the threshold, checked every 10 items."""
        figures = Headline(self.study).prefixes(range(10, DEFAULT.size + 1, 10))
        return any(figure.low is not None and figure.low > threshold for figure in figures)


def trials_in(world: World, count: int, *, split: bool = False) -> Iterator[Trial]:
    rng = np.random.default_rng(1)
    for _ in range(count):
        first = draw(world.frame if split else world.unsplit, DEFAULT, rng)
        yield Trial(world, first, world.study([first]), rng)


def skipping(world: World, share: float) -> World:
    """Nobody can code the hardest items. The truth still counts what the coders would have said."""
    assert world.frame.confidence is not None
    return replace(world, uncodable=world.frame.confidence < share)


def on_the_bar(name: str, world: World, count: int, *, split: bool = False) -> None:
    truth = world.truth()
    kappa, gap = truth.machine_human().value, truth.gap().value
    assert kappa is not None
    assert gap is not None
    threshold, human_level, polled = Counter[str](), Counter[str](), []
    for number, trial in enumerate(trials_in(world, count, split=split)):
        threshold[trial.verdict(judge_threshold, kappa).outcome] += 1
        human_level[trial.verdict(judge_human_level, -gap).outcome] += 1
        if number < count // 4:
            polled.append(trial.passes_when_polled(kappa))
    rates = np.mean(polled), threshold["pass"] / count, threshold["fail"] / count, human_level["pass"] / count
    print_row(name, f"{kappa:.2f}", f"{gap:.2f}", *(f"{rate:.1%}" for rate in rates))


def false_verdicts(count: int) -> None:
    print_head("Frame", "Truth", "Gap", "Naive polling passes", "Passes", "Fails", "Passes as human level")
    for name, machine, human in (
        ("25/25/25/25", 0.78, 0.9),
        ("92/4/3/1", 0.945, 0.975),
        ("60% and 11 rare", 0.83, 0.93),
        ("30 codes, Zipf", 0.79, 0.9),
        ("ordinal, 5 steps", 0.4, 0.75),
        ("multiple, 6 codes", 0.75, 0.88),
    ):
        on_the_bar(name, simulated(name, machine, human_accuracy=human), count)
    hard = simulated("92/4/3/1", 0.945, human_accuracy=0.975, hard_ratio=16)
    on_the_bar("92/4/3/1, split", hard, count, split=True)
    hard = simulated("40/30/20/10", 0.8, human_accuracy=0.9, hard_ratio=8)
    for share in (0.01, 0.1):
        on_the_bar(f"40/30/20/10, hardest {share:.0%} skipped", skipping(hard, share), count)


def clear_cases(count: int) -> None:
    print_head("Frame", "Truth", "Right at 200", "By 400", "After a top-up", "Wrong")
    for name, accuracies in (
        ("40/30/20/10", (0.7, 0.78, 0.9, 0.93, 0.96)),
        ("92/4/3/1", (0.88, 0.92, 0.98, 0.993)),
    ):
        for accuracy in accuracies:
            world = simulated(name, accuracy)
            kappa = world.truth().machine_human().value
            assert kappa is not None
            right, wrong = ("pass", "fail") if kappa > THRESHOLD else ("fail", "pass")
            found = [trial.verdict(judge_threshold, THRESHOLD) for trial in trials_in(world, count)]
            rates = [
                np.mean([each.outcome == outcome and each.items <= items for each in found])
                for outcome, items in ((right, 200), (right, 400), (right, np.inf), (wrong, np.inf))
            ]
            print_row(name, f"{kappa:.2f}", *(f"{rate:.0%}" for rate in rates))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    count = parser.parse_args().trials
    false_verdicts(count)
    clear_cases(count // 4)


if __name__ == "__main__":
    main()
