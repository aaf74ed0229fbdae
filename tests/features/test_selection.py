import numpy as np
import pytest

from advisor.features.matrix import Feature, Features
from advisor.features.selection import select

ROWS = np.arange(80)


def pool(keep):
    """Forty descriptors, of which the last twenty are near copies of the first, and a temperature."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 41)) * 10.0 ** rng.integers(-3, 4, 41)
    values[:, 20:40] = values[:, :1] * (1 + 0.01 * rng.normal(size=(300, 20)))
    columns = (*(Feature(f"d{at}", "s", "descriptor") for at in range(40)), Feature("T", "T"))
    return Features(values, columns, keep)


def names(features):
    return [column.name for column in features.columns]


@pytest.mark.parametrize("cuts", [None, [0], [-1, 1]], ids=["numbers", "two classes", "three classes"])
def test_the_descriptors_that_decide_the_outcome_are_kept_with_every_other_column(cuts):
    features = pool(2)
    signal = (features.values / features.values.std(axis=0))[ROWS][:, [3, 7]] @ [1, -1]
    chosen = select(features, ROWS, signal if cuts is None else np.digitize(signal, cuts))
    assert names(chosen) == ["d3", "d7", "T"]
    np.testing.assert_array_equal(chosen.values, features.values[:, [3, 7, 40]])


@pytest.mark.parametrize("count", [0, 3, 80])
def test_with_nothing_to_learn_from_the_start_is_uncorrelated(count):
    chosen = select(pool(10), ROWS[:count], np.zeros(count, dtype=int))
    assert len(chosen.columns) == 11
    assert abs(np.corrcoef(chosen.values.T) - np.eye(11)).max() < 0.3


def test_the_count_is_met_even_when_the_fit_uses_fewer():
    assert len(select(pool(30), ROWS[:12], ROWS[:12] % 2).columns) == 31


@pytest.mark.parametrize("keep", [None, 40, 100])
def test_with_no_count_to_meet_everything_is_kept(keep):
    assert len(select(pool(keep), ROWS, ROWS % 2).columns) == 41
