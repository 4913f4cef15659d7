"""Find typed words on a map, or say why they are not there."""

import re
from collections import defaultdict

from ctm._util import counted
from ctm.corpus import Corpus, Lookup
from ctm.plot.words import Glosses, glossary
from ctm.recipe import Run

LONGEST_GLOSS = 6  # Words.


def typed_words(text: str) -> list[str]:
    """Split what someone typed at spaces and commas. A lone comma is a word, and so is 1,000."""
    words = []
    for piece in text.split():
        words += [*filter(None, re.split(r"[，、]|(?<!\d),|,(?!\d)", piece))] or [piece]
    return list(dict.fromkeys(words))


def find_words(text: str, lookup: Lookup, glosses: Glosses | None) -> tuple[list[str], list[str]]:
    """Find the words that `text` names, as they are or in English, and list what is left of it."""
    pieces, found, unknown = typed_words(text), list[str](), []
    by_gloss = defaultdict(list)
    if glosses is not None and not all(map(lookup.get, pieces)):
        for word, english in glossary(lookup.known, glosses)["english"].items():
            by_gloss[english.lower()].append(word)
    while pieces:
        phrases = (" ".join(pieces[:n]).lower() for n in range(LONGEST_GLOSS, 1, -1))
        phrase = next((each for each in phrases if " " in each and each in by_gloss), pieces[0])
        word = lookup.get(phrase)
        words = by_gloss.get(phrase.lower(), []) if word is None else [word]
        found += words
        unknown += [] if words else [phrase]
        pieces = pieces[phrase.count(" ") + 1 :]
    return list(dict.fromkeys(found)), unknown


def search(
    text: str, run: Run, corpus: Corpus | None, glosses: Glosses | None
) -> tuple[list[str], str]:
    """Give the words of the map that `text` names, and a sentence on each that it misses."""
    found, unknown = find_words(text, run.som.vectors.lookup, glosses)
    return found, " ".join(_why_absent(typed, run, corpus) for typed in unknown)


def _why_absent(typed: str, run: Run, corpus: Corpus | None) -> str:
    if corpus is None and run.vectors.lookup.get(typed):
        return f"{typed!r} has a vector but is not on the map. To see it, map more words."
    if corpus is None or (word := corpus.lookup.get(typed)) is None:
        try:
            return run.som.vectors.lookup.find(typed)
        except ValueError as error:  # This offers close matches.
            return str(error)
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
    return f"{typed!r} has {occurrences} but is not on the map. {reason}"
