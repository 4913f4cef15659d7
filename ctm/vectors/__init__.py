"""From a corpus to counts of neighbors, and from those to a vector for each word."""
