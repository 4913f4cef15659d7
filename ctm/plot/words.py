"""Words as they are drawn: their labels, colors and hover text."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ctm._util import counted, one_of, some_names
from ctm.classes import UNCLASSED, Classes, classes_of, corrections_to, source_of
from ctm.corpus import lookup
from ctm.plot.colors import INK, class_colors
from ctm.plot.layout.page import Trace, entry, scatter, strokes
from ctm.plot.layout.placement import box_outlines, clear_of, place_labels
from ctm.plot.layout.text import literal, shortened, text_width
from ctm.plot.layout.view import View
from ctm.som import Map, WordMap
from ctm.vectors import WordVectors

MOST_CLASSES = 60
NEARLY_ALL = 0.75  # Where a smaller share of the words has a class, those words stand out.
LIST_WIDTH = 36  # Of a line of words in hover text, in font sizes.
HIGHLIGHT = "#ffef9e"

Glosses: TypeAlias = pd.DataFrame | pd.Series | Mapping[str, str]


def classed(labels: pd.Series, classes: Classes | str) -> tuple[pd.Series, dict[Hashable, str]]:
    """Complete the `labels` that were taken from `classes`, and give each of them a color."""
    labels = labels.fillna(UNCLASSED)
    present = set(labels.unique())
    if len(present) > MOST_CLASSES:
        raise ValueError(
            f"These words have {len(present):,} classes, and a figure can tell at most "
            f"{MOST_CLASSES} apart. Merge some, or check that each word is mapped to its class."
        )
    # Classes that are absent keep their colors, so that two maps agree.
    every = classes.dropna().unique() if isinstance(classes, pd.Series) else []
    every = classes.values() if isinstance(classes, Mapping) else every
    if isinstance(every, pd.Categorical):
        every = every.categories
    colors = class_colors({name for name in every if pd.notna(name)} | present)
    return labels, {name: color for name, color in colors.items() if name in present}


def classes_note(classes: Classes | str | None, words: Iterable[str] | None = None) -> str:
    """Tell a caption which classes differ from their source's, among `words` or all."""
    if not isinstance(classes, pd.Series) or source_of(classes) is None:
        return ""
    changes = corrections_to(classes, classes.index.unique() if words is None else words)
    by_class: dict[str, list[str]] = {}
    for word, name in changes.items():
        by_class.setdefault(shortened(UNCLASSED if name is None else name), []).append(word)
    parts = [f"{some_names(some)} as ‘{name}’" for name, some in by_class.items()]
    listed = "; ".join(parts[:3]) + "; and others" * (len(parts) > 3)
    return f"Reclassed: {counted(len(changes), 'word')} ({listed})." * bool(changes)


def reclassed(som: Map, classes: Classes | str | None) -> str:
    """Tell the same of the words of a map."""
    return classes_note(classes, som.words if isinstance(som, WordMap) else None)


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
    rows = lookup(table.index).rows(words)
    table = table.reset_index(drop=True).reindex(rows, columns=["pinyin", "english", "meaning"])
    return table.astype(object).fillna("").astype(str).set_axis(list(words))


def glossed(table: pd.DataFrame) -> list[str]:
    """Write each `word` of a table for a list, with its `english` if it has any."""
    pairs = zip(table["word"].tolist(), table["english"].tolist(), strict=True)
    return [f"{word} ‘{shortened(gloss, 22)}’" if gloss else word for word, gloss in pairs]


def word_table(
    vectors: WordVectors,
    points: np.ndarray,
    classes: Classes | None,
    glosses: Glosses | None = None,
    labels: str = "words",
) -> tuple[pd.DataFrame, dict[Hashable, str]]:
    """Tabulate each word's point and what a figure says of it, and give the classes' colors."""
    frequencies = vectors.frequencies * vectors.have_frequencies
    if classes is None:
        return label_table(frequencies, points, "", glosses, labels), {"": INK}
    kinds, colors = classed(classes_of(vectors.words, classes), classes)
    return label_table(frequencies, points, kinds.to_numpy(), glosses, labels), colors


def label_table(
    frequencies: pd.Series,
    points: np.ndarray,
    kinds: np.ndarray | str,
    glosses: Glosses | None,
    labels: str,
) -> pd.DataFrame:
    """Make that table. Where only some words have a class, they are `first` for a label."""
    if one_of("labels", labels, ["words", "english"]) == "english" and glosses is None:
        raise ValueError("English labels need glosses. Add glosses=ctm.datasets.chinese_glosses().")
    table = glossary(frequencies.index.tolist(), glosses).reset_index(names="word")
    table["frequency"] = frequencies.to_numpy()
    english = (table["english"] != "") & (labels == "english")
    table["label"] = table["english"].where(english, table["word"]).map(shortened)
    table["x"], table["y"], table["marked"], table["first"] = *points.T, False, False
    known = np.asarray(kinds != UNCLASSED)
    return table.assign(kind=kinds, first=known & (known.mean() < NEARLY_ALL))


def in_english(words: Sequence[str], glosses: Glosses | None) -> list[str]:
    """Write each word for a list, with its gloss if it has one."""
    return list(words) if glosses is None else glossed(glossary(words, glosses).assign(word=words))


def hover_texts(table: pd.DataFrame) -> list[str]:
    """Describe each word: its gloss, class and frequency."""
    texts = []
    for row in table.itertuples():
        facts = [row.kind, counted(row.frequency, "occurrence") if row.frequency else ""]
        lines = [
            f"<b>{literal(shortened(row.word, 60))}</b> {literal(row.pinyin)}".strip(),
            literal(shortened(row.meaning or row.english, 70)),
            " · ".join(literal(fact) for fact in facts if fact != ""),
        ]
        texts.append("<br>".join(filter(None, lines)))
    return texts


def listing(words: Sequence[str], most: int, total: int | None = None) -> str:
    """List the first `most` words for hover text, and count the rest of them, or of a `total`."""
    lines, used, more = [], np.inf, (total or len(words)) - most
    for word in map(shortened, words[:most]):
        width = text_width(f"{word}, ")
        if used + width > LIST_WIDTH:
            lines.append(literal(word))
            used = width
        else:
            lines[-1] += f", {literal(word)}"
            used += width
    return "<br>".join(lines) + (f" and {more:,} more" if more > 0 else "")


def listings(som: Map, rows: np.ndarray, most: int, glosses: Glosses | None) -> dict[int, str]:
    """List the `most` commonest words of some rows on each node, and count the rest."""
    table = som.tally(rows)
    sizes, shown = table["node"].value_counts().to_dict(), table.groupby("node").head(most)
    found = by_node(shown["node"].to_numpy(), in_english(shown["word"].tolist(), glosses))
    return {node: listing(words, most, sizes[node]) for node, words in found.items()}


def place(table: pd.DataFrame, view: View, **options: Any) -> tuple[pd.DataFrame, int, list[Trace]]:
    """Move the words of `table` from their `x` and `y` to where their labels fit.

    Gives the rows that found room, their font size, and two traces to draw behind them: a tie to
    its point for each label that moved far, broken where it would cross another, and a highlight
    for each that is marked.
    """
    pixels, marked = view.to_pixels(table[["x", "y"]].to_numpy()), table["marked"].to_numpy()
    options |= {"bold": marked, "first": table["first"].to_numpy()}
    placed = place_labels(table["label"].tolist(), pixels, view.size, **options)
    shown = table.iloc[placed.shown].copy()
    shown[["x", "y"]] = view.from_pixels(placed.centers)
    pixels, marked, half = pixels[placed.shown], marked[placed.shown], placed.boxes / 2
    edge = np.clip(pixels, placed.centers - half + 1, placed.centers + half - 1)
    far = np.hypot(*(edge - pixels).T) > placed.slack
    ties = view.from_pixels(clear_of(np.stack([pixels[far], edge[far]], axis=1), placed))
    boxes = view.from_pixels(box_outlines(placed)[marked])
    behind = [
        strokes(ties, line={"color": "rgba(90,96,106,0.28)", "width": 0.7}),
        strokes(boxes, fill="toself", fillcolor=HIGHLIGHT, line={"color": "#c99700", "width": 1}),
    ]
    return shown, placed.size, behind


def label_traces(table: pd.DataFrame, colors: Mapping[Hashable, str], size: int) -> list[Trace]:
    """Write each word of `table` at its `x` and `y`, in a text trace per class."""
    xy, kinds = table[["x", "y"]].to_numpy(), table["kind"].to_numpy(object)
    texts = np.array([literal(label) for label in table["label"].tolist()], object)
    hover = np.array(table["hover"] if "hover" in table else hover_texts(table), object)
    marked, traces = table["marked"].to_numpy(), []
    for name, color in colors.items():
        own = kinds == name
        font: dict[str, Any] = {"color": color, "size": size}
        if marked[own].any():
            font["weight"] = np.where(marked[own], 700, 400).tolist()
        trace = scatter(xy[own], "text", text=texts[own].tolist(), textfont=font, **entry(name))
        trace["customdata"] = table.index[own].tolist()  # Tells a widget which word was clicked.
        traces.append(trace | {"hovertext": hover[own].tolist(), "hoverinfo": "text"})
    return traces


def by_node(nodes: np.ndarray, words: Iterable[str]) -> dict[int, list[str]]:
    """Gather words by their nodes, in the order given."""
    found: dict[int, list[str]] = {}
    for node, word in zip(nodes.tolist(), words, strict=True):
        found.setdefault(node, []).append(word)
    return found
