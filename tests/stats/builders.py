"""Short ways to ask for figures."""

import json
from pathlib import Path

import numpy as np

from blindpair.agreement.figures import sample_figures
from blindpair.ratings.request import RatingsIn
from blindpair.schemas.estimates import Options
from blindpair.stats.headline import Headline
from blindpair.stats.study import Answers, Rating, StratumSize, Study


def reference(name):
    """Values that others have published or computed. Each file says where they are from."""
    return json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text(encoding="utf-8"))


def agree(ratings, **fields):
    raters = fields.pop("raters", None) or [f"rater-{number}" for number in range(len(ratings[0]))]
    return RatingsIn(raters=raters, ratings=ratings, **fields).rated().agreement()


def rows(*columns):
    return [list(row) for row in zip(*columns, strict=True)]


def study(machine, *coders, codes, scale="nominal", stratum=None, populations=None, pools=None, **fields):
    """Each rater is a column of values, with None where there is none. By default it is a census."""
    size = len(coders[0] if coders else machine)
    populations = populations or [size]
    strata = zip(populations, pools or range(len(populations)), strict=True)
    return Study(
        scale=scale,
        codes=list(codes),
        strata=[StratumSize(f"s{number}", *stratum) for number, stratum in enumerate(strata)],
        stratum=stratum or [0] * size,
        machine=machine,
        answers=Answers.of(
            Rating(item, f"coder-{number}", value)
            for number, column in enumerate(coders, 1)
            for item, value in enumerate(column)
            if value is not None
        ),
        **fields,
    )


def figures(study, **options):
    return sample_figures(Headline(study), Options(**options), run=None if study.machine is None else "model")


def noisy(seed, items, raters, codes, missing=0.0, accuracy=0.7):
    """Items × raters of the numbers below `codes`, the low ones commoner."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(codes, size=(items, 2)).min(axis=1, keepdims=True)
    shape = (items, raters)
    given = np.where(rng.random(shape) < accuracy, truth, rng.integers(codes, size=shape))
    return np.where(rng.random(shape) < missing, None, given).tolist()


def estimates(dumped):
    """Every estimate in a dumped response."""
    if isinstance(dumped, dict) and "reason" in dumped:
        yield dumped
    elif isinstance(dumped, dict | list):
        for inner in dumped.values() if isinstance(dumped, dict) else dumped:
            yield from estimates(inner)


def assert_well_formed(result, *, bounded=True):
    dumped = result.model_dump()
    json.dumps(dumped, allow_nan=False)
    for each in estimates(dumped):
        if each["value"] is None:
            assert each["reason"]
        else:
            assert each["low"] <= each["value"] <= each["high"] <= (5 if bounded else np.inf)
            assert each["reason"] is None
