import numpy as np
import pytest

from blindpair.findings.disclosure import Sums, singled_out


@pytest.mark.parametrize(("size", "groups"), [(60, 8), (2400, 150)])
def test_the_items_singled_out_are_those_whose_leverage_reaches_a_half(size, groups):
    rng, every = np.random.default_rng(0), np.arange(size)
    sums = [
        Sums.of(every),
        Sums.of(every[::2], rng.integers(groups, size=size // 2)),
        Sums.of(every, rng.integers(groups, size=size), rng.lognormal(size=size)),
    ]
    unknown = every[every % 7 > 0]

    def reach(some):
        design = np.zeros((size, len(some), groups))
        for at, each in enumerate(some):
            design[each.items, at, each.group] = each.amount
        left, singular, _ = np.linalg.svd(design.reshape(size, -1)[unknown], full_matrices=False)
        return (left[:, singular > 1e-8] ** 2).sum(axis=1) >= 0.49

    expected = unknown[reach(sums) & ~reach(sums[:2])]
    assert len(expected)
    assert list(singled_out(sums[:2], sums[2:], unknown, every)) == list(expected)
