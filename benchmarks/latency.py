"""Whole commands against their reference points, measured in one run.

    python benchmarks/latency.py DATA_DIR [--only small]

DATA_DIR holds tasks/qm9_gap.npy and mofs/qmof_bandgap_stoich120.csv.gz.
"""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from process import Cost, advisor, measure
from yardstick import round_seconds

from advisor import Campaign

REPEATS = 7


def truth(frame: pd.DataFrame) -> np.ndarray:
    return np.where(np.sin(5 * frame["x0"]) * frame["x1"] + frame["x2"] > 0.6, "yes", "no")


def numeric_campaign(folder: Path, candidates: int, results: int) -> Campaign:
    pool = pd.DataFrame(np.random.default_rng(0).random((candidates, 10)).round(6)).add_prefix("x")
    return Campaign.create(folder, pool.assign(y=pd.Series(truth(pool.head(results)))), outcome="y")


def small(folder: Path) -> None:
    """10,000 candidates and 100 results, against the imports that any such tool must pay for."""
    start, costs = numeric_campaign(folder / "start", 10_000, 100), []
    for repeat in range(REPEATS):
        copy = shutil.copytree(start.path, folder / str(repeat))
        imports = measure(sys.executable, "-c", "import pandas, sklearn.ensemble")
        proposing, status = advisor("next", "-C", copy), advisor("status", "-C", copy)
        sheet = pd.read_csv(copy / "batches/001.csv")
        sheet.assign(y=truth(sheet)).to_csv(copy / "batches/001.csv", index=False)
        costs.append([imports, proposing, status, advisor("ingest", "-C", copy, copy / "batches/001.csv")])
    imports, *commands = (median(cost.seconds for cost in column) for column in zip(*costs, strict=True))
    print(f"import pandas, sklearn.ensemble: {imports:.2f} s")
    for name, seconds in zip(["next", "status", "ingest"], commands, strict=True):
        print(f"{name}: {seconds:.2f} s, {seconds / imports:.2f} times that")


def show(what: str, cost: Cost, unit: float) -> None:
    print(f"{what}: {cost.seconds:.1f} s, {cost.seconds / unit:.0f} yardstick rounds, {cost.megabytes:.0f} MB")


def large(folder: Path, data: Path) -> None:
    unit = round_seconds(data / "tasks")
    print(f"a yardstick round: {unit:.3f} s")
    for candidates in (250_000, 1_000_000):
        path = numeric_campaign(folder / str(candidates), candidates, 100).path
        show(f"next, {candidates:,} candidates", advisor("next", "-C", path), unit)
    show("predict, the same", advisor("predict", "-C", path, "--out", folder / "map.csv"), unit)
    path = numeric_campaign(folder / "many", 10_000, 2_000).path
    show("next, 2,000 results and a batch of 384", advisor("next", "-C", path, "--batch", 384), unit)

    mofs = pd.read_csv(data / "mofs/qmof_bandgap_stoich120.csv.gz")
    gap = mofs.columns[-1]
    mofs[gap] = mofs[gap].sample(1_000, random_state=0)
    path = Campaign.create(folder / "mofs", mofs, outcome=gap, quantile=(0.7, 1)).path
    show("next, 1,000 band gaps", advisor("next", "-C", path), unit)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["small", "large"])
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if args.only != "large":
            small(Path(scratch))
        if args.only != "small":
            large(Path(scratch), args.data)
