"""Which words keep their neighbors from one map to the next?"""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ctm._util.checks import whole_number
from ctm.analysis.knn import MAX_VOTERS, nearest_words
from ctm.som import WordMap


def neighbor_stability(maps: Iterable[WordMap], k: int = 10) -> pd.DataFrame:
    """Compare each word's `k` nearest words over several maps, such as those of several seeds.

    Returns
    -------
    pandas.DataFrame
        For the words that are on every map, steadiest first: `stability`, the share of a word's
        neighbors on one map that are its neighbors on another too, and its `steady neighbors`,
        those that it has on every map.
    """
    maps = list(maps)
    shared = set.intersection(*(set(som.words) for som in maps)) if maps else set()
    if len(maps) < 2 or len(shared) < 2:
        raise ValueError("Stability needs two or more maps, with words in common.")
    words = [word for word in maps[0].words if word in shared]
    k = min(whole_number("k", k, most=MAX_VOTERS), len(words) - 1)
    found = [nearest_words(words, m.winners[m.vectors.rows(words)], m.lattice, k) for m in maps]
    rows = []
    for neighbors in np.hstack(found).tolist():
        seen = Counter(neighbors)
        pairs = sum(times * (times - 1) for times in seen.values())
        steady = " ".join(words[i] for i, times in seen.items() if times == len(maps))
        rows.append((pairs / (k * len(maps) * (len(maps) - 1)), steady))
    table = pd.DataFrame(rows, pd.Index(words, name="word"), ["stability", "steady neighbors"])
    return table.sort_values("stability", ascending=False, kind="stable")
