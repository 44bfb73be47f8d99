import numpy as np
import pytest

from codegloss.evaluation.statistics import bootstrap, paired

SCORES = np.random.default_rng(1).normal(20, 10, 400).tolist()


def test_the_interval_is_close_to_the_normal_one():
    mean, low, high = bootstrap(SCORES)
    margin = 1.96 * np.std(SCORES) / 20
    assert mean == pytest.approx(np.mean(SCORES))
    assert (low, high) == pytest.approx((mean - margin, mean + margin), abs=0.1)


def test_the_seed_decides_the_interval():
    assert bootstrap(SCORES, seed=3) == bootstrap(SCORES, seed=3) != bootstrap(SCORES, seed=4)


def test_pairing_finds_a_gain_far_smaller_than_the_spread():
    gains = np.random.default_rng(2).normal(0.2, 0.3, 400)
    difference = paired((SCORES + gains).tolist(), SCORES)
    assert 0 < difference.low < difference.mean < difference.high < 0.3
    assert difference.p_value < 1e-6


def test_five_wins_out_of_five_have_the_exact_p_value():
    assert paired([1, 2, 3, 4, 5], [0] * 5).p_value == pytest.approx(2 / 2**5)


def test_equal_systems_do_not_differ():
    assert paired(SCORES, SCORES) == (0, 0, 0, 1)
