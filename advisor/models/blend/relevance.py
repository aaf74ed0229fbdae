"""Which features count, going by the weights that a process has fitted to them."""

import numpy as np

from advisor.arrays import Floats
from advisor.models.blend.constants import FAINT, PRUNING


def against_typical(weights: Floats) -> Floats:
    """Each weight against that of a typical feature among those that count, which is their self-weighted mean."""
    typical = weights @ weights / (weights.sum() or 1)
    return weights / typical


def pruned(weights: Floats, strength: float) -> Floats:
    """With the faint weights shrunk, and the sum as it was.

    A normal prior on log lengths never shuts a feature out, and many useless ones add up to a blur.
    """
    kept = weights * np.minimum(against_typical(weights) / FAINT, 1) ** (PRUNING * strength)
    return kept * (weights.sum() / kept.sum())
