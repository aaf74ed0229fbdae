"""A rising function that makes skewed readings roughly standard normal."""

from dataclasses import dataclass

import numpy as np

from advisor.arrays import Floats

REACH = 3.0  # predictions stay within this many standard deviations of the readings


@dataclass(frozen=True)
class Warp:
    """An inverse hyperbolic sine: linear within `width` of `origin`, and a logarithm far from it."""

    origin: float
    width: float
    centre: float
    scale: float
    bounds: tuple[float, float]

    @classmethod
    def through(cls, values: Floats, origin: float, width: float) -> "Warp":
        bent = np.arcsinh((values - origin) / width)
        centre, scale = bent.mean(), bent.std()
        return cls(origin, width, centre, scale, (bent.min() - REACH * scale, bent.max() + REACH * scale))

    def __call__(self, values: Floats) -> Floats:
        return (np.arcsinh((values - self.origin) / self.width) - self.centre) / self.scale

    def inverse(self, warped: Floats) -> Floats:
        return self.origin + self.width * np.sinh(np.clip(self.centre + self.scale * warped, *self.bounds))

    def log_slope(self, values: Floats) -> Floats:
        return -np.log(np.hypot(values - self.origin, self.width) * self.scale)


def best_warp(values: Floats) -> Warp:
    """The warp under which the values are likeliest as normal draws; a straight line unless one clearly beats it."""
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    span = high - low
    gaps = abs(values - middle)
    usual = min(np.median(gaps[gaps > 0]), span)
    straight = Warp.through(values, middle, 100 * span)
    bent = [Warp.through(values, origin, usual * width) for origin in (low, middle, high) for width in (0.3, 1, 3)]
    best = max(bent, key=lambda warp: warp.log_slope(values).sum())
    return best if (best.log_slope(values) - straight.log_slope(values)).sum() > 3 else straight
