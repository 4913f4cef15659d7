"""Word the results that docs/results.md needs and a notebook's reader does not.

After a notebook has run, the function with its number is called in its kernel, with its variables.
"""

from typing import Any

import numpy as np
import pandas as pd

import ctm
from ctm.analysis import Trials
from ctm.datasets import beside_published
from ctm.datasets.results import Comparison
from ctm.plot.shades import percent


def notebook_01(
    corpus: ctm.Corpus, trials: dict[str, Trials], tests: pd.DataFrame, **_: Any
) -> Comparison:
    tales = trials["the tales"]
    score = f"5-NN accuracy {tales.mean:.1%} (baseline {tales.baseline:.1%})"
    return beside_published(corpus, zhao_1=f"{score}; {_clustered(tests)}")


def notebook_02(corpus: ctm.Corpus, som: ctm.WordMap, classes: pd.Series, **_: Any) -> Comparison:
    sets = ctm.classes.words_by_class(som.words, classes)
    sets.pop(ctm.classes.UNCLASSED, None)
    tests = pd.DataFrame({name: ctm.clustering(som, words) for name, words in sets.items()}).T
    return beside_published(corpus, zhao_2=_clustered(tests))


def notebook_03(
    corpus: ctm.Corpus,
    som: ctm.WordMap,
    trials: Trials,
    places: list[str],
    place_kinds: dict[str, str],
    **_: Any,
) -> Comparison:
    vote = ctm.knn_accuracy(som, place_kinds)
    return beside_published(
        corpus,
        zhao_4a=f"{len(som.words):,} words; accuracy {trials.mean:.1%}, "
        f"baseline {trials.baseline:.1%}",
        mcrc_correct=round(np.mean([run.correct.sum() for run in trials.runs])),
        zhao_4b=f"{_tested(ctm.clustering(som, places))}; provinces "
        f"told from countries in {vote.overall:.0%} (baseline {vote.baseline:.0%})",
    )


def notebook_04(
    corpus: ctm.Corpus,
    som: ctm.WordMap,
    sets: dict[str, list[str]],
    tags: pd.Series,
    main: pd.Series,
    **_: Any,
) -> Comparison:
    def measured(name: str, beside: str | None = None) -> str:
        text = f"{len(sets[name]):,} words, {_tested(ctm.clustering(som, sets[name]))}"
        if beside:
            overlap = np.corrcoef([som.hits(sets[each]).ravel() for each in (name, beside)])[0, 1]
            text += f"; overlap with {beside} {overlap:.2f}"
        return text

    def company(name: str) -> str:
        [word] = sets[name]
        mates = [mate for mate in som.words_at(*som.positions.loc[word]) if mate != word]
        return (
            f"one node, shared with {len(mates)} words, of which {sum(tags[mates] == 'm')} numerals"
        )

    zones = ctm.decision_zones(som, main).stack().value_counts()
    fine_epochs = len(som.changes) - som.parameters["epochs"]
    return beside_published(
        corpus,
        tag_count=tags.nunique(),
        input_size=f"{som.vectors.matrix.nbytes / 1e9:.2f} GB, stored per word",
        convergence=f"{som.changes[-1]} winners changed in its epoch {fine_epochs}",
        kohonen_2=measured("verbs"),
        kohonen_3=measured("predicative idioms", "verbs"),
        kohonen_4=measured("nouns", "verbs"),
        kohonen_5=measured("names"),
        kohonen_6=measured("adjectives"),
        kohonen_7=measured("attributive pronouns", "adjectives"),
        kohonen_8=measured("adverbial idioms", "adjectives"),
        kohonen_9=measured("numerals"),
        kohonen_10=company("zero"),
        kohonen_11=measured("adverbs", "verbs"),
        kohonen_12=measured("prepositions", "nouns"),
        kohonen_13=company("in"),
        kohonen_14="nodes: " + ", ".join(f"{nodes:,} {name}" for name, nodes in zones.items()),
    )


def notebook_05(sample: ctm.Corpus, scores: dict[str, Any], **_: Any) -> Comparison:
    units, words = scores.values()
    return beside_published(
        sample,
        kohonen_1=f"5-NN on {len(units.votes)} words: {units.overall:.1%} among units, "
        f"{words.overall:.1%} among jieba's words (baseline {words.baseline:.1%})",
    )


def _tested(test: pd.Series) -> str:
    own, chance = percent(test["observed"]), percent(test["chance"])
    return f"own neighbors {own} (chance {chance}, p = {test['p']:.3f})"


def _clustered(tests: pd.DataFrame) -> str:
    ratios = ", ".join(f"{name} {ratio:.1f}" for name, ratio in tests["ratio"].items())
    return f"own neighbors over chance: {ratios} (each p ≤ {tests['p'].max():.3f})"
