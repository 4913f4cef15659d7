"""The text beside a figure, as HTML: a score, all about a word or a set, and how sets cluster."""

from collections.abc import Collection, Hashable, Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import counted
from ctm.analysis import clustering, explain, knn_accuracy
from ctm.classes import UNCLASSED, Classes, drawn_classes
from ctm.corpus import Corpus
from ctm.plot import class_colors
from ctm.plot.cards import neighbors_note
from ctm.plot.layout.text import shortened
from ctm.plot.shades import percent
from ctm.plot.words import Glosses, glossary, in_english
from ctm.recipe import Run
from ctm.som import Map, OccurrenceMap, WordMap
from ctm.widgets.board import paragraph, quiet

LINES = 12  # Of real text, for one word.
CELL_LINES = 40  # For a set of occurrences on one node.
MOST_LISTED = 300  # On a node.
MOST_NAMED = 30  # Of a set.
TYPED, REGION = "your words", "the region"


def score_card(som: WordMap, classes: Classes | None) -> str:
    """Give the 5-NN score beside its baseline and what it leaves out, or say why there is none."""
    if classes is None:
        return quiet("No classes were given, so there is no 5-NN score. Colors are clusters.")
    try:
        score = knn_accuracy(som, classes)
    except ValueError as error:
        return quiet(f"No 5-NN score. {error}")
    headline = f'<span class="ctm-score">{score.overall:.1%}</span> 5-NN accuracy'
    notes = [f"baseline {score.baseline:.1%} · {len(score.votes):,} words scored"]
    if len(score.sizes) == 1:
        headline, notes = quiet("One class alone has no 5-NN score."), []
    if score.unscored:
        strict = knn_accuracy(som, score.classes.fillna(UNCLASSED)).correct[score.votes.index]
        notes.append(
            f"Left out: {score.unscored:,} with no class. If they vote too, {strict.mean():.1%}."
        )
    notes += ["Regions that you drew raise it by construction."] * bool(drawn_classes(classes))
    return "<br>".join([headline, *map(quiet, notes)])


def word_card(word: str, run: Run, corpus: Corpus | None, glosses: Glosses | None) -> str:
    """Give a word's frequency, gloss, most similar words, neighbors and lines of text."""
    som, counts, gloss = run.som, run.counts, glossary([word], glosses).iloc[0]
    about = [
        gloss["pinyin"],
        counted(som.frequencies[word], "occurrence") * som.vectors.have_frequencies,
    ]
    similar = som.vectors.most_similar(word, 6).index.tolist()
    parts = [
        f"<p><b>{escape(word)}</b> {quiet(' · '.join(filter(None, about)))}</p>",
        paragraph("Meaning:", gloss["meaning"] or gloss["english"]),
        paragraph("Most similar:", ", ".join(in_english(similar, glosses))),
    ]
    if counts and word in counts.frequencies.index:
        neighbors = counts.neighbors(word, None)
        for offset, heading in [(-1, "Left neighbors:"), (1, "Right neighbors:")]:
            side = neighbors[offset]
            parts.append(paragraph(heading, _with_counts(side[side > 0].nlargest(5), glosses)))
        parts.append(f"<p><small>{quiet(neighbors_note(counts))}</small></p>")
    if corpus:
        parts.append(_lines(corpus, corpus.occurrences(word, LINES)))
    return "".join(parts)


def set_card(som: WordMap, words: list[str], corpus: Corpus | None, glosses: Glosses | None) -> str:
    """List a set's words, commonest first, with its typical frames and lines of text."""
    ranked = som.frequencies[words].sort_values(ascending=False, kind="stable").index.tolist()
    more = f" and {len(ranked) - MOST_NAMED:,} more" * (len(ranked) > MOST_NAMED)
    listed = ", ".join(in_english(ranked[:MOST_NAMED], glosses)) + more
    members = f"<p><b>{counted(len(ranked), 'word')}:</b> {escape(listed)}</p>"
    if corpus is None:
        return members + quiet("For their frames and lines of text, pass the corpus too.")
    if not (known := [word for word in ranked if corpus.lookup.get(word) is not None]):
        return members
    table = explain(corpus, known, n=6)
    frames = [
        f'<span class="ctm-frame">{escape(" ".join(in_english(frame.split(" "), glosses)))}</span>'
        + quiet(f"\N{NO-BREAK SPACE}({having:,})")
        for frame, having in zip(table["frame"], table["words"], strict=True)
    ]
    heading = quiet("Typical frames (words that have them):")
    places = [corpus.occurrences(word, 3) for word in known[:LINES]]
    lines = _lines(corpus, np.array([each[len(each) // 2] for each in places]))
    return f"<p>{heading} {' '.join(frames) or 'none in common'}</p>{members}{lines}"


def cell_card(
    heading: str, sets: Mapping[str, pd.Series], glosses: Glosses | None, counts: bool
) -> str:
    """List the words of each set on one node by frequency, and perhaps with their `counts`."""
    parts = []
    for name, frequencies in sets.items():
        few = frequencies.nlargest(MOST_LISTED)
        more = f" and {len(frequencies) - len(few):,} more" * (len(frequencies) > len(few))
        bare = ", ".join(in_english(few.index.tolist(), glosses))
        listed = _with_counts(few, glosses) if counts else bare
        parts.append(paragraph(f"{name}, {len(frequencies):,}:", listed + more))
    return f"<p><b>{escape(heading)}</b></p>" + ("".join(parts) or quiet("None of these words."))


def occurrences_card(
    som: OccurrenceMap, sets: Mapping[str, np.ndarray], glosses: Glosses | None, heading: str = ""
) -> str:
    """Give the commonest words in each set of rows, and its lines: all, or some evenly spread."""
    parts = []
    for name, rows in sets.items():
        if not len(rows):
            continue
        words = som.tally(rows).groupby("word", sort=False)["frequency"].sum()
        more = f" and {len(words) - 8:,} more" * (len(words) > 8)
        size = f"{name}, {len(rows):,}" if name else counted(len(rows), som.UNIT)
        quoted = rows[np.linspace(0, len(rows) - 1, min(len(rows), CELL_LINES)).astype(int)]
        parts += [
            paragraph(f"{size}:", _with_counts(words.nlargest(8), glosses) + more),
            _lines(som.text, som.places[quoted]),
            paragraph(
                f"These are {len(quoted)} of them,", "evenly spread." * (len(quoted) < len(rows))
            ),
        ]
    title = f"<p><b>{escape(heading)}</b></p>" * bool(heading)
    return title + ("".join(parts) or quiet("None of these occurrences."))


def clustering_card(
    som: Map,
    sets: Mapping[str, Collection[Any]],
    among: Collection[Any] | None = None,
    drawn: Collection[str] = (),
    same_words: bool = False,
) -> str:
    """Tabulate each set's test against random sets from `among`. Those `drawn` by hand get no p."""
    colors: Mapping[Hashable, str] = class_colors([name for name in sets if name != REGION])
    rows = []
    for name, words in sets.items():
        test = clustering(som, words, among=among, same_words=same_words)
        numbers = [percent(test["observed"]), percent(test["chance"])]
        ratio = f"{test['ratio']:,.{2 if test['ratio'] < 2 else 1}f}"
        numbers += [f"<b>{ratio}</b>", "–" if name in drawn else f"{test['p']:.3f}"]
        color = colors.get(name, "none")
        swatch = f'<span class="ctm-swatch" style="background:{color}"></span>' * (len(sets) > 1)
        cells = "".join(f"<td>{'–' if 'nan' in number else number}</td>" for number in numbers)
        rows.append(f"<tr><td>{swatch}{escape(shortened(name))}</td>{cells}</tr>")
    heads = "".join(f"<th>{quiet(head)}</th>" for head in ["", "own", "chance", "ratio", "p"])
    others = f"random {'' if among is None else 'kept '}{som.UNIT}s"
    if isinstance(som, WordMap):
        others += " of like frequency" * som.vectors.have_frequencies
    elif same_words:
        others = "random occurrences of the same words"
    one = "a word" if isinstance(som, WordMap) else "an occurrence"
    key = f"Own: {one}'s ten nearest that are in its set. Chance: that for {others}."
    key += " A drawn region clusters by construction: no p." * any(n in drawn for n in sets)
    return f"<table><tr>{heads}</tr>{''.join(rows)}</table><p><small>{quiet(key)}</small></p>"


def _lines(corpus: Corpus, places: np.ndarray) -> str:
    return "".join(_line(**line) for line in corpus.lines(places, width=6).to_dict("records"))


def _line(left: str, word: str, right: str, document: Any, speaker: Any) -> str:
    """Quote a line of text after its speaker, with its document as a tooltip."""
    who = "" if pd.isna(speaker) else quiet(f"{speaker}: ")
    title = "" if pd.isna(document) else escape(document)
    text = f"{escape(left)}<b>{escape(word)}</b>{escape(right)}"
    return f'<div class="ctm-line" title="{title}">{who}{text}</div>'


def _with_counts(counts: pd.Series, glosses: Glosses | None) -> str:
    pairs = zip(in_english(counts.index.tolist(), glosses), counts, strict=True)
    return ", ".join(f"{word}\N{NO-BREAK SPACE}({count:,})" for word, count in pairs)
