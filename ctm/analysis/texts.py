"""Words come in bursts, so chance acts on whole texts. Which stretches of a corpus count as one?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ctm.corpus import Corpus

FEWEST = 8  # With fewer a side, hardly any p is small enough to survive the correction.
MOST = 50  # Time grows with the square of their number.
RUNS = 12  # In the smaller corpus. Few and long, so that a story seldom fills several.
SHORTEST_RUN = 250  # Words.


@dataclass(frozen=True)
class Texts:
    """A corpus cut into texts, which are its documents or else runs of equal length."""

    of_token: np.ndarray
    pooled: np.ndarray  # How many documents, or runs of the least length, each stands for.
    unit: str
    description: str

    @property
    def count(self) -> int:
        """The number of texts."""
        return len(self.pooled)


def texts_of(corpus: Corpus, smaller: int) -> Texts:
    """Take the documents if there are enough, else runs that suit a corpus of `smaller` words."""
    document, names = pd.factorize(corpus.segments["document"], use_na_sentinel=False)
    lengths, tokens = corpus.segments["length"].to_numpy(), len(corpus.codes)
    if len(names) >= FEWEST and np.bincount(document, lengths).max() <= tokens / 2:
        count = min(MOST, len(names))
        group = (np.arange(len(names)) * count // len(names)).astype(np.uint8)
        description = f"{len(names):,} documents" + f" in {count} groups" * (count < len(names))
        return Texts(group[document].repeat(lengths), np.bincount(group), "documents", description)

    words, length = corpus.word_count, max(SHORTEST_RUN, smaller // RUNS)
    count = min(MOST, words // length)
    if count < FEWEST:
        raise ValueError(
            f"{corpus.name} has only {words:,} words, too few to compare. Add texts, to make "
            f"{FEWEST * SHORTEST_RUN:,} words or more."
        )
    run = np.arange(count, dtype=np.uint8).repeat(np.diff(np.arange(count + 1) * tokens // count))
    pooled = np.full(count, words / count / length)
    return Texts(run, pooled, "runs", f"{count} runs of about {words // count:,} words")
