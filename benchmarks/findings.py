"""Coverage, width and speed of corrected findings, beside ppi-python and glide-py.

    pip install ppi-python glide-py 'scikit-learn<1.8'    # on Python 3.12, which glide-py needs
    python -m benchmarks.findings --data FOLDER

The results are in benchmarks/findings.md. Without --data, only the simulated corpora are used.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import ppi_py
import statsmodels.api as sm
from glide.estimators import PPIMeanEstimator

from benchmarks.findings_worlds import World, real_worlds, simulated, simulated_worlds
from benchmarks.tables import print_head, print_row
from blindpair.findings.frames import regress, shares
from blindpair.schemas.estimates import Estimate

PEER_TRIALS = 200
"""The peers are slow, and a median width needs fewer trials than a coverage does."""

# Each finding as an ordinary regression: its outcome, its predictors and its model. The first term counts.
FINDINGS = {
    "share": ("truth", [], "linear"),
    "group's share": ("truth", [], "linear"),
    "difference": ("truth", ["group"], "linear"),
    "trend": ("truth", ["wave"], "linear"),
    "linear": ("truth", ["x", "group"], "linear"),
    "logistic": ("truth", ["group", "x"], "logistic"),
    "predictor": ("outcome", ["truth", "group"], "linear"),
    "logistic predictor": ("group", ["truth", "x"], "logistic"),
}


def findings_of(world: World, frame: pd.DataFrame) -> list[str]:
    lacking = {"trend": "wave" not in frame, "logistic": world.number}
    return [name for name in FINDINGS if not lacking.get(name)]


def design(frame: pd.DataFrame, predictors: list[str]) -> np.ndarray:
    return np.column_stack([frame[predictors], np.ones(len(frame))])


def solved(frame: pd.DataFrame, finding: str) -> float:
    """The finding, if every answer were known."""
    outcome, predictors, model = FINDINGS[finding]
    frame = frame[frame.group == 1] if finding == "group's share" else frame
    x, y = design(frame, predictors), frame[outcome].to_numpy()
    return sm.Logit(y, x).fit(disp=0).params[0] if model == "logistic" else np.linalg.lstsq(x, y)[0][0]


def draw(world: World, frame: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """The answers. A stratified sample takes from each label in proportion to the root of its count."""
    strata = frame.groupby("label").indices.values() if world.stratified else [np.arange(len(frame))]
    roots = sum(len(rows) ** 0.5 for rows in strata)
    sizes = [min(round(world.answers * len(rows) ** 0.5 / roots), len(rows)) for rows in strata]
    coded = np.concatenate(
        [rng.choice(rows, n, replace=False) for rows, n in zip(strata, sizes, strict=True)]
    )
    return frame.truth.where(frame.index.isin(coded))


def ours(world: World, frame: pd.DataFrame, finding: str, target: str) -> tuple[Estimate, Estimate]:
    """The result from the labels alone, and the corrected one."""
    outcome, predictors, model = FINDINGS[finding]
    options = {
        "human": "human",
        "machine": "label",
        "code": None if world.number else 1,
        "strata": "label" if world.stratified else None,
        "signals": ["confidence"] if world.confidence else [f"noise {n}" for n in range(world.noise)],
        "cluster": "cluster" if "cluster" in frame else None,
        "target": target,
    }
    if finding == "group's share":
        found = shares(frame, by="group", **options).groups[-1].codes[0]
    elif finding in ("share", "difference", "trend"):
        result = shares(frame, by=next(iter(predictors), None), **options)
        found = {"share": result.codes, "difference": result.differences, "trend": result.trends}[finding][0]
    else:
        columns = [name for name in predictors if name != "truth"]
        explained = None if outcome == "truth" else outcome
        found = regress(frame, predictors=columns, outcome=explained, model=model, **options).terms[1]
    return found.naive, found.corrected


def peers(
    world: World, frame: pd.DataFrame, finding: str, rng: np.random.Generator
) -> Iterator[tuple[str, float, float]]:
    """Others' intervals: on the same sample or, if that is stratified, on a simple one."""
    outcome, predictors, model = FINDINGS[finding]
    coded = frame.human.notna().to_numpy()
    if world.stratified:
        coded = frame.index.isin(rng.choice(len(frame), world.answers, replace=False))
    if finding == "group's share":
        frame, coded = frame[frame.group == 1], coded[frame.group == 1]
    x, y, label = design(frame, predictors), frame[outcome].to_numpy(), frame.label.to_numpy()
    family = sm.families.Binomial() if model == "logistic" else sm.families.Gaussian()
    yield "humans", *sm.GLM(y[coded], x[coded], family).fit(cov_type="HC0").conf_int()[0]
    if outcome == "truth":
        interval = ppi_py.ppi_logistic_ci if model == "logistic" else ppi_py.ppi_ols_ci
        if not predictors:
            low, high = ppi_py.ppi_mean_ci(y[coded], label[coded], label[~coded], alpha=0.05)
            glide = PPIMeanEstimator().estimate(np.where(coded, y, np.nan), label).confidence_interval
            yield "glide", glide.lower_bound, glide.upper_bound
        else:
            low, high = interval(x[coded], y[coded], label[coded], x[~coded], label[~coded], alpha=0.05)
        yield "ppi", low[0], high[0]


def study(world: World, wanted: list[str], trials: int, seed: int) -> None:
    """Every trial has a new corpus and a new sample, and asks about the process and about that corpus."""
    process = world.process()
    truths = {
        finding: solved(process, finding) for finding in findings_of(world, process) if finding in wanted
    }
    rng, covered, widths = np.random.default_rng(seed), defaultdict(list), defaultdict(list)
    for trial in range(trials):
        frame = world.corpus(rng)
        frame["human"] = draw(world, frame, rng)
        for n in range(world.noise):
            frame[f"noise {n}"] = rng.integers(2 + 3 * n, size=len(frame))
        for finding, truth in truths.items():
            naive, corrected = ours(world, frame, finding, "process")
            if corrected.value is None:
                continue
            covered[finding, "naive"].append(naive.value is not None and naive.low <= truth <= naive.high)
            covered[finding, "process"].append(corrected.low <= truth <= corrected.high)
            if (within := ours(world, frame, finding, "corpus")[1]).value is not None:
                covered[finding, "corpus"].append(within.low <= solved(frame, finding) <= within.high)
            # The peers know nothing of clusters, so their widths would be wrong ones.
            if trial < PEER_TRIALS and "cluster" not in frame:
                widths[finding, "ours"].append(corrected.high - corrected.low)
                # ppi-python fails where a rare code separates the sample.
                with suppress(np.linalg.LinAlgError):
                    for peer, low, high in peers(world, frame, finding, np.random.default_rng([seed, trial])):
                        covered[finding, peer].append(low <= truth <= high)
                        widths[finding, peer].append(high - low)
    for finding in truths:
        rates = [covered[finding, name] for name in ("naive", "process", "corpus", "ppi")]
        others = [widths[finding, peer] for peer in ("humans", "ppi", "glide")]
        print_row(
            world.name,
            finding,
            *(f"{100 * np.mean(rate):.1f}" if rate else "–" for rate in rates),
            f"{100 * (1 - len(covered[finding, 'process']) / trials):.1f}",
            *(
                f"{np.median(widths[finding, 'ours']) / np.nanmedian(other):.2f}" if other else "–"
                for other in others
            ),
        )


def seconds(work: Callable[[], object]) -> float:
    """The least processor time of five runs, so that compiling is left out."""
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed(items: int) -> None:
    """Blindpair starts from the data frame, and also fits the labels alone. The peer is given its arrays."""
    frame = simulated(np.random.default_rng(0), items)
    frame["human"] = frame.truth.where(coded := np.arange(items) < 400)
    x, y, label = design(frame, ["group", "x"]), frame.truth.to_numpy(), frame.label.to_numpy()
    arrays = x[coded], y[coded], label[coded], x[~coded], label[~coded]
    columns = {"human": "human", "machine": "label", "predictors": ["group", "x"]}
    for name, own, peer in [
        (
            "logistic",
            lambda: regress(frame, **columns, model="logistic"),
            lambda: ppi_py.ppi_logistic_ci(*arrays),
        ),
        ("linear", lambda: regress(frame, **columns), lambda: ppi_py.ppi_ols_ci(*arrays)),
        (
            "share",
            lambda: shares(frame, human="human", machine="label", code=1),
            lambda: ppi_py.ppi_mean_ci(arrays[1], arrays[2], arrays[4]),
        ),
    ]:
        ours_took, peer_took = seconds(own), seconds(peer)
        print_row(f"{items:,}", name, f"{ours_took:.3f}", f"{peer_took:.3f}", f"{peer_took / ours_took:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="holds politeness-gpt4o, cebab-reviews and the rest")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--findings", nargs="+", choices=FINDINGS, default=list(FINDINGS))
    parser.add_argument("--seed", type=int, default=2029)
    parser.add_argument("--only", default=[""], nargs="+", help="the start of a corpus's name, or 'speed'")
    options = parser.parse_args()
    worlds = [*simulated_worlds(), *(real_worlds(options.data) if options.data else ())]
    chosen = [world for world in worlds if world.name.startswith(tuple(options.only))]
    print_head(
        "Corpus",
        "Finding",
        "Labels alone",
        "Process",
        "This corpus",
        "PPI++",
        "Refused",
        "÷ humans",
        "÷ PPI++",
        "÷ GLIDE",
    )
    for world in chosen:
        study(world, options.findings, options.trials, options.seed)
    if "speed".startswith(tuple(options.only)):
        print_head("Items", "Finding", "Blindpair, s", "ppi-python, s", "Times as fast")
        for items in (100_000, 1_000_000):
            speed(items)


if __name__ == "__main__":
    main()
