import os
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minisom import MiniSom
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_info

import ctm
from ctm._util.progress import reporting
from ctm.som.batch import MAX_EXTRA_EPOCHS
from ctm.som.search.exact import nearest
from ctm.som.search.patterns import Patterns
from ctm.som.search.quick import QuickSearch

LATTICES = ["rectangular", "hexagonal"]
shapes = st.tuples(st.integers(1, 7), st.integers(1, 7))


def named(matrix):
    return ctm.WordVectors([f"w{i}" for i in range(len(matrix))], matrix)


def blobs(n, dims, seed=0, dtype=np.float32):
    rng = np.random.default_rng(seed)
    centers = rng.normal(size=(6, dims))
    return named((centers[rng.integers(6, size=n)] + rng.normal(size=(n, dims))).astype(dtype))


def spy(monkeypatch, search, method="__call__"):
    """Record whether each call of a fast search found the winners."""
    calls, original = [], getattr(search, method)

    def recorded(*arguments):
        found = original(*arguments)
        calls.append(found is not None)
        return found

    monkeypatch.setattr(search, method, recorded)
    return calls


def use_way(monkeypatch, way):
    """Make `way` look the least work at any size, and record its calls."""
    patterns, tiles = {"_by_patterns": (0, np.inf), "_by_tiles": (np.inf, -np.inf)}.get(
        way, (np.inf, np.inf)
    )
    monkeypatch.setattr(Patterns, "work", lambda *_: patterns)
    monkeypatch.setattr("ctm.som.search.quick.tile_work", lambda *_: tiles)
    return spy(monkeypatch, QuickSearch, way)


def use_cores(monkeypatch, cores):
    for name, module in list(sys.modules.items()):
        if name.startswith("ctm.") and "CORES" in vars(module):
            monkeypatch.setattr(module, "CORES", cores)


def changes_in(history):
    return tuple(np.count_nonzero(np.diff(history, axis=0), axis=1))


@given(
    shapes,
    st.sampled_from(LATTICES),
    st.sampled_from(["gaussian", "bubble"]),
    st.sampled_from([0.5, 1, 1.5, 2, 7]),
    st.integers(1, 30),
)
def test_one_epoch_matches_a_plain_loop(shape, lattice, neighborhood, radius, n):
    vectors, start = blobs(n, 4, n), np.random.default_rng(n).normal(size=(*shape, 4))
    options = {"lattice": lattice, "neighborhood": neighborhood}
    som = ctm.train_map(vectors, shape, epochs=1, radius=radius, init=start, **options)
    expected = plain.epoch(vectors.matrix, start, radius, **options)
    np.testing.assert_allclose(som.codebook, expected, atol=1e-10)


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize(("n", "dtype"), [(90, np.float32), (700, np.float32), (700, np.float64)])
def test_whole_runs_on_the_fast_path_match_a_plain_loop(monkeypatch, lattice, n, dtype):
    calls, vectors = spy(monkeypatch, QuickSearch), blobs(n, 60, dtype=dtype)
    som = ctm.train_map(vectors, (19, 24), epochs=14, radius=(12, 1), lattice=lattice)
    expected = ctm.train_map(vectors, (19, 24), epochs=0, lattice=lattice).codebook
    for radius in np.linspace(12, 1, 14):
        expected = plain.epoch(vectors.matrix, expected, radius, lattice)
    assert sum(calls) >= 5
    np.testing.assert_allclose(som.codebook, expected, atol=1e-9)


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble"])
def test_convergence_with_bounds_matches_a_plain_loop(monkeypatch, lattice, neighborhood):
    calls, vectors = use_way(monkeypatch, "_by_tiles"), blobs(1_500, 5)
    options = {"lattice": lattice, "neighborhood": neighborhood}
    start = ctm.train_map(vectors, (12, 14), epochs=6, lattice=lattice)
    assert not start.converged
    som = ctm.train_map(vectors, (12, 14), epochs=0, init=start.codebook, converge=True, **options)
    expected = start.codebook
    for _ in som.changes[:30]:
        expected = plain.epoch(vectors.matrix, expected, 1, **options)
    if neighborhood == "gaussian":
        assert som.converged and all(som.changes[:-1])
    assert len(calls) >= 5
    same = ctm.train_map(
        vectors, (12, 14), epochs=len(som.changes[:30]), radius=1, init=start.codebook, **options
    )
    np.testing.assert_allclose(same.codebook, expected, atol=1e-9)
    np.testing.assert_array_equal(som.winners, plain.winners(vectors.matrix, som.models))


def test_grimms_map_matches_the_plain_search_and_stops_when_it_cycles():
    vectors = ctm.context_vectors(ctm.datasets.grimm(), min_count=3).top(300)
    som = ctm.train_map(vectors, (50, 60), radius=(25, 1), converge=True)
    extra = len(som.changes) - 200
    assert extra < 50
    start = ctm.train_map(vectors, (50, 60), epochs=0).codebook
    history, models = plain.run(vectors.matrix, start, [*np.linspace(25, 1, 200), *[1] * extra])
    assert som.changes == changes_in(history)
    np.testing.assert_array_equal(som.winners, history[-1])
    np.testing.assert_allclose(som.models, models, atol=1e-9)
    held = [tuple(winners) for winners in history[200:]]
    assert len(set(held)) == len(held) - 1 and held[-1] in held[:-1]


def two_scales(n, dims):
    """Two far clusters, within which single precision can barely tell the models apart."""
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(n, dims))
    matrix[:, 0] += rng.choice([-100, 100], n)
    return named(matrix)


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize(
    ("n", "dims", "shape", "radius", "way"),
    [
        (150, 60, (30, 36), (15, 8), "_by_patterns"),
        (600, 60, (30, 36), (15, 8), "_by_patterns"),
        (40, 3, (12, 14), (4, 2), "_by_models"),
        (900, 3, (12, 14), (4, 2), "_by_models"),
        (4_500, 5, (12, 14), (1, 1), "_by_tiles"),
        (300, 20, (19, 23), (6, 2), "_by_tiles"),
    ],
)
def test_close_calls_go_as_in_the_plain_search_on_any_number_of_cores(
    monkeypatch, lattice, n, dims, shape, radius, way
):
    vectors, calls = two_scales(n, dims), use_way(monkeypatch, way)
    start = ctm.train_map(vectors, shape, epochs=2, radius=radius[0] + 2, lattice=lattice).codebook
    history, models = plain.run(vectors.matrix, start, np.linspace(*radius, 12), lattice)
    codebooks = []
    for cores in (1, 2, 3, 8):
        use_cores(monkeypatch, cores)
        som = ctm.train_map(vectors, shape, epochs=12, radius=radius, lattice=lattice, init=start)
        assert som.changes == changes_in(history)
        np.testing.assert_array_equal(som.winners, history[-1])
        codebooks.append(som.models)
    assert len(calls) >= 20
    np.testing.assert_allclose(codebooks[0], models, atol=1e-9)
    np.testing.assert_array_equal(codebooks[1:], codebooks[:1] * 3)


@pytest.mark.parametrize(
    ("n", "dims", "shape", "lattice"),
    [(600, 100, (31, 37), "rectangular"), (1_100, 40, (21, 41), "hexagonal")],
)
def test_a_run_that_moves_on_to_tiles_scores_few_and_matches_the_plain_search(
    monkeypatch, n, dims, shape, lattice
):
    vectors = ctm.context_vectors(ctm.datasets.grimm(), dims=dims // 2).top(n)
    scored, where = [], ctm.som.search.tiles.where

    def counted(table):
        if table.shape[1] > 48:  # Tiles by inputs.
            scored.append(table.mean())
        return where(table)

    def tile_work(lattice, n, dims, pace):
        return 0 if pace > 0.02 else np.inf  # From a radius of about 5.

    monkeypatch.setattr("ctm.som.search.tiles.where", counted)
    monkeypatch.setattr("ctm.som.search.quick.tile_work", tile_work)
    som = ctm.train_map(vectors, shape, epochs=50, radius=(6, 1), lattice=lattice)
    start = ctm.train_map(vectors, shape, epochs=0, lattice=lattice).codebook
    history, _ = plain.run(vectors.matrix, start, np.linspace(6, 1, 50), lattice)
    assert som.changes == changes_in(history)
    np.testing.assert_array_equal(som.winners, history[-1])
    assert len(scored) >= 30 and np.mean(scored) < 0.4


@pytest.mark.filterwarnings("error")
def test_tiles_bear_a_far_model_with_no_weight(monkeypatch):
    calls, vectors = use_way(monkeypatch, "_by_tiles"), blobs(200, 3)
    start = np.random.default_rng(0).normal(size=(10, 20, 3))
    start[:, 15:] = 1e25
    som = ctm.train_map(vectors, (10, 20), epochs=2, radius=1, init=start, neighborhood="bubble")
    expected = start
    for _ in range(2):
        expected = plain.epoch(vectors.matrix, expected, 1, neighborhood="bubble")
    assert len(calls) == 2 and som.codebook.max() == 1e25
    np.testing.assert_array_equal(
        som.winners, plain.winners(vectors.matrix, expected.reshape(-1, 3))
    )


@pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid value")
@pytest.mark.parametrize("size", [2, 16, 37])
def test_nearest_bears_inputs_that_overflow_single_precision(size):
    inputs, models = blobs(20, 3, dtype=np.float64).matrix.copy(), blobs(size, 3, 1).matrix
    inputs[5], inputs[-1] = 1e25, [1e60, -1e60, 0]
    np.testing.assert_array_equal(nearest(inputs, models), plain.winners(inputs, models))


def test_only_a_true_cycle_ends_a_run_early():
    outcomes = set()
    for seed in range(400):
        rng = np.random.default_rng(seed)
        # Whole numbers add up exactly, so that equal models tie here as in the plain loop.
        inputs, start = 1.0 * rng.integers(-9999, 9999, (6, 2)), rng.normal(0, 5e3, (5, 8, 2))
        options = {"radius": 1.5, "neighborhood": "bubble"}
        som = ctm.train_map(named(inputs), (5, 8), epochs=0, init=start, converge=True, **options)
        codebook, states, held = start, [], []
        while not states or (states[-1] not in states[:-1] and held[-2:-1] != held[-1:]):
            states.append(codebook.tolist())
            held.append(plain.winners(inputs, codebook.reshape(-1, 2)).tolist())
            codebook = plain.epoch(inputs, codebook, **options)
        assert som.changes == changes_in(held) and len(som.changes) < MAX_EXTRA_EPOCHS
        came_back = len(set(map(tuple, held[:-1]))) < len(held) - 1
        period = len(states) - 1 - states.index(states[-1])
        outcomes.add(("converged", came_back) if som.converged else ("cycle", period > 2))
    assert outcomes == {(end, so) for end in ("converged", "cycle") for so in (False, True)}


def test_winners_and_errors_agree_with_minisom():
    vectors = blobs(200, 8, dtype=np.float64)
    som = ctm.train_map(vectors, (6, 9), epochs=10)
    peer = MiniSom(6, 9, 8)
    peer.get_weights()[:] = som.codebook
    assert som.positions.to_numpy().tolist() == [list(peer.winner(x)) for x in vectors.matrix]
    assert som.quantization_error == pytest.approx(peer.quantization_error(vectors.matrix))
    np.testing.assert_array_equal(som.hits(), peer.activation_response(vectors.matrix))


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e4, 1e-3), (0, 1e-20), (0, 1e20)])
def test_winners_are_exact_whatever_the_units(offset, scale):
    vectors = named(blobs(300, 40, dtype=np.float64).matrix * scale + offset)
    som = ctm.train_map(vectors, (16, 20), epochs=12)
    np.testing.assert_array_equal(som.winners, plain.winners(vectors.matrix, som.models))
    reference = ctm.train_map(blobs(300, 40, dtype=np.float64), (16, 20), epochs=12)
    np.testing.assert_array_equal(som.winners, reference.winners)


def test_ties_go_to_the_lowest_node_and_near_ties_to_the_nearer():
    start = np.array([[[5.0], [1], [1], [3 + 1e-12], [3]]])
    assert ctm.train_map(
        named([[0], [2], [2.9]]), (1, 5), epochs=0, init=start
    ).winners.tolist() == [
        1,
        1,
        4,
    ]


def test_small_hexagonal_map_by_hand():
    start = np.arange(6.0).reshape(2, 3, 1)
    som = ctm.train_map(
        named([[0.1], [2.4], [4.1]]), (2, 3), epochs=0, init=start, lattice="hexagonal"
    )
    adjacent = [[1, 3], [0, 2, 3, 4], [1, 4, 5], [0, 1, 4], [1, 2, 3, 5], [2, 4]]
    gaps = [np.mean([abs(i - j) for j in others]) for i, others in enumerate(adjacent)]
    np.testing.assert_allclose(som.umatrix().ravel(), gaps)
    assert som.winners.tolist() == [0, 2, 4]
    assert som.quantization_error == pytest.approx(0.2)
    assert som.topographic_error == pytest.approx(1 / 3)


@given(shapes, st.sampled_from(LATTICES), st.integers(1, 25), st.integers(1, 6))
def test_invariants(shape, lattice, n, epochs):
    vectors = blobs(n, 3, epochs, np.float64)
    som = ctm.train_map(vectors, shape, epochs=epochs, lattice=lattice)
    assert (som.models >= vectors.matrix.min(axis=0) - 1e-9).all()
    assert (som.models <= vectors.matrix.max(axis=0) + 1e-9).all()
    assert som.hits().sum() == n and som.hits().shape == shape
    assert som.place(vectors).equals(som.positions)
    points = plain.node_positions(*shape, lattice)
    adjacent = np.isclose(np.linalg.norm(points[:, None] - points, axis=2), 1)
    gaps = np.linalg.norm(som.models[:, None] - som.models, axis=2) * adjacent
    np.testing.assert_allclose(som.umatrix().ravel(), gaps.sum(1) / np.maximum(1, adjacent.sum(1)))


@pytest.mark.parametrize("shape", [(3, 5), (5, 3)])
@pytest.mark.parametrize("dims", [6, 2_100])
def test_linear_start_spans_the_principal_axes(shape, dims):
    matrix = np.random.default_rng(0).normal(size=(60, dims)) * np.r_[90, 40, np.ones(dims - 2)]
    codebook = ctm.train_map(named(matrix), shape, epochs=0).codebook
    pca = PCA(2, svd_solver="full").fit(matrix)
    spans = pca.transform(codebook.reshape(-1, dims)) / pca.transform(matrix).std(axis=0)
    spans = np.abs(spans.reshape(*shape, 2).swapaxes(0, int(shape[0] > shape[1])))
    np.testing.assert_allclose(spans[:, :, 0], [[1, 0.5, 0, 0.5, 1]] * 3, atol=1e-6)
    np.testing.assert_allclose(spans[:, :, 1].T, [[1, 0, 1]] * 5, atol=1e-6)


@pytest.mark.parametrize(
    ("matrix", "shape", "radius"),
    [
        (np.eye(3), (10, 10), None),
        (np.eye(3), (1, 40), 0.5),
        (np.eye(3), (1, 300), (60, 0.1)),
        (np.ones((9, 40)), (20, 20), None),
        (np.zeros((2, 1)), (1, 1), None),
        (np.eye(50), (30, 30), 1e9),
    ],
)
def test_awkward_maps_stay_finite(matrix, shape, radius):
    som = ctm.train_map(named(matrix), shape, radius=radius, epochs=8)
    assert np.isfinite(som.codebook).all() and np.isfinite(som.umatrix()).all()
    assert 0 <= som.topographic_error <= 1


def test_a_model_with_no_weight_keeps_its_vector():
    start = np.arange(200.0).reshape(1, 200, 1)
    som = ctm.train_map(named([[0.2]]), (1, 200), epochs=2, radius=1, init=start)
    assert som.codebook[0, [0, 30, 199], 0].tolist() == pytest.approx([0.2, 0.2, 199])


@pytest.mark.parametrize(
    ("n", "dims", "shape", "megabytes"),
    [(5_000, 20, (200, 200), 150), (200_000, 100, (20, 20), 40)],
)
def test_memory_stays_small(monkeypatch, n, dims, shape, megabytes):
    use_cores(monkeypatch, 2)
    vectors = blobs(n, dims)
    tracemalloc.start()
    ctm.train_map(vectors, shape, epochs=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < megabytes * 1e6


def test_online_training_follows_the_classic_rule():
    x, start = np.array([1.0, 2]), np.random.default_rng(0).normal(size=(3, 4, 2))
    som = ctm.train_map(named([x]), (3, 4), epochs=2, radius=(2, 1), init=start, method="online")
    models, points = start.reshape(-1, 2), plain.node_positions(3, 4, "rectangular")
    for radius, rate in [(2, 0.5), (1, 0.25)]:
        d = np.linalg.norm(points - points[plain.winners([x], models)], axis=1)
        models = models + rate * np.exp(-(d**2) / (2 * radius**2))[:, None] * (x - models)
    np.testing.assert_allclose(som.models, models)


@pytest.mark.parametrize("offset", [0, 1e5])
def test_a_whole_online_run_agrees_with_minisom(offset):
    inputs, reports = blobs(130, 6, dtype=np.float64).matrix + offset, []
    start = np.random.default_rng(1).normal(offset, size=(7, 9, 6))
    options = {"epochs": 3, "radius": (3, 1), "init": start, "method": "online", "seed": 4}
    som = ctm.train_map(named(inputs), (7, 9), progress=lambda *at: reports.append(at), **options)
    models, rng = start, np.random.default_rng(4)
    for epoch, radius in enumerate([3, 2, 1]):
        for step, row in enumerate(rng.permutation(130), start=130 * epoch):
            peer = MiniSom(7, 9, 6, sigma=radius, learning_rate=0.5 * (1 - step / 390))
            peer.get_weights()[:] = models
            peer.update(inputs[row], peer.winner(inputs[row]), 0, 1)
            models = peer.get_weights()
    np.testing.assert_allclose(som.codebook - offset, models - offset, atol=1e-8)
    assert reports == sorted(set(reports)) and reports[-1] == (390, 390)


def test_calibration_and_hits():
    vectors = ctm.WordVectors(["a", "b"], [[1, 0.1], [0.5, 0.5]], [7, 2])
    som = ctm.train_map(vectors, (1, 3), epochs=0, init=np.array([[[0, 0], [9, 0], [0.6, 0.6]]]))
    assert som.hits(["a"]).tolist() == [[0, 0, 1]]
    assert som.hits(["a"], match="dot").tolist() == [[0, 1, 0]]
    assert som.calibrated().hits(tokens=True).tolist() == [[0, 7, 2]]
    assert som.place(vectors, match="dot")["col"].tolist() == [1, 2]
    assert som.calibrated().quantization_error == som.quantization_error
    assert som.hits([]).sum() == 0


def test_threads_leave_blas_as_they_found_it():
    vectors, before = blobs(400, 30), threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        maps = list(pool.map(lambda _: ctm.train_map(vectors, epochs=10).codebook, range(4)))
    assert all(np.array_equal(maps[0], other) for other in maps)
    assert threadpool_info() == before


def test_a_bar_shows_only_on_long_runs(monkeypatch, capsys):
    ctm.train_map(blobs(5, 2), epochs=3)
    assert not capsys.readouterr().err
    monkeypatch.setattr(ctm._util.progress, "PATIENCE", 0)
    ctm.train_map(blobs(5, 2), epochs=3)
    assert "Training the map" in capsys.readouterr().err


def test_a_notebooks_bar_is_no_error_output_and_clears_itself(monkeypatch, capsys):
    monkeypatch.setattr(type(sys.stdout), "__module__", "ipykernel.iostream")
    monkeypatch.setattr(ctm._util.progress, "PATIENCE", 0)
    with reporting("Outer"), reporting("Ending early") as report:
        report(1, 3)
    printed = capsys.readouterr()
    assert "Ending early" in printed.out and printed.out.endswith(" \r") and not printed.err
    assert "\n" not in printed.out


def test_cached_maps_are_reused_and_never_stale(monkeypatch, tmp_path):
    monkeypatch.setenv("CTM_CACHE", str(tmp_path))
    vectors, trained = blobs(30, 4), []

    def cached(vectors, **options):
        trained.clear()
        return ctm.cached_map(vectors, (4, 5), progress=lambda *_: trained.append(1), **options)

    first = cached(vectors, epochs=5)
    again = cached(vectors, epochs=5)
    assert not trained and (again.parameters, again.changes) == (first.parameters, first.changes)
    np.testing.assert_array_equal(again.codebook, first.codebook)
    for change in [
        {"epochs": 6},
        {"epochs": 5, "radius": 2},
        {"epochs": 5, "init": first.codebook},
    ]:
        assert cached(vectors, **change) and trained
    assert cached(blobs(30, 4, seed=1), epochs=5) and trained
    for file in tmp_path.rglob("*.npz"):
        file.write_bytes(file.read_bytes()[:200])
    np.testing.assert_array_equal(cached(vectors, epochs=5).codebook, first.codebook)
    monkeypatch.setattr(ctm.som.cache, "_training_code", lambda: b"another version")
    assert cached(vectors, epochs=5) and trained


def is_trained(epochs=3):
    """Ask the cache for a map, check it, and tell whether it had to be trained."""
    vectors, reports = blobs(8, 2), []
    som = ctm.cached_map(vectors, (2, 3), epochs=epochs, progress=lambda *_: reports.append(1))
    expected = ctm.train_map(vectors, (2, 3), epochs=epochs)
    assert (som.parameters, som.changes) == (expected.parameters, expected.changes)
    np.testing.assert_array_equal(som.codebook, expected.codebook)
    np.testing.assert_array_equal(som.winners, expected.winners)
    return bool(reports)


def test_any_damaged_cache_entry_is_replaced(monkeypatch, tmp_path):
    monkeypatch.setenv("CTM_CACHE", str(tmp_path))
    assert is_trained()
    [entry] = (tmp_path / "maps").iterdir()
    assert is_trained(epochs=4)
    [other] = set(entry.parent.iterdir()) - {entry}
    good = entry.read_bytes()
    np.save(tmp_path / "array.npy", np.zeros(3))
    with np.load(entry) as saved:
        np.savez(tmp_path / "shapes.npz", **{**saved, "winners": np.zeros(2, int)})
    damaged = [b"", good[:200], good[:-1], good + b"0"]
    damaged += [file.read_bytes() for file in [other, *tmp_path.glob("*.np?")]]
    damaged += [good[:i] + bytes([good[i] ^ 1]) + good[i + 1 :] for i in range(0, len(good), 29)]
    for content in damaged:
        entry.write_bytes(content)
        assert is_trained() and not is_trained()
    entry.unlink()
    (entry / "a folder").mkdir(parents=True)
    assert is_trained() and not is_trained()


@contextmanager
def ordinary_user():
    """Give up root's right to write anywhere, if we have it."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)


def test_a_read_only_cache_is_used(monkeypatch):
    with TemporaryDirectory() as folder:  # Only its owner can reach tmp_path.
        monkeypatch.setenv("CTM_CACHE", folder)
        assert is_trained() and not is_trained()
        [entry] = Path(folder, "maps").iterdir()
        for path, mode in [(entry, 0o444), (entry.parent, 0o555), (Path(folder), 0o555)]:
            path.chmod(mode)
        with ordinary_user():
            with pytest.raises(PermissionError):
                entry.open("ab")
            assert not is_trained()
            assert is_trained(epochs=4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": (100_000, 100_000)}, "too large for memory"),
        ({"shape": (1_900, 1_900)}, "too large for memory"),
        ({"shape": 5}, "rows, cols"),
        ({"shape": (0, 5)}, "rows"),
        ({"epochs": -1}, "epochs"),
        ({"radius": (3, 0)}, "above 0"),
        ({"radius": "wide"}, "radius"),
        ({"lattice": "hex"}, "'hexagonal'"),
        ({"init": np.zeros((2, 2))}, "shaped like the codebook"),
        ({"method": "online", "lattice": "hexagonal"}, "method='batch'"),
    ],
)
def test_bad_settings_name_their_cause(options, message):
    with pytest.raises(ValueError, match=message):
        ctm.train_map(blobs(5, 2), **options)
