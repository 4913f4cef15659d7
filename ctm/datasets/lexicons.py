"""Word classes for English and Chinese, to color and score maps. No map is ever trained on them."""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from ctm._util import paths
from ctm.classes import tag_classes
from ctm.corpus import Corpus
from ctm.datasets.corpora import bnu, mcrc, peoples_daily
from ctm.datasets.sources import obtain, own


def english_classes(fine: bool = False) -> pd.Series:
    """Give each English word the class of its commonest tag in Eric Brill's lexicon.

    The lexicon was made from newspapers and the Brown corpus, so it takes *tailor* for a verb.
    Overrule it with ``classes["tailor"] = "noun"``.

    Parameters
    ----------
    fine : bool, default False
        Split verbs into stems, auxiliaries and past forms, the closed class into pronouns,
        prepositions, articles and adverbs, and so on.
    """
    return _english(obtain("en-lexicon.txt"), bool(fine)).copy()


@lru_cache(maxsize=2)
def _english(path: Path, fine: bool) -> pd.Series:
    lines = path.read_text(encoding="utf-8").splitlines()
    entries = [line.split() for line in lines if " " in line and not line.startswith(";;;")]
    # The last entry wins: the lower-case one, else the capitalized one.
    entries.sort(key=lambda entry: (entry[0] == entry[0].lower(), entry[0].istitle()))
    tags = pd.Series({entry[0].lower(): entry[1] for entry in entries}).rename_axis("word")
    classes = tag_classes(tags, fine=fine, tagset="penn")
    if fine:
        classes.update(
            pd.read_csv(paths.DATA / "english-words.csv", comment="#", index_col=0)["class"]
        )
    return classes


def tagged_chinese() -> Corpus:
    """Load the corpus that Chinese classes come from: your MCRC if tagged, else People's Daily."""
    corpus = mcrc()
    return corpus if _has_classes(corpus) else peoples_daily()


def chinese_classes(fine: bool = False) -> pd.Series:
    """Give each Chinese word the class of its commonest tag in `tagged_chinese`.

    Your own copy of BNU, if it is tagged, adds the words that are missing there.

    Parameters
    ----------
    fine : bool, default False
        Split the six classes further: names, places, pronouns, adverbs and so on.
    """
    classes = tag_classes(tagged_chinese(), fine=fine)
    if own("bnu") and _has_classes(schoolbooks := bnu()):
        more = tag_classes(schoolbooks, fine=fine)
        classes = pd.concat([classes, more[~more.index.isin(classes.index)]])
    return classes


def _has_classes(corpus: Corpus) -> bool:
    """Tell whether a corpus has tags of a set that we know."""
    try:
        return corpus.tags is not None and len(tag_classes(pd.Series(corpus.tags))) > 0
    except ValueError:
        return False
