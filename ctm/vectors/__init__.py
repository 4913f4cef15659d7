"""From a corpus to counts of neighbors, and from those to a vector for each word."""

from ctm.vectors.codes import spelling_keys, word_codes
from ctm.vectors.context import HANDMADE, context_vectors
from ctm.vectors.hal import hal_vectors
from ctm.vectors.indexing import NeighborCounts, count_neighbors
from ctm.vectors.origin import Context, Hal, Method, Spectral, VectorOrigin
from ctm.vectors.spectral import spectral_vectors
from ctm.vectors.wordvectors import WordVectors, other_space
