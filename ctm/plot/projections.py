"""Three other pictures of the same vectors, to check a map against: PCA, MDS and a dendrogram."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from ctm._util import expect, serial_blas
from ctm.classes import Classes
from ctm.plot.colors import MUTED
from ctm.plot.layout.page import Page, axis, entry, scatter, strokes, swatches
from ctm.plot.layout.text import line_height, text_width
from ctm.plot.layout.view import View
from ctm.plot.words import Glosses, classes_note, hover_texts, label_traces, place, word_table
from ctm.recipe import provenance
from ctm.vectors import WordVectors

MOST_WORDS = {"pca": 10_000, "mds": 2_000, "dendrogram": 2_000}


def pca(
    vectors: WordVectors,
    classes: Classes | None = None,
    *,
    glosses: Glosses | None = None,
    title: str | None = None,
) -> go.Figure:
    """Draw the words along the two directions in which their vectors vary most.

    The options are those of `word_map`.
    """
    points, shares = _components(_matrix(vectors, "pca"))
    names = [f"principal component {i} ({s:.1%} of the variance)" for i, s in enumerate(shares, 1)]
    return _cloud(vectors, points, names, "Principal components.", classes, glosses, title)


def mds(
    vectors: WordVectors,
    classes: Classes | None = None,
    *,
    glosses: Glosses | None = None,
    title: str | None = None,
) -> go.Figure:
    """Draw the words at distances as like those of their vectors as a plane allows.

    This is metric multidimensional scaling, started from the principal components.

    The options are those of `word_map`.
    """
    points, stress = _scaling(_matrix(vectors, "mds"))
    method = f"Metric multidimensional scaling of Euclidean distances; stress {stress:.2f}."
    return _cloud(vectors, points, ["dimension 1", "dimension 2"], method, classes, glosses, title)


def dendrogram(
    vectors: WordVectors,
    classes: Classes | None = None,
    *,
    glosses: Glosses | None = None,
    title: str | None = None,
) -> go.Figure:
    """Draw the tree of Ward's hierarchical clustering. A long tree continues in further columns.

    The options are those of `word_map`.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage

    tree = linkage(_matrix(vectors, "dendrogram"), "ward")
    order = leaves_list(tree)
    table, colors = word_table(vectors, np.zeros((len(order), 2)), classes, glosses)
    table = table.iloc[order]
    texts, columns = table["label"].tolist(), min(5, -(-len(order) // 45))
    rows, line = -(-len(order) // columns), np.ceil(11 * line_height(texts))
    caption = f"{provenance(vectors)} Ward's clustering: like words join further left."
    caption += " The tree runs down each column and on into the next." * (columns > 1)
    page = Page(title, f"{caption} {classes_note(classes, vectors.words)}", colors, below=46)

    pitch, widths = page.plot_width / columns, np.array([text_width(text, 11) for text in texts])
    indent = min(widths.max() + 6, 0.7 * pitch)
    scale = (pitch - indent - 14) / np.sqrt(tree[-1, 2])
    branches, pieces = _branches(tree, order), []
    for column in range(columns):
        part = branches - [0, column * rows]
        part = part[(part[:, :, 1].max(axis=1) > 0) & (part[:, :, 1].min(axis=1) < rows)]
        x = np.sqrt(part[..., 0]) * scale + column * pitch + indent
        y = part[..., 1].clip(-1, rows + 1) * line
        pieces.append(np.stack([x, y], axis=-1).round(1))
    across, down = np.divmod(np.arange(len(order)), rows)
    table = table.assign(x=(across * pitch + indent - 3).round(1), y=(down + 0.5) * line)
    traces = [
        strokes(np.concatenate(pieces), line={"color": MUTED, "width": 0.8}),
        *(trace | {"textposition": "middle left"} for trace in label_traces(table, colors, 11)),
        *swatches(colors),
    ]
    ticks = [float(f"{share * tree[-1, 2]:.1g}") for share in (0, 0.15, 0.7)]
    xaxis = axis(
        "distance at which groups join (square-root scale)",
        range=[0, page.plot_width],
        tickvals=[c * pitch + indent + t**0.5 * scale for c in range(columns) for t in ticks],
        ticktext=[f"{tick:g}" for tick in ticks] * columns,
        showgrid=False,
    )
    yaxis = {"range": [rows * line, 0], "visible": False}
    return page.figure(traces, rows * line, xaxis=xaxis, yaxis=yaxis)


def _matrix(vectors: WordVectors, figure: str) -> np.ndarray:
    expect(vectors, WordVectors, "vectors from ctm.context_vectors (or a map's .vectors)")
    if len(vectors) > MOST_WORDS[figure]:
        raise ValueError(
            f"{figure} can show at most {MOST_WORDS[figure]:,} words, not {len(vectors):,}. "
            "Keep the commonest, as in vectors.top(300)."
        )
    if not np.ptp(vectors.matrix, axis=0).any():
        raise ValueError(f"{figure} needs at least two different vectors. Give it more words.")
    return vectors.matrix.astype(np.float64)


def _components(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the first two principal components, and their shares of the variance."""
    from sklearn.decomposition import PCA

    model = PCA(2, random_state=0)
    padded = np.pad(matrix, [(0, 0), (0, max(0, 2 - matrix.shape[1]))])
    return model.fit_transform(padded), model.explained_variance_ratio_


def _scaling(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """Find points in a plane whose distances fit the rows' best, and the stress that remains."""
    from scipy.optimize import minimize
    from scipy.spatial.distance import pdist, squareform

    distances = pdist(matrix)
    unit = distances.mean()  # The search's steps and limits then suit vectors of any length.
    distances /= unit

    def misfit(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(-1, 2)
        apart = pdist(points)
        excess = apart - distances
        pulls = squareform(excess / np.maximum(apart, 1e-9))
        return excess @ excess, 2 * (pulls.sum(axis=1)[:, None] * points - pulls @ points).ravel()

    start = _components(matrix)[0].ravel() / unit
    with serial_blas():
        best = minimize(misfit, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return best.x.reshape(-1, 2) * unit, np.sqrt(best.fun) / np.linalg.norm(distances)


def _branches(tree: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Trace each join as four corners, given as (distance, place among the leaves)."""
    tips = [(0.0, place + 0.5) for place in np.argsort(order)]
    branches = []
    for first, second, distance, _ in tree:
        one, other = tips[int(first)], tips[int(second)]
        branches.append([one, (distance, one[1]), (distance, other[1]), other])
        tips.append((distance, (one[1] + other[1]) / 2))
    return np.array(branches)


def _cloud(
    vectors: WordVectors,
    points: np.ndarray,
    names: Sequence[str],
    method: str,
    classes: Classes | None,
    glosses: Glosses | None,
    title: str | None,
) -> go.Figure:
    """Draw a dot for each word, with its label beside it."""
    page = Page(title, "", left=60, below=46)
    margin = 0.05 * np.maximum(np.ptp(points, axis=0), 0.01 * np.ptp(points))
    (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
    view = View((left, right, top, bottom), page.plot_width, 700)
    table, colors = word_table(vectors, view.from_pixels(view.to_pixels(points)), classes, glosses)
    table = table.sort_values(["first", "frequency"], ascending=False, kind="stable")
    table["hover"] = hover_texts(table)
    shown, size, traces = place(table, view, dots=True)
    for name, color in colors.items():
        own, marker = table[table["kind"] == name], {"color": color, "size": 4, "opacity": 0.6}
        dots = scatter(own[["x", "y"]].to_numpy(), "markers", marker=marker, **entry(name))
        traces.append(dots | {"hovertext": own["hover"].tolist(), "hoverinfo": "text"})
    traces += [*label_traces(shown, colors, size), *swatches(colors)]
    hidden = len(table) - len(shown)
    caption = f"{provenance(vectors)} {method} {classes_note(classes, vectors.words)}".strip()
    caption += f" {hidden:,} labels are hidden for lack of room (hover to see)." * bool(hidden)
    xaxis = axis(names[0], range=[left, right], showgrid=False, mirror=True)
    yaxis = axis(names[1], range=[bottom, top], showgrid=False, mirror=True)
    page = replace(page, caption=caption, legend=colors)
    return page.figure(traces, view.height, xaxis=xaxis, yaxis=yaxis)
