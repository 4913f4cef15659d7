"""Measures of a trained map."""

from ctm.evaluation.knn import Accuracy, knn_accuracy
from ctm.evaluation.labels import Classes, classes_of
from ctm.evaluation.regions import clusters, compactness, decision_zones
from ctm.evaluation.stability import neighbor_stability
from ctm.evaluation.trials import Trials, knn_trials, sweep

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
