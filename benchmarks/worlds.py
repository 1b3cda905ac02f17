"""Populations whose every item has a machine label and human answers, for the design's simulations.

They share nothing with the planner's own assumptions about noise.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from blindpair.sampling.frame import Frame, Request
from blindpair.sampling.looks import Look, schedule
from blindpair.sampling.sampling import Draw
from blindpair.schemas.verdicts import Judgement
from blindpair.stats.arrays import Floats, Ints, Mask
from blindpair.stats.headline import Headline
from blindpair.stats.study import INVALID, Answers, Rating, Scale, StratumSize, Study, Value

DEFAULT = Request(size=400, double_coded=120, method="stratified")
LOOKS = schedule(DEFAULT.size, census=False)
FRAMES = {
    "25/25/25/25": [0.25] * 4,
    "50/50": [0.5, 0.5],
    "50/30/20": [0.5, 0.3, 0.2],
    "40/30/20/10": [0.4, 0.3, 0.2, 0.1],
    "92/4/3/1": [0.92, 0.04, 0.03, 0.01],
    "60% and 11 rare": [0.6] + [0.4 / 11] * 11,
    "30 codes, Zipf": [1 / rank for rank in range(1, 31)],
    "ordinal, 5 steps": [0.1, 0.2, 0.3, 0.25, 0.15],
    "multiple, 6 codes": [0.45, 0.3, 0.2, 0.1, 0.05, 0.03],
}
HARD_SHARE = 0.2


@dataclass(frozen=True)
class World:
    frame: Frame
    """With the signal that a split would use."""
    humans: Ints
    """Coders × items, as indices into the frame's values."""
    uncodable: Mask

    @property
    def unsplit(self) -> Frame:
        return replace(self.frame, confidence=None, agrees=None)

    def study(self, draws: Sequence[Draw]) -> Study:
        """A draw and its top-ups, fully coded. Coders take turns, so each answers as many items."""
        items = np.concatenate([each.items for each in draws])
        double = np.concatenate([each.double for each in draws])
        values, coders = self.frame.values, len(self.humans)
        given, codable = self.humans[:, items].T.tolist(), ~self.uncodable[items]
        assert self.frame.label is not None
        return Study(
            scale=self.frame.scale,
            codes=self.frame.codes,
            strata=[StratumSize(each.id, each.population, each.pool) for each in draws[0].strata],
            stratum=np.concatenate([each.stratum for each in draws]).tolist(),
            machine=[values[label] for label in self.frame.label[items].tolist()],
            answers=Answers.of(
                Rating(item, f"coder-{turn % coders + 1}", values[given[item][turn % coders]])
                for item in np.flatnonzero(codable).tolist()
                for turn in range(item, item + (2 if double[item] else 1))
            ),
            uncodable=np.flatnonzero(~codable).tolist(),
        )

    def truth(self) -> Headline:
        """The figures of a census in which every coder answers every item."""
        values, size = self.frame.values, self.frame.size
        assert self.frame.label is not None
        study = Study(
            scale=self.frame.scale,
            codes=self.frame.codes,
            strata=[StratumSize("all", size, 0)],
            stratum=[0] * size,
            machine=[values[label] for label in self.frame.label.tolist()],
            answers=Answers.of(
                Rating(item, str(coder), values[value])
                for coder, row in enumerate(self.humans.tolist())
                for item, value in enumerate(row)
            ),
        )
        return Headline(study)


def simulated(
    name: str,
    accuracy: float,
    *,
    human_accuracy: float | None = None,
    hard_ratio: float = 1,
    size: int = 40_000,
) -> World:
    """Each rater gives the true value with probability `accuracy`, and otherwise errs.

    A fifth of the items are hard: they have the lowest confidence, and `hard_ratio` times the errors.
    At 16 they hold 80% of the errors, and at 1 the confidence is useless.
    """
    rng = np.random.default_rng(160235)
    shares = np.array(FRAMES[name])
    scale: Scale = "ordinal" if "ordinal" in name else "multiple" if "multiple" in name else "nominal"
    codes = [f"c{index}" for index in range(len(shares))]
    confidence = rng.random(size)
    lift = np.where(confidence < HARD_SHARE, hard_ratio, 1) / (1 + HARD_SHARE * (hard_ratio - 1))
    values: list[Value] = list(codes)
    if scale == "multiple":
        values = [
            frozenset(code for bit, code in enumerate(codes) if number >> bit & 1)
            for number in range(2 ** len(codes))
        ]
        truth = (rng.random((size, len(codes))) < shares) @ 2 ** np.arange(len(codes))
    else:
        truth = rng.choice(len(codes), size, p=shares / shares.sum())
    ratings = [
        np.where(rng.random(size) < (1 - own) * lift, _errors(truth, scale, shares, rng), truth)
        for own in [accuracy, *[human_accuracy or accuracy] * 2]
    ]
    frame = Frame(scale=scale, codes=codes, values=values, label=ratings[0], size=size, confidence=confidence)
    return World(frame, np.array(ratings[1:]), np.zeros(size, dtype=np.bool_))


def _errors(truth: Ints, scale: Scale, shares: Floats, rng: np.random.Generator) -> Ints:
    """Any code alike; or one step, at times two, along the scale; or one code of a set switched."""
    if scale == "nominal":
        return rng.integers(len(shares), size=len(truth))
    if scale == "multiple":
        return truth ^ (1 << rng.integers(len(shares), size=len(truth)))
    steps = rng.choice([-2, -1, 1, 2], len(truth), p=[0.1, 0.4, 0.4, 0.1])
    return np.clip(truth + steps, 0, len(shares) - 1)


def pandalm(folder: Path, copies: int = 40) -> World:
    """gpt-3.5-turbo against the three annotators, with pandalm-7b's agreement as the signal.

    The items are repeated, so that a sample of 400 gains nothing from using up the 999.
    """
    codes = ["response_1", "response_2", "tie"]
    ratings = defaultdict(list)
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            ratings[row["rater"]].append(codes.index(row["label"]) if row["label"] in codes else len(codes))
    machine, second, *humans = (
        np.tile(ratings[rater], copies)
        for rater in ("gpt-3.5-turbo", "pandalm-7b", "annotator1", "annotator2", "annotator3")
    )
    values: list[Value] = [*codes, INVALID]
    frame = Frame(
        scale="nominal",
        codes=codes,
        values=values,
        label=machine,
        size=len(machine),
        agrees=machine == second,
    )
    return World(frame, np.array(humans), np.zeros(len(machine), dtype=np.bool_))


def verdict(
    judge: Callable[[Study, Look, float], Judgement], study: Study, bar: float, looks: Sequence[Look] = LOOKS
) -> Judgement:
    """That of the first look that decides, or else of the last."""
    for look in looks:
        if (found := judge(study, look, bar)).is_final:
            break
    return found
