"""The default model: two Gaussian processes and a forest, stacked, with look-ahead batches. See docs/method.md."""

from advisor.arrays import Rng
from advisor.features.matrix import Features
from advisor.models.blend.classes import ClassFit
from advisor.models.blend.numbers import NumberFit
from advisor.models.blend.thinning import bounded
from advisor.models.protocol import Classes, Fit, Quantiles, Results, Window

TARGETS = (Classes, Window, Quantiles)


def fit(features: Features, results: Results, rng: Rng) -> Fit:
    return (ClassFit if isinstance(results.target, Classes) else NumberFit)(features, bounded(results, rng), rng)
