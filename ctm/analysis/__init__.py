"""Measures of a trained map, and of the corpora behind it."""

from ctm.analysis.chance import clustering
from ctm.analysis.comparison import compare
from ctm.analysis.frames import explain
from ctm.analysis.knn import Accuracy, knn_accuracy
from ctm.analysis.regions import clusters, compactness, decision_zones
from ctm.analysis.trials import Trials, knn_trials, neighbor_stability, sweep
