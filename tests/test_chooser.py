"""The form that chooses texts, without a browser."""

import re
import subprocess
from datetime import datetime
from html import unescape
from pathlib import Path

import pytest
from test_read_documents import docx, zipped

import ctm
from ctm._util.files import DATA, ROOT
from ctm.widgets import choose_texts
from ctm.widgets.panel import in_plain_words

TALK = "speaker,age,text\n" + "".join(
    f"{who},{age},{words}\n"
    for age in range(20, 40)
    for who, words in [("CHI", f"want ball number{age}"), ("MOT", "here you are dear")]
)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, content):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def upload(button, files):
    about = {"type": "", "size": 0, "last_modified": datetime.now()}
    button.value = [{"name": n, "content": memoryview(c), **about} for n, c in files.items()]


def words(form):
    return set(form.corpus.frequencies.index)


def said(widget):
    return unescape(re.sub("<[^>]+>", " ", widget.value)).strip()


def test_the_sample_stands_in_only_while_nothing_is_chosen():
    sample = ctm.readers.read_text("a sample")
    form, seen = choose_texts(sample=sample), []
    form.observe(lambda change: seen.append(change["new"]), "corpus")
    assert form.corpus is sample and choose_texts("Other").corpus is None
    assert not list(Path().iterdir())
    form.add(written("a.txt", "owl"))
    form.add("missing.txt")
    form.clear()
    assert [each and each.name for each in seen] == ["a.txt", None, sample.name]


def test_uploads_and_paths_add_up_and_are_removed_one_by_one():
    form = choose_texts()
    form.add(written("mine/a.txt", "ant"))
    upload(form.upload, {"../a.txt": b"bee", "b.zip": zipped({"c.docx": docx(["cat"])})})
    upload(form.upload, {"a.txt": b"dog"})
    upload(form.upload, {"a.txt": b"dog"})
    assert form.corpus.frequencies.to_dict() == {"ant": 1, "bee": 1, "cat": 1, "dog": 1}
    form.files.value = form.files.value[:1] + form.files.value[2:]
    assert words(form) == {"ant", "cat", "dog"}
    assert Path("uploads/your_texts/a.txt").read_text() == "bee"


def test_a_class_file_is_never_a_text():
    form = choose_texts()
    form.add(written("texts/a.txt", "owl flies").parent)
    upload(form.class_upload, {"kinds.csv": b"word,class\nOwl,bird\nflies,\n"})
    assert words(form) == {"owl", "flies"} and form.classes.to_dict() == {"owl": "bird"}
    assert "for 1 of the 2 words" in form.summary.value and "left out rows" in form.summary.value
    form.use_classes(written("texts/kinds.csv", "word,class\nowl,noun\n"))
    assert words(form) == {"owl", "flies"} and form.classes.to_dict() == {"owl": "noun"}


def test_classes_come_from_a_file_then_a_lexicon_then_the_tags():
    form = choose_texts()
    form.add(written("a.txt", "the/DT house/VB stands/VBZ ./.\n" * 3))
    assert form.classes["house"] == "verb"
    form.lexicon.value = "English lexicon"
    assert form.classes["house"] == "noun"
    form.use_classes(written("c.csv", "word,size,use\nhouse,big,home\nthe,small,none\n"))
    assert form.classes is None and said(form.problem).endswith("Choose one under Class column.")
    form.class_column.value = "use"
    assert form.classes["house"] == "home"
    form.class_file.value = []
    assert form.classes["house"] == "noun"


def test_speakers_and_ranges_are_offered_and_read_nothing_again(monkeypatch):
    form = choose_texts()
    form.add(written("talk.csv", TALK))
    monkeypatch.delattr("ctm.widgets.chooser.read_corpus")
    keep = form.narrowing
    assert keep.column.options == ("speaker", "age")
    assert keep.value.options[1:] == (("CHI (60 words)", "CHI"), ("MOT (80 words)", "MOT"))
    keep.value.value = "CHI"
    keep.column.value = "age"
    assert keep.range.value == (20, 40)
    keep.range.value = 24, 26
    keep.keep.click()
    assert words(form) == {"want", "ball", "number24", "number25"}
    keep.chips.value = ["age: 24 to under 26"]
    assert form.corpus.word_count == 14


def test_a_selection_that_no_longer_fits_is_not_silently_dropped():
    form = choose_texts()
    form.add(written("talk.csv", TALK))
    form.narrowing.value.value = "CHI"
    form.add(written("a.txt", "owl"))
    form.remove("talk.csv")
    assert form.corpus is None and "Keep only" in said(form.problem)
    form.narrowing.chips.value = []
    assert words(form) == {"owl"}


def test_choices_outlast_a_restart_and_a_move_and_stay_out_of_git(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path / "old")
    form = choose_texts(key="first")
    upload(form.upload, {"talk.csv": TALK.replace("want", "Want").encode()})
    upload(form.class_upload, {"c.csv": b"word,class\nball,toy\n"})
    form.narrowing.value.value, form.options.lowercase.value = "CHI", False
    form.options.name.value = "Eve"
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(Path("old").rename("new"))
    again = choose_texts(key="first")
    assert again.corpus.name == "Eve, speaker CHI" and "Want" in words(again)
    assert again.classes.to_dict() == {"ball": "toy"} and not again.options.lowercase.value
    assert again.narrowing.chips.value == ["speaker: CHI"]
    assert choose_texts(key="second").corpus is None
    subprocess.run(["git", "init", "-q"], check=True)
    assert not subprocess.check_output(["git", "status", "--porcelain"])


def test_choices_that_cannot_be_opened_or_kept_are_reported():
    written("uploads/damaged/.choices.json", "[1")
    assert "Choose again" in said(choose_texts(key="damaged").problem)
    form = choose_texts(home=written("file", "x"))
    form.add(written("a.txt", "owl"))
    assert words(form) == {"owl"} and "will not outlast" in said(form.problem)
    with pytest.raises(ValueError, match="key names a folder"):
        choose_texts(key="../up")


LONG = "What did you think of the first half of the film?"
TWO_TEXTS = f"{LONG},why\n" + "it was rather good,the dog was in it\nnot so bad,i like old films\n"


@pytest.mark.parametrize(
    ("name", "content", "remedy", "control", "value", "word"),
    [
        (
            "a.csv",
            TWO_TEXTS,
            "be the text. Choose one under Text column.",
            "column",
            LONG,
            "rather",
        ),
        ("a.xml", "<doc>owl & <b></doc>", "set Format to “text”.", "format", "text", "owl"),
        ("a.txt", "сова ".encode() * 99 + b"\xe9", "choose its Encoding", "encoding", "cp1251", ""),
    ],
    ids=["column", "format", "encoding"],
)
def test_an_error_names_the_control_that_mends_it(name, content, remedy, control, value, word):
    form = choose_texts()
    form.add(written(name, content))
    assert form.corpus is None and remedy in said(form.problem)
    assert form.options.column.row.layout.display is None or form.options.more.selected_index == 0
    getattr(form.options, control).value = value
    assert not form.problem.value and words(form) >= set(word.split())


def test_no_message_of_a_reader_asks_for_an_argument():
    sources = [*(ROOT / "ctm/readers").glob("*.py"), DATA / "layouts.toml"]
    text = "\n".join(re.sub(r'"\n +f?"', "", path.read_text("utf-8")) for path in sources)
    asking = r"""\b(format='|(encoding|column|exclude)=[.,] ?["A-Za-z]|tags=True t)"""
    messages = [line for line in re.findall(r'"[^"\n]* [^"\n]*"', text) if re.search(asking, line)]
    assert len(messages) > 12
    assert [m for m in messages if re.search(asking, in_plain_words(ValueError(m)))] == []


def test_a_wrong_path_an_empty_file_and_little_text_read_as_a_sentence(capsys):
    form = choose_texts()
    form.browser.place.value = "nowhere/<b>"
    assert said(form.browser.problem).startswith("nowhere/<b>: no such file or folder. Check")
    form.add(written("<i>.txt", ""))
    assert said(form.problem) == "<i>.txt: the file is empty. Put the text in it, or leave it out."
    written("<i>.txt", "<u> owl owl owl")
    form.reread()
    assert "little text, with 1 word seen" in form.summary.value and not form.problem.value
    assert "<i>" not in form.summary.value and capsys.readouterr() == ("", "")


def test_the_browser_lists_in_natural_order_and_takes_files_or_a_folder():
    for name in ["t/10.txt", "t/2.txt", "t/.hidden", "t/sub/3.txt"]:
        written(name, f"word{Path(name).stem}")
    form = choose_texts()
    browser = form.browser
    browser.ask(form.add)
    browser.folders.label = "t/"
    assert list(browser.files.options) == ["2.txt", "10.txt"] and browser.folders.value is None
    browser.files.label = ["10.txt"]
    browser.confirm.click()
    browser.ask(form.add)
    browser.folders.label = "sub/"
    browser.confirm.click()
    assert form.files.value == ["10.txt", "sub/"] and words(form) == {"word10", "word3"}


@pytest.mark.parametrize(
    ("name", "content", "stray"),
    [
        ("a.csv", "word,class\nking,noun\nsaid,verb\nqueen,noun\n", True),
        ("a.csv", "word,class\nking,proper noun\nsaid,main verb\nqueen,proper noun\n", True),
        ("a.txt", "king\tnoun\nsaid\tverb\nqueen\tnoun\n", True),
        ("a.txt", "the\tDT\nking\tNN\nsaw\tVBD\nthe\tDT\nowl\tNN\n" * 3, False),
        ("a.txt", "Well, the owl saw a cat.\nThen, it saw a hen.\nSo, it flew far away.\n", False),
        ("a.csv", "id,text\n1,want ball\n2,more juice\n3,all gone\n", False),
        ("a.csv", TALK, False),
        (
            "a.csv",
            "title,text\n" + "".join(f"{t},{'小猫在家里吃鱼。' * 5}\n" for t in "甲乙丙"),
            False,
        ),
    ],
    ids=["unreadable", "table", "vertical", "tagged text", "prose", "answers", "talk", "Chinese"],
)
def test_a_class_file_among_the_texts_is_pointed_out(name, content, stray):
    form = choose_texts()
    form.add(written("b.txt", "owl flies"), written(name, content))
    assert (f"{name} looks like a class file" in form.summary.value) == stray
    form.remove(name)
    assert "class file" not in form.summary.value


def test_a_wrong_path_adds_no_other_folder_and_one_in_quotes_is_found():
    form, folder = choose_texts(), written("texts/a.txt", "owl").parent.absolute()
    form.browser.ask(form.add)
    form.browser.place.value = "missing"
    form.browser.confirm.click()
    assert form.is_sample and "missing" in said(form.browser.problem)
    form.browser.place.value = str(Path.cwd())
    assert not form.browser.confirm.disabled and not form.browser.problem.value
    form.browser.place.value = f'"{folder}"'
    form.browser.confirm.click()
    assert words(form) == {"owl"}


def test_after_one_speaker_the_list_asks_for_the_next():
    form = choose_texts()
    form.add(written("talk.csv", TALK))
    form.narrowing.value.index = 1
    assert form.corpus.word_count == 60 and form.narrowing.value.index == 0
