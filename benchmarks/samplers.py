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


def measure(name: str, size: int, dimensions: int) -> tuple[float, float]:
    """CPU seconds, and the peak MB of the whole process."""
    sample, rng = SAMPLERS.load(name).sample, np.random.default_rng(0)
    with single_threaded():
        for rows in (200, size):  # the first pass pays for imports
            features, free = Features.of(rng.normal(size=(rows, dimensions))), np.arange(rows)
            start = time.process_time()
            sample(features, 110, free, free[:0], rng)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    from yardstick import round_seconds

    unit = round_seconds(sys.argv[1])
    print(f"yardstick round: {unit:.3f} s\nsampler       rounds: 10,000 x 2  10,000 x 10  1,000,000 x 10   peak MB")
    for name in SAMPLERS.names():
        with multiprocessing.get_context("spawn").Pool(1) as process:
            runs = process.starmap(measure, [(name, 10_000, 2), (name, 10_000, 10), (name, 1_000_000, 10)])
        print(f"{name:<19}" + "".join(f"{seconds / unit:13.1f}" for seconds, _ in runs) + f"{runs[-1][1]:13.0f}")
