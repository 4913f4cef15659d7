"""Write a recipe as a script that loads its own inputs, and touches none of a notebook's names."""

from collections.abc import Sequence

import pandas as pd

from ctm._util import call
from ctm.analysis.knn import can_vote
from ctm.classes import corrections_to, drawn_classes, source_of
from ctm.corpus import Corpus
from ctm.datasets import chinese_glosses
from ctm.recipe.recipe import Run
from ctm.vectors import WordVectors

CORPUS, CLASSES, GLOSSES = "copied_corpus", "copied_classes", "copied_glosses"
VECTORS, MAP = "copied_vectors", "copied_map"
MOST_CORRECTIONS = 500  # Beyond this, only those of words on the map are written out.


def script(
    run: Run, corpus: Corpus | None, ready: WordVectors | None, classes: pd.Series | None
) -> list[str]:
    """List the lines that make a run's map again, and print its score if it has one."""
    method, training = run.recipe.method, run.recipe.training
    assert training
    lines = ["import ctm", "", *(_loading(CORPUS, corpus.code, "corpus") if corpus else [])]
    if method:
        lines.append(f"{VECTORS} = {call(f'ctm.{method.FUNCTION}', CORPUS, **method.arguments())}")
    elif ready:
        lines += _loading(VECTORS, ready.code, "vectors")
        lines += [f"{VECTORS} = {VECTORS}.within({CORPUS})"] if corpus else []
    commonest = f"{VECTORS}.top({run.recipe.words})"
    lines.append(f"{MAP} = {call('ctm.train_map', commonest, **training.arguments())}")
    if classes is None:
        return lines
    source = source_of(classes)
    code = source.code if source else None
    if (
        code and corpus and corpus.code
    ):  # Classes from the corpus's own tags need not read it again.
        code = code.replace(corpus.code, CORPUS)
    lines += _loading(CLASSES, code, "classes")
    corrections = corrections_to(classes, dict.fromkeys([*run.som.words, *classes.index.tolist()]))
    if len(corrections) > MOST_CORRECTIONS:
        corrections = corrections_to(classes, run.som.words)
        lines.append("# Only the changes to words on this map. For all, save a class file.")
    if drawn := list(drawn_classes(classes)):
        lines.append("# Some classes were drawn on a map, so their score is circular.")
    if corrections:
        correcting = call("ctm.classes.corrected", CLASSES, repr(corrections), drawn=drawn or None)
        lines.append(f"{CLASSES} = {correcting}")
    if can_vote(run.som, classes):
        lines.append(f"print(ctm.knn_accuracy({MAP}, {CLASSES}))")
    return lines


def loading_glosses(words: Sequence[str], glosses: object) -> list[str]:
    """List the lines that give `words` their glosses again, from the dictionary if they are its."""
    if isinstance(glosses, pd.DataFrame) and "listed" in glosses and glosses.index.is_unique:
        in_use = glosses.loc[[word for word in words if word in glosses.index]]
        for names in (False, True):
            looked_up = chinese_glosses(words, names=names)
            given = looked_up.index.isin(glosses.index)
            if looked_up[given].equals(in_use):
                code = call("ctm.datasets.chinese_glosses", f"{MAP}.words", names=names)
                code += "" if given.all() else f".drop({looked_up.index[~given].tolist()!r})"
                return _loading(GLOSSES, code, "glosses")
    return _loading(GLOSSES, None, "glosses")


def _loading(name: str, code: str | None, usual: str) -> list[str]:
    if code:
        return [f"{name} = {code}"]
    note = f"# Built in memory: first run the cells that make `{usual}`, or use your name for it."
    return [note, f"{name} = {usual}"]
