"""Are the texts of one group more alike than they would be if the groups were drawn at random?

This is Mantel's permutation test. Its p comes from a curve through the exact moments of the
statistic, as shuffling alone could never reach the small values that thousands of tests call for.
"""

from math import comb

import numpy as np
from scipy.special import ndtr

SHUFFLES = 5000
CHECKED_BELOW = 0.05
LEAST_SKEW = 0.05  # A curve that leaned the other way would give p = 0 beyond its end.


class Shuffles:
    """Tests groups of texts. All tests of as many texts share their random orders."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._orders: dict[int, np.ndarray] = {}

    def test(self, alike: np.ndarray, chosen: np.ndarray) -> tuple[float, float]:
        """Give z and p for the likeness among the `chosen` texts and among the rest.

        `alike` has the likeness of each pair of texts. Only p depends on the seed.
        """
        n, k, alike = len(chosen), int(chosen.sum()), centered(alike)
        variance, third = moments(alike, k)
        if variance < 1e-12:
            return 0.0, 1.0
        observed = chosen @ alike @ chosen
        z = observed / variance**0.5
        p = upper_tail(z, max(LEAST_SKEW, third / variance**1.5))
        if p < CHECKED_BELOW:  # With few texts or occurrences, the truth is lumpier than a curve.
            groups = (self._order(n) < k).astype(np.float32)
            shuffled = np.vecdot(groups @ alike.astype(np.float32), groups)
            as_high = np.sum(shuffled >= observed * (1 - 1e-4))
            # Less its standard error, so that mere luck seldom overrules the curve.
            p = max(p, (as_high - as_high**0.5) / SHUFFLES, (1 + (2 * k == n)) / comb(n, k))
        return z, p

    def _order(self, n: int) -> np.ndarray:
        if n not in self._orders:
            ranks = np.tile(np.arange(n, dtype=np.uint8), (SHUFFLES, 1))
            self._orders[n] = np.random.default_rng([self._seed, n]).permuted(ranks, axis=1)
        return self._orders[n]


def upper_tail(z: float, skew: float) -> float:
    """Give the area beyond `z` under a log-normal curve with mean 0, variance 1 and this `skew`.

    The usual gamma curve has too thin a tail where one group is much the smaller.
    """
    w = 2 * np.cosh(np.arccosh(1 + skew**2 / 2) / 3) - 1  # The exponential of sigma squared.
    x = np.sqrt(w) + z * np.sqrt(w * (w - 1))
    return ndtr(-np.log(x) / np.sqrt(np.log(w))) if x > 0 else 1.0


def centered(alike: np.ndarray) -> np.ndarray:
    """Make the diagonal and each row's sum zero, so that no text counts for being like all."""
    n, apart = len(alike), 1 - np.eye(len(alike))
    rows = (alike * apart).sum(axis=1) / (n - 2)
    return (alike - rows - rows[:, None] + rows.sum() / (n - 1)) * apart


def moments(alike: np.ndarray, k: int) -> tuple[float, float]:
    """Give the second and third moments of the sum over the pairs among `k` random texts.

    For a `centered` matrix the mean is zero, and these are sums over pairs and over triangles.
    """
    # The chances that 1, 2, ... 6 given texts are all among the k.
    drawn = np.cumprod((k - np.arange(6)) / np.maximum(len(alike) - np.arange(6), 1))
    squares = alike * alike
    second = 2 * squares.sum() * (drawn @ [0, 1, -2, 1, 0, 0])
    pairs = 4 * np.vdot(squares, alike) * (drawn @ [0, 1, -6, 13, -12, 4])
    triangles = 8 * np.vdot(alike @ alike, alike) * (drawn @ [0, 0, 1, -3, 3, -1])
    return second, pairs + triangles
