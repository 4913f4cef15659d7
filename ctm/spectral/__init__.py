"""Our best word vectors from the same neighbor counts: no tags, no spelling, nothing pretrained."""

from ctm.spectral.pipeline import spectral_vectors

__all__ = ["spectral_vectors"]
