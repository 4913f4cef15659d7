"""Small helpers for arrays."""

import numpy as np


def unit_rows(matrix: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Scale each row to length 1. Rows of zeros stay zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    lengths[lengths == 0] = 1
    return np.divide(matrix, lengths[:, None].astype(matrix.dtype), out=out)


def frozen(array: np.ndarray) -> np.ndarray:
    """Make `array` read-only, and return it."""
    array.flags.writeable = False
    return array


def blocks(length: int, size: int) -> list[slice]:
    """Cut range(length) into the fewest near-equal slices of at most `size`."""
    count = max(1, -(-length // max(1, size)))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]
