"""From results to a map of the whole pool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import Features
from advisor.models import MODELS
from advisor.models.protocol import Classes, Fit, Prediction, Results
from advisor.parallel import single_threaded


@dataclass(frozen=True)
class OutcomeMap:
    results: Results
    fit: Fit | None  # None until two different values have been seen
    own: Prediction  # the model's output, which the paper scores
    prediction: Prediction  # the same, with measured candidates reported as measured


@dataclass(frozen=True)
class Map:
    features: Features
    outcomes: tuple[OutcomeMap, ...]

    @property
    def p_target(self) -> Floats:
        """Each candidate's chance of meeting every outcome's target."""
        return np.prod([chance_of_target(outcome) for outcome in self.outcomes], axis=0)


def chance_of_target(outcome: OutcomeMap) -> Floats:
    target = outcome.results.target
    wanted = (target.wanted or range(target.count)) if isinstance(target, Classes) else (1,)
    return outcome.prediction.probabilities[:, list(wanted)].sum(axis=1)


def fit_map(features: Features, results: Sequence[Results], model: str, rng: Rng) -> Map:
    """Fit `model` to each outcome's results."""
    module = MODELS.load(model)
    outcomes = []
    with single_threaded():
        for measured in results:
            fit = module.fit(features, measured, rng) if len(np.unique(measured.values)) > 1 else None
            own = fit.prediction if fit else _unfitted(len(features), measured)
            outcomes.append(OutcomeMap(measured, fit, own, _as_measured(own, measured)))
    return Map(features, tuple(outcomes))


def _votes(results: Results, groups: Ints, count: int) -> Floats:
    assert isinstance(results.target, Classes)
    votes = np.zeros((count, results.target.count))
    np.add.at(votes, (groups, results.values.astype(int)), 1)
    return votes


def _unfitted(candidates: int, results: Results) -> Prediction:
    """Laplace's rule of succession, the same for every candidate."""
    counts = _votes(results, np.zeros(len(results.rows), int), 1)[0] + 1
    return Prediction(np.tile(counts / counts.sum(), (candidates, 1)), np.full(candidates, counts.argmax()))


def _as_measured(own: Prediction, results: Results) -> Prediction:
    """A measured candidate takes the majority of its replicates, and the model's call on a tie."""
    rows, groups = np.unique(results.rows, return_inverse=True)
    votes = _votes(results, groups, len(rows))
    probabilities, calls = own.probabilities.copy(), own.calls.copy()
    probabilities[rows] = votes / votes.sum(axis=1, keepdims=True)
    favoured = own.probabilities[rows] + np.eye(votes.shape[1])[own.calls[rows]]
    calls[rows] = (votes + favoured / 3).argmax(axis=1)
    return replace(own, probabilities=probabilities, calls=calls)
