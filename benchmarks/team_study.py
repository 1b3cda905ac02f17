"""Whether figures and verdicts hold with unequal coders, skips, failed calls and clusters.

python -m benchmarks.team_study [--trials 1000] [--data FOLDER] [--seed 2] [TABLE ...]
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.tables import print_head, print_row
from benchmarks.teams import FRAMES, Cell, Team, real_team, simulated_team
from benchmarks.worlds import LOOKS, verdict
from blindpair.sampling.verdict import after_stop, judge_human_level, judge_threshold
from blindpair.stats.coders import likeness
from blindpair.stats.estimator import Estimator
from blindpair.stats.headline import Headline
from blindpair.stats.study import Study

TWISTS = ("biased", "skips", "failures", "clusters", "junk")
REAL = [
    Cell("PandaLM", 3, "even"),
    Cell("PandaLM", 3, "one first"),
    Cell("PandaLM", 2, "one first", twists=("skips",)),
    Cell("PandaLM", 3, "graded", twists=("clusters",)),
    Cell("MQM", 2, "one first"),
    Cell("MQM", 2, "last first", twists=("clusters",)),
]


def crossed(seed: int) -> Iterator[Cell]:
    """Each size of team meets each workload twice. The rest is by lot: a new seed gives new cells."""
    rng = np.random.default_rng(seed)
    for coders, workload, _ in product((2, 3, 30), ("even", "graded", "one first", "last first"), range(2)):
        frame = str(rng.choice(list(FRAMES)))
        best, worst, machine = rng.uniform([0.03, 0.12, 0.06], [0.08, 0.25, 0.2]) / (2 if "/" in frame else 1)
        twists = tuple(twist for twist in TWISTS if rng.random() < 0.3)
        yield Cell(frame, coders, workload, (round(best, 2), round(worst, 2)), round(machine, 2), twists)


def figures(study: Study) -> list[tuple[float, float, float]]:
    """The headline, the gap and a share, each with its ends."""
    headline = Headline(study)
    shares = Estimator().prevalence(headline.sample.prevalence, lacking="")
    found = [headline.machine_human(), headline.gap(), *shares[1:2]]
    return [each.numbers for each in found] + [(np.nan,) * 3] * (not shares)


def unadjusted(study: Study) -> Study:
    return replace(study, equal_say=False, planned=None, skips=(), not_an_answer=(), cluster=None)


def studies(cell: Cell, team: Team, trials: int) -> Iterator[Study]:
    rng = cell.rng
    return (team.study(cell.workload, rng) for _ in range(trials))


def measure(cell: Cell, team: Team, trials: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Bias and coverage of each of `figures`, and false passes of both verdicts with the bar at the truth."""
    truth, found, passes = np.array(team.truth()), [], []
    for study in studies(cell, team, trials):
        found.append(figures(study))
        verdicts = verdict(judge_threshold, study, truth[0]), verdict(judge_human_level, study, -truth[1])
        passes.append([each.outcome == "pass" for each in verdicts])
    value, low, high = np.moveaxis(found, -1, 0)
    covered = np.where(np.isnan(value), np.nan, (low <= truth) & (truth <= high))
    return value.mean(axis=0) - truth, covered.mean(axis=0), np.mean(passes, axis=0)


def teams(options: argparse.Namespace) -> None:
    print_head(
        "Cell",
        "Headline",
        "Gap",
        "Share",
        "False passes",
        "As human level",
        "Headline, unadjusted",
        "Gap, unadjusted",
    )
    for cell in [*crossed(options.seed), *(REAL if options.data else ())]:
        team = simulated_team(cell) if cell.frame in FRAMES else real_team(cell, options.data)
        bias, coverage, passes = measure(cell, team, options.trials)
        truth = np.array(team.truth())
        value, low, high = np.moveaxis(
            [figures(unadjusted(each)) for each in studies(cell, team, options.trials // 5)], -1, 0
        )
        before = map(_entry, value.mean(axis=0) - truth, ((low <= truth) & (truth <= high)).mean(axis=0))
        print_row(cell, *map(_entry, bias, coverage), *(f"{each:.1%}" for each in passes), *list(before)[:2])


def widths(options: argparse.Namespace) -> None:
    print_head("Equal coders and workloads", "Headline's width", "Gap", "Share", "A coder is named")
    for frame, coders in product(("5 codes", "85/9/6"), (2, 3, 30)):
        cell, found, named = Cell(frame, coders, "even"), [], []
        for study in studies(cell, simulated_team(cell), options.trials // 2):
            found.append([figures(study), figures(unadjusted(study))])
            named.append(likeness(Headline(study).sample).odd is not None)
        ours, plain = np.diff(np.mean(found, axis=0))[..., 1]
        print_row(cell, *(f"{ratio:.3f}" for ratio in ours / plain), f"{np.mean(named):.1%}")


def careless(options: argparse.Namespace) -> None:
    """The machine's kappa with the good coders is 0.15 under theirs with each other."""
    print_head(
        "One careless coder", "Machine less good coders", "Passes as human level", "That coder is named"
    )
    for coders, workload, worst in product((2, 3, 30), ("even", "one first"), (0.15, 0.25, 0.34, 0.55)):
        good = Cell("14 codes", coders, workload, (0.05, 0.05), 0.21)
        cell = replace(good, errors=(0.05, worst), twists=("one careless",))
        found = [
            (
                verdict(judge_human_level, study, 0.1).outcome == "pass",
                bool(odd) and odd.coder == str(coders - 1),
            )
            for study in studies(cell, simulated_team(cell), options.trials // 2)
            for odd in [likeness(Headline(study).sample).odd]
        ]
        print_row(
            cell,
            f"{simulated_team(good).truth()[1]:.2f}",
            *(f"{each:.1%}" for each in np.mean(found, axis=0)),
        )


def stopping(options: argparse.Namespace) -> None:
    print_head(
        "Truth, for a threshold of 0.7",
        "Pass at 200 items",
        "Usual interval covers",
        "Quoted interval covers",
    )
    for machine in (0.23, 0.21, 0.19, 0.16, 0.12):
        cell = Cell("5 codes", 2, "even", machine=machine)
        team = simulated_team(cell)
        truth, covers = team.truth()[0], []
        for study in studies(cell, team, options.trials * 2):
            if (look := judge_threshold(study, LOOKS[0], 0.7)).outcome == "pass":
                usual = Headline(study.prefix(look.items)).machine_human()
                covers.append([each.low <= truth <= each.high for each in (usual, after_stop(usual, look))])
        rates = len(covers) / options.trials / 2, *np.mean(covers, axis=0)
        print_row(f"{truth:.3f}", *(f"{each:.1%}" for each in rates))


def _entry(bias: float, coverage: float) -> str:
    return "–" if np.isnan(bias) else f"{bias:+z.3f}, {coverage:.1%}"


def main() -> None:
    tables = {table.__name__: table for table in (teams, widths, careless, stopping)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(tables)}; all by default"
    )
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=2, help="draws the cells")
    parser.add_argument("--data", type=Path, help="holds pandalm-pairwise and mqm-translation-errors")
    options = parser.parse_args()
    for name in options.tables or tables:
        tables[name](options)


if __name__ == "__main__":
    main()
