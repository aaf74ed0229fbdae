"""A Gaussian process whose amplitude, noise and lengths are the most probable given the readings."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from advisor.arrays import Floats, Ints, Rng
from advisor.models.blend.kernels import Kernel
from advisor.models.blend.propagation import Posterior, Readings, propagate
from advisor.models.blend.thinning import thinned
from advisor.parallel import on_threads

OFFSET = 0.3  # the kernel's constant term, as a share of its variance
TUNING_READINGS = 300  # hyperparameters are fitted to at most this many readings
TUNING_GAPS = 3e7  # and to fewer if their gaps would be more numbers than this
SINGLE_PRECISION = 1e4  # is enough while the prior variance is at most this many times a reading's
CHUNK = 2**16  # covariances computed at a time: few enough to stay in the processor's cache
BAND = 256  # rows of a triangular matrix multiplied at a time
THREADED = 1e7  # covariances from which a prediction is worth all cores


@dataclass(frozen=True)
class Prior:
    """Normal priors, as (centre, width), on the log of the latent function's amplitude and of the noise's sd."""

    amplitude: tuple[float, float]
    noise: tuple[float, float]
    volume: float = 1.0  # of the structure to be learnt, as a share of the usual; lengths scale with its root


@dataclass(frozen=True)
class Hyperparameters:
    variance: float
    noise: float  # a variance too
    weights: Floats  # of each dimension in the distance


class Evidence:
    """Minus the log posterior of the hyperparameters, each counted in prior widths from its prior centre.

    They are the logs of the amplitude, the noise, a shared length, and a factor on that length for each dimension.
    """

    def __init__(self, kernel: Kernel, readings: Readings, prior: Prior) -> None:
        self.kernel, self.readings, self.gaps = kernel, readings, kernel.gaps(readings.rows)
        length = kernel.usual_length() + np.log(prior.volume) / max(kernel.dimensions, 1)
        lengths = [(length, 1.0)] + [(0.0, kernel.length_width)] * kernel.dimensions
        self.centre, self.width = np.array([prior.amplitude, prior.noise, *lengths]).T
        self.latest: tuple[Hyperparameters, Posterior] | None = None

    def decode(self, position: Floats) -> Hyperparameters:
        logs = self.centre + self.width * position
        weights = np.exp(-self.kernel.power * (logs[2] + logs[3:]))
        return Hyperparameters(float(np.exp(2 * logs[0])), float(np.exp(2 * logs[1])), weights)

    def __call__(self, position: Floats, tolerance: float = 0.02) -> tuple[float, Floats]:
        """The loss and its gradient."""
        chosen, count = self.decode(position), len(self.readings.rows)
        distances = (chosen.weights.astype(self.gaps.dtype) @ self.gaps).reshape(count, count).astype(float)
        covariance = chosen.variance * (self.kernel.profile(distances) + OFFSET)
        posterior = propagate(covariance, chosen.noise, self.readings, self.start(chosen), tolerance)
        self.latest = chosen, posterior
        sensitivity = posterior.sensitivity()
        by_distance = (sensitivity * self.kernel.slope(distances)).astype(self.gaps.dtype).ravel()
        by_length = self.kernel.power * chosen.variance * chosen.weights * (self.gaps @ by_distance)
        shared = [2 * (sensitivity * covariance).sum(), 2 * chosen.noise * sensitivity.trace(), by_length.sum()]
        gradient = self.width * np.concatenate([shared, by_length])
        return 0.5 * float(position @ position) - posterior.evidence, position - gradient

    def start(self, chosen: Hyperparameters) -> tuple[Floats, Floats] | None:
        """The latest sites, stretched if the amplitude has grown."""
        if self.latest is None:
            return None
        before, posterior = self.latest
        growth, limits = max(chosen.variance / before.variance, 1), self.readings.values
        return limits + (posterior.site_means - limits) * growth**0.5, posterior.site_variances * growth

    def best(self) -> Hyperparameters:
        bounds = [(-1.5, 2.25)] + [(-3.5, 3.5)] * (len(self.centre) - 1)
        options = {"maxfun": 20, "maxiter": 15, "ftol": 1e-3}
        found = minimize(self, 0 * self.centre, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return self.decode(found.x)


class Process:
    """The latent function's `mean` and `variance` at every candidate."""

    def __init__(self, kernel: Kernel, readings: Readings, prior: Prior, rng: Rng) -> None:
        self.kernel, self.rows = kernel, readings.rows
        limit = min(TUNING_READINGS, int((TUNING_GAPS / max(kernel.dimensions, 1)) ** 0.5))
        few = len(self.rows) <= limit
        evidence = Evidence(kernel, readings if few else readings.take(thinned(readings.sides, limit, rng)), prior)
        self.chosen = evidence.best()
        start = evidence.start(self.chosen) if few else None
        self.precision: type[np.floating] = np.float64
        self.posterior = propagate(self._prior(self.rows, self.rows), self.chosen.noise, readings, start)
        if self.chosen.variance < SINGLE_PRECISION * self.posterior.site_variances.min():
            self.precision = np.float32
        self.posterior = replace(self.posterior, whiten=self.posterior.whiten.astype(self.precision, copy=False))
        self.mean, self.variance = self._predict()

    def covariance(self, rows: Ints, others: Ints) -> Floats:
        explained = [self.posterior.whiten @ self._prior(self.rows, some) for some in (rows, others)]
        return self._prior(rows, others) - explained[0].T @ explained[1]

    def _prior(self, rows: Ints, others: Ints | slice) -> Floats:
        distances = self.kernel.distances(rows, others, self.chosen.weights.astype(self.precision))
        covariance = self.kernel.profile(distances)
        covariance += OFFSET
        covariance *= self.chosen.variance
        return covariance

    def _predict(self) -> tuple[Floats, Floats]:
        count, candidates = len(self.rows), self.kernel.points.shape[1]
        pull, threaded = self.posterior.pull.astype(self.precision), count * candidates > THREADED
        step = max(CHUNK * (8 if threaded else 1) // count, 512)  # on small chunks, threads wait for the interpreter

        def predict_chunk(first: int) -> Floats:
            cross = self._prior(self.rows, slice(first, first + step))
            explained = np.zeros(cross.shape[1])
            for top in range(0, count, BAND):  # `whiten` is lower triangular, so each band stops at its diagonal
                whitened = self.posterior.whiten[top : top + BAND, : top + BAND] @ cross[: top + BAND]
                explained += np.einsum("ij,ij->j", whitened, whitened)
            return np.array([pull @ cross, explained])

        chunks = on_threads(predict_chunk, range(0, candidates, step), threaded)
        mean, explained = np.hstack(list(chunks))
        return mean, np.maximum(self.chosen.variance * (1 + OFFSET) - explained, 1e-4 * self.chosen.noise)
