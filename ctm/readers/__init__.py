"""Read corpora, word classes and feature vectors from files as people have them."""

from ctm.readers.corpora import read_corpus, read_text
from ctm.readers.features import read_features
from ctm.readers.wordlists import read_classes
