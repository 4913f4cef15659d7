"""Contextual self-organizing maps of words (Zhao, Li and Kohonen 2010; Kohonen 2010)."""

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
    sweep,
)
from ctm.indexing import NeighborCounts, count_neighbors
from ctm.readers import read_corpus
from ctm.som import WordMap, train_map
from ctm.vectors import WordVectors

__version__ = "0.1.0"

__all__ = [
    "Corpus",
    "NeighborCounts",
    "WordMap",
    "WordVectors",
    "classes_of",
    "clusters",
    "compactness",
    "context_vectors",
    "count_neighbors",
    "decision_zones",
    "hal_vectors",
    "knn_accuracy",
    "knn_trials",
    "read_corpus",
    "sweep",
    "tag_classes",
    "train_map",
    "word_codes",
]
