"""Measures of a trained map."""

from ctm.analysis.knn import Accuracy, knn_accuracy
from ctm.analysis.labels import Classes, classes_of
from ctm.analysis.regions import clusters, compactness, decision_zones
from ctm.analysis.stability import neighbor_stability
from ctm.analysis.trials import Trials, knn_trials, sweep

__all__ = [
    "Accuracy",
    "Classes",
    "Trials",
    "classes_of",
    "clusters",
    "compactness",
    "decision_zones",
    "knn_accuracy",
    "knn_trials",
    "neighbor_stability",
    "sweep",
]
