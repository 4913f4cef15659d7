"""Contextual self-organizing maps of words (Zhao, Li and Kohonen 2010; Kohonen 2010)."""

from importlib import import_module
from typing import Any

from ctm import datasets
from ctm._util import __version__ as __version__
from ctm.analysis import (
    classes_of,
    clusters,
    compactness,
    decision_zones,
    knn_accuracy,
    knn_trials,
    neighbor_stability,
    sweep,
)
from ctm.classes import tag_classes
from ctm.corpus import Corpus
from ctm.formats import export, load, read_som_pak, save
from ctm.readers import read_classes, read_corpus, read_features
from ctm.recipe.paragraph import methods_paragraph
from ctm.som import WordMap, train_map
from ctm.som.cache import cached_map
from ctm.vectors.codes import word_codes
from ctm.vectors.context import context_vectors, hal_vectors
from ctm.vectors.indexing import NeighborCounts, count_neighbors
from ctm.vectors.spectral import spectral_vectors
from ctm.vectors.wordvectors import WordVectors

__all__ = [
    "Corpus",
    "NeighborCounts",
    "WordMap",
    "WordVectors",
    "cached_map",
    "classes_of",
    "clusters",
    "compactness",
    "context_vectors",
    "count_neighbors",
    "datasets",
    "decision_zones",
    "export",
    "hal_vectors",
    "knn_accuracy",
    "knn_trials",
    "load",
    "methods_paragraph",
    "neighbor_stability",
    "read_classes",
    "read_corpus",
    "read_features",
    "read_som_pak",
    "save",
    "spectral_vectors",
    "sweep",
    "tag_classes",
    "train_map",
    "upload_button",
    "word_codes",
]


def __getattr__(name: str) -> Any:
    """Load the figures and the widgets when they are first used, to keep the import quick."""
    if name == "plot":
        return import_module("ctm.plot")
    if name in ("explore", "explore_hits"):
        return getattr(import_module("ctm.widgets"), name)
    if name == "upload_button":
        return import_module("ctm.widgets.upload").Uploads
    raise AttributeError(f"module 'ctm' has no attribute {name!r}")
