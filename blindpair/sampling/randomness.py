"""Whether items that someone else picked could be a simple random sample, judged by a run's labels."""

import numpy as np
from scipy.special import chdtrc, gammaln

from blindpair.stats.arrays import Floats, Ints, ranges, sum_by

FALSE_ALARMS = 0.002
"""How often a truly random sample is taken for one that is not."""
_FEWEST_EXPECTED = 5


def could_be_random(population: Ints, picked: Ints, *, tests: int = 1) -> bool:
    """Compare each group's count among the picked items with its count among all of them.

    Use it before treating a sheet of answers as a sample. An exact hypergeometric test for each group
    finds one that was favoured, and Pearson's (1900) test finds a tilt across many. The false alarms are
    shared between the two, and among `tests` calls, by Bonferroni's rule.

    >>> could_be_random(np.array([9500, 500]), np.array([302, 18]))
    True
    >>> could_be_random(np.array([9500, 500]), np.array([200, 120]))
    False
    """
    total, size, level = int(population.sum()), int(picked.sum()), FALSE_ALARMS / tests / 2
    if size in (0, total):
        return True
    if 2 * smaller_tails(population, picked).min() * np.count_nonzero(population) < level:
        return False
    expected = population * size / total
    large = expected >= _FEWEST_EXPECTED
    distance = np.sum((picked - expected)[large] ** 2 / expected[large]) * (total - 1) / (total - size)
    return not large.any() or bool(chdtrc(max(large.sum() - large.all(), 1), distance) >= level)


def smaller_tails(population: Ints, picked: Ints) -> Floats:
    """For each group, the hypergeometric chance of so few picked items, or else of so many.

    `scipy.stats` has this, but loading it takes half a second and 40 MB.
    """

    def log_choose(n: Ints | int, k: Ints | int) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    total, size = int(population.sum()), int(picked.sum())
    fewest = np.maximum(size - (total - population), 0)
    group, count = ranges(fewest, np.minimum(population, size) - fewest + 1)
    ways = log_choose(population[group], count) + log_choose(total - population[group], size - count)
    chance = np.exp(ways - log_choose(total, size))
    below, above = count <= picked[group], count >= picked[group]
    return np.minimum(sum_by(group, chance * below, 0), sum_by(group, chance * above, 0))
