"""The blend for an outcome that is a number. Everything but the prediction is in warped units."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import Features
from advisor.models.blend.decision import SAMPLE, best_rule
from advisor.models.blend.kernels import kernels
from advisor.models.blend.lookahead import Lookahead, NumberOutlook, Outlook, draw_shortlist, draw_witnesses
from advisor.models.blend.process import Prior, Process
from advisor.models.blend.propagation import Readings
from advisor.models.blend.stacking import stack
from advisor.models.blend.trees import Forest
from advisor.models.blend.views import views
from advisor.models.blend.warping import best_warp
from advisor.models.protocol import Classes, Prediction, Quantiles, Request, Results, Window

PRIOR = Prior(amplitude=(0.0, 1.0), noise=(-1.8, 1.0))
STRETCH_PRIOR = 8  # in results


@dataclass(frozen=True)
class Normal:
    mean: Floats
    sd: Floats

    def between(self, low: float, high: float) -> Floats:
        return ndtr((high - self.mean) / self.sd) - ndtr((low - self.mean) / self.sd)

    def likelihood(self, readings: Readings) -> Floats:
        z = (self.mean - readings.values) / self.sd
        return np.where(readings.sides, ndtr(readings.sides * z), np.exp(-0.5 * z * z) / (np.sqrt(2 * np.pi) * self.sd))


class NumberFit:
    def __init__(self, features: Features, results: Results, rng: Rng) -> None:
        assert not isinstance(results.target, Classes)
        self.rows, self.target, values = results.rows, results.target, results.values.astype(float)
        self.warp = warp = best_warp(values)
        sides = np.zeros(len(values), dtype=int) if results.censored is None else results.censored
        readings = Readings(self.rows, warp(values), sides)
        self.processes = [Process(kernel, readings, PRIOR, rng) for kernel in kernels(features)]

        members = [*map(_from_process, self.processes), _from_forest(features, readings, self.processes[0], rng)]
        self.weights = stack(np.array([held_out.likelihood(readings) for _, held_out in members]))
        pool, held_out = (_mixed(list(each), self.weights) for each in zip(*members, strict=True))
        self.blend = blend = Normal(pool.mean, pool.sd * _stretch(held_out, readings))
        self.limits = self._limits(rng)
        self.chance = blend.between(*self.limits)
        probabilities = np.c_[1 - self.chance, self.chance]
        low, high = warp.inverse(self.limits).tolist()
        mean, sd = warp.moments(blend.mean, blend.sd, _plausible(results))
        calls = best_rule(probabilities).calls(probabilities)
        self.prediction = Prediction(probabilities, calls, mean, sd, (low, high))

    def shortlist(self, free: Ints, request: Request) -> Ints:
        return draw_shortlist(self._risk(request), free, request)

    def belief(self, options: Ints, request: Request) -> Lookahead:
        risk = self._risk(request)
        witnesses, counts = draw_witnesses(risk, request)
        stakes = counts * risk[witnesses]
        members: list[list[Outlook]] = [[NumberOutlook(each, options, witnesses, stakes)] for each in self.processes]
        return Lookahead(members, self.weights[:-1])

    def _limits(self, rng: Rng) -> Floats:
        """Quantiles are the pool's, as the model sees it: those of the results lean towards the target."""
        edges = np.array([self.target.low, self.target.high], dtype=float)
        if not isinstance(self.target, Quantiles):
            return self.warp(edges)
        rows = rng.integers(len(self.blend.mean), size=SAMPLE)
        inner = np.quantile(rng.normal(self.blend.mean[rows], self.blend.sd[rows]), edges)
        return np.where([edges[0] > 0, edges[1] < 1], inner, [-np.inf, np.inf])

    def _risk(self, request: Request) -> Floats:
        """The chance of a wrong call, or for quantiles the error to expect inside the interval."""
        if isinstance(self.target, Quantiles):
            assert self.prediction.sd is not None
            risk = self.chance * self.prediction.sd / self.prediction.sd.mean()
        else:
            risk = np.minimum(self.chance, 1 - self.chance)
        risk[self.rows] = 0
        return risk if request.relevance is None else risk * request.relevance


def _plausible(results: Results) -> tuple[float, float]:
    """Predictions stay within one range of the readings and limits, and above zero if all of those are."""
    edges = [results.target.low, results.target.high] if isinstance(results.target, Window) else []
    limits = [edge for edge in edges if np.isfinite(edge)]
    known = np.r_[results.values, limits]
    low, high = known.min() - np.ptp(known), known.max() + np.ptp(known)
    return max(low, 0) if known.min() >= 0 and 0 not in limits else low, high


def _from_process(process: Process) -> tuple[Normal, Normal]:
    """A reading of every candidate, and of every result when it is held out."""
    held_out = Normal(process.posterior.held_out_mean, np.sqrt(process.posterior.held_out_variance))
    return Normal(process.mean, np.sqrt(process.variance + process.chosen.noise)), held_out


def _from_forest(features: Features, readings: Readings, process: Process, rng: Rng) -> tuple[Normal, Normal]:
    """Trees need plain numbers, so a censored reading stands as the process's estimate of it."""
    beyond = np.maximum(readings.sides * (process.mean[readings.rows] - readings.values), 0)
    values = readings.values + readings.sides * beyond
    levels, codes = np.unique(values.astype(np.float32), return_inverse=True)
    forest = Forest(views(features).steps, readings.rows, values[:, None], codes, rng)

    def moments(answers: Ints) -> Floats:
        numbers = levels.take(answers)
        return np.array([numbers.mean(axis=0), np.sqrt(numbers.var(axis=0) + 0.05**2)], dtype=float)

    return Normal(*np.hstack([moments(answers) for answers in forest.answers()])), Normal(*moments(forest.held_out()))


def _stretch(held_out: Normal, readings: Readings) -> float:
    """How much larger the held-out errors are than the blend expects; near 1 while they are few."""
    errors = (abs(held_out.mean - readings.values) / held_out.sd)[readings.sides == 0] * np.sqrt(np.pi / 2)
    return float(errors.sum() + STRETCH_PRIOR) / (len(errors) + STRETCH_PRIOR)


def _mixed(members: list[Normal], weights: Floats) -> Normal:
    """The normal with the mixture's mean and variance."""
    mean = weights @ np.array([member.mean for member in members])
    return Normal(mean, np.sqrt(weights @ np.array([each.sd**2 + (each.mean - mean) ** 2 for each in members])))
