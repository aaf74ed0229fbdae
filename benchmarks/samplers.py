"""Each sampler's time to pick 110 of 10,000 points, and its time and peak memory to pick 110 of 1,000,000.

python benchmarks/samplers.py DATA_DIR
"""

import multiprocessing
import resource
import sys
import time

import numpy as np

from advisor.features.matrix import Features
from advisor.parallel import single_threaded
from advisor.strategy.samplers import SAMPLERS

SHAPES = [(10_000, 2), (10_000, 10), (10_000, 200), (1_000_000, 10)]


def measure(name: str, size: int, dimensions: int) -> tuple[float, float]:
    """CPU seconds, and the peak MB of the whole process."""
    sample, rng = SAMPLERS.load(name).sample, np.random.default_rng(0)
    with single_threaded():
        for rows in (200, size):  # the first pass pays for imports
            features, free = Features.of(rng.normal(size=(rows, dimensions))), np.arange(rows)
            start = time.process_time()
            sample(features, 110, free, free[:0], rng)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def yardstick_round(data_dir: str) -> float:
    from yardstick import round_seconds

    return round_seconds(data_dir)


if __name__ == "__main__":
    context = multiprocessing.get_context("spawn")
    with context.Pool(1) as process:  # a child inherits this process's peak memory, so keep that low
        unit = process.apply(yardstick_round, [sys.argv[1]])
    print(f"yardstick round: {unit:.3f} s")
    print("rounds      " + "".join(f"{f'{rows:,} x {columns}':>16}" for rows, columns in SHAPES) + "   peak MB")
    for name in SAMPLERS.names():
        with context.Pool(1) as process:
            runs = process.starmap(measure, [(name, *shape) for shape in SHAPES])
        print(f"{name:<12}" + "".join(f"{seconds / unit:16.1f}" for seconds, _ in runs) + f"{runs[-1][1]:10.0f}")
