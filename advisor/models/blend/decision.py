"""From probabilities to the calls with the highest expected macro F1."""

from dataclasses import dataclass

import numpy as np

from advisor.arrays import Floats, Ints

SAMPLE = 20_000  # candidates enough to fix a rule


@dataclass(frozen=True)
class Rule:
    """A class's F1 is 2 hits / (members + calls), so one more call adds (2 p - F1) / (members + calls) to it."""

    f1: Floats
    sizes: Floats  # members plus calls, as a share of the pool

    def worth(self, probabilities: Floats) -> Floats:
        """What calling each class (columns) would add for each candidate (rows)."""
        return np.where(self.sizes > 0, (2 * probabilities - self.f1) / np.maximum(self.sizes, 1e-12), -np.inf)

    def calls(self, probabilities: Floats) -> Ints:
        return self.worth(probabilities).argmax(axis=1)


def best_rule(probabilities: Floats) -> Rule:
    """Alternate between the calls that a rule makes and the rule that those calls imply."""
    if len(probabilities) > SAMPLE:
        probabilities = probabilities[np.random.default_rng(0).choice(len(probabilities), SAMPLE, replace=False)]
    count, classes = probabilities.shape
    members = probabilities.mean(axis=0)
    hits, called = (probabilities**2).mean(axis=0), members
    for _ in range(8):
        rule = Rule(2 * hits / np.maximum(members + called, 1e-12), members + called)
        calls = rule.calls(probabilities)
        hits = (hits + 3 * np.bincount(calls, probabilities[np.arange(count), calls], classes) / count) / 4
        called = (called + 3 * np.bincount(calls, minlength=classes) / count) / 4
    return rule
