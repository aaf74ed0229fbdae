"""A Gaussian process whose amplitude, noise and lengths are the most probable given the readings."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.optimize import minimize

from advisor.arrays import Floats, Rng
from advisor.features.views import View
from advisor.models.blend import constants
from advisor.models.blend.constants import OFFSET
from advisor.models.blend.kernels import Kernel
from advisor.models.blend.propagation import Approximation, Readings, inverse_root, propagate
from advisor.models.blend.relevance import pruned
from advisor.models.blend.thinning import thinned
from advisor.models.blend.trend import Trend
from advisor.models.memory import Memory
from advisor.parallel import on_threads


@dataclass(frozen=True)
class ProcessPrior:
    """Normal priors, as (centre, width), on the log of the latent function's amplitude and of the noise's sd."""

    amplitude: tuple[float, float]
    noise: tuple[float, float]
    volume: float = 1.0  # of the structure to be learnt, as a share of the usual; lengths scale with its root
    roughness: float = 1.0  # a factor on the prior weight of every dimension
    relevance: Floats | None = None  # of each dimension, up to 1: a factor on its own
    kinship: Floats | None = None  # the root of the prior covariance between the dimensions' log lengths
    trend: Trend | None = None
    sifting: float = 1.0  # from 0 to 1: how far features may be shut out, and share their relevance
    pruning: float = 0.0  # from 0 to 1: how far faint weights are shrunk after the fit
    freedom: float = 1.0  # a factor on the prior widths of the lengths


@dataclass(frozen=True)
class Hyperparameters:
    variance: float
    noise: float  # a variance too
    weights: Floats  # of each dimension in the distance
    trend: Trend | None = None

    def covariance(self, kernel: Kernel, some: View, others: View, precision: type[np.floating] = np.float64) -> Floats:
        """Before any reading."""
        covariance = kernel.profile(kernel.distances(some, others, self.weights.astype(precision)))
        covariance += OFFSET
        covariance *= self.variance
        if self.trend:
            covariance += self.trend.covariance(some, others)
        return covariance


class Evidence:
    """Minus the log posterior of the hyperparameters, each counted in prior widths from its prior centre.

    They are the logs of the amplitude, the noise, a shared length, and a factor on that length for each dimension;
    then, with a trend, of a factor on the width of each of its slopes.
    """

    def __init__(self, kernel: Kernel, view: View, readings: Readings, prior: ProcessPrior) -> None:
        self.kernel = kernel
        self.view = view
        self.readings = readings
        self.trend = prior.trend
        self.gaps = kernel.gaps(view)
        dimensions = len(self.gaps)
        relevance = np.ones(dimensions) if prior.relevance is None else prior.relevance
        shared = kernel.usual_length(view)
        if dimensions:  # only the relevant ones count towards the usual length
            shared += np.log(prior.volume) / dimensions + np.log(relevance.mean() / prior.roughness) / kernel.power
        width = prior.freedom * kernel.width_for(prior.sifting)
        factors = [(centre, width) for centre in -np.log(relevance) / kernel.power]
        priors = [prior.amplitude, prior.noise, (shared, prior.freedom * constants.SHARED_LENGTH_WIDTH), *factors]
        self.own = len(priors)  # those that are not the trend's
        priors += [(0.0, constants.SLOPE_TAIL)] * (len(view.leads) if self.trend else 0)
        self.centre, widths = np.array(priors).T
        self.root = np.diag(widths)  # of the prior covariance
        if prior.kinship is not None:
            self.root[3 : self.own, 3 : self.own] = width * prior.kinship
        self.latest: tuple[Hyperparameters, Approximation] | None = None

    def decode(self, position: Floats) -> Hyperparameters:
        logs = self.centre + self.root @ position
        log_weights = -self.kernel.power * (logs[2] + logs[3 : self.own])
        weights = np.exp(np.minimum(log_weights, constants.MOST_LOG_WEIGHT))
        trend = self.trend and replace(self.trend, widths=self.trend.widths * np.exp(logs[self.own :]))
        return Hyperparameters(float(np.exp(2 * logs[0])), float(np.exp(2 * logs[1])), weights, trend)

    def __call__(self, position: Floats, tolerance: float = constants.SETTLED) -> tuple[float, Floats]:
        """The loss and its gradient."""
        chosen = self.decode(position)
        count = len(self.readings.values)
        distances = (chosen.weights.astype(self.gaps.dtype) @ self.gaps).reshape(count, count).astype(float)
        covariance = chosen.variance * (self.kernel.profile(distances) + OFFSET)
        total = covariance + chosen.trend.covariance(self.view, self.view) if chosen.trend else covariance
        found = propagate(total, chosen.noise, self.readings, self.start(chosen), tolerance)
        self.latest = chosen, found
        sensitivity = found.sensitivity()
        by_distance = (sensitivity * self.kernel.slope(distances)).astype(self.gaps.dtype).ravel()
        by_length = self.kernel.power * chosen.variance * chosen.weights * (self.gaps @ by_distance)
        shared = [2 * (sensitivity * covariance).sum(), 2 * chosen.noise * sensitivity.trace(), by_length.sum()]
        by_slope = chosen.trend.gradient(self.view, sensitivity) if chosen.trend else np.zeros(0)
        gradient = np.concatenate([shared, by_length, by_slope]) @ self.root
        return 0.5 * float(position @ position) - found.evidence, position - gradient

    def start(self, chosen: Hyperparameters) -> tuple[Floats, Floats] | None:
        """The latest sites, stretched if the amplitude has grown."""
        if self.latest is None:
            return None
        before, found = self.latest
        growth = max(chosen.variance / before.variance, 1)
        limits = self.readings.values
        return limits + (found.site_means - limits) * growth**0.5, found.site_variances * growth

    def best(self) -> Hyperparameters:
        bounds = [constants.AMPLITUDE_BOUNDS] + [constants.OTHER_BOUNDS] * (len(self.centre) - 1)
        start = np.zeros(len(self.centre))
        found = minimize(self, start, jac=True, method="L-BFGS-B", bounds=bounds, options=constants.SEARCH)
        return self.decode(found.x)


class Process:
    """A latent function, given readings of it at the candidates in `view`."""

    def __init__(
        self, kernel: Kernel, view: View, readings: Readings, prior: ProcessPrior, rng: Rng, memory: Memory
    ) -> None:
        self.kernel = kernel
        self.view = view
        (own_rng,) = rng.spawn(1)
        (variance, noise), weights, widths, site_variances, pull, self.held_out = memory.recall(
            "process", lambda: self._learn(readings, prior, own_rng)
        )
        trend = prior.trend and replace(prior.trend, widths=widths)
        self.chosen = Hyperparameters(float(variance), float(noise), weights, trend)
        self.prior_variance = self.chosen.variance * (1 + OFFSET)
        is_mild = variance < constants.SINGLE_PRECISION * site_variances.min()
        self.precision = np.float32 if is_mild else np.float64
        self.pull = pull.astype(self.precision)
        self.whiten = inverse_root(self.chosen.covariance(kernel, view, view), site_variances).astype(self.precision)

    def _learn(self, readings: Readings, prior: ProcessPrior, rng: Rng) -> list[Floats]:
        """The slow part, as plain arrays. The last is the mean and variance of each reading, from the others."""
        if prior.trend:
            readings = prior.trend.removed_from(readings, self.view)
        dimensions = max(self.kernel.dimensions(self.view), 1)
        limit = min(constants.TUNING_READINGS, int((constants.TUNING_GAPS / dimensions) ** 0.5))
        tuning = thinned(readings.sides, limit, rng)
        evidence = Evidence(self.kernel, self.view.take(tuning), readings.take(tuning), prior)
        chosen = evidence.best()
        if prior.pruning:
            chosen = replace(chosen, weights=pruned(chosen.weights, prior.pruning))
        start = evidence.start(chosen) if len(tuning) == len(self.view) else None
        found = propagate(chosen.covariance(self.kernel, self.view, self.view), chosen.noise, readings, start)
        held_out = np.array([found.held_out_mean, found.held_out_variance])
        widths: Floats = np.zeros(0)
        if chosen.trend:
            held_out[0] += chosen.trend.mean(self.view)
            widths = chosen.trend.widths
        sizes = np.array([chosen.variance, chosen.noise])
        return [sizes, chosen.weights, widths, found.site_variances, found.pull, held_out]

    def predict(self, view: View) -> Floats:
        """The mean and the variance of a reading of each candidate."""

        def predict_chunk(part: View) -> Floats:
            cross = self._prior(self.view, part)
            explained = np.zeros(cross.shape[1])
            for top in range(0, len(self.view), constants.BAND):
                end = top + constants.BAND  # `whiten` is lower triangular, so each band stops at its diagonal
                whitened = self.whiten[top:end, :end] @ cross[:end]
                explained += np.einsum("ij,ij->j", whitened, whitened)
            return np.array([self._mean(part, cross), self._left(part, explained) + self.chosen.noise])

        return self._in_chunks(predict_chunk, view)

    def mean(self, view: View) -> Floats:
        """The first half of `predict`, which is much the cheaper when readings are many."""
        return self._in_chunks(lambda part: self._mean(part, self._prior(self.view, part)), view)

    def spread(self, view: View, leading: int) -> tuple[Floats, Floats]:
        """The function's covariances between the `leading` candidates and all, and its variances."""
        whitened = self.whiten @ self._prior(self.view, view)
        covariance = self._prior(view.take(slice(leading)), view) - whitened[:, :leading].T @ whitened
        return covariance, self._left(view, np.einsum("ij,ij->j", whitened, whitened).astype(float))

    def _prior(self, some: View, others: View) -> Floats:
        return self.chosen.covariance(self.kernel, some, others, self.precision)

    def _mean(self, view: View, cross: Floats) -> Floats:
        trend = self.chosen.trend
        return self.pull @ cross + trend.mean(view) if trend else self.pull @ cross

    def _left(self, view: View, explained: Floats) -> Floats:
        trend = self.chosen.trend
        prior = self.prior_variance + trend.variance(view) if trend else self.prior_variance
        return np.maximum(prior - explained, 1e-4 * self.chosen.noise)

    def _in_chunks(self, compute: Callable[[View], Floats], view: View) -> Floats:
        threaded = len(self.view) * len(view) > constants.THREADED
        chunk = constants.CHUNK * (8 if threaded else 1)  # on small chunks, threads wait for the interpreter
        step = max(chunk // len(self.view), 512)
        parts = [view.take(slice(first, first + step)) for first in range(0, len(view), step)]
        return np.hstack(list(on_threads(compute, parts, threaded)))
