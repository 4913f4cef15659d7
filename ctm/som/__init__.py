"""Self-organizing maps. These modules know arrays and lattices, not text."""

from ctm.som.cache import cached_map
from ctm.som.lattice import Lattice
from ctm.som.training import train_map
from ctm.som.wordmap import Training, WordMap
