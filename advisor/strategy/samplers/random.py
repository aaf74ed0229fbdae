"""Uniform draws, without replacement."""

from advisor.arrays import Ints, Rng
from advisor.features.matrix import Features


def sample(features: Features, count: int, free: Ints, taken: Ints, rng: Rng) -> Ints:
    return rng.choice(free, count, replace=False)
