"""How good a map is, judged by the default model's probabilities."""

from dataclasses import replace

import numpy as np

from advisor.arrays import Floats, Ints, Rng
from advisor.models.protocol import Classes, Quantiles
from advisor.strategy.mapping import DEFAULT_MODEL, Map, fit_map
from advisor.strategy.measured import labels
from advisor.strategy.stopping import Assessment


def assess(current: Map, rng: Rng) -> Assessment:
    found = Assessment(len(current.measured), unseen=_unseen(current))
    if not any(outcome.fit for outcome in current.outcomes):
        return found
    results = [outcome.results for outcome in current.outcomes]
    judge = current if current.model == DEFAULT_MODEL else fit_map(current.features, results, DEFAULT_MODEL, rng)
    classed = [labels(each) for each in results if not isinstance(each.target, Quantiles)]
    if any(len(np.unique(each.values)) > 1 for each in classed):
        if len(results) == 1:
            f1 = expected_f1(judge.outcomes[0].prediction.probabilities, current.outcomes[0].prediction.calls)
        else:
            f1 = expected_f1(np.c_[1 - judge.p_target, judge.p_target], current.meets.astype(int))
        found = replace(found, f1=f1, f1_low=max(f1 - 0.5 * (1 - f1), 0), f1_high=f1 + 0.35 * (1 - f1))
    for outcome in judge.outcomes:
        if outcome.prediction.sd is not None:
            weights = outcome.p_target + 1e-12 if isinstance(outcome.results.target, Quantiles) else None
            error = float(np.sqrt(2 / np.pi) * np.average(outcome.prediction.sd, weights=weights))
            return replace(found, error=error, error_low=0.7 * error, error_high=1.4 * error)
    return found


def expected_f1(probabilities: Floats, calls: Ints) -> float:
    classes = probabilities.shape[1]
    hits = np.bincount(calls, probabilities[np.arange(len(calls)), calls], classes)
    sizes = probabilities.sum(axis=0) + np.bincount(calls, minlength=classes)
    return float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0]))


def _unseen(current: Map) -> int:
    results = [outcome.results for outcome in current.outcomes]
    return sum(each.target.count - len(np.unique(each.values)) for each in results if isinstance(each.target, Classes))
