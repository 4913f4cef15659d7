"""Running text as integer codes, the spelling of its words, and its tags."""

from ctm.corpus.corpus import Corpus, TextOrigin
