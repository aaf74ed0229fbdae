"""`advisor report` against `advisor predict` on 1,000,000 candidates and 100 results, as whole processes.

python benchmarks/report.py EMPTY_DIR [POOL ...]

Campaigns that are already in the folder are used again. Seconds are CPU time, the lesser of two runs. `predict`
writes no file, which makes it quicker and the ratio harder to meet.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from advisor import Campaign

SIZE = 1_000_000
POOLS = {
    "grid": lambda: {"grid": ["a=0:1:1000", "b=0:1:1000"]},
    "ternary": lambda: {"mixture": ["a,b,c=1414:1"]},
    "three-numeric": lambda: {"grid": ["a=0:1:100", "b=0:1:100", "c=0:1:100"], "above": 0.0},
    "scattered": lambda: {
        "pool": pd.DataFrame(np.random.default_rng(0).random((SIZE, 10)).round(4), columns=[*"abcdefghij"])
    },
}


def build(folder: Path, options: dict) -> None:
    campaign = Campaign.create(folder, outcome="y", **options)
    for _ in range(2):
        batch = campaign.next(50)
        a, b = (batch[name] / (1414 if "mixture" in options else 1) for name in "ab")
        y = (0.3 - np.hypot(a - 0.4, b - 0.3) + 0.1 * batch.get("c", a).clip(0, 1)).round(4)
        campaign.ingest(batch.assign(y=y if "above" in options else np.where(y > 0, "yes", "no")))


def seconds(folder: Path, *words: str) -> float:
    def once() -> float:
        before = os.times()
        command = [sys.executable, "-c", "from advisor.cli import main; main()", *words]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return sum(os.times()[2:4]) - sum(before[2:4])

    return min(once() for _ in range(2))


if __name__ == "__main__":
    root, *names = sys.argv[1:]
    print(f"{'pool':<15}predict  report  ratio  page (MB)")
    for name in names or POOLS:
        folder = Path(root) / name
        if not folder.exists():
            build(folder, POOLS[name]())
        predict, report = seconds(folder, "predict"), seconds(folder, "report")
        size = (folder / "report.html").stat().st_size / 1e6
        print(f"{name:<15}{predict:7.1f}{report:8.1f}{report / predict:7.2f}{size:11.2f}", flush=True)
