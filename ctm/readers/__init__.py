"""Read corpora, word classes and feature vectors from files as people have them."""

from ctm.readers.corpora import read_corpus, read_text

__all__ = ["read_corpus", "read_text"]
