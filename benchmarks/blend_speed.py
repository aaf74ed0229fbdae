"""The time and memory of one round (fit, assess, propose) at the largest sizes, without reading or writing files.

    python benchmarks/blend_speed.py DATA_DIR [BAND_GAP_CSV]

prints CPU seconds, the same in yardstick rounds, and the peak of the memory that the round allocates.
"""

import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
from yardstick import round_seconds

from advisor.arrays import Floats
from advisor.features.matrix import Features
from advisor.models.protocol import Classes, Quantiles, Results, Target
from advisor.strategy.accuracy import assess
from advisor.strategy.batch import propose
from advisor.strategy.mapping import fit_map


def made_up(candidates: int) -> tuple[Floats, Floats]:
    """Ten features, and two classes with a curved and slightly noisy boundary."""
    rng = np.random.default_rng(0)
    X = rng.random((candidates, 10))
    height = np.sin(5 * X[:, 0]) + 2 * X[:, 1] * X[:, 2] + X[:, 3] + rng.normal(scale=0.1, size=candidates)
    return X, (height > 1.5).astype(int)


def report(X: Floats, y: Floats, target: Target, results: int, batch: int, unit: float) -> None:
    rng = np.random.default_rng(0)
    rows = rng.choice(len(y), results, replace=False)
    tracemalloc.start()
    start = time.process_time()
    current = fit_map(Features.of(X), [Results(target, rows, y[rows])], "blend", rng)
    assess(current, rng)
    propose(current, batch, rng)
    seconds, (_, peak) = time.process_time() - start, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    sizes = f"{len(y):,} x {X.shape[1]}, {results:,} results, batch {batch}"
    print(f"{sizes}: {seconds:.2f} s, {seconds / unit:.1f} yardstick rounds, {peak / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    unit = round_seconds(sys.argv[1])
    print(f"One yardstick round: {unit:.3f} s")
    for candidates, results, batch in [(10**4, 100, 10), (10**5, 100, 10), (10**6, 100, 10), (10**4, 2000, 384)]:
        report(*made_up(candidates), Classes(2), results, batch, unit)
    for path in sys.argv[2:]:
        table = pd.read_csv(path, index_col=0).to_numpy(float)
        report(table[:, :-1], table[:, -1], Quantiles(0.7, 1), 1000, 20, unit)
