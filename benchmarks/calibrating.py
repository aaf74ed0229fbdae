"""Fitting a calibration's weights to recorded campaigns, and scoring one on them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from advisor.arrays import Floats
from advisor.strategy.estimates.calibration import Calibration, Signals, from_log_odds, kind_of, log_odds

CENTRES = {
    "two classes": [
        *("odds", "odds squared", "dimensions", "dimensions squared", "gap", "neighbours"),
        *("sharpness", "left out", "record modesty"),
    ],
    "many classes": ["sure odds", "sharp odds", "left out each", "classes", "dimensions"],
    "limit": ["odds", "dimensions", "gap", "modesty"],
    "error": ["dimensions", "gap", "results"],
}
MARGINS = {
    "two classes": ["odds", "results", "sharpness", "dimensions", "left out"],
    "many classes": ["odds", "results"],
    "limit": ["odds", "results"],
    "error": ["results", "quantiles"],
}
GUESSWORK = ["left out", "sharpness", "record", "forecasts", "numeric", "results", "neighbours", "lift"]
BLIND = ("coin flips", "pure noise")
EMPHASIS = {"31 tasks": 2.0, "coin flips": 1.5}  # the weight of other kinds is 1
MARGIN_EMPHASIS = EMPHASIS | {"10% flipped": 5.0}  # wrong labels look like noise, and hide how good a map is
EVEN_TAILS = {"below": 0.1, "above": 0.1}
TAILS = {
    "two classes": {"below": 0.14, "above": 0.075},  # guesswork and the unexplored lower that bound further
    "many classes": {"below": 0.1, "above": 0.05},  # a clean phase diagram settles sooner than its model expects
}
RIDGE = 0.02


def _weights(
    record: pd.DataFrame, names: list[str], loss: Callable[[Floats], Floats], by_kind: dict[str, float] = EMPHASIS
) -> tuple[Signals, Floats]:
    """The weights whose sums have the least loss, and those sums."""
    names = ["constant", *names]
    design = record[names].to_numpy()
    emphasis = record.kind.map(by_kind).fillna(1).to_numpy()
    ridge = RIDGE * (np.arange(len(names)) > 0)

    def total(weights: Floats) -> tuple[float, Floats]:
        sums = design @ weights
        slopes = (loss(sums + 0.01) - loss(sums - 0.01)) / 0.02
        return emphasis @ loss(sums) + ridge @ weights**2, (emphasis * slopes) @ design + 2 * ridge * weights

    weights = minimize(total, np.zeros(len(names)), jac=True, method="BFGS").x.round(3)
    return dict(zip(names, weights.tolist(), strict=True)), design @ weights


def _with_margins(record: pd.DataFrame, quantity: str, truth: Floats, loss: Callable[[Floats], Floats]) -> dict:
    """Each margin is a quantile regression of the residuals."""
    centre, sums = _weights(record, CENTRES[quantity], loss)
    tails = TAILS.get(quantity, EVEN_TAILS)
    parts = {"centre": centre}
    for side, residuals in (("below", sums - truth), ("above", truth - sums)):

        def pinball(logs: Floats, residuals: Floats = residuals, tail: float = tails[side]) -> Floats:
            excess = residuals - np.exp(logs)
            return np.maximum((1 - tail) * excess, -tail * excess)

        parts[side], _ = _weights(record, MARGINS[quantity], pinball, MARGIN_EMPHASIS)
    return parts


def _for_f1(record: pd.DataFrame, kind: str) -> dict:
    """The loss is the absolute error, and a little of that of the log odds, so that 0.99 differs from 0.999."""
    f1 = record["true f1"].to_numpy()
    odds = log_odds(f1)
    return _with_margins(record, kind, odds, lambda sums: abs(from_log_odds(sums) - f1) + 0.02 * abs(sums - odds))


def fitted(record: pd.DataFrame) -> Calibration:
    is_blind = record.kind.isin(BLIND).to_numpy()
    guesswork, _ = _weights(record, GUESSWORK, lambda sums: np.logaddexp(0, np.where(is_blind, -sums, sums)))
    weights = {"guesswork": {"centre": guesswork}}
    learnt = record[~is_blind].dropna(subset="true f1")
    for kind, rows in learnt.groupby(learnt.apply(kind_of, axis=1)):
        weights[kind] = _for_f1(rows, kind)
    numbers = record.dropna(subset="true error")
    ratios = np.log(numbers["true error"] / numbers["expected error"]).to_numpy()
    weights["error"] = _with_margins(numbers, "error", ratios, lambda sums: abs(sums - ratios))
    return Calibration(weights)


def estimated(record: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    """The record, with the columns that an assessment would have."""
    rows = record.to_dict("records")
    record = record.assign(is_guesswork=[calibration.is_guesswork(row) for row in rows])
    record[["f1", "f1_low", "f1_high"]] = [calibration.f1(row, row["unexplored"]) for row in rows]
    record[["error", "error_low", "error_high"]] = [
        row["expected error"] * calibration.error_factors(row) for row in rows
    ]
    return record


def scores(record: pd.DataFrame) -> pd.DataFrame:
    """By kind of pool and round: the estimates' mean absolute errors, and how often their intervals hold the truth."""
    record = record.astype({f"{name}{end}": float for name in ("f1", "error") for end in ("", "_low", "_high")})
    f1, error = record["true f1"], record["true error"]
    table = pd.DataFrame(
        {
            "F1 off by": (record.f1 - f1).abs(),
            "F1 covered": f1.between(record.f1_low, record.f1_high).where((f1 + record.f1).notna()),
            "F1 width": (record.f1_high - record.f1_low).where(f1.notna()),
            "error off by": (record.error / error - 1).abs(),
            "error covered": error.between(record.error_low, record.error_high).where((error + record.error).notna()),
            "called guesswork": record.is_guesswork,
        }
    )
    groups = table.astype(float).groupby([record.kind, record["round"].replace(-1, "table")], sort=False)
    return groups.mean().round(3).assign(runs=groups.size()).sort_index(level=0, sort_remaining=False)
