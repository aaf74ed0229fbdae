"""What every model is given and gives back: arrays in, arrays out."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import Features


@dataclass(frozen=True)
class Classes:
    """The outcome is one of `count` classes, coded from 0. Some may not have been seen yet."""

    count: int
    wanted: tuple[int, ...] = ()


@dataclass(frozen=True)
class Window:
    """The outcome is a number, and the question is where it lies strictly between two limits."""

    low: float = -np.inf
    high: float = np.inf


@dataclass(frozen=True)
class Quantiles:
    """The outcome is a number, to be predicted well between two of its quantiles."""

    low: float = 0.0
    high: float = 1.0
    cuts: tuple[float, ...] = ()  # for `qrt`: the inner edges of its quantile intervals, if not the usual ones
    weights: tuple[float, ...] = ()  # and a weight for each interval


Target = Classes | Window | Quantiles


@dataclass(frozen=True)
class Results:
    """What has been measured of one outcome. A row that repeats is a replicate."""

    target: Target
    rows: Ints
    values: Floats | Ints  # class codes, or numbers
    censored: Ints | None = None  # -1 for a reading such as <0.1, +1 for >300, 0 for a plain one


@dataclass(frozen=True)
class Prediction:
    """One row a candidate. A numeric outcome has two classes: 0 misses the target and 1 meets it."""

    probabilities: Floats  # candidates by classes
    calls: Ints
    mean: Floats | None = None  # the predicted number
    sd: Floats | None = None
    limits: tuple[float, float] | None = None  # where the model puts the two quantiles of a `Quantiles` target


class Belief(Protocol):
    """A model's view of some options while a batch is being chosen."""

    def scores(self) -> Floats:
        """How much each option is worth running, given those believed so far. Never negative."""

    def believe(self, option: int) -> None:
        """Take the prediction for the option at this position as if it had been measured."""


@dataclass(frozen=True)
class Request:
    """What a batch is chosen for."""

    size: int
    rng: Rng
    relevance: Floats | None = None  # with several outcomes: each candidate's chance of meeting the others


class Fit(Protocol):
    @property
    def prediction(self) -> Prediction:
        """The model's own output, on measured candidates too."""

    def shortlist(self, free: Ints, request: Request) -> Ints:
        """The rows among `free` that the batch should be chosen from: at least `request.size` of them."""

    def belief(self, options: Ints, request: Request) -> Belief:
        """A fresh belief about these rows: the pending experiments, then the shortlist."""


class Model(Protocol):
    """A module of `advisor.models`."""

    TARGETS: tuple[type, ...]  # the kinds of target it takes; one that takes `Classes` gets a `Window` as pass or fail

    def fit(self, features: Features, results: Results, rng: Rng) -> Fit:
        """Learn from results that hold at least two different values."""
