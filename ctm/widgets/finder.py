"""Find typed words on a map, or say why they are not there."""

import re

from ctm._util import counted
from ctm.corpus import Corpus
from ctm.plot.words import Glosses, glossary
from ctm.recipe import Run


def typed_words(text: str) -> list[str]:
    """Split what someone typed at spaces and commas. A lone comma is a word, and so is 1,000."""
    words = []
    for piece in text.split():
        words += [*filter(None, re.split(r"[，、]|(?<!\d),|,(?!\d)", piece))] or [piece]
    return list(dict.fromkeys(words))


def search(
    text: str, run: Run, corpus: Corpus | None, glosses: Glosses | None
) -> tuple[list[str], str]:
    """Give the words of the map that `text` names, and a sentence on each that it misses."""
    found, misses = [], []
    for typed in typed_words(text):
        try:
            found += _find(typed, run, corpus, glosses)
        except ValueError as error:
            misses.append(str(error))
    return found, " ".join(misses)


def _find(typed: str, run: Run, corpus: Corpus | None, glosses: Glosses | None) -> list[str]:
    on_map = run.som.vectors.lookup
    if (word := on_map.get(typed)) is not None:
        return [word]
    english = glossary(run.som.words, glosses)["english"].str.lower()
    if glossed := english.index[english == typed.lower()].tolist():
        return glossed
    if corpus is None and run.vectors.lookup.get(typed):
        raise ValueError(
            f"{typed!r} has a vector but is not on the map. To see it, map more words."
        )
    if corpus is None or (word := corpus.lookup.get(typed)) is None:
        return [on_map.find(typed)]  # This offers close matches.
    row = corpus.lookup.exact[word]
    if word in run.vectors:
        reason = "To see it, map more words."
    elif run.recipe.method is None:
        reason = "It is not among the vectors."
    elif word in run.vectors.dropped:
        reason = f"It has {run.vectors.origin.why_dropped}, and so no vector."
    elif not corpus.is_word[row] and all(corpus.is_word[corpus.lookup.rows(run.som.words)]):
        reason = "These vectors leave punctuation out."
    else:
        reason = "To see it, lower the threshold and map more words."
    occurrences = counted(corpus.type_counts[row], "occurrence")
    raise ValueError(f"{typed!r} has {occurrences} but is not on the map. {reason}")
