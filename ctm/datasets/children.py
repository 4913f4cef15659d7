"""A treebank of children and their parents, talking at home."""

from dataclasses import replace

from ctm.corpus import Corpus, loaded_by
from ctm.datasets.sources import SOURCES, is_pinned, obtain
from ctm.readers import read_corpus

_DATED = ["Abe", "Laura", "Thomas"]  # Each is the only child in a source corpus.


def childes() -> Corpus:
    """Load UD English-CHILDES: 226,470 tokens from the homes of eleven children, a 19 MB download.

    Yang, Ju, Bu, Liu and Schneider (2025, CC BY-SA 4.0) checked its tags and roles. The transcripts
    are from the Braunwald, Brown, Kuczaj, Providence, Thomas and Weist corpora in CHILDES. Each
    `child` is a document, and the `speaker` is a role, such as "Target_Child" or "Mother".
    Utterances are only roughly in the order in which they were said.

    `age` is the child's, in months, whoever speaks. Only Abe, Laura and Thomas have one. The others
    share a source corpus, and there the treebank seems to have looked up each utterance by its
    words alone, often finding another child's. Of 857 utterances that recur between such children,
    856 have the very same id and age. A sixth of Eve's are dated after her recordings ended, and
    over half of Violet's are marked as a boy's. Short utterances suffer most, and their `speaker`
    may be wrong too.

    In those three homes, the same look-up gives a common phrase the date of another day, mostly a
    later one. So an utterance has no `age` if that is over six months from the median of the 101
    around it: about one in nine. The treebank's own figure stays in `speaker_age`.
    """
    paths = [obtain(name) for name in SOURCES if name.endswith("_eud_gold.conllu")]
    name = "UD English-CHILDES" + ("" if all(map(is_pinned, paths)) else ", your own edition")
    corpus = read_corpus(paths, format="conllu", encoding="utf-8", name=name)
    files = corpus.segments["document"].cat
    child = files.rename_categories(lambda file: file.rpartition("/")[2].partition("_")[0])
    age = corpus.segments["age"].where(child.isin(_DATED))
    around = age.groupby(child, observed=True).transform(
        lambda ages: ages.rolling(101, min_periods=1, center=True).median()
    )
    age = age.where((age - around).abs() <= 6)
    segments = corpus.segments.assign(document=child, child=child, age=age)
    source = {**corpus.source, "ages": f"only for {', '.join(_DATED)}; the others' are unreliable"}
    return loaded_by(replace(corpus, segments=segments, source=source), "ctm.datasets.childes()")
