"""The multidimensional scaling behind plot.mds."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from ctm.plot.projections import _scaling


def stress_of(points, matrix):
    return np.linalg.norm(pdist(points) - pdist(matrix)) / np.linalg.norm(pdist(matrix))


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_scaling_fits_as_well_as_smacof_in_any_units(scale):
    matrix = np.random.default_rng(0).normal(size=(120, 12)) / np.arange(1, 13) ** 0.5
    matrix[1] = matrix[0]
    start = PCA(2).fit_transform(matrix)
    peer = smacof(squareform(pdist(matrix)), init=start, n_init=1, eps=1e-6)[0]
    points, stress = _scaling(matrix * scale)
    assert stress == pytest.approx(stress_of(points, matrix * scale))
    assert stress < 1.005 * stress_of(peer, matrix) < 0.9 * stress_of(start, matrix)


@pytest.mark.parametrize("n", [2, 3, 40])
def test_points_of_a_plane_keep_their_distances(n):
    rng = np.random.default_rng(n)
    matrix = rng.normal(size=(n, 2)) @ rng.normal(size=(2, 7))
    points, stress = _scaling(matrix)
    np.testing.assert_allclose(pdist(points), pdist(matrix))
    assert stress < 1e-9
