"""From a map to the next batch."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from advisor.arrays import Ints, Rng
from advisor.features.matrix import Features, twin_groups
from advisor.models.protocol import Fit, Request
from advisor.parallel import single_threaded
from advisor.strategy.mapping import Map
from advisor.strategy.samplers import SAMPLERS

Goal = Literal["map", "find"]
Basis = Literal["no results", "one class", "model"]
NO_ROWS = np.zeros(0, dtype=int)


@dataclass(frozen=True)
class Batch:
    rows: Ints
    basis: Basis


def propose(
    current: Map,
    size: int,
    rng: Rng,
    *,
    sampler: str = "centres",
    pending: Ints = NO_ROWS,
    barred: Ints = NO_ROWS,
    goal: Goal = "map",
) -> Batch:
    """Up to `size` rows that are neither measured, `pending` nor `barred`."""
    features, (outcome,) = current.features, current.outcomes
    taken = np.union1d(outcome.results.rows, pending)
    distinct, twins = free_rows(features, taken, barred)
    basis: Basis = "model" if outcome.fit else "one class" if len(outcome.results.rows) else "no results"
    if len(distinct) <= size:
        return Batch(np.r_[distinct, rng.permutation(twins)][:size], basis)
    sample = SAMPLERS.load(sampler).sample
    with single_threaded():
        if outcome.fit:
            return Batch(believer_batch(outcome.fit, distinct, pending, Request(size, rng)), basis)
        return Batch(sample(features, size, distinct, taken, rng), basis)


def free_rows(features: Features, taken: Ints, barred: Ints) -> tuple[Ints, Ints]:
    """The rows left to run: those with features of their own, and the twins of those or of `taken` rows."""
    groups = twin_groups(features)
    is_free = np.ones(len(features), dtype=bool)
    is_free[taken] = is_free[barred] = False
    fresh = np.flatnonzero(is_free & ~np.isin(groups, groups[taken]))
    distinct = np.sort(fresh[np.unique(groups[fresh], return_index=True)[1]])
    is_free[distinct] = False
    return distinct, np.flatnonzero(is_free)


def believer_batch(fit: Fit, free: Ints, pending: Ints, request: Request) -> Ints:
    """Kriging believer (Ginsbourger et al. 2010): pick the best option, believe its prediction, and pick again."""
    options = np.r_[pending, request.rng.permutation(fit.shortlist(free, request))]  # shuffled, to break ties
    belief = fit.belief(options, request)
    believed = list(range(len(pending)))
    for option in believed:
        belief.believe(option)
    for number in range(request.size):
        if number:
            belief.believe(believed[-1])
        scores = belief.scores().astype(float)
        scores[believed] = -np.inf
        believed.append(int(scores.argmax()))
    return options[believed[len(pending) :]]
