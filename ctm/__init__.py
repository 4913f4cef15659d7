"""Contextual self-organizing maps of words (Zhao, Li and Kohonen 2010; Kohonen 2010)."""

import importlib
import typing

from ctm import datasets
from ctm._util import __version__
from ctm.analysis.chance import clustering
from ctm.analysis.comparison import compare
from ctm.analysis.curves import learning_curve
from ctm.analysis.frames import explain
from ctm.analysis.knn import knn_accuracy
from ctm.analysis.regions import clusters, compactness, decision_zones
from ctm.analysis.trials import knn_trials, neighbor_stability, sweep
from ctm.classes import classes_of, tag_classes
from ctm.corpus import Corpus
from ctm.formats import export, load, read_som_pak, read_vectors, save
from ctm.formats.results import save_results
from ctm.readers import read_classes, read_corpus, read_features
from ctm.recipe import describe, methods_paragraph
from ctm.som import OccurrenceMap, WordMap, cached_map, occurrence_map, train_map
from ctm.vectors import NeighborCounts, WordVectors, count_neighbors, hal_vectors, word_codes
from ctm.vectors.context import context_vectors
from ctm.vectors.spectral import spectral_vectors

if typing.TYPE_CHECKING:  # For editors. These load when first used, to keep the import quick.
    from ctm import plot
    from ctm.widgets import (
        choose_texts,
        explore,
        explore_comparison,
        explore_hits,
        map_texts,
        upload_button,
    )

_WIDGETS = [
    "choose_texts",
    "explore",
    "explore_comparison",
    "explore_hits",
    "map_texts",
    "upload_button",
]
__all__ = [name for name, value in list(globals().items()) if callable(value)]
__all__ += ["datasets", "plot", *_WIDGETS]


def __getattr__(name: str) -> typing.Any:
    if name == "plot":
        return importlib.import_module("ctm.plot")
    if name in _WIDGETS:
        return getattr(importlib.import_module("ctm.widgets"), name)
    raise AttributeError(f"module 'ctm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "classes", "readers", "__version__"]
