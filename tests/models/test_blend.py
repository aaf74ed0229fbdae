"""The numerics of the default model, against integration, closed forms and scikit-learn."""

import itertools

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import ndtr
from scipy.stats import multivariate_normal, norm

from advisor.features.matrix import Feature, Features
from advisor.models.blend import process, trees
from advisor.models.blend.decision import best_rule, expected_f1
from advisor.models.blend.kernels import kernels
from advisor.models.blend.lookahead import ClassOutlook
from advisor.models.blend.process import Evidence, Prior, Process
from advisor.models.blend.propagation import Readings, propagate
from advisor.models.blend.stacking import stack
from advisor.models.blend.trees import Forest
from advisor.models.blend.views import views
from advisor.models.blend.warping import best_warp

pytestmark = pytest.mark.filterwarnings("error")

COVARIANCE = np.array([[2.0, 1.2, 0.5], [1.2, 2.0, 0.9], [0.5, 0.9, 2.0]])
PRIOR = Prior(amplitude=(0.5, 1.0), noise=(-1.0, 1.0))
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
    readings = Readings(np.arange(3), np.array(values, dtype=float), np.array(sides))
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
    posterior = propagate(COVARIANCE, 0.2, Readings(np.arange(3), values, np.zeros(3, dtype=int)))
    total = COVARIANCE + 0.2 * np.eye(3)
    assert posterior.evidence == pytest.approx(multivariate_normal(cov=total).logpdf(values))
    np.testing.assert_allclose(posterior.pull, np.linalg.solve(total, values))


def mixed_pool():
    """Numbers, a category and a fingerprint."""
    rng = np.random.default_rng(1)
    columns = [Feature(name, name) for name in "abc"] + [Feature(name, "solvent", "level") for name in "xyz"]
    columns += [Feature(f"bit{number}", "smiles", "bit") for number in range(12)]
    return Features(np.c_[POINTS, np.eye(3)[rng.integers(3, size=300)], rng.random((300, 12)) < 0.3], tuple(columns))


@pytest.mark.parametrize("kernel", [0, 1], ids=["matern", "laplacian"])
@pytest.mark.parametrize("kind", ["labels", "numbers"])
def test_the_gradient_of_the_evidence_agrees_with_finite_differences(kernel, kind):
    height = POINTS[:14, 0] - POINTS[:14, 1]
    values, sides = (0 * height, np.sign(height)) if kind == "labels" else (height.clip(max=0.3), height > 0.3)
    evidence = Evidence(kernels(mixed_pool())[kernel], Readings(np.arange(14), values, sides.astype(int)), PRIOR)
    evidence.gaps = evidence.gaps.astype(float)
    position = np.random.default_rng(2).normal(scale=0.5, size=len(evidence.centre))
    differences = approx_fprime(position, lambda at: evidence(at, tolerance=1e-9)[0], 1e-6)
    np.testing.assert_allclose(evidence(position, tolerance=1e-9)[1], differences, atol=1e-4)


@pytest.mark.parametrize("kernel", [0, 1], ids=["matern", "laplacian"])
def test_tuning_and_prediction_use_the_same_distance(kernel):
    kernel, rows = kernels(mixed_pool())[kernel], np.arange(20)
    weights = np.random.default_rng(0).random(kernel.dimensions)
    np.testing.assert_allclose(kernel.distances(rows, rows, weights).ravel(), weights @ kernel.gaps(rows), atol=1e-4)


def test_a_process_predicts_as_scikit_learn_does_in_chunks_of_any_size(monkeypatch):
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import Matern

    monkeypatch.setattr(process, "CHUNK", 1)
    rng = np.random.default_rng(0)
    kernel, rows = kernels(Features.of(rng.random((1200, 2))))[0], np.arange(30)
    values = np.sin(2 * kernel.points[0, rows]) + rng.normal(scale=0.2, size=30)
    ours = Process(kernel, Readings(rows, values, 0 * rows), PRIOR, rng)
    chosen = ours.chosen
    covariance = chosen.variance * (Matern(chosen.weights**-0.5, nu=2.5) + process.OFFSET)
    theirs = GaussianProcessRegressor(covariance, alpha=chosen.noise, optimizer=None).fit(kernel.points.T[rows], values)
    mean, covariances = theirs.predict(kernel.points.T, return_cov=True)
    np.testing.assert_allclose(ours.mean, mean, atol=1e-3)
    np.testing.assert_allclose(ours.variance, covariances.diagonal(), atol=1e-3)
    np.testing.assert_allclose(ours.covariance(rows + 40, rows + 50), covariances[40:70, 50:80], atol=1e-3)


def test_a_useless_feature_gets_less_weight_than_a_useful_one():
    rows = np.arange(60)
    readings = Readings(rows, np.zeros(60), np.where(POINTS[rows, 0] > 0.5, 1, -1))
    weights = Process(kernels(Features.of(POINTS))[0], readings, PRIOR, np.random.default_rng(0)).chosen.weights
    assert weights[0] > 5 * weights[1:].max()


def outlook_on_a_boundary(stakes, chance, dissent):
    """The first 20 of 60 candidates are the options."""
    rows, others = np.arange(30), np.arange(30, 90)
    readings = Readings(rows, np.zeros(30), np.where(POINTS[rows, 0] > 0.5, 1, -1))
    fitted = Process(kernels(Features.of(POINTS))[0], readings, PRIOR, np.random.default_rng(0))
    outlook = ClassOutlook(fitted, others[:20], others[20:], stakes, chance, dissent, cut=0.5)
    return outlook, fitted.covariance(others, others), fitted.chosen.noise


def test_believed_labels_leave_the_covariance_that_readings_of_the_latent_function_would():
    outlook, before, noise = outlook_on_a_boundary(np.ones(60), np.full(60, 0.7), np.zeros(20))
    believed = [3, 11, 17]
    for option in believed:
        outlook.believe(option)
    among = before[np.ix_(believed, believed)] + noise * np.eye(3)
    after = before - before[:, believed] @ np.linalg.solve(among, before[believed])
    np.testing.assert_allclose(outlook.variance, after.diagonal(), atol=1e-3)
    np.testing.assert_allclose(outlook.across, after[:20, 20:], atol=1e-3)


def test_an_option_that_tells_of_no_other_is_worth_its_own_risk_and_more_if_the_members_disagree():
    stakes, chance = np.r_[np.ones(20), np.zeros(40)], np.r_[0.5, 0.25, 0.5, np.full(57, 0.99)]
    even, likely, disputed, *_ = outlook_on_a_boundary(stakes, chance, 0.3 * (np.arange(20) == 2))[0].scores()
    assert likely == pytest.approx(even / 2)
    assert disputed > even > 0


def test_the_forest_is_about_as_accurate_as_scikit_learns_and_holds_results_out(monkeypatch):
    from sklearn.ensemble import ExtraTreesRegressor

    monkeypatch.setattr(trees, "CHUNK", 100)
    truth, rows = np.sin(5 * POINTS[:, 0]) + POINTS[:, 1], np.arange(150)
    forest = Forest(views(Features.of(POINTS)).steps, rows, truth[rows, None], rows, np.random.default_rng(0))
    answers = np.hstack(list(forest.answers()))
    theirs = ExtraTreesRegressor(60, max_features=2, random_state=0).fit(POINTS[rows], truth[rows]).predict(POINTS)
    assert abs(truth[answers].mean(axis=0) - truth)[150:].mean() < 1.35 * abs(theirs - truth)[150:].mean()
    np.testing.assert_array_equal(answers[:, rows] == rows, ~forest.blind)
    assert (forest.held_out() != rows).all()


def test_stacking_trusts_the_member_that_predicts_held_out_results():
    weights = stack(np.array([[0.5], [0.5], [0.95]]).repeat(200, axis=1))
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
