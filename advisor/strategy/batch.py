"""From a map to the next batch."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from advisor.arrays import Ints, Rng
from advisor.errors import AdvisorError
from advisor.features.matrix import Features, twin_groups
from advisor.models.protocol import Classes, Fit, Request
from advisor.parallel import single_threaded
from advisor.strategy.joint import JointFit
from advisor.strategy.mapping import Map, OutcomeMap, selected
from advisor.strategy.samplers import SAMPLERS

Goal = Literal["map", "find"]
Basis = Literal["no results", "one class", "model"]
SCOUT_SHARE = 0.3  # of a batch explores while a declared class is unseen: it may touch no known boundary
MOST_BELIEVED = 2000  # of the pending experiments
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
    if goal == "find" and all(map(_has_no_target, current.outcomes)):
        raise AdvisorError("There is nothing to find: no class is named as wanted.", remedy="Name the wanted class.")
    taken = np.union1d(current.measured, pending).astype(int)
    free, twins = free_rows(current.features, taken, barred)
    fits = [outcome.fit for outcome in current.outcomes if outcome.fit]
    basis: Basis = "model" if fits else "one class" if len(current.measured) else "no results"
    if len(free) <= size:
        return Batch(np.r_[free, rng.permutation(twins)][:size], basis)
    with single_threaded():
        if not fits:
            return Batch(_explore(current, size, free, taken, sampler, rng), basis)
        scouts = NO_ROWS
        if sampler == "centres" and current.unseen and (count := int(SCOUT_SHARE * size + rng.random())):
            scouts = _explore(current, count, free, taken, sampler, rng)
            free, size = free[~np.isin(free, scouts)], size - count
        if goal == "find":
            picks = current.likeliest(rng.permutation(free), size)
        else:
            fit = fits[0] if len(current.outcomes) == 1 else JointFit(current)
            picks = believer_batch(fit, free, np.r_[pending, scouts], Request(size, rng)) if size else NO_ROWS
        return Batch(np.r_[picks, scouts], basis)


def free_rows(features: Features, taken: Ints, barred: Ints) -> tuple[Ints, Ints]:
    """The rows left to run: those with features of their own, and the twins of those or of `taken` rows."""
    groups = twin_groups(features)
    is_free, is_spent = np.ones(len(features), dtype=bool), np.zeros(len(features), dtype=bool)
    is_free[taken] = is_free[barred] = False
    is_spent[groups[taken]] = True
    fresh = np.flatnonzero(is_free & ~is_spent[groups])
    first = np.full(len(features), len(features))
    np.minimum.at(first, groups[fresh], fresh)
    distinct = fresh[first[groups[fresh]] == fresh]
    is_free[distinct] = False
    return distinct, np.flatnonzero(is_free)


def believer_batch(fit: Fit, free: Ints, pending: Ints, request: Request) -> Ints:
    """Kriging believer (Ginsbourger et al. 2010): pick the best option, believe its prediction, and pick again."""
    pending = pending[-MOST_BELIEVED:]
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


def _explore(current: Map, size: int, free: Ints, taken: Ints, sampler: str, rng: Rng) -> Ints:
    """Picks that ask no model. After the first results, `centres` gives way to half random picks and half maximin."""
    features = selected(current.features, current.outcomes[0].results)
    if sampler != "centres" or not len(current.measured):
        return SAMPLERS.load(sampler).sample(features, size, free, taken, rng)
    drawn = rng.choice(free, (size + len(taken) % 2) // 2, replace=False)  # batches of one take turns
    left = free[~np.isin(free, drawn)]
    return np.r_[drawn, SAMPLERS.load("maximin").sample(features, size - len(drawn), left, np.r_[taken, drawn], rng)]


def _has_no_target(outcome: OutcomeMap) -> bool:
    return isinstance(outcome.results.target, Classes) and not outcome.results.target.wanted
