"""What the results say by themselves, with no model."""

from dataclasses import replace

import numpy as np

from advisor.arrays import Floats, Ints
from advisor.models.protocol import Classes, Prediction, Quantiles, Results, Window


def sides(results: Results) -> Ints:
    return np.zeros(len(results.rows), dtype=int) if results.censored is None else results.censored


def pass_or_fail(results: Results, window: Window) -> Results:
    """Class 1 inside the window and 0 outside. A censored reading that could be either is left out."""
    values, side = results.values, sides(results)
    least, most = np.where(side < 0, -np.inf, values), np.where(side > 0, np.inf, values)
    passes = np.where(side, (window.low <= least) & (most <= window.high), (window.low < least) & (most < window.high))
    settled = passes | (most <= window.low) | (least >= window.high)
    return Results(Classes(2, wanted=(1,)), results.rows[settled], passes[settled].astype(int))


def labels(results: Results) -> Results:
    """The results as classes. Quantiles have no limits until a model places them, so they give none."""
    if isinstance(results.target, Quantiles):
        return Results(Classes(2, wanted=(1,)), results.rows[:0], results.rows[:0])
    return pass_or_fail(results, results.target) if isinstance(results.target, Window) else results


def unfitted(candidates: int, results: Results) -> Prediction:
    """Laplace's rule of succession, the same for every candidate."""
    seen = labels(results)
    assert isinstance(seen.target, Classes)
    counts = np.bincount(seen.values.astype(int), minlength=seen.target.count) + 1
    return Prediction(np.tile(counts / counts.sum(), (candidates, 1)), np.full(candidates, counts.argmax()))


def quantile_window(own: Prediction, target: Quantiles) -> Window:
    """Where the model puts the quantiles, or else those of its predicted numbers."""
    if own.limits is not None or own.mean is None:
        return Window(*own.limits or ())
    low, high = np.quantile(own.mean, [target.low, target.high])
    return Window(low if target.low > 0 else -np.inf, high if target.high < 1 else np.inf)


def as_measured(own: Prediction, results: Results) -> Prediction:
    """The model's output, with each measured candidate reported as it was measured."""
    if isinstance(results.target, Classes):
        return _with_labels(own, results)
    averages, errors = _averaged(results)
    if isinstance(results.target, Window):
        own = _with_labels(own, pass_or_fail(averages, results.target))
    elif own.mean is not None:
        own = _with_labels(own, pass_or_fail(averages, quantile_window(own, results.target)))
    if own.mean is None or own.sd is None:
        return own
    mean, sd, plain = own.mean.astype(float), own.sd.astype(float), slice(len(errors))
    for side, bound in ((1, np.maximum), (-1, np.minimum)):
        censored = sides(results) == side
        bound.at(mean, results.rows[censored], results.values[censored])
    mean[averages.rows[plain]], sd[averages.rows[plain]] = averages.values[plain], errors
    return replace(own, mean=mean, sd=sd)


def _averaged(results: Results) -> tuple[Results, Floats]:
    """Each candidate's mean and its standard error; then, unaveraged, the readings of those with a censored one."""
    apart = np.isin(results.rows, results.rows[sides(results) != 0])
    rows, groups, counts = np.unique(results.rows[~apart], return_inverse=True, return_counts=True)
    values = results.values[~apart]
    means = np.bincount(groups, values) / counts
    errors = np.sqrt(np.bincount(groups, (values - means[groups]) ** 2) / np.maximum(counts * (counts - 1), 1))
    censored = np.r_[np.zeros(len(rows), dtype=int), sides(results)[apart]]
    averages = Results(results.target, np.r_[rows, results.rows[apart]], np.r_[means, results.values[apart]], censored)
    return averages, errors


def _with_labels(own: Prediction, results: Results) -> Prediction:
    """A measured candidate takes the majority of its replicates, and the model's call on a tie."""
    rows, groups = np.unique(results.rows, return_inverse=True)
    votes = np.zeros((len(rows), own.probabilities.shape[1]))
    np.add.at(votes, (groups, results.values.astype(int)), 1)
    probabilities, calls = own.probabilities.copy(), own.calls.copy()
    probabilities[rows] = votes / votes.sum(axis=1, keepdims=True)
    favoured = own.probabilities[rows] + np.eye(votes.shape[1])[own.calls[rows]]
    calls[rows] = (votes + favoured / 3).argmax(axis=1)
    return replace(own, probabilities=probabilities, calls=calls)
