"""Features that belong together tend to matter together, so that the evidence for one of them counts for the others."""

import numpy as np

from advisor.arrays import Floats, sample_rows
from advisor.features.matrix import SURVEY, Features, per_pool
from advisor.features.views import scales
from advisor.models.blend.constants import (
    CATEGORY_WIDTH,
    FAMILY_WIDTH,
    KIN_SAMPLE,
    KIN_SHARE,
    LEVEL_WIDTH,
    LINKED,
    STEPPED,
)


def kinship(pool: Features, sifting: float) -> Floats:
    """The root of the prior covariance between the log lengths of a kernel's dimensions, in widths of one length."""
    scale = scales(pool)
    root = np.eye(len(scale.plain) + bool(len(scale.bits)))
    numbers = np.ix_(list(scale.numbers), list(scale.numbers))
    root[numbers] += sifting * (_among_numbers(pool) - root[numbers])
    for levels in scale.categories:
        root[np.ix_(levels, levels)] = _among_levels(len(levels))
    return root


@per_pool
def dimensions(pool: Features) -> float:
    """How many unrelated features the pool's are worth. Numbers that vary as one count as one."""
    levels = len(scales(pool).plain) - len(scales(pool).numbers)
    kin = np.square(_correlations(pool)).sum(axis=1)
    return levels + float(np.sum(1 / (1 + kin)))


def _among_levels(count: int) -> Floats:
    """A category's levels share most of their length: each has too few results to tune its own to."""
    together = np.sqrt(LEVEL_WIDTH**2 + count * CATEGORY_WIDTH**2)
    return LEVEL_WIDTH * np.eye(count) + (together - LEVEL_WIDTH) / count


@per_pool
def _among_numbers(pool: Features) -> Floats:
    """Two numbers share their squared correlation, and one more term for each family that both are in.

    That lets the results tell a family from the columns beside it, whichever of them matter.
    """
    among = _correlations(pool)
    count = len(among)
    if count < 3:
        return np.eye(count)
    families = np.array([_linked(pool), _stepped(pool)])
    families = FAMILY_WIDTH * (families - families.mean(axis=1, keepdims=True))
    spreads, directions = np.linalg.eigh(np.eye(count) + KIN_SHARE * among**2 + families.T @ families)
    return (directions * np.sqrt(spreads)) @ directions.T


def _linked(pool: Features) -> Floats:
    """How far each number varies with some other, as descriptors of one molecule do."""
    return np.minimum(_correlations(pool).max(axis=1) / LINKED, 1)


def _stepped(pool: Features) -> Floats:
    """How far each number keeps to a few values, as a setting does and a logged reading doesn't."""
    counts = [len(number.distinct) for number in scales(pool).numbers.values()]
    variety = np.log(counts) / np.log(min(len(pool), SURVEY))
    return np.interp(variety, (STEPPED, 1), (1, 0))


@per_pool
def _correlations(pool: Features) -> Floats:
    """The sizes of those between the numbers' ranks, with a diagonal of zeros."""
    scale = scales(pool)
    ranks = scale.view(pool.values[sample_rows(len(pool), KIN_SAMPLE)]).ranks[list(scale.numbers)]
    centred = ranks - ranks.mean(axis=1, keepdims=True)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12)
    among = abs(centred @ centred.T).astype(float)
    np.fill_diagonal(among, 0)
    return among
