"""Which experiments are proposed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.errors import AdvisorError
from advisor.features.matrix import Features
from advisor.models.protocol import Classes, Quantiles, Results, Window
from advisor.strategy.batch import propose
from advisor.strategy.mapping import fit_map

pytestmark = pytest.mark.filterwarnings("error")

POINTS = np.random.default_rng(0).random((900, 2))
POOL, HEIGHT, ROWS = Features.of(POINTS), POINTS.sum(axis=1), np.arange(30)
SIDES = Results(Classes(2, wanted=(1,)), ROWS, (HEIGHT[ROWS] > 1).astype(int))


def batch(*results, size=8, features=POOL, **options):
    rng = np.random.default_rng(0)
    return propose(fit_map(features, results, "blend", rng), size, rng, **options)


@given(
    st.integers(0, 10**6),
    st.integers(2, 40),
    st.integers(1, 12),
    st.sampled_from([Classes(2), Classes(4), Window(0.5, 2.5), Quantiles(0.7, 1)]),
    st.booleans(),
)
def test_a_batch_holds_only_free_rows_and_twins_come_last(seed, count, size, target, second_outcome):
    rng = np.random.default_rng(seed)
    values = rng.integers(rng.integers(1, 5), size=(count, 2)).astype(float)
    measured, pending, barred = (rng.integers(count, size=rng.integers(most)) for most in (12, 3, 3))
    answers = rng.integers(getattr(target, "count", 4), size=len(measured))
    results = [Results(target, measured, answers), Results(Window(high=1), measured[::2], rng.normal(answers[::2]))]
    options = {"size": size, "features": Features.of(values), "pending": pending, "barred": barred}
    rows = batch(*results[: 1 + second_outcome], **options).rows
    free = set(range(count)) - {*measured, *pending, *barred}
    assert set(rows) <= free
    assert len(set(rows)) == len(rows) == min(size, len(free))
    spent = {tuple(values[row]) for row in (*measured, *pending)}
    new = [{tuple(values[row]) for row in some} - spent for some in (rows, free)]
    assert len(new[0]) == min(size, len(new[1]))


@pytest.mark.parametrize("results", [SIDES, Results(Window(low=1.0), ROWS, HEIGHT[ROWS])], ids=["classes", "numbers"])
def test_picks_lie_near_the_boundary_and_spread_along_it(results):
    picked = batch(results)
    assert picked.basis == "model"
    assert np.median(abs(HEIGHT[picked.rows] - 1)) < 0.15  # twice that for random picks
    assert np.ptp(POINTS[picked.rows, 0]) > 0.6


def test_a_pending_experiment_is_believed_and_proposed_around():
    first = batch(SIDES, size=1).rows
    second = batch(SIDES, size=1, pending=first).rows
    assert np.linalg.norm(POINTS[first] - POINTS[second]) > 0.1


def test_the_start_reaches_a_crowd_that_maximin_would_pass_over():
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(size=(900, 6)), 30 * rng.normal(size=(40, 6))]
    nothing = Results(Classes(2), ROWS[:0], ROWS[:0])
    picked = batch(nothing, size=10, features=Features.of(values))
    assert picked.basis == "no results"
    assert (picked.rows < 900).sum() >= 2
    assert (picked.rows >= 900).sum() >= 3


def test_while_one_class_is_seen_picks_go_far_from_the_results():
    corner = np.argsort(HEIGHT)[:10]
    picked = batch(Results(Classes(2), corner, 0 * corner))
    assert picked.basis == "one class"
    assert HEIGHT[picked.rows].max() > 1.5


def test_quantile_picks_lean_towards_the_interval():
    wavy = HEIGHT + 0.2 * np.sin(9 * POINTS[:, 0])
    high, low = (batch(Results(Quantiles(*edges), ROWS, wavy[ROWS])).rows for edges in ((0.7, 1), (0, 0.3)))
    assert np.median(wavy[high]) > np.quantile(wavy, 0.7)
    assert np.median(wavy[low]) < np.quantile(wavy, 0.3)


def test_a_boundary_is_studied_only_where_the_other_outcome_is_met():
    rows = batch(SIDES, Results(Window(high=0.4), ROWS, POINTS[ROWS, 0])).rows
    assert POINTS[rows, 0].max() < 0.55


def test_the_goal_find_picks_hits_and_needs_a_wanted_class():
    assert (HEIGHT[batch(SIDES, goal="find").rows] > 1).all()
    with pytest.raises(AdvisorError, match="nothing to find"):
        batch(Results(Classes(2), SIDES.rows, SIDES.values), goal="find")


def test_part_of_a_batch_looks_for_a_declared_class_that_is_unseen():
    rows = batch(Results(Classes(3), SIDES.rows, SIDES.values), size=20).rows
    assert (abs(HEIGHT[rows] - 1) > 0.4).sum() >= 2
    assert (abs(HEIGHT[batch(SIDES, size=20).rows] - 1) < 0.4).all()


def test_a_phase_seen_once_inside_another_is_followed_up():
    from_island = np.hypot(*(POINTS - [0.75, 0.7]).T)
    rows = np.r_[np.flatnonzero(from_island > 0.1)[:50], from_island.argmin()]
    phases = np.where(from_island < 0.1, 2, HEIGHT > 0.8)
    assert from_island[batch(Results(Classes(3), rows, phases[rows]), size=10).rows].min() < 0.1
