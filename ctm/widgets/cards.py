"""The text beside a figure, as HTML: a score, all about one word, and how sets cluster."""

from collections.abc import Hashable, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from ctm._util import counted
from ctm.analysis import clustering, knn_accuracy
from ctm.analysis.chance import DRAWS
from ctm.classes import Classes
from ctm.corpus import Corpus
from ctm.plot import class_colors
from ctm.plot.layout.text import shortened
from ctm.plot.shades import percent
from ctm.plot.words import Glosses, glossary
from ctm.recipe import Run
from ctm.som import WordMap
from ctm.widgets.board import paragraph, quiet

LINES = 12  # Of real text, for one word.
MOST_LISTED = 300


def score_card(som: WordMap, classes: Classes | None) -> str:
    """Give the 5-NN score beside its baseline, or say why there is none."""
    if classes is None:
        return quiet("No classes were given, so there is no 5-NN score. Colors are clusters.")
    try:
        score = knn_accuracy(som, classes)
    except ValueError as error:
        return quiet(f"No 5-NN score. {error}")
    return (
        f'<span class="ctm-score">{score.overall:.1%}</span> 5-NN accuracy<br>'
        f"{quiet(f'baseline {score.baseline:.1%} · {len(score.votes):,} words scored')}"
    )


def word_card(word: str, run: Run, corpus: Corpus | None, glosses: Glosses | None) -> str:
    """Give a word's frequency, gloss, most similar words, neighbors and lines of text."""
    som, counts, gloss = run.som, run.counts, glossary([word], glosses).iloc[0]
    about = [
        gloss["pinyin"],
        counted(som.frequencies[word], "occurrence") * som.vectors.have_frequencies,
    ]
    parts = [
        f"<p><b>{escape(word)}</b> {quiet(' · '.join(filter(None, about)))}</p>",
        paragraph("Meaning:", gloss["meaning"] or gloss["english"]),
        paragraph("Most similar:", ", ".join(som.vectors.most_similar(word, 6).index)),
    ]
    if counts and word in counts.frequencies.index:
        neighbors = counts.neighbors(word, None)
        for offset, heading in [(-1, "Left neighbors:"), (1, "Right neighbors:")]:
            side = neighbors[offset]
            parts.append(paragraph(heading, _with_counts(side[side > 0].nlargest(5))))
    if corpus:
        lines = corpus.lines(corpus.occurrences(word, LINES), width=6)
        parts += [_line(**line) for line in lines.to_dict("records")]
    return "".join(parts)


def cell_card(heading: str, sets: Mapping[str, pd.Series], glosses: Glosses | None) -> str:
    """List the words of each set on one node, given their frequencies."""
    parts = []
    for name, frequencies in sets.items():
        few = frequencies.nlargest(MOST_LISTED)
        english = glossary(few.index.tolist(), glosses)["english"]
        few.index = [f"{word} ‘{gloss}’" if gloss else word for word, gloss in english.items()]
        more = f" and {len(frequencies) - len(few):,} more" * (len(frequencies) > len(few))
        parts.append(paragraph(f"{name}, {len(frequencies):,}:", _with_counts(few) + more))
    return f"<p><b>{escape(heading)}</b></p>" + ("".join(parts) or quiet("None of these words."))


def clustering_card(
    som: WordMap, sets: Mapping[str, Sequence[str]], among: Sequence[str] | None
) -> str:
    """Tabulate each set's test against random sets from `among`."""
    colors: Mapping[Hashable, str] = class_colors(sets)
    rows = []
    for name, words in sets.items():
        test = clustering(som, words, among=among)
        numbers = [percent(test["observed"]), percent(test["chance"])]
        numbers += [f"<b>{test['ratio']:,.1f}</b>", f"{test['p']:.3f}"]
        swatch = f'<span class="ctm-swatch" style="background:{colors[name]}"></span>'
        cells = "".join(f"<td>{'–' if 'nan' in number else number}</td>" for number in numbers)
        rows.append(f"<tr><td>{swatch}{escape(shortened(name))}</td>{cells}</tr>")
    heads = "".join(f"<th>{quiet(head)}</th>" for head in ["", "own", "chance", "ratio", "p"])
    key = quiet(
        f"Own: how many of a word's ten nearest are in its set. Chance: the same for random "
        f"{'' if among is None else 'kept '}words of like frequency. p is at least "
        f"{1 / (DRAWS + 1):g}."
    )
    return f"<table><tr>{heads}</tr>{''.join(rows)}</table><small>{key}</small>"


def _line(left: str, word: str, right: str, document: Any, speaker: Any) -> str:
    """Quote a line of text after its speaker, with its document as a tooltip."""
    who = "" if pd.isna(speaker) else quiet(f"{speaker}: ")
    title = "" if pd.isna(document) else escape(document)
    text = f"{escape(left)}<b>{escape(word)}</b>{escape(right)}"
    return f'<div class="ctm-line" title="{title}">{who}{text}</div>'


def _with_counts(counts: pd.Series) -> str:
    return ", ".join(f"{word}\N{NO-BREAK SPACE}({count:,})" for word, count in counts.items())
