"""Repeat an experiment over seeds or settings, and see what stays the same."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import Summarized, expect, reporting, whole_number
from ctm.analysis.knn import MAX_VOTERS, Accuracy, knn_accuracy, nearest_words
from ctm.classes import Classes
from ctm.som import WordMap


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Summarized):
    """k-NN accuracy over several seeds. `runs` holds each seed's `Accuracy`."""

    runs: tuple[Accuracy, ...]

    @property
    def scores(self) -> pd.DataFrame:
        """Accuracy by seed (rows), `overall` and for each class (columns)."""
        rows = [{**run.by_class, "overall": run.overall} for run in self.runs]
        return pd.DataFrame(rows).rename_axis("seed")

    @property
    def mean(self) -> float:
        """The mean overall accuracy."""
        return float(self.scores["overall"].mean())

    @property
    def std(self) -> float:
        """The sample standard deviation of the overall accuracy."""
        return float(self.scores["overall"].std())

    @property
    def baseline(self) -> float:
        """The largest class's share."""
        return sum(run.baseline for run in self.runs) / len(self.runs)

    @property
    def by_class(self) -> pd.DataFrame:
        """Each class's number of `words` (in the first trial), `mean` and `std`."""
        table = self.scores.drop(columns="overall").agg(["mean", "std"]).T
        return pd.concat([self.runs[0].sizes, table], axis=1)

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        first = self.runs[0]
        headline = f"{self.mean:.1%} ± {self.std:.1%} (mean ± SD of {len(self.runs)} trials)"
        return f"{first.k}-NN accuracy: {headline}", first._summary()[1]

    def _table(self) -> pd.DataFrame:
        table = self.by_class
        return table.assign(**{name: table[name].map("{:.1%}".format) for name in ("mean", "std")})


def knn_trials(
    make_map: Callable[[int], WordMap],
    classes: Classes,
    trials: int = 5,
    *,
    k: int = 5,
    executor: Executor | None = None,
) -> Trials:
    """Score the maps that ``make_map(seed)`` gives for the seeds 0 to `trials` - 1.

    `make_map` makes vectors with the seed that it is given, and returns their map. `classes` and
    `k` are as for `knn_accuracy`. An `executor` runs the trials side by side, with the same
    results.
    """
    seeds = list(range(whole_number("trials", trials)))
    return Trials(tuple(_run(partial(_trial, make_map, classes, k), seeds, executor, "Trials")))


def sweep(
    measure: Callable[..., Any], *, executor: Executor | None = None, **choices: Iterable[Any]
) -> pd.DataFrame:
    """Call `measure` with every combination of the keyword arguments' values.

    ``sweep(score, min_count=[3, 10], seed=range(5))`` calls ``score(min_count=3, seed=0)`` and nine
    more, on `executor` if one is given. The table has a row per call: its settings, then its
    `result`, or a column per key if that is a dict.
    """
    for name, values in choices.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ValueError(f"Give a list of values to try, such as {name}=[{values!r}].")
    calls = [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
    return pd.DataFrame(_run(partial(_row, measure), calls, executor, "Sweep"))


def neighbor_stability(maps: Iterable[WordMap], k: int = 10) -> pd.DataFrame:
    """Compare each word's `k` nearest words over several maps, such as those of several seeds.

    For the words that are on every map, steadiest first, it gives `stability`, the share of a
    word's neighbors on one map that are its neighbors on another too, and its `steady neighbors`,
    those that it has on every map.
    """
    maps = list(maps)
    for som in maps:
        expect(som, WordMap, "maps from ctm.train_map")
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


def _trial(make_map: Callable[[int], WordMap], classes: Classes, k: int, seed: int) -> Accuracy:
    return knn_accuracy(make_map(seed), classes, k)


def _row(measure: Callable[..., Any], call: dict[str, Any]) -> dict[str, Any]:
    result = measure(**call)
    return {**call, **(result if isinstance(result, Mapping) else {"result": result})}


def _run(work: Callable[[Any], Any], jobs: list, executor: Executor | None, label: str) -> list:
    results = []
    with reporting(label, unit="run") as report:
        for result in map(work, jobs) if executor is None else executor.map(work, jobs):
            results.append(result)
            report(len(results), len(jobs))
    return results
