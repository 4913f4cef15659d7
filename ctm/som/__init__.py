"""Self-organizing maps. These modules know arrays and lattices, not text."""

from ctm.som.lattice import Lattice
from ctm.som.training import default_shape, train_map
from ctm.som.wordmap import WordMap

__all__ = ["Lattice", "WordMap", "default_shape", "train_map"]
