"""The numerics of the default model, against integration, closed forms and scikit-learn."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import ndtr
from scipy.stats import multivariate_normal, norm
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from advisor.features.matrix import Feature, Features
from advisor.features.views import scales, views
from advisor.models.blend import constants, trees
from advisor.models.blend.kernels import roughness
from advisor.models.blend.kinship import dimensions, kinship
from advisor.models.blend.members.rough import Laplacian
from advisor.models.blend.members.smooth import Matern
from advisor.models.blend.process import Evidence, Process, ProcessPrior
from advisor.models.blend.propagation import Readings, propagate
from advisor.models.blend.relevance import pruned
from advisor.models.blend.stacking import stack
from advisor.models.calls import best_rule, expected_f1
from advisor.models.memory import Memory
from advisor.models.warping import best_warp

pytestmark = pytest.mark.filterwarnings("error")

COVARIANCE = np.array([[2.0, 1.2, 0.5], [1.2, 2.0, 0.9], [0.5, 0.9, 2.0]])
PRIOR = ProcessPrior(amplitude=(0.5, 1.0), noise=(-1.0, 1.0))
POINTS = np.random.default_rng(0).random((300, 3))


def integrated(noise, readings, left_out=None):
    """The evidence, and the posterior's means and variances, by summing over a fine grid."""
    axis = np.linspace(-8, 8, 65)
    grid = np.stack(np.meshgrid(axis, axis, axis), axis=-1).reshape(-1, 3)
    z = (grid - readings.values) / np.sqrt(noise)
    likelihoods = np.where(readings.sides, ndtr(readings.sides * z), norm.pdf(z) / np.sqrt(noise))
    mass = multivariate_normal(cov=COVARIANCE).pdf(grid) * likelihoods.prod(axis=1, where=np.arange(3) != left_out)
    mean = mass @ grid / mass.sum()
    return np.log(mass.sum() * (axis[1] - axis[0]) ** 3), mean, mass @ (grid - mean) ** 2 / mass.sum()


@pytest.mark.parametrize(
    ("noise", "values", "sides"),
    [(1.0, [0, 0, 0], [1, -1, 1]), (1.0, [0, 0, 0], [1, 1, -1]), (0.3, [0.4, 1.0, -0.5], [0, 1, -1])],
    ids=["labels", "other labels", "a number and two censored readings"],
)
def test_expectation_propagation_agrees_with_numerical_integration(noise, values, sides):
    readings = Readings(np.array(values, dtype=float), np.array(sides))
    posterior = propagate(COVARIANCE, noise, readings, tolerance=1e-8)
    evidence, mean, variance = integrated(noise, readings)
    explained = ((posterior.whiten @ COVARIANCE) ** 2).sum(axis=0)
    assert posterior.evidence == pytest.approx(evidence, abs=0.003)
    np.testing.assert_allclose(posterior.pull @ COVARIANCE, mean, atol=0.003)
    np.testing.assert_allclose(COVARIANCE.diagonal() - explained, variance, rtol=0.02)
    held_out = [integrated(noise, readings, left_out=each)[1][each] for each in range(3)]
    np.testing.assert_allclose(posterior.held_out_mean, held_out, atol=0.05)


def test_plain_readings_give_exact_regression():
    values = np.array([0.3, -1.0, 2.0])
    posterior = propagate(COVARIANCE, 0.2, Readings(values, np.zeros(3, dtype=int)))
    total = COVARIANCE + 0.2 * np.eye(3)
    assert posterior.evidence == pytest.approx(multivariate_normal(cov=total).logpdf(values))
    np.testing.assert_allclose(posterior.pull, np.linalg.solve(total, values))


def mixed_pool():
    """Numbers, a category and a fingerprint."""
    rng = np.random.default_rng(1)
    columns = [Feature(name, name) for name in "abc"] + [Feature(name, "solvent", "level") for name in "xyz"]
    columns += [Feature(f"bit{number}", "smiles", "bit") for number in range(12)]
    return Features(np.c_[POINTS, np.eye(3)[rng.integers(3, size=300)], rng.random((300, 12)) < 0.3], tuple(columns))


@pytest.mark.parametrize("kernel", [Matern(), Laplacian()], ids=["matern", "laplacian"])
@pytest.mark.parametrize("kind", ["labels", "numbers"])
def test_the_gradient_of_the_evidence_agrees_with_finite_differences(kernel, kind):
    height = POINTS[:14, 0] - POINTS[:14, 1]
    values, sides = (0 * height, np.sign(height)) if kind == "labels" else (height.clip(max=0.3), height > 0.3)
    evidence = Evidence(kernel, views(mixed_pool()).take(np.arange(14)), Readings(values, sides.astype(int)), PRIOR)
    evidence.root[3:, 3:] = kinship(mixed_pool(), sifting=1)
    evidence.gaps = evidence.gaps.astype(float)
    position = np.random.default_rng(2).normal(scale=0.5, size=len(evidence.centre))
    differences = approx_fprime(position, lambda at: evidence(at, tolerance=1e-9)[0], 1e-6)
    np.testing.assert_allclose(evidence(position, tolerance=1e-9)[1], differences, atol=1e-4)


@pytest.mark.parametrize("kernel", [Matern(), Laplacian()], ids=["matern", "laplacian"])
def test_tuning_and_prediction_use_the_same_distance(kernel):
    view = views(mixed_pool()).take(np.arange(20))
    weights = np.random.default_rng(0).random(kernel.dimensions(view))
    np.testing.assert_allclose(kernel.distances(view, view, weights).ravel(), weights @ kernel.gaps(view), atol=1e-4)


def test_a_process_predicts_as_scikit_learn_does_in_chunks_of_any_size(monkeypatch):
    monkeypatch.setattr(constants, "CHUNK", 1)
    rng = np.random.default_rng(0)
    view, rows = views(Features.of(rng.random((1200, 2)))), np.arange(30)
    points = view.scores.T
    values = np.sin(2 * points[rows, 0]) + rng.normal(scale=0.2, size=30)
    ours = Process(Matern(), view.take(rows), Readings(values, 0 * rows), PRIOR, rng, Memory())
    chosen = ours.chosen
    covariance = chosen.variance * (kernels.Matern(chosen.weights**-0.5, nu=2.5) + constants.OFFSET)
    theirs = GaussianProcessRegressor(covariance, alpha=chosen.noise, optimizer=None).fit(points[rows], values)
    mean, covariances = theirs.predict(points, return_cov=True)
    np.testing.assert_allclose(ours.predict(view), [mean, covariances.diagonal() + chosen.noise], atol=1e-3)
    np.testing.assert_allclose(ours.spread(view.take(rows + 40), 10)[0], covariances[40:50, 40:70], atol=1e-3)


def test_a_useless_feature_gets_less_weight_than_a_useful_one():
    rows = np.arange(60)
    readings = Readings(np.zeros(60), np.where(POINTS[rows, 0] > 0.5, 1, -1))
    view = views(Features.of(POINTS)).take(rows)
    weights = Process(Matern(), view, readings, PRIOR, np.random.default_rng(0), Memory()).chosen.weights
    assert weights[0] > 5 * weights[1:].max()


def test_features_that_vary_together_share_their_prior_relevance_and_loose_ones_do_not():
    noise = np.random.default_rng(1).normal(size=(300, 6))
    pool = Features.of(np.c_[noise[:, :3] + 8 * POINTS[:, :1], noise[:, 3:]])
    root = kinship(pool, sifting=1)
    assert (root @ root)[0, 1] > 0.5 > 0 > (root @ root)[0, 4]
    np.testing.assert_allclose(kinship(Features.of(POINTS), sifting=1), np.eye(3), atol=0.02)
    np.testing.assert_allclose(kinship(pool, sifting=0), np.eye(6), atol=1e-12)


def test_settings_share_their_prior_relevance_and_so_do_readings():
    rng = np.random.default_rng(1)
    root = kinship(Features.of(np.c_[rng.integers(5, size=(1000, 3)), rng.normal(size=(1000, 3))]), sifting=1)
    is_setting = np.repeat([1, -1], 3)
    np.testing.assert_allclose(root @ root, np.eye(6) + np.outer(is_setting, is_setting), atol=0.05)


def test_pruning_moves_weight_from_faint_features_to_those_that_count():
    weights = np.r_[1.0, 0.8, np.full(20, 0.02)]
    kept = pruned(weights, strength=1)
    assert kept.sum() == pytest.approx(weights.sum())
    assert kept[0] / kept[1] == pytest.approx(1 / 0.8)
    assert kept[2:].sum() < weights[2:].sum() / 4
    np.testing.assert_allclose(pruned(weights, strength=0), weights)


def test_features_that_vary_as_one_count_as_one_dimension():
    loose = np.random.default_rng(1).normal(size=(2000, 5))
    assert dimensions(Features.of(np.c_[loose, loose[:, :1] * np.arange(2, 12)])) == pytest.approx(5, abs=0.1)


def test_the_evidence_is_finite_at_the_shortest_lengths_that_the_search_may_try():
    rng = np.random.default_rng(1)
    pool = Features.of(np.c_[rng.normal(size=(300, 200)), POINTS[:, :1] + 0.1 * rng.normal(size=(300, 200))])
    readings = Readings(np.zeros(20), np.where(POINTS[:20, 0] > 0.5, 1, -1))
    evidence = Evidence(Laplacian(), views(pool).take(slice(20)), readings, replace(PRIOR, kinship=kinship(pool, 1)))
    loss, gradient = evidence(np.r_[0, 0, -3.5, np.repeat([-3.5, 3.5], 200)])
    assert np.isfinite([loss, *gradient]).all()


def test_a_categorys_levels_share_a_length_with_each_other_and_with_nothing_else():
    root = kinship(mixed_pool(), sifting=1)
    expected = np.zeros((3, 7))
    expected[:, 3:6] = constants.CATEGORY_WIDTH**2 + constants.LEVEL_WIDTH**2 * np.eye(3)
    np.testing.assert_allclose((root @ root)[3:6], expected, atol=1e-12)


@pytest.mark.parametrize("levels", [2, 10, 100])
def test_typical_candidates_start_as_far_apart_however_many_levels_a_category_has(levels):
    columns = [Feature("a", "a"), *(Feature(str(level), "ligand", "level") for level in range(levels))]
    pool = Features(np.c_[POINTS[:, 0], np.eye(levels)[np.arange(300) % levels]], tuple(columns))
    view, kernel = views(pool), Matern()
    prior = replace(PRIOR, roughness=roughness(scales(pool)))
    evidence = Evidence(kernel, view, Readings(POINTS[:, 1], np.zeros(300, dtype=int)), prior)
    weights = evidence.decode(np.zeros(len(evidence.centre))).weights
    assert kernel.distances(view, view, weights).mean() == pytest.approx(2 * np.exp(-2 * kernel.length), rel=1e-3)


def test_the_forest_is_about_as_accurate_as_scikit_learns_and_holds_results_out(monkeypatch):
    from sklearn.ensemble import ExtraTreesRegressor

    monkeypatch.setattr(trees, "TREE_CHUNK", 100)
    truth, rows = np.sin(5 * POINTS[:, 0]) + POINTS[:, 1], np.arange(150)
    steps = views(Features.of(POINTS)).steps
    forest = trees.ExtraTrees(steps[:, rows], truth[rows, None], rows, np.random.default_rng(0))
    answers = np.hstack(list(forest.answers(steps)))
    theirs = ExtraTreesRegressor(60, max_features=2, random_state=0).fit(POINTS[rows], truth[rows]).predict(POINTS)
    assert abs(truth[answers].mean(axis=0) - truth)[150:].mean() < 1.35 * abs(theirs - truth)[150:].mean()
    np.testing.assert_array_equal(answers[:, rows] == rows, ~forest.blind)
    assert (forest.held_out() != rows).all()


def test_stacking_trusts_the_member_that_predicts_held_out_results():
    weights = stack(np.array([[0.5], [0.5], [0.95]]).repeat(200, axis=1), np.array([2, 2, 1]))
    assert weights.sum() == pytest.approx(1)
    assert weights[2] > 0.8


@pytest.mark.parametrize("classes", [2, 3])
def test_no_other_calls_have_a_clearly_higher_expected_f1(classes):
    probabilities = np.random.default_rng(0).dirichlet([2, 0.6, 0.2][:classes], size=500)

    def expected(calls):
        called = np.eye(classes)[calls]
        return np.mean(2 * (called * probabilities).sum(axis=0) / (called + probabilities).sum(axis=0))

    factors = itertools.product(np.geomspace(0.3, 10, 20), repeat=classes - 1)
    best = max(expected((probabilities * [1, *each]).argmax(axis=1)) for each in factors)
    calls = best_rule(probabilities).calls(probabilities)
    assert expected_f1(probabilities, calls) == pytest.approx(expected(calls))
    assert expected(calls) > best - 0.001


def test_a_rare_class_is_called_below_one_half():
    chance = np.random.default_rng(0).beta(0.5, 8, size=2000).clip(max=0.49)
    probabilities = np.c_[1 - chance, chance]
    assert 0.02 < best_rule(probabilities).calls(probabilities).mean() < 0.3


def test_the_warp_straightens_a_skewed_outcome_and_can_be_undone():
    normal = np.random.default_rng(0).normal(size=100)
    skewed = 1e-9 * np.exp(1.5 * normal)
    warp = best_warp(skewed)
    assert np.corrcoef(warp(skewed), normal)[0, 1] > 0.95
    np.testing.assert_allclose(warp.inverse(warp(skewed)), skewed)
    assert np.corrcoef(best_warp(normal)(normal), normal)[0, 1] > 0.9999
