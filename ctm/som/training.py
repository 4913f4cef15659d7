"""Train a map: check the settings, choose a start, and run the batch or the online rule."""

from dataclasses import asdict

import numpy as np

from ctm._util import Report, blocks, reporting, serial_blas
from ctm._util.checks import expect, one_of, whole_number, yes_or_no
from ctm.som.batch import Batch
from ctm.som.lattice import Lattice
from ctm.som.online import train_online
from ctm.som.search.exact import nearest
from ctm.som.start import linear_start, random_start
from ctm.som.wordmap import Training, WordMap
from ctm.vectors import WordVectors

MAX_NUMBERS = 100_000_000  # In the codebook. Training holds about four copies: 3 GB.
MAX_EPOCHS = 1_000_000
LEARNING_RATE = 0.5


def train_map(
    vectors: WordVectors,
    shape: tuple[int, int] | None = None,
    *,
    epochs: int = 200,
    radius: float | tuple[float, float] | None = None,
    lattice: str = "rectangular",
    neighborhood: str = "gaussian",
    init: str | np.ndarray = "linear",
    method: str = "batch",
    converge: bool = False,
    seed: int = 0,
    progress: bool | Report = True,
) -> WordMap:
    """Lay word vectors out on a self-organizing map.

    Each batch epoch finds every input's nearest model, then sets each model to the
    neighborhood-weighted mean of the inputs. A model with no weight keeps its vector.

    Parameters
    ----------
    vectors : WordVectors
    shape : (rows, cols), optional
        Chosen from the number of words if left out.
    epochs : int, default 200
        Passes through the words. 0 returns the start.
    radius : (first, last) or float, optional
        The neighborhood's radius in nodes, falling linearly; by default (rows + cols) / 4 to 1.
    lattice : "rectangular" or "hexagonal"
    neighborhood : "gaussian" or "bubble"
        exp(-d² / 2r²), or the disc d ≤ r.
    init : "linear", "random" or array shaped like the codebook
    method : "batch" or "online"
        Online is the one-word-at-a-time rule, for rectangular Gaussian maps.
    converge : bool, default False
        Go on at the last radius until no winner changes, for at most 500 more epochs. If a few
        words start to swap places in a cycle, training stops there, as the map's `outcome` says.
    seed : int, default 0
        Chooses a random start, and the order of online training.
    progress : bool or function, default True
        Show a bar on long runs, or call ``progress(done, total)``.
    """
    expect(vectors, WordVectors, "vectors from ctm.context_vectors or ctm.WordVectors")
    inputs = vectors.matrix
    grid = _lattice(shape, lattice, inputs)
    first, last = checked_radius((max(1, sum(grid.shape) / 4), 1) if radius is None else radius)
    epochs, seed = whole_number("epochs", epochs, 0, MAX_EPOCHS), whole_number("seed", seed, 0)
    radii = np.linspace(first, last, epochs).tolist()
    one_of("neighborhood", neighborhood, ["gaussian", "bubble"])
    converge = yes_or_no("converge", converge)
    online = one_of("method", method, ["batch", "online"]) == "online"
    if online and (grid.hexagonal or neighborhood == "bubble" or converge):
        raise ValueError(
            "Online training is for rectangular Gaussian maps, without converge. "
            "Use method='batch' for the others."
        )

    changes: list[int] = []
    unit = "word" if online else "epoch"
    with serial_blas(), reporting("Training the map", progress, unit) as report:
        models, winners = _start(inputs, grid, init, seed)
        if online:
            models = train_online(inputs, models, grid, radii, LEARNING_RATE, seed, report)
            winners = nearest(inputs, models)
        else:
            batch = Batch(inputs, models, winners, grid)
            batch.train(radii, neighborhood, last if converge else None, report)
            models, winners, changes = batch.models, batch.winners, batch.changes
    start = init if isinstance(init, str) else "given codebook"
    rule = neighborhood, start, method, converge, seed
    parameters = asdict(Training(grid.shape, epochs, (first, last), lattice, *rule))
    del parameters["match"]
    codebook = models.reshape(*grid.shape, -1)
    return WordMap(vectors, codebook, grid, winners, parameters, tuple(changes))


def shape_for(words: int, shape: tuple[int, int] | None = None) -> tuple[int, int]:
    """Check `shape`, or give ten nodes to a word, in the paper's proportions up to 50 × 60."""
    if shape is None:
        rows = min(50, max(3, round(np.sqrt(words * 10 / 1.2))))
        return rows, round(rows * 1.2)
    if np.shape(shape) != (2,):
        raise ValueError(f"shape must be (rows, cols), such as (50, 60), not {shape!r}.")
    return Lattice(*shape).shape


def _lattice(shape: tuple[int, int] | None, kind: str, inputs: np.ndarray) -> Lattice:
    lattice, dims = Lattice(*shape_for(len(inputs), shape), kind), inputs.shape[1]
    if lattice.size * max(dims, 100) > MAX_NUMBERS:
        raise ValueError(
            f"A {lattice.rows:,} × {lattice.cols:,} map of {dims:,} dimensions is too large for "
            f"memory. Choose a shape with at most {MAX_NUMBERS // max(dims, 100):,} nodes."
        )
    return lattice


def checked_radius(radius: float | tuple[float, float]) -> tuple[float, float]:
    """Give the first and the last radius, as plain numbers."""
    ends = np.ravel(radius)
    numbers = ends.dtype.kind in "iuf" and len(ends) in (1, 2)
    if not numbers or not (np.isfinite(ends) & (ends > 0)).all():
        raise ValueError(f"radius must be (first, last), both above 0, as in (25, 1): {radius!r}.")
    first, last = (int(end) if end == int(end) else float(end) for end in ends[[0, -1]])
    return first, last


def _start(
    inputs: np.ndarray, lattice: Lattice, init: str | np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Make the first models, and find the inputs' winners among them."""
    if isinstance(init, WordMap):
        raise ValueError("To go on from a map, pass its codebook: init=som.codebook.")
    if not isinstance(init, str):
        models, shape = np.array(init, np.float64, order="C"), (*lattice.shape, inputs.shape[1])
        if models.shape != shape or not np.isfinite(models).all():
            raise ValueError(
                f"init must be finite numbers shaped like the codebook, {shape}; "
                f"this one is shaped {models.shape}."
            )
        models = models.reshape(lattice.size, -1)
    elif one_of("init", init, ["linear", "random"]) == "random":
        models = random_start(inputs, lattice, seed)
    else:
        mean, axes, coordinates = linear_start(inputs, lattice)
        # The models lie in a plane, so an input's shadow on it has the same winner.
        shadows = np.vstack([(inputs[part] - mean) @ axes.T for part in blocks(len(inputs), 256)])
        return mean + coordinates @ axes, nearest(shadows, coordinates)
    return models, nearest(inputs, models)
