"""Corpora whose truth is known, for the tests of `compare` and its benchmark."""

import re
from functools import cache

import numpy as np

import ctm
from ctm.datasets.sources import obtain
from ctm.readers import read_text

TARGETS = [f"w{number}" for number in range(150)]
NEIGHBORS = np.array([f"n{number}" for number in range(60)])


def made_up(rng, texts=20, rate=3.0, habit=0.15):
    """Write texts of lines such as "n3 w17 n40". All calls share one language.

    A target occurs `rate` times in a text on average, in bursts. Each text has its own favorite
    neighbors for it: two of its occurrences there have the correlation `habit`.
    """
    usual = np.random.default_rng(0).dirichlet(np.full(len(NEIGHBORS), 0.15), (len(TARGETS), 2))
    written = []
    for _ in range(texts):
        sizes = rng.poisson(rng.exponential(rate, len(TARGETS)))
        own = rng.gamma(usual * (1 / habit - 1)) + 1e-12
        drawn = rng.multinomial(sizes[:, None], own / own.sum(axis=2, keepdims=True))
        target, sides = np.repeat(np.arange(len(TARGETS)), sizes), []
        for side in (0, 1):
            in_order = np.repeat(np.tile(NEIGHBORS, len(TARGETS)), drawn[:, side].ravel())
            sides.append(in_order[np.lexsort((rng.random(len(target)), target))])
        lines = map(" ".join, zip(sides[0], np.take(TARGETS, target), sides[1], strict=True))
        written.append("\n".join(rng.permutation(list(lines))))
    return written


def corpus(texts, joined=False, name="made up"):
    """Read texts whose tokens have spaces between them, as documents or `joined` in one."""
    return read_text("\n".join(texts) if joined else texts, format="segmented", name=name)


@cache
def tales():
    """Give Grimms' tales one by one, with spaces between the tokens."""
    book = obtain("2591.txt").read_text(encoding="utf-8")
    book = book[
        book.index("\nTHE GOLDEN BIRD\n") : book.index(
            "*****", book.index("SNOW-WHITE AND ROSE-RED\n\n")
        )
    ]
    texts = re.split(r"\n{4,}(?=[A-Z][^a-z\n]+\n)", book)
    return [" ".join(read_text(text, format="text").tokens) for text in texts]


def dealt(texts, rng, share=0.5):
    """Deal texts at random into two heaps, which then differ only by chance."""
    texts, cut = [texts[i] for i in rng.permutation(len(texts))], round(share * len(texts))
    return texts[:cut], texts[cut:]


def planted(first, second, classes, rng, min_count=10):
    """Respell ten random verbs as ten random nouns in the second heap. Give it, and the nouns."""
    fewest = np.minimum(*corpus(first).frequencies.align(corpus(second).frequencies, "inner"))
    kinds = ctm.classes_of(fewest.index[fewest >= min_count], classes)
    nouns, verbs = (rng.choice(kinds.index[kinds == k], 10, False) for k in ("noun", "verb"))
    new = dict(zip(verbs, nouns, strict=True))
    return [re.sub(r"\S+", lambda old: new.get(old[0], old[0]), text) for text in second], nouns
