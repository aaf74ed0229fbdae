"""Whether more batches are likely to help. This module loads nothing heavy, since `status` runs it on every call."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Assessment:
    """How good a map is thought to be. Each `_low` and `_high` bound an 80% interval; None means no claim."""

    measured: int
    f1: float | None = None  # macro F1 over the pool; with several outcomes, that of the set that meets them all
    f1_low: float | None = None
    f1_high: float | None = None
    error: float | None = None  # mean absolute error of the first numeric outcome, inside its quantile interval if any
    error_low: float | None = None
    error_high: float | None = None
    unseen: int = 0  # declared classes not yet seen


@dataclass(frozen=True)
class Checkpoint:
    """The assessment when a batch was proposed, how many of its picks have been measured, and how many as predicted."""

    assessment: Assessment
    predicted: int
    came_true: int


@dataclass(frozen=True)
class Advice:
    stop: bool
    reason: str


def advise(earlier: Sequence[Checkpoint], now: Assessment) -> Advice:
    if now.unseen:
        return Advice(False, "Go on: a declared class has not turned up yet.")
    if now.f1 is None:
        return Advice(False, "Go on: the results do not yet say how good the map is.")
    if len(earlier) >= 4 and now.f1 >= 0.98:
        return Advice(True, "More batches are unlikely to help: the map leaves little to gain.")
    return Advice(False, "Go on: more batches are likely to improve the map.")
