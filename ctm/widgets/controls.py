"""The explorer's controls for making a map, with starting values to suit the corpus."""

import ipywidgets as ui
import numpy as np

from ctm._util.checks import one_of, whole_number
from ctm.corpus import Corpus
from ctm.som.training import default_shape
from ctm.widgets.board import FULL
from ctm.widgets.recipe import KINDS, Step, recipe

LEXICON = 10_000  # The starting threshold keeps about this many words at most.
RADIUS_SHARE = 25 / (50 + 60)  # The first radius in Zhao et al., by rows plus columns.


class MapControls:
    """A slider or chooser for each setting. The arguments are those of `ctm.explore`."""

    def __init__(
        self,
        corpus: Corpus,
        min_count: int | None,
        words: int | None,
        shape: tuple[int, int] | None,
        epochs: int,
        radius: float | tuple[float, float] | None,
        vectors: str,
        seed: int,
    ) -> None:
        counts = corpus.frequencies.to_numpy()
        min_count = whole_number(
            "min_count", _threshold(counts) if min_count is None else min_count
        )
        kept = max(1, int((counts >= min_count).sum()))
        words = whole_number("words", min(300, kept) if words is None else words)
        shape = default_shape(words) if shape is None else shape
        if np.shape(shape) != (2,):
            raise ValueError(f"shape must be (rows, cols), such as (50, 60), not {shape!r}.")
        self._radius, self._first_size = radius, sum(whole_number("shape", n) for n in shape)

        threshold = "Words that occur fewer times than this are ignored (min_count)"
        self.min_count = _slider("Threshold", min_count, 1, max(100, 4 * min_count), threshold)
        most = min(3000, len(corpus.types))
        self.words = _slider("Words", words, 1, most, "How many of the commonest words to map")
        self.rows = _slider("Rows", shape[0], 2, 100, "The map's height in nodes")
        self.cols = _slider("Columns", shape[1], 2, 100, "The map's width in nodes")
        epochs, seed = whole_number("epochs", epochs, 0), whole_number("seed", seed, 0)
        self.epochs = _slider("Epochs", epochs, 0, 500, "Rounds of training")
        self.seed = _slider("Seed", seed, 0, 99, "Chooses the random codes")
        self.vectors = ui.Dropdown(
            description="Vectors",
            options=[(name, kind) for kind, (name, *_) in KINDS.items()],
            value=one_of("vectors", vectors, KINDS),
            tooltip="How a word's contexts become numbers",
            layout=FULL,
        )
        self.all = [self.min_count, self.words, self.rows, self.cols, self.epochs, self.seed]
        self.all.append(self.vectors)

    def steps(self, seed: int | None = None) -> list[Step]:
        """Give the recipe for the settings as they stand, or with another seed."""
        seed = self.seed.value if seed is None else seed
        shape = self.rows.value, self.cols.value
        training = {"shape": shape, "epochs": self.epochs.value, "radius": self._radii(sum(shape))}
        settings = self.vectors.value, self.min_count.value, seed, self.words.value
        return recipe(*settings, **training)

    def _radii(self, size: int) -> tuple[float, ...]:
        """Keep the first radius in proportion to the map's rows plus columns."""
        if self._radius is None:
            return _plain(max(1, round(RADIUS_SHARE * size, 1))), 1
        given = np.ravel(self._radius).tolist()
        if size != self._first_size and given[0] != given[-1]:
            given[0] = max(given[-1], round(given[0] * size / self._first_size, 1))
        return tuple(map(_plain, given))


def _plain(number: float) -> float:
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _threshold(counts: np.ndarray) -> int:
    """Take the papers' 3, but less if that leaves very few words, and more if very many."""
    if len(counts) > LEXICON:
        return max(3, int(counts[LEXICON]))
    return 3 if (counts >= 3).sum() >= min(30, len(counts)) else 1


def _slider(description: str, value: int, least: int, most: int, tooltip: str) -> ui.IntSlider:
    ends = {"min": min(least, value), "max": max(most, value, least + 1)}
    look = {"description": description, "tooltip": tooltip, "layout": FULL}
    return ui.IntSlider(int(value), continuous_update=False, **ends, **look)
