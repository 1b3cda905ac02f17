"""The weights that a sample's figures give its items, worked out from counts of the items."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from app.models import Stratum

Standing = tuple[int, bool, int]
"""All that an item's weights depend on: its stratum, whether it has a label, and its number of answers.

Where there is no run, every item counts as labelled.
"""


class Weights(NamedTuple):
    """A weight is how many of the population's items one stands for, or None if the figures omit it."""

    inclusion_probability: float
    weight: float | None
    double_coded_weight: float | None


def weigh(strata: Sequence[Stratum], counts: Counter[Standing]) -> dict[Standing, Weights]:
    drawn: Counter[int] = Counter()
    paired: Counter[int] = Counter()
    doubled: Counter[int] = Counter()
    for (stratum, labelled, answers), count in counts.items():
        drawn[stratum] += count
        paired[stratum] += count * (labelled and answers > 0)
        doubled[stratum] += count * (answers > 1)
    chance = {number: size / strata[number].population for number, size in drawn.items()}

    # Double-coded items keep their weights in the draw, scaled up to the population of their pool.
    pool_population: dict[int, float] = defaultdict(float)
    pool_total: dict[int, float] = defaultdict(float)
    for each in strata:
        pool_population[each.pool] += each.population
        pool_total[each.pool] += doubled[each.number] / chance.get(each.number, 1)

    def weights(number: int, labelled: bool, answers: int) -> Weights:
        stratum = strata[number]
        weight = double_coded = None
        if labelled and answers > 0:
            weight = round(stratum.population / paired[number], 10)
        if answers > 1:
            scale = pool_population[stratum.pool] / pool_total[stratum.pool]
            double_coded = round(scale / chance[number], 10)
        return Weights(chance[number], weight, double_coded)

    return {standing: weights(*standing) for standing in counts}
