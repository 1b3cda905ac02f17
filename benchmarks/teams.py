"""Teams of unequal coders, and the studies that they make through the queue.

A population holds what every coder would say of every item, so its own figures are the truth. They are
worked out here from plain tables, with none of the product's weights.
"""

import csv
import heapq
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from app.coding.rules import SKIPS_TO_DROP
from benchmarks.worlds import DEFAULT
from blindpair.sampling.frame import Frame
from blindpair.sampling.sampling import draw
from blindpair.stats.arrays import Ints, Mask, members_of
from blindpair.stats.study import INVALID, Answers, Rating, Skip, StratumSize, Study

POPULATION, CORPUS = 60_000, 4_000
HARD_SHARE, HARD_RATIO = 0.2, 5
FRAMES = {
    "3 codes": [0.45, 0.35, 0.2],
    "5 codes": [0.35, 0.25, 0.2, 0.12, 0.08],
    "85/9/6": [0.85, 0.09, 0.06],
    "14 codes": 1 / np.arange(2, 16),
    "ordinal": [0.03, 0.08, 0.2, 0.36, 0.22, 0.08, 0.03],
    "number": np.exp(-(((np.arange(101) - 60) / 28) ** 2)),
}


@dataclass(frozen=True)
class Cell:
    frame: str
    coders: int
    workload: str
    """`even`; `graded`, with speeds as 1 / rank; `one first` or `last first`, who takes all on offer."""
    errors: tuple[float, float] = (0.07, 0.07)
    """The first coder's rate of error and the last one's. The others lie evenly between."""
    machine: float = 0.12
    """Its rate of error."""
    twists: tuple[str, ...] = ()
    """Any of `biased`, `skips`, `failures`, `clusters`, `junk` and `one careless`."""

    def __str__(self) -> str:
        errors = "–".join(f"{each:g}" for each in dict.fromkeys(self.errors))
        errors = "" if self.frame not in FRAMES else f"errors {errors} and {self.machine:g}"
        return ", ".join(
            filter(None, [self.frame, f"{self.coders} coders", self.workload, errors, *self.twists])
        )

    @property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(zlib.crc32(str(self).encode()))


@dataclass(frozen=True)
class Team:
    frame: Frame
    humans: Ints
    """Coders × items, as indices into the frame's values."""
    skips: Mask
    """The same shape."""
    junk: Mask
    clusters: list[Ints] | None = None
    corpus_clusters: int = 0

    def study(self, workload: str, rng: np.random.Generator) -> Study:
        """A new corpus from the population, a sample of that, and its answers."""
        corpus, cluster = rng.integers(self.frame.size, size=CORPUS), None
        if self.clusters:
            chosen = [
                self.clusters[each] for each in rng.integers(len(self.clusters), size=self.corpus_clusters)
            ]
            corpus, cluster = (
                np.concatenate(chosen),
                np.repeat(np.arange(len(chosen)), list(map(len, chosen))),
            )
        frame = self.frame.of(corpus)
        drawn = draw(frame, DEFAULT, rng)
        items, planned, values = corpus[drawn.items], (1 + drawn.double).tolist(), frame.values
        junk, given = self.junk[items].tolist(), self.humans[:, items].tolist()
        answered, skipped = _queue(planned, (self.skips[:, items] | junk).tolist(), workload, rng)
        unanswered = sorted({item for item, _ in skipped} - {item for item, _ in answered})
        return Study(
            scale=frame.scale,
            codes=frame.codes,
            strata=[StratumSize(each.id, each.population, each.pool) for each in drawn.strata],
            stratum=drawn.stratum.tolist(),
            machine=[values[label] for label in self.frame.label[items].tolist()],
            answers=Answers.of(
                Rating(item, str(coder), values[given[coder][item]]) for item, coder in answered
            ),
            skips=[Skip(item, str(coder)) for item, coder in skipped],
            uncodable=[item for item in unanswered if not junk[item]],
            not_an_answer=[item for item in unanswered if junk[item]],
            planned=planned,
            equal_say=True,
            cluster=None if cluster is None else cluster[drawn.items].tolist(),
        )

    def truth(self) -> tuple[float, float, float]:
        """The headline, the gap and the second value's share, for a coder picked at random.

        The gap is on the items that both of a pair would answer.
        """
        size, labels, humans = len(self.frame.values), self.frame.label, self.humans
        answers = ~self.skips & ~self.junk
        count = answers.sum(axis=0)
        counts = np.array([((humans == value) & answers).sum(axis=0) for value in range(size)]).T
        machine = np.eye(size)[labels]
        overall = machine.T @ (counts / np.maximum(count, 1)[:, None])
        paired = machine.T @ (counts * (count - 1)[:, None])
        among = counts.T.astype(float) @ counts - np.diag(counts.sum(axis=0))
        if len(humans) == 2:
            among = np.histogram2d(*humans[:, count == 2], bins=np.arange(size + 1))[0]
        return (
            self._kappa(overall),
            self._kappa(paired) - self._kappa(among),
            overall[:, 1].sum() / overall.sum(),
        )

    def _kappa(self, table: np.ndarray) -> float:
        table, steps = table / table.sum(), np.arange(len(table))
        distance = steps[:, None] != steps
        if self.frame.scale != "nominal":
            # The last value is a failed call, which earns what a random label would.
            table = (table[:-1] + np.outer(table[:-1].sum(axis=1), table[-1]) / table[:-1].sum())[:, :-1]
            distance = (steps[:-1, None] - steps[:-1]) ** 2
        first, second = table.sum(axis=1), table.sum(axis=0)
        if self.frame.scale == "interval":
            first = second = (first + second) / 2
        return float(1 - (table * distance).sum() / (first @ distance @ second))


def _queue(planned: list[int], skips: list[list[bool]], workload: str, rng: np.random.Generator):
    """Whoever asks gets the first free place of an item that is new to them. A skip frees its place."""
    coders, size = len(skips), len(planned)
    speeds = 1 / np.arange(1, coders + 1) if workload == "graded" else np.ones(coders)
    if workload.endswith("first"):
        speeds[0 if workload == "one first" else -1] = 1e9
    waits = iter(rng.exponential(size=4 * size + 2 * coders).tolist())
    asking = sorted((next(waits) / speed, coder) for coder, speed in enumerate(speeds))
    free, passed_over, places, answered, skipped = list(planned), [0] * size, [0] * coders, [], []
    while asking:
        moment, coder = heapq.heappop(asking)
        item = next((item for item in range(places[coder], size) if free[item]), None)
        if item is None:
            continue
        places[coder] = item + 1
        passed_over[item] += skips[coder][item]
        (skipped if skips[coder][item] else answered).append((item, coder))
        free[item] -= not (skips[coder][item] and passed_over[item] < SKIPS_TO_DROP)
        heapq.heappush(asking, (moment + next(waits) / speeds[coder], coder))
    return answered, skipped


def simulated_team(cell: Cell) -> Team:
    """A fifth of the items are hard for everyone. Clusters of 40 differ in codes and in difficulty."""
    rng, shares = cell.rng, np.divide(FRAMES[cell.frame], np.sum(FRAMES[cell.frame]))
    scale = {"ordinal": "ordinal", "number": "interval"}.get(cell.frame, "nominal")
    codes, clusters = len(shares), np.arange(POPULATION) // 40
    truth, hard = rng.choice(codes, POPULATION, p=shares), rng.random(POPULATION) < HARD_SHARE
    if "clusters" in cell.twists:
        truth, hard = (np.where(rng.random(POPULATION) < 0.6, each[clusters], each) for each in (truth, hard))
    lift = np.where(hard, HARD_RATIO, 1) / (1 + HARD_SHARE * (HARD_RATIO - 1))

    def rated(rate: float, *, biased: bool = False) -> Ints:
        slip = rng.integers(codes, size=POPULATION)
        if scale != "nominal":
            slip = np.clip(truth + np.rint(rng.standard_t(5, POPULATION) * codes / 4), 0, codes - 1).astype(
                int
            )
        if biased:
            slip = np.where(rng.random(POPULATION) < 0.6, 1, slip)
        # A careless rater errs on easy items too.
        return np.where(rng.random(POPULATION) < rate * (lift if rate < 0.35 else 1), slip, truth)

    rates = np.linspace(*cell.errors, cell.coders)
    if "one careless" in cell.twists:
        rates[:-1] = rates[0]
    humans = np.array(
        [rated(rate, biased="biased" in cell.twists and bool(k % 2)) for k, rate in enumerate(rates)]
    )
    labels, skips = rated(cell.machine), np.zeros(humans.shape, dtype=bool)
    junk = rng.random(POPULATION) < 0.05 * ("junk" in cell.twists)
    labels[junk] = codes - 1
    labels[rng.random(POPULATION) < 0.03 * ("failures" in cell.twists)] = codes
    skips[0] = hard & (rng.random(POPULATION) < 0.5 * ("skips" in cell.twists))
    names = [] if scale == "interval" else [f"c{number}" for number in range(codes)]
    values = [*(names or map(float, range(codes))), INVALID]
    team = Team(
        Frame(scale=scale, codes=names, values=values, label=labels, size=POPULATION), humans, skips, junk
    )
    return (
        replace(team, clusters=members_of(clusters), corpus_clusters=50)
        if "clusters" in cell.twists
        else team
    )


def real_team(cell: Cell, data: Path) -> Team:
    """PandaLM's evaluators against gpt-3.5-turbo, or two MQM experts against a third as the machine."""
    folder, question, codes, raters, column = {
        "PandaLM": (
            *("pandalm-pairwise", "better", ["response_1", "response_2", "tie"]),
            *(["gpt-3.5-turbo", "annotator1", "annotator2", "annotator3"], "app"),
        ),
        "MQM": ("mqm-translation-errors", "worst_severity", ["0", "1", "2"], None, "segment"),
    }[cell.frame]
    given = defaultdict(dict)
    with (data / folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["question"] == question:
                given[row["item"]][row["rater"]] = [*codes, row["label"]].index(row["label"])
    with (data / folder / "items.csv").open(encoding="utf-8", newline="") as file:
        cluster = {row["id"]: row[column] for row in csv.DictReader(file)}
    labels, *humans = np.array([[row[rater] for rater in raters or sorted(row)] for row in given.values()]).T
    humans, scale = np.array(humans[: cell.coders]), "nominal" if raters else "ordinal"
    skips = np.zeros(humans.shape, dtype=bool)
    if "skips" in cell.twists:
        skips[0] = (humans[0] != humans[1]) & (cell.rng.random(len(labels)) < 0.5)
    frame = Frame(scale=scale, codes=codes, values=[*codes, INVALID], label=labels, size=len(labels))
    team = Team(frame, humans, skips, np.zeros(len(labels), dtype=bool))
    if "clusters" not in cell.twists:
        return team
    clusters = members_of(np.unique([cluster[item] for item in given], return_inverse=True)[1])
    return replace(team, clusters=clusters, corpus_clusters=len(clusters))
