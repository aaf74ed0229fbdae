"""Distances between candidates: Euclidean on scaled features, Tanimoto on fingerprints."""

import numpy as np

from advisor.arrays import Bools, Floats


def tanimoto(a: Floats, b: Floats) -> Floats:
    """Shared bits over bits set in either, for every row of `a` against every row of `b`."""
    shared = a @ b.T
    either = a.sum(axis=1)[:, None] + b.sum(axis=1) - shared
    return np.divide(shared, either, out=np.ones_like(shared), where=either > 0)


def squared_distances(a: Floats, b: Floats, bits: Bools) -> Floats:
    """Squared Euclidean distance over the ordinary columns, plus squared Tanimoto distance over the `bits`."""
    if bits.any():
        rest = ~bits
        return (1 - tanimoto(a[:, bits], b[:, bits])) ** 2 + squared_distances(a[:, rest], b[:, rest], bits[rest])
    squares = np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b) - 2 * a @ b.T
    return np.maximum(squares, 0, out=squares)
