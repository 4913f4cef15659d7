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
    path = file("word,class\n" + "".join(f"{word},None\n" for word in ODD))
    classes = ctm.read_classes(path, lowercase=False)
    assert classes.to_dict() == dict.fromkeys(ODD, "none")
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


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("Item,Word,Class", "{n},{word},{kind}"),
        ("Item,Word,Class", "q{n},{word},{kind}"),
        ("Lemma,Form,POS", "be,{word},{kind}"),
        ("Word,Gloss,Cluster", "{word},thing {n},{kind}"),
        ("Word,Gloss,Guess", "{word},thing {n},{kind}"),
        ("Word,Lemma,Guess", "{word},be,{kind}"),
        ("Type,Class,Token,Lemma", "x,{kind},{n},{word}"),
        ("word\tclass\nstring\td\nmeta\tclass", "{word}\t{kind}"),
    ],
)
def test_columns_are_found_by_their_headings(file, head, row):
    rows = [row.format(n=n, word=w, kind=c) for n, (w, c) in enumerate(CLASSES.items())]
    assert ctm.read_classes(file("\n".join([head, *rows]))).to_dict() == CLASSES


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Word,Wort,Class\ncat,Katze,noun\n", "'Word', 'Wort'"),
        ("Word,POS,Cluster\ncat,noun,1\n", "'POS', 'Cluster'"),
        ("Word,Gloss,Frequency\ncat,pet,1\n", "'Gloss', 'Frequency'"),
        ("Nouns,Verbs\ncat,run\n", "'Nouns', 'Verbs'"),
        ("Animals,Foods\ncat,rice\nhen,bread\nowl,\n", "'Animals', 'Foods'"),
    ],
)
def test_columns_that_cannot_be_told_apart_are_listed(file, text, named):
    with pytest.raises(ValueError, match=named):
        ctm.read_classes(file(text))


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("place", [1, 2, 3, 4])
def test_a_row_further_down_is_no_heading(file, gap, place):
    rows = ["cat,noun", "run,verb", "hen,noun", "sit,verb", "owl,noun"]
    rows.insert(place, gap + "item,group")
    assert ctm.read_classes(file("\n".join(rows))).to_dict() == dict(
        r.strip().split(",") for r in rows
    )


@pytest.mark.parametrize("missing", ["NA", "#N/A", "n/a", "NaN", "#NV", "#VALUE!"])
def test_a_missing_class(file, missing):
    with pytest.warns(UserWarning, match="hen"):
        assert ctm.read_classes(file(f"{CLEAN}hen,{missing}\n")).to_dict() == CLASSES


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("animate,size,word,freq\n0,1,cat,5\n1,2,hen,7\n", {"animate": 0, "size": 1, "freq": 5}),
        ("word,1990,2000\ncat,1,2\nhen,3,4\n", {"1990": 1, "2000": 2}),
        ("word,2000,1990\ncat,1,2\nhen,3,4\n", {"2000": 1, "1990": 2}),
        ("word,1990\ncat,1\nhen,3\n", {"1990": 1}),
        ("word,all,18\ncat,1,2\nhen,3,4\n", {"all": 1, "18": 2}),
        (",1990,2000\ncat,1,2\nhen,3,4\n", {"1990": 1, "2000": 2}),
    ],
)
def test_every_numeric_column_is_a_feature(file, text, columns):
    features = ctm.read_features(file(text))
    assert list(features.index) == ["cat", "hen"] and features.loc["cat"].to_dict() == columns


def test_the_word_word_may_have_features(file):
    assert list(ctm.read_features(file("word,1,0.5\ncat,0,2\n")).index) == ["word", "cat"]


def test_a_point_beside_decimal_commas(file):
    with pytest.raises(ValueError, match=r"line 3.*'1\.200'"):
        ctm.read_features(file("word;a\ncat;0,5\nhen;1.200\n"))
    assert ctm.read_features(file("word;a\ncat;0.5\nhen;1.200\n"))["a"].tolist() == [0.5, 1.2]
