"""Do words of a class stand together? The k-nearest-neighbor vote of Zhao et al."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ctm._util import Summarized, expect, whole_number
from ctm.classes import Classes, classes_of
from ctm.som import Lattice, Training, WordMap
from ctm.vectors import VectorOrigin, spelling_keys

MAX_VOTERS = 100


@dataclass(frozen=True, eq=False, repr=False)
class Accuracy(Summarized):
    """The outcome of a k-NN vote.

    `votes` has each scored word's `class`, and the class that its `k` neighbors `voted` for.
    `classes` has the class of every word on the map, missing where it has none. `corpus`, `origin`
    and `training` are the map's.
    """

    votes: pd.DataFrame
    classes: pd.Series
    k: int
    corpus: str
    origin: VectorOrigin
    training: Training | None

    @property
    def words(self) -> tuple[str, ...]:
        """The words on the map, scored or not."""
        return tuple(self.classes.index.tolist())

    @property
    def unscored(self) -> int:
        """How many words on the map have no class. They neither vote nor count."""
        return len(self.classes) - len(self.votes)

    @property
    def correct(self) -> pd.Series:
        """Whether the vote was right, by word."""
        return (self.votes["class"] == self.votes["voted"]).rename("correct")

    @property
    def overall(self) -> float:
        """The fraction of words voted into their own class."""
        return float(self.correct.mean())

    @property
    def sizes(self) -> pd.Series:
        """Words by class, largest first."""
        return self.votes["class"].value_counts().rename("words")

    @property
    def baseline(self) -> float:
        """The largest class's share: the score of always guessing it."""
        return float(self.sizes.iloc[0] / len(self.votes))

    @property
    def by_class(self) -> pd.Series:
        """The fraction voted right within each class."""
        means = self.correct.groupby(self.votes["class"], sort=False).mean()
        return means.reindex(self.sizes.index).rename("accuracy")

    @property
    def confusion(self) -> pd.DataFrame:
        """Words by their own class (rows) and the class voted for (columns)."""
        order = self.sizes.index
        table = pd.crosstab(self.votes["class"], self.votes["voted"])
        return table.reindex(index=order, columns=order.rename("voted"), fill_value=0)

    @property
    def disagreements(self) -> pd.DataFrame:
        """The words that their neighbors voted into another class."""
        return self.votes[~self.correct]

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        return f"{self.k}-NN accuracy: {self.overall:.1%} of {len(self.votes):,} words", {
            "corpus": self.corpus,
            "baseline": f"{self.baseline:.1%} (always guessing {self.sizes.index[0]})",
            "unscored words, with no class": f"{self.unscored:,}",
        }

    def _table(self) -> pd.DataFrame:
        table = pd.concat([self.sizes, self.by_class.map("{:.1%}".format)], axis=1)
        return table.rename_axis(None)


def knn_accuracy(som: WordMap, classes: Classes, k: int = 5) -> Accuracy:
    """Leave out one word at a time, and let its `k` nearest words on the map vote on its class.

    Ties in distance fall at random, with a fixed seed and whatever the order of the words. A tied
    vote goes to the nearest voter. Words without a class neither vote nor count. `classes` is a
    Series or a dict by word, and `k` is at most 100.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    k, classes = whole_number("k", k, most=MAX_VOTERS), classes_of(som.words, classes)
    scored = classes.notna().to_numpy()
    labels, nodes = classes[scored], som.winners[scored]
    if len(labels) <= k:
        raise ValueError(
            f"Only {len(labels)} of the map's {len(som.words):,} words have a class, and a vote of "
            f"{k} needs {k + 1}. Check that the classes are for these words, or lower k."
        )
    numbers, names = pd.factorize(labels.to_numpy())
    ballots = numbers[nearest_words(labels.index.tolist(), nodes, som.lattice, k)]
    support = np.stack([(ballots == ballots[:, [j]]).sum(axis=1) for j in range(k)], axis=1)
    voted = ballots[np.arange(len(ballots)), support.argmax(axis=1)]
    votes = pd.DataFrame({"class": labels, "voted": names[voted]}, dtype=object)
    return Accuracy(votes, classes, k, som.corpus, som.origin, som.training)


def can_vote(som: WordMap, classes: Classes | None) -> bool:
    """Tell whether enough of a map's words have a class for the usual vote of five."""
    return classes is not None and som.labels(classes).count() > 5


def nearest_words(words: Sequence[str], nodes: np.ndarray, lattice: Lattice, k: int) -> np.ndarray:
    """Index the `k` words nearest to each word, nearest first, whatever the order of the words."""
    order = np.lexsort([spelling_keys(words), nodes])
    found = np.empty((len(order), k), np.int64)
    found[order] = order[_draw_neighbors(nodes[order], lattice, k)]
    return found


def nearby_nodes(
    occupied: np.ndarray, lattice: Lattice, k: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pair each occupied node with itself and its `k` nearest, ties included, nearest first.

    Gives the places of both in `occupied`, and their squared distance.
    """
    from scipy.spatial import KDTree

    points = lattice.xy[occupied]
    tree = KDTree(points)
    reach = tree.query(points, [min(k + 1, len(points))])[0][:, 0]
    nearby = tree.query_ball_point(points, reach + 1e-6)
    center = np.repeat(np.arange(len(points)), [len(found) for found in nearby])
    other = np.concatenate(nearby)
    squared = lattice.squared_distances(occupied[center], occupied[other])
    order = np.lexsort([other, squared, center])
    return center, other[order], squared[order]


def _draw_neighbors(nodes: np.ndarray, lattice: Lattice, k: int) -> np.ndarray:
    """Do the work of `nearest_words`, on `nodes` that are sorted.

    Each occupied node lines up the words around it by distance. A word's next voter is drawn from
    the nearest ring of that line that is not used up, so the work does not grow with crowding.
    """
    occupied, first_word, home, crowd = np.unique(
        nodes, return_index=True, return_inverse=True, return_counts=True
    )
    _, other, squared = nearby_nodes(occupied, lattice, k)

    # All the lines, end to end. Each opens with the words of its own node, at distance 0.
    ends = np.cumsum(crowd[other])
    starts = ends - crowd[other]
    ring_ends = ends[np.r_[np.diff(squared) != 0, True] | np.r_[squared[1:] == 0, True]]
    line = starts[squared == 0][home]
    drawn = [line + np.arange(len(nodes)) - first_word[home]]  # The word itself is left out.
    rng = np.random.default_rng(0)
    for j in range(1, k + 1):
        ring_end = ring_ends[np.searchsorted(ring_ends, line + j, side="right")]
        place = rng.integers(line, ring_end - j)
        for taken in np.sort(drawn, axis=0):
            place += place >= taken
        drawn.append(place)
    places = np.transpose(drawn[1:])
    stretch = np.searchsorted(ends, places, side="right")
    return first_word[other[stretch]] + places - starts[stretch]
