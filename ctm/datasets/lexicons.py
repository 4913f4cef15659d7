"""Word classes for English and Chinese, to color and score maps. No map is ever trained on them."""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from ctm._util import paths
from ctm._util.settings import call
from ctm.classes import tag_classes, with_source
from ctm.corpus import Corpus
from ctm.corpus.tagsets import recognize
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
    code = call("ctm.datasets.english_classes", fine=fine or None)
    return with_source(classes, "each word's commonest tag in Eric Brill's tagger lexicon", code)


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
    corpora = [tagged_chinese()]
    if own("bnu") and _has_classes(schoolbooks := bnu()):
        corpora.append(schoolbooks)
    classes = pd.concat([tag_classes(corpus.word_tags(), fine=fine) for corpus in corpora])
    where = ", or else in ".join(corpus.name for corpus in corpora)
    code = call("ctm.datasets.chinese_classes", fine=bool(fine) or None)
    classes = classes[~classes.index.duplicated()]
    return with_source(classes, f"each word's commonest tag in {where}", code)


def _has_classes(corpus: Corpus) -> bool:
    return corpus.tags is not None and recognize(corpus.word_tags()) is not None
