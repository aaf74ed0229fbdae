"""One round (tune, fit, predict, choose 10) of each published model on qm9_gap at 60 labels, in yardstick rounds.

python benchmarks/rounds.py DATA_DIR [MODEL ...]
"""

import sys
import time
from pathlib import Path

import numpy as np
from yardstick import round_seconds

from advisor.benchmark.strategies import PAPER_MODELS
from advisor.features.matrix import Features
from advisor.models import MODELS
from advisor.models.protocol import Classes, Results
from advisor.parallel import single_threaded
from advisor.strategy.batch import NO_ROWS, propose
from advisor.strategy.mapping import fit_map
from advisor.strategy.samplers import maximin

SEEDS = 5


def one_round(table: np.ndarray, model: str, seed: int) -> float:
    """CPU seconds at the 60 labels that the model itself asked for, with nothing kept from earlier rounds."""
    values, labels, rng = table[:, :-1], (table[:, -1] == 1).astype(int), np.random.default_rng(seed)
    rows = maximin.sample(Features.of(values), 10, np.arange(len(values)), NO_ROWS, rng)
    while len(rows) <= 60:
        start = time.process_time()
        current = fit_map(Features.of(values), [Results(Classes(2), rows, labels[rows])], model, rng)
        rows = np.r_[rows, propose(current, 10, rng, sampler="maximin").rows]
    return time.process_time() - start


if __name__ == "__main__":
    folder, *models = sys.argv[1:]
    table = np.load(Path(folder) / "qm9_gap.npy")
    with single_threaded():
        unit = round_seconds(folder)
        print(f"yardstick round: {unit:.3f} s\n{'model':<22}seconds  yardstick rounds")
        for model in models or [*PAPER_MODELS, *(name for name in MODELS.names() if name.startswith("ensemble"))]:
            seconds = np.median([one_round(table, model, seed) for seed in range(SEEDS)])
            print(f"{model:<22}{seconds:7.3f}{seconds / unit:18.1f}")
