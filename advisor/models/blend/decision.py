"""From probabilities to the calls with the highest expected macro F1."""

from dataclasses import dataclass

import numpy as np

from advisor.arrays import Floats, Ints

FEW_RESULTS = 40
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
    members = probabilities.mean(axis=0)
    hits, called = (probabilities**2).mean(axis=0), members
    tried = []
    for _ in range(6):
        rule = Rule(2 * hits / np.maximum(members + called, 1e-12), members + called)
        new_hits, new_called = _tally(probabilities, rule.calls(probabilities))
        tried.append((_mean_f1(new_hits, members + new_called), rule))
        hits, called = (hits + 3 * new_hits) / 4, (called + 3 * new_called) / 4
    return max(tried, key=lambda trial: trial[0])[1]


def cautious_calls(probabilities: Floats, results: int) -> Ints:
    """Few results overstate a rare class and so set its threshold too low. Sharpening draws it towards one half."""
    sharp = probabilities ** min(2, 1 + (FEW_RESULTS / results) ** 4)
    sharp /= sharp.sum(axis=1, keepdims=True)
    return best_rule(sharp).calls(sharp)


def expected_f1(probabilities: Floats, calls: Ints) -> float:
    """The macro F1 of the expected counts, over the classes that are possible or called."""
    hits, called = _tally(probabilities, calls)
    return _mean_f1(hits, probabilities.mean(axis=0) + called)


def _tally(probabilities: Floats, calls: Ints) -> tuple[Floats, Floats]:
    """Each class's expected hits and its calls, as shares of the pool."""
    count, classes = probabilities.shape
    hits = np.bincount(calls, probabilities[np.arange(count), calls], classes)
    return hits / count, np.bincount(calls, minlength=classes) / count


def _mean_f1(hits: Floats, sizes: Floats) -> float:
    return float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0]))
