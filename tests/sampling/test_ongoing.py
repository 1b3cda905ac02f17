import numpy as np
import pytest
from scipy.stats import hypergeom

from benchmarks.drift import WAVE, alarm_rate, readings
from benchmarks.fresh import trial
from benchmarks.worlds import simulated
from blindpair.sampling.drift import WAVES_TO_FIND
from blindpair.sampling.fresh import EarlierSample, weigh_unseen
from blindpair.sampling.randomness import could_be_random, smaller_tails


def test_the_drift_alarm_is_seldom_false_and_finds_a_fall_from_08_to_06():
    steady, fallen = (simulated("25/25/25/25", kappa, human_accuracy=1, size=20_000) for kappa in (0.8, 0.6))
    baselines = readings(steady, 400, 150)
    assert alarm_rate(baselines, readings(steady, WAVE.size, 400), 52, years=500) < 0.06
    assert alarm_rate(baselines, readings(fallen, WAVE.size, 200), WAVES_TO_FIND, years=500) > 0.78


def test_a_fresh_sample_is_unbiased_for_a_run_that_copies_earlier_answers():
    pool, rng = simulated("92/4/3/1", 0.96), np.random.default_rng(0)
    truth = pool.truth().machine_human().value
    bias, coverage, _ = np.mean([trial(pool, 2000, truth, rng) for _ in range(60)], axis=0)
    assert abs(bias) < 0.025
    assert coverage > 0.9


def test_weights_pass_through_several_samples_and_keep_their_total():
    first = EarlierSample(np.array([0, 0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0, 0], dtype=bool))
    second = EarlierSample(np.array([-1, -1, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1, 0], dtype=bool))
    assert weigh_unseen(6, [first, second]).weight == pytest.approx([0, 0, 2, 8 / 3, 0, 4 / 3])


def test_random_samples_are_almost_never_called_otherwise_and_a_tilt_over_many_codes_is():
    rng, population = np.random.default_rng(0), np.array([3000, 900, 80, 15, 5, 0])
    assert (
        sum(
            could_be_random(population, each)
            for each in rng.multivariate_hypergeometric(population, 300, 200)
        )
        >= 199
    )
    assert not could_be_random(np.full(40, 1000), np.repeat([29, 11], 20))


@pytest.mark.parametrize(
    ("population", "picked"),
    [([950_000, 49_990, 10, 0], [290, 27, 3, 0]), ([8, 3, 1], [8, 1, 1]), ([9_000, 1_000], [4_400, 600])],
)
def test_each_groups_tail_is_scipys_hypergeometric(population, picked):
    population, picked = np.array(population), np.array(picked)
    chances = hypergeom(population.sum(), population, picked.sum())
    expected = np.minimum(chances.cdf(picked), chances.sf(picked - 1))
    assert smaller_tails(population, picked) == pytest.approx(expected, rel=1e-6, abs=0)
