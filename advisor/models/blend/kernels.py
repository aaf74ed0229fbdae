"""How alike two candidates are: a profile of a distance that weighs each feature."""

from dataclasses import dataclass

import numpy as np

from advisor.arrays import Floats, Ints
from advisor.features.distance import tanimoto
from advisor.features.matrix import Features
from advisor.models.blend.views import views

FINGERPRINT_WEIGHT = 20  # a Tanimoto distance counts as this many features


@dataclass(frozen=True)
class Kernel:
    """A distance is a weighted sum of gaps: one for each feature, and the Tanimoto distance if there are `bits`."""

    points: Floats  # features by candidates
    bits: Floats
    power: int  # 2: Matern-5/2 on Euclidean distance. 1: Laplacian on city-block distance

    @property
    def dimensions(self) -> int:
        return len(self.points) + bool(len(self.bits))

    @property
    def length_width(self) -> float:
        """The prior sd of each feature's log length about the shared one. A square doubles its effect."""
        return 0.5 if self.power == 2 else 1.0

    def usual_length(self) -> float:
        """The log length at which typical candidates are somewhat alike, however many features there are."""
        count = max(len(self.points) + FINGERPRINT_WEIGHT * bool(len(self.bits)), 1)
        return 0.3 + 0.5 * np.log(count) if self.power == 2 else 1.0 + np.log(count)

    def gaps(self, rows: Ints) -> Floats:
        """Dimensions by pairs of `rows`."""
        points = self.points[:, rows]
        gaps = abs(points[:, :, None] - points[:, None, :]) ** self.power
        if len(self.bits):
            gaps = np.concatenate([gaps, self._fingerprint_gaps(rows, rows)[None]])
        return gaps.reshape(self.dimensions, len(rows) ** 2)

    def distances(self, rows: Ints, others: Ints | slice, weights: Floats) -> Floats:
        """In the precision of the `weights`."""
        scale = weights[: len(self.points), None] ** (1 / self.power)
        a, b = self.points[:, rows] * scale, np.ascontiguousarray(self.points[:, others] * scale)
        total = _squared_euclidean(a, b) if self.power == 2 else _city_block(a, b)
        if len(self.bits):
            total += float(weights[-1]) * self._fingerprint_gaps(rows, others)
        return total

    def profile(self, distances: Floats) -> Floats:
        if self.power == 1:
            return np.exp(-distances)
        r = np.sqrt(5 * distances)  # (1 + r + r^2 / 3) exp(-r), with few temporary arrays
        value = 5 / 3 * distances
        value += r
        value += 1
        value *= np.exp(np.negative(r, out=r), out=r)
        return value

    def slope(self, distances: Floats) -> Floats:
        """Minus the derivative of the profile in the distance."""
        if self.power == 1:
            return np.exp(-distances)
        r = np.sqrt(5 * distances)
        return 5 / 6 * (1 + r) * np.exp(-r)

    def _fingerprint_gaps(self, rows: Ints, others: Ints | slice) -> Floats:
        """One minus Tanimoto is itself a squared Euclidean distance (Gower 1971), so both profiles stay valid."""
        return FINGERPRINT_WEIGHT * (1 - tanimoto(self.bits[:, rows].T, self.bits[:, others].T))


def kernels(features: Features) -> tuple[Kernel, Kernel]:
    """A smooth kernel on z-scores, and a rough one on ranks."""
    pool = views(features)
    return Kernel(pool.scores, pool.bits, power=2), Kernel(pool.ranks, pool.bits, power=1)


def _squared_euclidean(a: Floats, b: Floats) -> Floats:
    total = -2 * a.T @ b
    total += (a * a).sum(axis=0)[:, None]
    total += (b * b).sum(axis=0)
    return np.maximum(total, 0, out=total)


def _city_block(a: Floats, b: Floats) -> Floats:
    total, gap = np.zeros((2, a.shape[1], b.shape[1]), dtype=a.dtype)
    for one, other in zip(a, b, strict=True):
        total += np.abs(np.subtract(one[:, None], other, out=gap), out=gap)
    return total
