"""CHAT: the marks that are no words, the dependent tiers, and the facts in the header."""

import pylangacq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.readers import chat, read_text


def transcript(age, *lines):
    ids = f"@ID:\teng|x|MOT|30;|female|||Mother|||\n@ID:\teng|x|ANN|{age}||||Target_Child|||\n"
    return "@Begin\n" + ids + "".join(line + "\n" for line in lines) + "@End\n"


def test_marks_of_manner_are_no_part_of_a_word():
    corpus = read_text("*CHI:\t↫s-s↫sock ☺nice☺ (.)⁎low⁎ ∙hh ⌈2 ca\x02\x01t\x02\x02s⌉2 ↗ .")
    assert list(corpus.tokens) == ["sock", "nice", "low", "cats", "."]


def test_tags_roles_and_lemmas_are_those_of_the_host():
    corpus = read_text(
        "*MOT:\tit's l'eau unhappier doghouses .\n"
        "%mor:\tpro|it~cop|be&3S det|le$n|eau un#adj|happy-CP\n\tn|+n|dog+n|house-PL .\n"
        "%gra:\t1|2|SUBJ 2|0|ROOT 3|4|DET 4|2|PRED 5|6|MOD 6|2|OBL-NPMOD 7|2|PUNCT\n"
        "*MOT:\tgo .\n%mor:\tv|go .\n%gra:\t1|0|ROOT\n"
    )
    found = corpus.annotations.astype(object).fillna("").agg(" ".join, axis=1).str.strip()
    assert found.tolist() == [
        *["pro SUBJ it", "n PRED eau", "un#adj MOD unhappy", "n OBL dog+house", "PUNCT"],
        *["v  go", ""],
    ]


def test_every_utterance_has_the_childs_age_and_its_speakers_role():
    lines = "*MOT:\thi .", "*ANN:\tho ."
    segments = read_text(transcript("2;06.", *lines) + transcript("3;00.00", *lines)).segments
    assert segments["age"].tolist() == [30, 30, 36, 36]
    assert segments["role"].tolist() == ["Mother", "Target_Child"] * 2


def test_lines_read_naturally_and_the_rest_is_counted():
    corpus = read_text(
        "*CHI:\t&-um Mom ‡ <I go> [//] I gonna [: going to] xxx &=coughs 0is (1.5) eat ice+cream "
        "+... \x151_2\x15\n*CHI:\tyyy . [+ bch]"
    )
    assert "".join(corpus.lines(corpus.occurrences("eat")).iloc[0, :3]) == (
        "Mom, I going to eat ice cream..."
    )
    assert corpus.source["left out"].endswith("(5 words)")


@pytest.mark.parametrize("bracket", "<[(")
def test_deep_brackets_are_refused(bracket):
    assert read_text("*CHI:\t" + "<a> [/] a (.) " * 200 + ".").word_count == 200
    with pytest.raises(ValueError, match=r"line 2.*nested"):
        read_text("*CHI:\thi .\n*CHI:\t" + f"{bracket}\n\t" * 100_000 + "a .")


@given(st.lists(st.lists(st.text("abé", min_size=1), min_size=1), min_size=1), st.integers(1, 5))
def test_utterances_come_back_whatever_the_batch(utterances, batch):
    lines = [
        "*ANN:\t&-uh " + "\n\t".join(words) + "\n%mor:\t" + " ".join(f"n|{w}" for w in words)
        for words in utterances
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chat, "BATCH_LINES", batch)
        corpus = read_text(transcript("2;", *lines))
    assert list(corpus.sentences()) == utterances
    assert list(corpus.annotations["lemma"]) == list(corpus.tokens)


def test_eve_has_roles_and_an_age(samples):
    corpus = ctm.read_corpus(samples / "eve.cha")
    assert corpus.select(age=18, role="Mother").word_count == 2_865
    assert corpus.annotations["role"].notna().mean() > 0.95


WORDS = ["go", "Eve's", "ice_cream", "xxx", "yyy", "www", "xx", "XXX", "wow", "é", "狗", "b2", "0a"]


MARKS = ["&-um", "[/]", ",", "‡", "„", "'s", "'xxx"]


@pytest.mark.parametrize("end", ["", " [+ IMP]", " [+ bch] \x1512_345\x15"])
@given(st.lists(st.sampled_from(WORDS + MARKS), min_size=1, max_size=4))
def test_an_utterance_is_taken_as_plain_only_if_pylangacq_would_leave_it_so(end, words):
    said = "\t" + " ".join(words) + " ." + end
    cleaned = pylangacq.CHAT.from_strs([f"*A:{said}\n"], strict=False).words()
    assert not (plain := chat._PLAIN.fullmatch(said)) or cleaned == plain["words"].split()


def test_tiers_belong_to_their_utterance_across_a_header_or_an_indent():
    text = "@Begin\n*CHI:\tcup .\n@Comment:\tloud\n %mor:\tn|cup .\n%gra:\t1|0|ROOT\n\t2|1|PUNCT\n"
    assert read_text(text).annotations.iloc[0].tolist() == ["n", "ROOT", "cup"]
