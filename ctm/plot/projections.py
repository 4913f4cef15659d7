"""Three other pictures of the same vectors, to check a map against: PCA, MDS and a dendrogram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ctm.analysis import Classes
from ctm.plot.colors import INK, MUTED
from ctm.plot.layout.page import Page, expect, legend_name, provenance, swatches
from ctm.plot.layout.placement import Placement, place_labels
from ctm.plot.layout.text import line_height, text_width
from ctm.plot.layout.view import View
from ctm.plot.words import (
    Glosses,
    guides,
    hover_texts,
    label_texts,
    label_traces,
    scatter,
    strokes,
    word_table,
)
from ctm.vectors.wordvectors import WordVectors

MOST_WORDS = {"pca": 10_000, "mds": 2_000, "dendrogram": 2_000}


def pca(
    vectors: WordVectors,
    classes: Classes | None = None,
    *,
    glosses: Glosses | None = None,
    title: str | None = None,
) -> go.Figure:
    """Draw the words along the two directions in which their vectors vary most.

    Parameters
    ----------
    vectors : WordVectors
    classes, glosses, title
        As for `word_map`.

    Returns
    -------
    plotly.graph_objects.Figure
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

    Parameters
    ----------
    vectors : WordVectors
    classes, glosses, title
        As for `word_map`.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    from scipy.spatial.distance import pdist, squareform
    from sklearn.manifold import smacof

    matrix = _matrix(vectors, "mds")
    distances = pdist(matrix)
    points = smacof(squareform(distances), init=_components(matrix)[0], n_init=1, eps=1e-6)[0]
    stress = np.linalg.norm(pdist(points) - distances) / np.linalg.norm(distances)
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

    Parameters
    ----------
    vectors : WordVectors
    classes, glosses, title
        As for `word_map`.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    from scipy.cluster.hierarchy import leaves_list, linkage

    tree = linkage(_matrix(vectors, "dendrogram"), "ward")
    table, colors = word_table(vectors, classes, glosses)
    order = leaves_list(tree)
    table = table.iloc[order]
    texts, columns = label_texts(table), min(5, -(-len(order) // 45))
    rows, line = -(-len(order) // columns), np.ceil(11 * line_height(texts))
    caption = f"{provenance(vectors)} Ward's clustering: like words join further left."
    caption += " The tree runs down each column and on into the next." * (columns > 1)
    page = Page(title, caption, list(colors), below=40)
    view = View((0, page.plot_width, 0, rows * line), page.plot_width, rows * line)

    pitch, widths = view.width / columns, np.array([text_width(text, 11) for text in texts])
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
    ends = np.c_[across * pitch + indent - 3, (down + 0.5) * line]
    labels = label_traces(table, colors, Placement(order, ends, ends * 0, 11), view)
    traces = [
        strokes(np.concatenate(pieces), line={"color": MUTED, "width": 0.8}),
        *(trace | {"textposition": "middle left"} for trace in labels),
        *swatches(colors),
    ]
    ticks = [float(f"{share * tree[-1, 2]:.1g}") for share in (0, 0.15, 0.7)]
    xaxis = {
        "range": [0, view.width],
        "tickvals": [c * pitch + indent + t**0.5 * scale for c in range(columns) for t in ticks],
        "ticktext": [f"{tick:g}" for tick in ticks] * columns,
        "ticks": "outside",
        "showgrid": False,
        "title": {
            "text": "distance at which groups join (square-root scale)",
            "standoff": 4,
            "font": {"size": 12},
        },
    }
    yaxis = {"range": [view.height, 0], "visible": False}
    return page.figure(traces, view.height, xaxis=xaxis, yaxis=yaxis)


def _matrix(vectors: WordVectors, figure: str) -> np.ndarray:
    expect(vectors, WordVectors, "ctm.context_vectors (or a map's .vectors)")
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
    table, colors = word_table(vectors, classes, glosses)
    table = table.sort_values("frequency", ascending=False, kind="stable")
    points = points[table.index]
    room: dict[str, Any] = {"legend": list(colors), "left": 54, "below": 42}
    margin = 0.05 * np.maximum(np.ptp(points, axis=0), 0.01 * np.ptp(points))
    (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
    view = View((left, right, top, bottom), Page(title, "", **room).plot_width, 700)
    pixels = view.to_pixels(points)
    placed = place_labels(label_texts(table), pixels, (view.width, view.height), dots=True)
    shown, hover = table.iloc[placed.shown], np.array(hover_texts(table), object)
    traces = guides(points[placed.shown], placed, view, shown["marked"].to_numpy())
    for name, color in (colors or {"": INK}).items():
        own = table["kind"].to_numpy(object) == name
        marker = {"color": color, "size": 4, "opacity": 0.6}
        dots = scatter(view.from_pixels(pixels[own]), "markers", marker=marker, hoverinfo="text")
        traces.append(dots | {"hovertext": hover[own].tolist(), "legendgroup": legend_name(name)})
    traces += [*label_traces(shown, colors, placed, view), *swatches(colors)]
    hidden = len(table) - len(shown)
    caption = f"{provenance(vectors)} {method}"
    caption += f" {hidden:,} labels are hidden for lack of room (hover to see)." * bool(hidden)
    frame = {"showgrid": False, "showline": True, "mirror": True, "ticks": "outside"}
    xaxis, yaxis = (
        {**frame, "range": ends, "title": {"text": name, "standoff": 6, "font": {"size": 12}}}
        for name, ends in zip(names, [[left, right], [bottom, top]], strict=True)
    )
    return Page(title, caption, **room).figure(traces, view.height, xaxis=xaxis, yaxis=yaxis)
