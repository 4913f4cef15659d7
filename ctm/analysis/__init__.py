"""Measures of a trained map."""

from ctm.analysis.chance import clustering
from ctm.analysis.frames import explain
from ctm.analysis.knn import Accuracy, knn_accuracy
from ctm.analysis.regions import clusters, compactness, decision_zones
from ctm.analysis.trials import Trials, knn_trials, neighbor_stability, sweep
