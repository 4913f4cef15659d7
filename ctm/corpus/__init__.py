"""Running text as integer codes, the spelling of its words, and its tags."""

from ctm.corpus.builder import CorpusBuilder, Form, Token, categorical
from ctm.corpus.corpus import CHUNK, Corpus, TextOrigin, frequency_series, loaded_by
from ctm.corpus.numbering import Memory, Numbering
from ctm.corpus.spelling import HAN, Lookup, are_words, lookup, normalize
from ctm.corpus.tagsets import is_known_tag, main_tagset, recognize, tag_row, tags_by_set, tagsets
