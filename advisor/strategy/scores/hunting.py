"""The score that looks for hits: candidates that meet every outcome's target."""

import numpy as np

from advisor.arrays import Floats
from advisor.strategy.mapping import Map
from advisor.strategy.scoring import Reason, Request

VARIETY = 0.5  # the power of the share of an option's uncertainty that the picks so far leave


class Hunting:
    """An option is worth its chance of being a hit, less as far as the believed ones already speak for it.

    `prizes` says what a hit is worth on each row of the pool, if they differ.
    """

    def __init__(
        self, current: Map, request: Request, likely: Reason, hopeful: Reason, prizes: Floats | float = 1.0
    ) -> None:
        self.likely = likely
        self.hopeful = hopeful
        free = request.rng.permutation(request.free)
        expected = current.p_target * prizes
        odds = np.log((expected * request.weights)[free] + 1e-300).round(2)  # sure hits tie, to stay varied
        self.options = free[np.argsort(-odds, kind="stable")[: request.shortlist_size]]
        self.lasts = request.stage
        self.chances = current.p_target[self.options]
        self.expected = expected[self.options]
        fits = [outcome.fit for outcome in current.outcomes if outcome.fit]
        self.before = [fit.uncertainty(self.options) + 1e-9 for fit in fits]
        self.beliefs = [fit.belief(self.options, request.believed, request.rng) for fit in fits]

    def scores(self) -> Floats:
        now = np.array([belief.uncertainty() + 1e-9 for belief in self.beliefs])
        left = (now / self.before).clip(0.1, 1).mean(axis=0)
        return self.expected * left**VARIETY

    def believe(self, option: int) -> None:
        for belief in self.beliefs:
            belief.believe(option)

    def reason(self, option: int) -> Reason:
        return self.likely if self.chances[option] >= 0.5 else self.hopeful
