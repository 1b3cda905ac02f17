"""Corpora whose true findings are known, for benchmarks/findings.py.

Each has the columns `truth` (every item's human answer), `label`, `group` (0 or 1), `x` and `outcome`, and
may have `wave`, `confidence` and `cluster`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr

ITEMS = 8_000
PROCESS_ITEMS = 3_000_000


@dataclass(frozen=True)
class World:
    name: str
    corpus: Callable[[np.random.Generator], pd.DataFrame]
    """Another corpus of items like these."""
    process: Callable[[], pd.DataFrame]
    """One so large that its findings are the process's."""
    answers: int = 400
    stratified: bool = False
    confidence: bool = False
    number: bool = False
    noise: int = 0
    """Useless columns that are given as signals."""


def simulated(
    rng: np.random.Generator,
    items: int = ITEMS,
    *,
    share: float = 0.3,
    skill: float = 2.85,
    effect: float = 0.4,
    lean: float = 0.7,
    fade: float = 0.0,
    clusters: int = 0,
) -> pd.DataFrame:
    """The machine sees each answer through noise. It leans towards the code in group 0, and away in 1.

    With `fade`, it misses the code more in later waves, and where x or the outcome is high.
    """
    cluster = rng.integers(clusters, size=items) if clusters else np.arange(items)
    group, wave, x = cluster % 2, rng.integers(1, 7, items), rng.normal(size=items)
    own = rng.normal(size=cluster.max() + 1)[cluster] * (0.7 if clusters else 0)
    truth = rng.random(items) < expit(logit(share) + effect * (group - 0.5 + x + (wave - 3.5) / 4) + own)
    seen = skill * (truth - 0.5) + rng.normal(size=items)
    evidence = seen - lean * (group - 0.5) + own / 2 + (logit(share) / 3 if skill else -0.5)
    noise = rng.normal(size=items)
    evidence -= fade * truth * ((wave - 3.5) / 1.7 + x + noise)
    frame = pd.DataFrame({"truth": truth * 1.0, "label": (evidence > 0) * 1.0, "group": group, "x": x})
    frame = frame.assign(wave=wave, outcome=0.5 * truth + 0.3 * x + own + noise)
    frame["confidence"] = ndtr(np.abs(evidence)).round(2)
    return frame.assign(cluster=cluster) if clusters else frame


def scores(rng: np.random.Generator, items: int = ITEMS) -> pd.DataFrame:
    """A judge that scores too high, more so in group 0, and now and then is far out."""
    frame = simulated(rng, items)
    truth = np.clip(
        50 + 5 * frame.group + 6 * frame.x + frame.wave + rng.normal(0, 15, items), 0, 100
    ).round()
    label = np.clip(truth + 12 - 5 * frame.group + 6 * rng.standard_t(4, items), 0, 100).round()
    return frame.assign(truth=truth, label=label, outcome=truth / 50 + rng.normal(size=items))


def _skewed(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(x=np.exp(frame.x), outcome=np.exp(0.7 * frame.outcome))


def simulated_worlds() -> Iterator[World]:
    def world(
        name: str, stratified: bool = False, confidence: bool = False, noise: int = 0, **shape: float
    ) -> World:
        many = shape | ({"clusters": 100_000} if "clusters" in shape else {})
        return World(
            name,
            lambda rng: simulated(rng, **shape),
            lambda: simulated(np.random.default_rng(0), PROCESS_ITEMS, **many),
            stratified=stratified,
            confidence=confidence,
            noise=noise,
        )

    yield world("Kappa 0.8, simple")
    yield world("Kappa 0.8, stratified", stratified=True)
    yield world("Kappa 0.8, confidence", confidence=True)
    yield world("Useless labels, ten useless signals", noise=10, skill=0)
    yield world("Useless labels, strong effects", confidence=True, skill=0, effect=1.2)
    yield world("A 2.5% code", share=0.023, skill=3.5)
    yield world("A 2.5% code, stratified", stratified=True, share=0.023, skill=3.5)
    yield world("A 2.5% code, missed at one end", stratified=True, share=0.023, skill=4.5, fade=1)
    yield world("Kappa 0.95, missed at one end", skill=7, fade=1)
    yield World(
        "Kappa 0.8, skewed columns",
        lambda rng: _skewed(simulated(rng)),
        lambda: _skewed(simulated(np.random.default_rng(0), PROCESS_ITEMS)),
    )
    yield world("30 clusters", clusters=30)
    yield World("A number", scores, lambda: scores(np.random.default_rng(0), PROCESS_ITEMS), number=True)


def real_worlds(data: Path) -> Iterator[World]:
    """A corpus is drawn with replacement from the real one, by cluster if it has them."""
    items = pd.read_csv(data / "politeness-gpt4o/items.csv")
    polite = pd.DataFrame({"group": items.hedge, "x": items.feature_10, "outcome": items.log_length})
    polite = polite.assign(truth=(items.human == "polite") * 1.0, label=(items.gpt4o == "polite") * 1.0)
    yield _resampled("Politeness", polite)
    yield _resampled(
        "Politeness, confidence", polite.assign(confidence=items.gpt4o_confidence), confidence=True
    )

    items = _rated(data / "cebab-reviews", "stars", {"4", "5"})
    yield _resampled("CEBaB", items.assign(group=(items.price_tier == "low") * 1), items=3000)
    items = _rated(data / "pandalm-pairwise", "better", {"response_1"}, machine="gpt-3.5-turbo")
    prompt = items.text.str.partition("Response 1")[0].factorize()[0]
    yield _resampled(
        "PandaLM, by prompt", items.assign(group=items.models.str.contains("llama") * 1, cluster=prompt)
    )
    items = _rated(data / "mqm-translation-errors", "errors", {"Accuracy/Mistranslation"})
    items = items.assign(group=items.system.str.startswith("ONLINE") * 1)
    segment = items.groupby(["doc", "segment"]).ngroup()
    yield _resampled("MQM, by segment", items.assign(cluster=segment), answers=150)
    yield _resampled("MQM, by document", items.assign(cluster=items.doc.factorize()[0]), answers=150)


def _rated(folder: Path, question: str, codes: set[str], machine: str | None = None) -> pd.DataFrame:
    """An item's last human rater gives its answer. Where there is no machine, its first plays that part."""
    items = pd.read_csv(folder / "items.csv", dtype=str).set_index("id")
    ratings = pd.read_csv(folder / "labels.csv", dtype=str)
    ratings = ratings[ratings.question == question]
    ratings = ratings.assign(has=ratings.label.isin(codes) * 1.0)
    given = ratings.groupby(["item", "kind", "rater"], sort=False).has.max().reset_index()
    humans = given[given.kind == "human"].groupby("item").has
    label = given[given.rater == machine].set_index("item").has if machine else humans.first()
    length = np.log(items.text.str.len())
    return items.assign(truth=humans.last(), label=label, x=length, outcome=length).reset_index(drop=True)


def _resampled(name: str, frame: pd.DataFrame, items: int = 0, **design: int) -> World:
    frame = frame.select_dtypes("number")
    members = list(frame.groupby("cluster").indices.values()) if "cluster" in frame else None

    def corpus(rng: np.random.Generator) -> pd.DataFrame:
        if members is None:
            return frame.iloc[rng.integers(len(frame), size=items or len(frame))].reset_index(drop=True)
        drawn = [members[at] for at in rng.integers(len(members), size=len(members))]
        cluster = np.repeat(np.arange(len(drawn)), list(map(len, drawn)))
        return frame.iloc[np.concatenate(drawn)].reset_index(drop=True).assign(cluster=cluster)

    return World(name, corpus, lambda: frame, **design)
