"""Contextual self-organizing maps of words (Zhao, Li and Kohonen 2010; Kohonen 2010)."""

from importlib import import_module
from typing import Any

from ctm import datasets
from ctm.cache import cached_map
from ctm.classes import tag_classes
from ctm.codes import word_codes
from ctm.context import context_vectors, hal_vectors
from ctm.corpus import Corpus
from ctm.evaluation import (
    classes_of,
    clusters,
    compactness,
    decision_zones,
    knn_accuracy,
    knn_trials,
    neighbor_stability,
    sweep,
)
from ctm.formats import export, load, read_som_pak, save
from ctm.indexing import NeighborCounts, count_neighbors
from ctm.methods import methods_paragraph
from ctm.readers import read_classes, read_corpus, read_features
from ctm.som import WordMap, train_map
from ctm.spectral import spectral_vectors
from ctm.vectors import WordVectors

__version__ = "0.1.0"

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
