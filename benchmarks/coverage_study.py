"""How often 95% intervals hold the truth, beside the percentile bootstrap on the same samples.

python -m benchmarks.coverage_study [--trials 1000] [--pandalm FOLDER] [--only WORDS]
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.coverage_cells import CELLS
from benchmarks.coverage_trials import FIGURES, TARGETS, Trials
from benchmarks.tables import print_head, print_row

COVERS = 0.93
WIDEST = 1.15


def percent(share):
    return "–" if np.isnan(share) else f"{100 * share:.1f}"


def lowest(coverage):
    return percent(np.fmin.reduce(coverage, initial=np.nan))


def mean(coverage):
    defined = coverage[~np.isnan(coverage)]
    return percent(defined.mean() if defined.size else np.nan)


def report(cells, default, percentile):
    """`default` and `percentile` are cells × (coverage, mean width) × figures."""
    ours, theirs = default[:, 0], percentile[:, 0]
    widths = np.divide(
        default[:, 1], percentile[:, 1], where=theirs >= COVERS, out=np.full_like(ours, np.nan)
    )
    large = np.array([cell.n >= 100 for cell in cells])

    print_head(
        *("Figure", "Mean", "Lowest, n ≥ 100", "Lowest, n = 50", "Percentile: mean", "Percentile: lowest"),
        *("Cells where it covers", "Width there: mean", "Widest", f"Over {WIDEST}"),
    )
    for name, own, other, width in zip(FIGURES, ours.T, theirs.T, widths.T, strict=True):
        coverage = mean(own), lowest(own[large]), lowest(own[~large]), mean(other), lowest(other)
        print_row(name, *coverage, *summarise(width[~np.isnan(width)]))
    targets = ours[:, : len(TARGETS)]
    print(
        f"\nMean coverage of {', '.join(TARGETS)}: {mean(targets)}% in all cells,",
        f"and {mean(targets[large])}% in those with n ≥ 100.",
    )
    print_head("Frame, accuracy, n, allocation", *FIGURES)
    for cell, *row in zip(cells, ours, theirs, widths, strict=True):
        print_row(cell, *map(entry, *row))


def summarise(widths):
    if not len(widths):
        return ["0", "–", "–", "–"]
    return [str(len(widths)), f"{widths.mean():.2f}", f"{widths.max():.2f}", str((widths > WIDEST).sum())]


def entry(ours, theirs, width):
    if np.isnan(ours):
        return "–"
    return f"{percent(ours)} ({100 * theirs:.0f}{'' if np.isnan(width) else f', ×{width:.2f}'})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--pandalm", type=Path, help="the folder with PandaLM's labels.csv, to add its cells")
    parser.add_argument("--only", default="", help="only the cells whose description holds these words")
    options = parser.parse_args()
    cells = [
        cell for cell in CELLS if options.only in str(cell) and (options.pandalm or cell.frame != "PandaLM")
    ]
    if not cells:
        parser.error("no cell matches --only")
    results = []
    for cell in cells:
        trials = Trials(cell, options.pandalm)
        results.append([trials.run(options.trials), trials.run(options.trials, percentile=True)])
    report(cells, *np.swapaxes(results, 0, 1))


if __name__ == "__main__":
    main()
