"""Self-organizing maps, of words and of their occurrences."""

from ctm.som.base import A_MAP, Map
from ctm.som.cache import cached_map
from ctm.som.lattice import Lattice
from ctm.som.occurrences import OccurrenceMap, occurrence_map
from ctm.som.training import train_map
from ctm.som.wordmap import Training, WordMap
