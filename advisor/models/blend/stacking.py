"""How much to trust each member."""

import numpy as np

from advisor.arrays import Floats

PRIOR = np.array([0.4, 0.4, 0.2])  # the smooth process, the rough one, the forest
PRIOR_STRENGTH = 10  # in results


def stack(likelihoods: Floats) -> Floats:
    """The mixture weights under which the held-out results (members by results) are most probable (Yao et al. 2018)."""
    likelihoods, weights = likelihoods.clip(1e-3), PRIOR
    for _ in range(15):  # expectation maximisation
        weights = weights * (likelihoods @ (1 / (weights @ likelihoods))) + PRIOR_STRENGTH * PRIOR
        weights /= weights.sum()
    return weights
