"""A sample of the results, for work that grows with the cube of their number."""

import numpy as np

from advisor.arrays import Ints, Rng
from advisor.models.protocol import Classes, Results

MOST_RESULTS = 5000  # for a number or two classes
ALWAYS_KEPT = 15  # of each class, so that a rare one is not lost


def thinned(groups: Ints, count: int, rng: Rng) -> Ints:
    """`count` positions, drawn at random but for a few from every group."""
    keys = rng.random(len(groups))
    for group in np.unique(groups):
        keys[rng.permutation(np.flatnonzero(groups == group))[:ALWAYS_KEPT]] -= 1
    return np.sort(keys.argsort()[:count])


def bounded(results: Results, rng: Rng) -> Results:
    """As many of the results as the processes can take. Three classes or more need a process each."""
    groups = results.values.astype(int) if isinstance(results.target, Classes) else np.zeros_like(results.rows)
    classes = len(np.unique(groups))
    limit = int(MOST_RESULTS / np.cbrt(classes if classes > 2 else 1))
    if len(groups) <= limit:
        return results
    if classes == 1:  # a few numbers unlike the rest are as precious as a rare class
        groups = np.sign(results.values - np.median(results.values)).astype(int)
    kept = thinned(groups, limit, rng)
    censored = None if results.censored is None else results.censored[kept]
    return Results(results.target, results.rows[kept], results.values[kept], censored)
