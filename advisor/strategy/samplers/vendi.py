"""Greedy on the Vendi score, exp(entropy of the eigenvalues of K / m), as in Gallagher and Webb 2025, section 3.2.

The best next point is the one that adds least to tr(K log K). With K = U diag(w) U' and z = U'k for a candidate's
similarities k, the Schur complement gives that rise with no eigendecomposition for each candidate:

    rise = -integral over t > 0 of log(1 - sum_j z_j^2 / ((w_j + t)(1 + t))) dt

For points far apart it tends to |k|^2, which draws up the shortlist.
"""

import numpy as np

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import Features
from advisor.strategy.samplers.common import Points, pool_points, similarity, survey

SHORTLIST = 200
MOST_EXACT = 300  # past this many points an eigendecomposition a pick is too slow, and |k|^2 alone decides
ROUNDING = 1e-15  # a smaller rise leaves the score unchanged in floating point, so such candidates tie


def sample(features: Features, count: int, free: Ints, taken: Ints, rng: Rng) -> Ints:
    rows = np.r_[taken, survey(free, count, rng)]
    points = pool_points(features)[rows].in_bandwidths(shared=True)
    overlap = np.zeros(len(rows))  # |k|^2
    chosen: list[int] = []
    for m in range(len(taken) + count):
        chosen.append(pick := m if m < len(taken) else _best(points, chosen, overlap))
        overlap += similarity(points[[pick]].squared_distances(points)[0]) ** 2
        overlap[pick] = np.inf
    return rows[chosen[len(taken) :]]


def _best(points: Points, chosen: list[int], overlap: Floats) -> int:
    least = int(np.maximum(overlap, ROUNDING).argmin())
    if overlap[least] <= ROUNDING or len(chosen) > MOST_EXACT:
        return least
    size = min(SHORTLIST, len(points) - len(chosen))
    options = np.sort(np.argpartition(overlap, size - 1)[:size])
    kernel = similarity(points[np.r_[chosen, options]].squared_distances(points[chosen]))
    return int(options[rise(kernel[: len(chosen)], kernel[len(chosen) :]).argmin()])


def rise(gram: Floats, similarities: Floats) -> Floats:
    """How much tr(K log K) grows when `gram` is bordered by each row of `similarities`."""
    step = 0.75  # of the trapezium rule in log t, whose error falls exponentially with it
    t = np.exp(np.arange(-18, 18, step))
    w, vectors = np.linalg.eigh(gram)
    explained = (similarities @ vectors) ** 2 @ (1 / ((w.clip(0)[:, None] + t) * (1 + t)))
    return -np.log1p(-explained.clip(max=1 - 1e-12)) @ (step * t)
