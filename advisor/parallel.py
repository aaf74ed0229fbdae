"""Spreading work over cores or a cluster, and keeping numerics independent of how many there are."""

from contextlib import AbstractContextManager
from typing import Any

from threadpoolctl import threadpool_limits


def single_threaded() -> AbstractContextManager[Any]:
    """One BLAS thread: sums then run in one order on any number of cores, and small matrices go faster."""
    return threadpool_limits(1)
