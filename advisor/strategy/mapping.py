"""From results to a map of the whole pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import numpy as np

from advisor.arrays import Bools, Floats, Ints, Rng
from advisor.errors import AdvisorError
from advisor.features.matrix import Features
from advisor.models import MODELS
from advisor.models.blend.decision import best_rule
from advisor.models.protocol import Classes, Fit, Prediction, Quantiles, Results, Target, Window
from advisor.parallel import single_threaded
from advisor.strategy.measured import as_measured, labels, quantile_window, unfitted

DEFAULT_MODEL = "blend"
TARGET_WORDS = {Classes: "classes", Window: "a number with a limit", Quantiles: "a quantile interval"}


@dataclass(frozen=True)
class OutcomeMap:
    results: Results
    fit: Fit | None  # None until two different values have been seen
    own: Prediction  # the model's output, which the paper scores
    prediction: Prediction  # the same, with measured candidates reported as measured

    @property
    def wanted(self) -> list[int]:
        """The classes that meet the target: all of them, if none is named."""
        target = self.results.target
        return list(target.wanted or range(target.count)) if isinstance(target, Classes) else [1]

    @property
    def p_target(self) -> Floats:
        return self.prediction.probabilities[:, self.wanted].sum(axis=1).clip(0, 1)

    def margin(self, rows: Ints) -> Floats:
        """How far inside a numeric target these rows are predicted to lie, in sd. Infinite if there is no telling."""
        own, target = self.own, self.results.target
        if isinstance(target, Classes) or own.mean is None or own.sd is None:
            return np.full(len(rows), np.inf)
        window = quantile_window(own, target) if isinstance(target, Quantiles) else target
        return np.minimum(own.mean[rows] - window.low, window.high - own.mean[rows]) / own.sd[rows]


@dataclass(frozen=True)
class Map:
    features: Features
    outcomes: tuple[OutcomeMap, ...]
    model: str = DEFAULT_MODEL

    @cached_property
    def measured(self) -> Ints:
        """The rows with a result for any outcome."""
        return np.unique(np.concatenate([outcome.results.rows for outcome in self.outcomes])).astype(int)

    @property
    def unseen(self) -> int:
        """How many declared classes have not turned up."""
        results = [outcome.results for outcome in self.outcomes]
        return sum(each.target.count - len(set(each.values)) for each in results if isinstance(each.target, Classes))

    @cached_property
    def p_target(self) -> Floats:
        """Each candidate's chance of meeting every outcome's target, with the outcomes taken as independent."""
        return np.prod([outcome.p_target for outcome in self.outcomes], axis=0)

    @cached_property
    def meets(self) -> Bools:
        """Whether each candidate is called as meeting them all."""
        if len(self.outcomes) == 1 or not any(outcome.fit for outcome in self.outcomes):
            return np.all([np.isin(outcome.prediction.calls, outcome.wanted) for outcome in self.outcomes], axis=0)
        probabilities = np.c_[1 - self.p_target, self.p_target]
        return best_rule(probabilities).calls(probabilities) == 1

    def likeliest(self, rows: Ints, count: int) -> Ints:
        """The `count` of these rows most likely to meet the target, best first. Sure ones go by their least margin."""
        margin = np.min([outcome.margin(rows) for outcome in self.outcomes], axis=0)
        return rows[np.lexsort((-margin, -self.p_target[rows]))[:count]]


def fit_map(features: Features, results: Sequence[Results], model: str, rng: Rng) -> Map:
    """Fit `model` to each outcome's results."""
    for measured in results:
        check_target(model, measured.target)
    with single_threaded():
        return Map(features, tuple(_fit_outcome(features, measured, model, rng) for measured in results), model)


def check_target(model: str, target: Target) -> None:
    """Refuse a model that cannot learn this kind of outcome."""
    takes = MODELS.load(model).TARGETS
    if not (isinstance(target, takes) or (isinstance(target, Window) and Classes in takes)):
        raise AdvisorError(
            f"The model '{model}' learns {' or '.join(TARGET_WORDS[kind] for kind in takes)}, "
            f"but this outcome is {TARGET_WORDS[type(target)]}.",
            remedy=f"Use --model {DEFAULT_MODEL}, which learns every kind of outcome.",
        )


def selected(features: Features, results: Results) -> Features:
    """The features that these results choose, if the pool asks for a choice."""
    if features.keep is None:
        return features
    return import_module("advisor.features.selection").select(features, results.rows, results.values)


def _fit_outcome(features: Features, results: Results, model: str, rng: Rng) -> OutcomeMap:
    module = MODELS.load(model)
    given = results if isinstance(results.target, module.TARGETS) else labels(results)
    fit = module.fit(selected(features, given), given, rng) if len(np.unique(given.values)) > 1 else None
    own = fit.prediction if fit else unfitted(len(features), results)
    return OutcomeMap(results, fit, own, as_measured(own, results))
