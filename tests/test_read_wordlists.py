"""Classes and feature vectors from the user's spreadsheet."""

import openpyxl
import pytest

import ctm

CLASSES = {"cat": "noun", "café": "noun", "run": "verb", "don't": "verb"}
CLEAN = "word,class\ncat,noun\ncafé,noun\nrun,verb\ndon't,verb\n"
ODD = ["nan", "null", "NA", "None", "true", "007"]


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("\n", ",,\r\n"),
        CLEAN.removeprefix("word,class\n"),
        CLEAN.replace("word,class", "Word,My guess"),
        "My classes,\n,\n" + CLEAN.replace("run", "\n,\nrun"),
        "Classes, second try\n\n" + CLEAN,
        "My classes\n" + CLEAN.removeprefix("word,class\n"),
        CLEAN.replace("cat,noun", "ＣＡＴ,Noun ").replace("é", "e\u0301").replace("'", "’"),
        CLEAN + "cat,noun\n",
        "class,word\n" + "".join(f"{c},{w}\n" for w, c in CLASSES.items()),
        ",word,count,POS\n" + "".join(f"0,{w},5,{c}\n" for w, c in CLASSES.items()),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_class_file_as_people_save_it(file, text, encoding):
    assert ctm.read_classes(file(text, encoding)).to_dict() == CLASSES


def test_a_first_row_of_data_is_not_taken_for_a_header(file):
    assert list(ctm.read_classes(file("word,noun\ncat,noun\n")).index) == ["word", "cat"]


def test_words_that_look_like_values_stay_strings(file, tmp_path):
    path = file("word,class\n" + "".join(f"{word},NA\n" for word in ODD))
    classes = ctm.read_classes(path, lowercase=False)
    assert classes.to_dict() == dict.fromkeys(ODD, "na")
    ctm.save(ctm.WordVectors(classes.index, [[1]] * 6), tmp_path / "a.npz")
    assert list(ctm.load(tmp_path / "a.npz").words) == ODD


def test_excel(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My classes"], [], [None, "word", "class"], [None, True, "a"], [None, 7, "b"]]:
        book.active.append(row)
    book.active["B5"].number_format = "000"
    book.create_sheet("More").append(["cat", "noun"])
    book.save(path := tmp_path / "a.XLSX")
    with pytest.warns(UserWarning, match="More"):
        assert ctm.read_classes(path).to_dict() == {"true": "a", "007": "b"}
    assert ctm.read_classes(path, sheet="More").to_dict() == {"cat": "noun"}


def test_matches_are_counted_and_spelled_as_in_the_corpus(file, capsys):
    corpus = ctm.Corpus.from_sentences([["kız", "Hans", "ran", "."]])
    classes = ctm.read_classes(file("KIZ,noun\nHans,name\nzebra,noun\n"), corpus)
    assert list(classes.index) == ["kız", "Hans", "zebra"]
    assert "2 of its 3 words matched, among 3. Not found: zebra" in capsys.readouterr().out


def test_several_columns(file):
    path = file("word,grammar,meaning\ncat,noun,animal\nrun,verb,\n")
    with pytest.raises(ValueError, match=r"'meaning'.*column="):
        ctm.read_classes(path)
    with pytest.warns(UserWarning, match="run"):
        assert ctm.read_classes(path, column="Meaning").to_dict() == {"cat": "animal"}
    frame = ctm.read_classes(path, column=["grammar", "meaning"])
    assert frame.loc["cat"].to_dict() == {"grammar": "noun", "meaning": "animal"}


def test_a_word_with_two_classes(file):
    with pytest.raises(ValueError, match=r"line 6: 'cat' is also on line 2"):
        ctm.read_classes(file(CLEAN + "cat,verb\n"))
    with pytest.warns(UserWarning, match="Bill"):
        assert ctm.read_classes(file("Bill,name\nbill,noun\n")).to_dict() == {"bill": "noun"}


@pytest.mark.parametrize("text", ["cat\ndog\n", "word,class\n", ""])
def test_a_file_with_no_classes(file, text):
    with pytest.raises(ValueError, match=r"table\.csv"):
        ctm.read_classes(file(text))


@pytest.mark.parametrize(
    "text",
    [
        "word,furry,size\nCat,1,0.5\nhen,0,-2\n",
        "cat,1,0.5\nhen,0,-2\n",
        ",0,1\ncat,1,0.5\nhen,0,-2\n",
        "word,1,2\ncat,1,0.5\nhen,0,-2\n",
        "Animals;;\n\nname;furry;size\ncat;TRUE;0,5\nhen;FALSE;−2\n",
        "n,word,furry,size\n1,cat,1,5e-1\n2,hen,0,-2\n",
    ],
)
def test_features_as_people_save_them(file, text):
    features = ctm.read_features(file(text))
    assert list(features.index) == ["cat", "hen"]
    assert features.to_numpy().tolist() == [[1, 0.5], [0, -2]]


def test_notes_and_totals_are_left_out_aloud(file):
    text = "word,a,note\ncat,1,sure\nhen,２,\nTotal,3,\n"
    with pytest.warns(UserWarning) as said:
        assert ctm.read_features(file(text)).to_dict() == {"a": {"cat": 1, "hen": 2}}
    assert [str(warning.message).split()[-1] for warning in said] == ["note", "Total"]
    assert "total" in ctm.read_features(file("cat,1\nhen,2\ntotal,7\n")).index


@pytest.mark.parametrize("cell", ["", "big", "inf", "nan", "1,234"])
def test_a_feature_that_is_no_plain_number_is_named(file, cell):
    with pytest.raises(ValueError, match=r"line 3.*('hen'|thousands)"):
        ctm.read_features(file(f"word\ta\tb\ncat\t1\t2\nhen\t3\t{cell}\n"))
