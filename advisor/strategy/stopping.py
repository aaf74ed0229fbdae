"""Whether more batches are likely to help. This module loads nothing heavy, since `status` runs it on every call."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

FEWEST_RESULTS = 30
NEARLY_PERFECT = 0.975  # estimated macro F1
PLATEAU_RESULTS = 200  # on fewer, a flat estimate is mostly chance
LEAST_GAIN, MOST_SETBACK = 0.03, 0.1  # as shares of the error; a greater setback means that something new has turned up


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
    """Stop when the map is nearly perfect, or when doubling the results has not improved it."""
    if now.unseen:
        return Advice(False, "Go on: a declared class has not turned up yet.")
    if now.f1 is None and now.error is None:
        return Advice(False, "Go on: the results do not yet say how good the map is.")
    if now.measured < FEWEST_RESULTS:
        return Advice(False, f"Go on: with under {FEWEST_RESULTS} results, a whole region could still be missing.")
    if now.f1 is not None and now.f1 >= NEARLY_PERFECT:
        return Advice(True, "More batches are unlikely to help: the map is estimated to be nearly all correct.")
    if _has_levelled_off([*(checkpoint.assessment for checkpoint in earlier), now]):
        return Advice(True, "More batches are unlikely to help: doubling the results has not improved the map.")
    return Advice(False, "Go on: more batches are likely to improve the map.")


def _has_levelled_off(history: Sequence[Assessment]) -> bool:
    """Whether the best of the recent estimates is no better than those made on about half the results."""
    now = history[-1]
    shortfalls = [(each.measured / now.measured, _shortfall(each, by_f1=now.f1 is not None)) for each in history]
    then = [shortfall for share, shortfall in shortfalls if 1 / 3 <= share <= 1 / 2 and shortfall is not None]
    recent = [shortfall for share, shortfall in shortfalls if share >= 3 / 4 and shortfall is not None]
    if now.measured < PLATEAU_RESULTS or not then:
        return False
    return fmean(then) * (1 - LEAST_GAIN) <= min(recent) and max(recent) <= fmean(then) * (1 + MOST_SETBACK)


def _shortfall(assessment: Assessment, by_f1: bool) -> float | None:
    if not by_f1:
        return assessment.error
    return None if assessment.f1 is None else 1 - assessment.f1
