"""Draw samples of whole texts from a corpus, and tell how sure the mean of their scores is."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ctm.corpus import Corpus
from ctm.corpus.corpus import excerpt
from ctm.corpus.segments import find_column

FEWEST_TEXTS = 3
RUNS = 20  # What fewer texts are cut into.


@dataclass(frozen=True, eq=False)
class Sampler:
    """A corpus, divided into its units of chance and into groups that are to be compared.

    `places` has the tokens of each (text, group), and `words` the number that a sample may take
    from each. If most words are in texts that reach every group, the groups are matched: only those
    texts are kept, and each gives as many words to one group as to another.
    """

    corpus: Corpus
    places: dict[tuple[int, int], np.ndarray]
    words: np.ndarray
    description: str

    @classmethod
    def of(cls, corpus: Corpus, groups: pd.Series, unit: str | None) -> "Sampler":
        """Divide a corpus by the column `unit`, and by the category of each segment in `groups`."""
        column = find_column(corpus.segments, unit or "document", corpus.name)
        codes = pd.DataFrame({"text": pd.factorize(column)[0], "group": groups.cat.codes})
        tokens = codes.take(np.repeat(np.arange(len(codes)), corpus.segments["length"]))
        tokens = tokens.reset_index(drop=True).assign(word=corpus.is_word[corpus.type_codes()])
        tokens = tokens[tokens["group"] >= 0]

        words = _words(tokens)
        throughout = words[words.all(axis=1)]
        matched = 2 * throughout.sum(axis=None) >= words.sum(axis=None)
        left_out = len(words) - len(throughout) if matched else 0
        if matched:
            tokens, words = tokens[tokens["text"].isin(throughout.index)], throughout
        fewest = (words > 0).sum().min()
        name = f"{len(words):,} texts (one for each {column.name})"
        if fewest < FEWEST_TEXTS:
            if unit:
                raise ValueError(
                    f"An interval needs {FEWEST_TEXTS} or more values of {column.name} at each "
                    f"point, and {corpus.name} has {fewest}. Leave unit out, to use runs of text."
                )
            cells, runs = tokens.groupby(["text", "group"])["word"], RUNS // fewest
            run = cells.cumcount() * runs // cells.transform("size")
            tokens = tokens.assign(text=tokens["text"] * runs + run)
            words = _words(tokens)
            name = f"{len(words):,} runs of text (there are too few documents)"

        rows = words.index.get_indexer(tokens["text"])
        cells = tokens.groupby([rows, "group"]).indices
        places = {cell: tokens.index[found].to_numpy() for cell, found in cells.items()}
        table, by = words.to_numpy(), groups.name
        if matched:
            table = np.broadcast_to(table.min(axis=1, keepdims=True), table.shape)
        if by and matched:
            name += f"; a {column.name} gives as many words at one {by} as at another"
            name += f", which leaves out {left_out:,}" * bool(left_out)
        elif by:
            name += f"; these differ from one {by} to another"
        return cls(corpus, places, table, name)

    def shares(self, orders: np.ndarray, group: int, amount: int) -> np.ndarray:
        """Count the words that each sample takes from each text, reading them in its own order."""
        sizes = self.words[orders, group]
        taken = np.empty_like(sizes)
        np.put_along_axis(taken, orders, (amount - sizes.cumsum(axis=1) + sizes).clip(0, sizes), 1)
        return taken

    def sample(self, shares: np.ndarray, group: int, rng: np.random.Generator) -> Corpus:
        """Take so many running words from each text: a stretch from a random start, none twice."""
        stretches, starts = [], rng.random(len(shares))
        for text in np.flatnonzero(shares).tolist():
            places = self.places[text, group]
            places = np.roll(places, -int(starts[text] * len(places)))
            read = np.cumsum(self.corpus.is_word[self.corpus.tokens.codes[places]])
            stretches.append(places[read <= shares[text]])
        return excerpt(self.corpus, np.sort(np.concatenate(stretches)))


def reading_orders(texts: int, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Put the texts in a random order for each sample. They take turns to come first."""
    ranks = rng.random((samples, texts))
    ranks[np.arange(samples), np.resize(rng.permutation(texts), samples)] = -1
    return ranks.argsort(axis=1)


def margin(scores: np.ndarray, shares: np.ndarray) -> float:
    """Give half the 95% interval for the mean of the samples' scores, or NaN if there is none.

    Samples that have texts in common score alike, so their spread understates what other texts
    would give. This corrects for that. Where each is one text, it is Student's interval over texts.
    """
    from scipy.special import stdtrit

    mean = shares.mean(axis=0)
    if (shares == mean).all():
        return np.nan
    apart = shares - mean
    effects = np.linalg.lstsq(apart, scores - scores.mean(), rcond=1e-9)[0]  # Of each text.
    overlaps = apart @ apart.T
    variance = ((apart @ effects) ** 2).sum() / overlaps.trace() * (mean @ mean)
    freedom = overlaps.trace() ** 2 / (overlaps**2).sum()  # Satterthwaite's.
    return float(stdtrit(freedom, 0.975) * np.sqrt(variance))


def _words(tokens: pd.DataFrame) -> pd.DataFrame:
    """Count the running words by text (rows) and group (columns)."""
    return tokens.groupby(["text", "group"])["word"].sum().unstack(fill_value=0)
