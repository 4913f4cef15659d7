"""Words as they are drawn: their labels, colors and hover text."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ctm._util.checks import one_of
from ctm.analysis import Classes, classes_of
from ctm.plot.colors import INK, UNCLASSED, class_colors
from ctm.plot.layout.page import Trace, legend_name
from ctm.plot.layout.placement import Placement
from ctm.plot.layout.text import counted, literal, shortened
from ctm.plot.layout.view import View
from ctm.vectors.wordvectors import WordVectors

MOST_CLASSES = 60
HIGHLIGHT = "#ffef9e"

Glosses: TypeAlias = pd.DataFrame | pd.Series | Mapping[str, str]


def classed(words: Iterable[str], classes: Classes) -> tuple[pd.Series, dict[Hashable, str]]:
    """Give the class of each word, and the color of each class among them."""
    labels = classes_of(words, classes).fillna(UNCLASSED)
    present = set(labels.unique())
    if len(present) > MOST_CLASSES:
        raise ValueError(
            f"These words have {len(present):,} classes, and a figure can tell at most "
            f"{MOST_CLASSES} apart. Merge some, or check that each word is mapped to its class."
        )
    # Classes that are absent keep their colors, so that two maps agree.
    every = classes.dropna().unique() if isinstance(classes, pd.Series) else classes.values()
    colors = class_colors({name for name in every if pd.notna(name)} | present)
    return labels, {name: color for name, color in colors.items() if name in present}


def glossary(words: Sequence[str], glosses: Glosses | None) -> pd.DataFrame:
    """Look up `pinyin`, `english` and `meaning` for each word, blank where there is none."""
    if glosses is None or isinstance(glosses, Mapping | pd.Series):
        table = pd.DataFrame({"english": pd.Series(glosses, dtype=object)})
    elif isinstance(glosses, pd.DataFrame) and {"pinyin", "english"} & set(glosses):
        table = glosses
    else:
        raise ValueError(
            "glosses must map words to glosses, or be a table by word with a column named "
            "'english' or 'pinyin', as from ctm.datasets.chinese_glosses()."
        )
    if not table.index.is_unique:
        table = table[~table.index.duplicated()]
    table = table.reindex(index=words, columns=["pinyin", "english", "meaning"])
    return table.astype(object).fillna("").astype(str)


def word_table(
    vectors: WordVectors,
    classes: Classes | None,
    glosses: Glosses | None = None,
    labels: str = "words",
) -> tuple[pd.DataFrame, dict[Hashable, str]]:
    """Tabulate what a figure says of each word, a row each, and give the classes' colors."""
    if one_of("labels", labels, ["words", "english"]) == "english" and glosses is None:
        raise ValueError("English labels need glosses. Add glosses=ctm.datasets.chinese_glosses().")
    table = glossary(vectors.words, glosses).reset_index(names="word")
    table["frequency"] = vectors.frequencies.to_numpy()
    english = (table["english"] != "") & (labels == "english")
    table["label"] = table["english"].where(english, table["word"])
    table["marked"] = False
    if classes is None:
        return table.assign(kind=""), {}
    kinds, colors = classed(vectors.words, classes)
    return table.assign(kind=kinds.to_numpy()), colors


def label_texts(table: pd.DataFrame) -> list[str]:
    """List the labels as they will be drawn."""
    return [shortened(label) for label in table["label"].tolist()]


def hover_texts(table: pd.DataFrame) -> list[str]:
    """Describe each word: its gloss, class and frequency."""
    texts = []
    for row in table.itertuples():
        facts = [row.kind, counted(row.frequency, "occurrence")]
        lines = [
            f"<b>{literal(shortened(row.word, 60))}</b> {literal(row.pinyin)}".strip(),
            literal(shortened(row.meaning or row.english, 70)),
            " · ".join(literal(fact) for fact in facts if fact != ""),
        ]
        texts.append("<br>".join(filter(None, lines)))
    return texts


def listing(words: Sequence[str], most: int, per_line: int = 8) -> str:
    """List the first `most` words for hover text, and count the rest."""
    few = [literal(shortened(word)) for word in words[:most]]
    lines = [", ".join(few[i : i + per_line]) for i in range(0, len(few), per_line)]
    return "<br>".join(lines) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def label_traces(
    table: pd.DataFrame,
    colors: Mapping[Hashable, str],
    placed: Placement,
    view: View,
    hover: Sequence[str] | None = None,
) -> list[Trace]:
    """Make a text trace per class. `table` and `hover` have a row for each label that is shown."""
    xy = view.from_pixels(placed.centers)
    texts = np.array([literal(text) for text in label_texts(table)], object)
    hovers = np.array(hover_texts(table) if hover is None else hover, object)
    marked, kinds = table["marked"].to_numpy(), table["kind"].to_numpy(object)
    traces = []
    for name, color in (colors or {"": INK}).items():
        own = kinds == name
        font: dict[str, Any] = {"color": color, "size": placed.size}
        if marked[own].any():
            font["weight"] = np.where(marked[own], 700, 400).tolist()
        trace = scatter(xy[own], "text", text=texts[own].tolist(), textfont=font)
        trace |= {"hovertext": hovers[own].tolist(), "hoverinfo": "text"}
        trace["customdata"] = table.index[own].tolist()  # Tells a widget which word was clicked.
        traces.append(trace | {"name": legend_name(name), "legendgroup": legend_name(name)})
    return traces


def guides(points: np.ndarray, placed: Placement, view: View, marked: np.ndarray) -> list[Trace]:
    """Tie each label that had to move away to its point, and highlight the marked ones."""
    pixels, half = view.to_pixels(points), placed.boxes / 2
    edge = np.clip(pixels, placed.centers - half + 1, placed.centers + half - 1)
    far = np.hypot(*(edge - pixels).T) > placed.slack
    ties = view.from_pixels(np.stack([pixels[far], edge[far]], axis=1))
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    boxes = view.from_pixels(placed.centers[marked, None] + half[marked, None] * corners)
    return [
        strokes(ties, line={"color": "rgba(90,96,106,0.28)", "width": 0.7}),
        strokes(boxes, fill="toself", fillcolor=HIGHLIGHT, line={"color": "#c99700", "width": 1}),
    ]


def scatter(xy: np.ndarray, mode: str, **style: Any) -> Trace:
    """Make a trace of points, by default with no hover text and no legend entry."""
    x, y = np.where(np.isnan(xy), np.array(None), xy).T.tolist()
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "x": x, "y": y, "mode": mode, **quiet, **style}


def strokes(paths: np.ndarray, mode: str = "lines", **style: Any) -> Trace:
    """Make one trace of many separate paths, shaped (paths, points, 2)."""
    breaks = np.full((len(paths), 1, 2), np.nan)
    return scatter(np.concatenate([paths, breaks], axis=1).reshape(-1, 2), mode, **style)


def by_node(nodes: np.ndarray, words: Iterable[str]) -> dict[int, list[str]]:
    """Gather words by their nodes, in the order given."""
    found: dict[int, list[str]] = {}
    for node, word in zip(nodes.tolist(), words, strict=True):
        found.setdefault(node, []).append(word)
    return found
