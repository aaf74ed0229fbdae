"""The peer that advisor is timed and scored against: scikit-activeml's margin sampling around a random forest.

    python benchmarks/yardstick.py DATA_DIR

prints the CPU seconds of one round, the unit of the other scripts here. Needs `pip install scikit-activeml`.
"""

import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.ensemble import RandomForestClassifier

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import Features
from advisor.strategy.samplers import maximin


def campaign(X: Floats, y: Ints, budget: tuple[int, int, int], rng: Rng) -> Iterator[tuple[int, Ints]]:
    """From a maximin start, yield each round's count of labels and a class for every row; `y` holds codes from 0."""
    initial, batch, rounds = budget
    seed = int(rng.integers(2**31))
    selector = UncertaintySampling(method="margin_sampling", random_state=seed)
    everything = np.arange(len(y))
    asked = maximin.sample(Features.of(X), initial, everything, everything[:0], rng)
    for rounds_left in range(rounds, -1, -1):
        labels = np.where(np.isin(everything, asked), y, np.nan)
        classifier = SklearnClassifier(
            RandomForestClassifier(random_state=seed), classes=np.arange(y.max() + 1), random_state=seed
        )
        with warnings.catch_warnings(action="ignore"):  # it objects to having seen one class only
            calls = classifier.fit(X, labels).predict(X).astype(int)
        calls[asked] = y[asked]
        yield len(asked), calls
        if rounds_left:
            with warnings.catch_warnings(action="ignore"):
                asked = np.r_[asked, selector.query(X, labels, classifier, fit_clf=False, batch_size=batch)]


def round_seconds(data_dir: Path | str, repeats: int = 5) -> float:
    """Median CPU seconds of one round (choose a batch, refit, predict) on qm9_gap at 60 labels."""
    table = np.load(Path(data_dir) / "qm9_gap.npy")
    X, y = table[:, :-1], (table[:, -1] == 1).astype(int)
    times = []
    for seed in range(repeats):
        rounds = campaign(X, y, (50, 10, 1), np.random.default_rng(seed))
        next(rounds)
        start = time.process_time()
        next(rounds)
        times.append(time.process_time() - start)
    return float(np.median(times))


if __name__ == "__main__":
    print(f"{round_seconds(sys.argv[1]):.3f} s a round")
