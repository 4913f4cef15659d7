"""Files and folders: encodings, order, refusals, limits and executors."""

import gzip
import tracemalloc
from collections import deque
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import ctm
from ctm._util import check_not_input
from ctm.readers import documents
from ctm.readers.finding import natural_order

FRENCH = "Le garçon a mangé un gâteau près de la fenêtre.\nL’élève était très fâché à Noël.\n"
CONLLU = "1\tcafé\t_\tNOUN\t_\t_\t0\troot\t_\t_\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize(
    ("file", "segments", "tokens"),
    [
        ("en_ewt-ud-dev.conllu", 2_001, 25_147),
        ("hi_pud-ud-test.conllu", 1_000, 23_829),
        ("zh_gsdsimp-ud-dev.conllu", 500, 12_663),
        ("LCMC_A.xml", 3_997, 88_025),
        ("pku-segmented-gbk.txt", 1_944, 104_372),
        ("cityu-segmented-big5.txt", 1_492, 40_936),
    ],
)
def test_samples(samples, file, segments, tokens):
    corpus = ctm.read_corpus(samples / file)
    assert (len(corpus.segments), len(corpus.tokens)) == (segments, tokens)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        "the/DT café/NN\nit/PRP is/VBZ\n",
        f"# text = café\n{CONLLU}\n{CONLLU}",
        "@UTF8\n@Begin\n*CHI:\tmore café .\n*MOT:\tno .\n@End\n",
        '<?xml version="1.0"?>\n<t><s><w>café</w></s>\n<s><w>thé</w></s></t>',
    ],
    ids=["text", "tagged", "conllu", "chat", "xml"],
)
def test_encoding_and_line_ends_change_nothing(tmp_path, text, encoding, end):
    write(tmp_path, {"a.txt": text, "b.txt": text.replace("\n", end).encode(encoding)})
    plain, other = ctm.read_corpus(tmp_path / "a.txt"), ctm.read_corpus(tmp_path / "b.txt")
    assert list(other.sentences()) == list(plain.sentences())
    assert other.source["format"] == plain.source["format"]
    assert "é" in "".join(plain.tokens)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_accent_is_seen(tmp_path, encoding):
    write(tmp_path, {"a.txt": ("plain words " * 30_000 + FRENCH * 3).encode(encoding)})
    assert ctm.read_corpus(tmp_path).frequencies["garçon"] == 3


LEGACY = {
    "cp1252": FRENCH,
    "cp1250": "Żółta łódź płynęła przez jezioro, a dzieci śpiewały piosenkę o słońcu.\n",
    "cp1251": "Старая сова жила в лесу и каждую ночь летала на охоту за мышами.\n",
    "gbk": "小猫在花园里玩，妈妈说我们这个星期会去图书馆看书。\n",
    "big5": "小貓在花園裡玩，媽媽說我們這個禮拜會去圖書館看書。\n",
    "shift_jis": "ねこは庭で遊んでいます。今日はとても天気がいいですね。\n",
}


@pytest.mark.parametrize("encoding", LEGACY)
def test_a_sound_legacy_file_is_read(tmp_path, encoding):
    write(tmp_path, {"a.txt": (LEGACY[encoding] * 3).encode(encoding)})
    assert "".join(documents.open_document(tmp_path / "a.txt").blocks()) == LEGACY[encoding] * 3


@pytest.mark.parametrize("text", [*LEGACY.values(), "It’s the owl’s own tree, she said.\n"])
@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xff"])
def test_a_stray_byte_is_located(tmp_path, text, stray):
    lines = text.splitlines(keepends=True)[0].encode() * 20
    with pytest.raises(ValueError, match=r"(?i)a\.txt, line 21: .*UTF-8"):
        ctm.read_corpus(write(tmp_path, {"a.txt": lines + stray + b"\n" + lines}))


@pytest.mark.parametrize("stray", [b"\xe2\x80", b" \x92 \x92 ", b"\xe9\xc3\xa9"])
def test_any_damage_past_the_start_of_a_file_is_located(tmp_path, stray):
    with pytest.raises(ValueError, match=r"(?i)a\.txt, line 2001: .*UTF-8"):
        ctm.read_corpus(write(tmp_path, {"a.txt": FRENCH.encode() * 1_000 + stray + b"\n"}))


@pytest.mark.parametrize(
    ("text", "late", "encoding"),
    [
        ("今天 天氣 很 好 ， 我們 去 公園 散步 。\n", "喺", "big5hkscs"),
        ("私 は 今日 学校 へ 行き ます 。\n", "髙", "cp932"),
    ],
)
def test_a_late_character_of_a_larger_encoding_is_read(tmp_path, text, late, encoding):
    write(tmp_path, {"a.txt": (text * 2_000 + late).encode(encoding)})
    assert ctm.read_corpus(tmp_path).frequencies[late] == 1


def test_finding_an_encoding_or_its_fault_does_not_load_the_file(tmp_path):
    write(tmp_path, {"a.txt": FRENCH.encode() * 400_000 + b"\xff", "b.txt": FRENCH})
    ctm.read_corpus(tmp_path / "b.txt")
    tracemalloc.start()
    with pytest.raises(ValueError, match="line 800001"):
        deque(documents.open_document(tmp_path / "a.txt").blocks(), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "a.txt").stat().st_size


def test_a_named_encoding_is_obeyed_and_its_faults_located(tmp_path):
    write(tmp_path, {"a.txt": "one\ntwo\nкот".encode("koi8-r")})
    assert list(ctm.read_corpus(tmp_path, encoding="koi8-r").tokens) == ["one", "two", "кот"]
    with pytest.raises(ValueError, match=r"a\.txt, line 3.*encoding="):
        ctm.read_corpus(tmp_path, encoding="utf-8")
    with pytest.raises(ValueError, match="no known encoding"):
        ctm.read_corpus(tmp_path, encoding="klingon")


def test_a_folder_is_read_in_natural_order_without_litter(tmp_path):
    litter = [".DS_Store", "._a.txt", ".ipynb_checkpoints/a.txt", "Thumbs.db", "Desktop.ini"]
    litter += ["__MACOSX/a.txt", "~$a.docx", "a.txt~", "$RECYCLE.BIN/a.txt"]
    texts = {"grade10/a.txt": "ten", "grade2/B.TXT": "b", "grade2/a": "a", "grade3.CONLLU": CONLLU}
    folder = write(tmp_path / ".hidden" / "bnu", texts | dict.fromkeys(litter, "litter"))
    (folder / "grade2" / "loop").symlink_to(folder)
    corpus = ctm.read_corpus(f'"{folder}"')
    assert corpus.documents == ("grade2/a", "grade2/B.TXT", "grade3.CONLLU", "grade10/a.txt")
    assert list(corpus.sentences()) == [["a"], ["b"], ["café"], ["ten"]]
    assert (corpus.name, corpus.source["format"]) == ("bnu", "text, conllu")
    assert tmp_path.name not in repr(corpus)


def test_a_list_keeps_its_order_and_tells_namesakes_apart(tmp_path):
    write(tmp_path, {"x/a.txt": "one", "y/a.txt": "two"})
    corpus = ctm.read_corpus([tmp_path / "y" / "a.txt", tmp_path / "x", tmp_path / "y"])
    assert corpus.documents == ("y/a.txt", "x/a.txt")
    assert list(corpus.tokens) == ["two", "one"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.PDF", b"%PDF-1.4 words", "PDF.*plain text"),
        ("a.txt", b"%PDF-1.4 words", "PDF.*plain text"),
        ("a.docx", b"PK\x03\x04", "damaged.*save it again"),
        ("a.txt", b"\xd0\xcf\x11\xe0", "damaged.*plain text"),
        ("a.pptx", b"PK\x03\x04", "office.*plain text"),
        ("a.srt", b"no times", "not subtitles.*plain text"),
        ("a.srt", b"1\n0:00:01,0 --> 0:00:02,0\nso\n\n2\n3 --> 4\nno", "broken.*Mend"),
        ("a.jsonl", b'{"text": "words"}', "JSON.*CSV"),
        ("a.zip", b"PK\x03\x04", "damaged.*again"),
        ("a.txt.gz", gzip.compress(b"words", mtime=0)[:-9], "damaged.*again"),
        pytest.param("a.srt", b"<a" * 10_000, "too long.*plain text", id="long subtitle"),
        ("a.7z", b"7z", "Unpack"),
        ("a.png", b"\x89PNG", "picture.*leave it out"),
        ("a.bin", bytes(range(256)), "not look like text"),
        ("a.xlsx", b"words", "damaged"),
    ],
)
def test_one_bad_file_in_a_folder_is_named(tmp_path, name, content, cause):
    write(tmp_path, {"0.txt": "good words", name: content})
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        ctm.read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b""), ("a.txt", b"\xef\xbb\xbf \n"), ("a.csv", b"\n\n")]
)
def test_an_empty_file_is_skipped_unless_it_is_named(tmp_path, name, content):
    write(tmp_path, {name: content})
    with pytest.raises(ValueError, match=f"no texts.*only {name}"):
        ctm.read_corpus(tmp_path)
    assert ctm.read_corpus(write(tmp_path, {"0.txt": "owl"})).source["skipped"] == name
    with pytest.raises(ValueError, match=f"{name}: .*empty"):
        ctm.read_corpus([tmp_path, tmp_path / name])


def test_paperwork_is_skipped_and_named(tmp_path):
    papers = ["README.md", "LICENSE", "x/0metadata.cdc", "x/0types.txt"]
    papers += [f"{i}/readme.txt" for i in range(30)]
    texts = {"license plates.txt": "owl", "x/ready.txt": "cat"}
    corpus = ctm.read_corpus(write(tmp_path, texts | dict.fromkeys(papers, "paper")))
    assert list(corpus.tokens) == ["owl", "cat"]
    assert sorted(corpus.source["skipped"].split(", ")) == sorted(papers)
    assert "0/readme.txt" in repr(corpus) and "and 14 more" in repr(corpus)
    assert list(ctm.read_corpus(tmp_path / "README.md").tokens) == ["paper"]


def test_one_error_names_every_unreadable_file(tmp_path, executor):
    files = {"a.png": b"\x89PNG", "b.conllu": CONLLU + "oops", "c.zip": "no", "good.txt": "owl"}
    with pytest.raises(ValueError, match="3 files") as error:
        ctm.read_corpus(write(tmp_path, files), executor=executor)
    assert [name in str(error.value) for name in files] == [True, True, True, False]


def test_chinese_numerals_are_in_order(tmp_path):
    numerals = "一 二 三 四 五 六 九 十 十一 二十 二十一 一百零三"
    names = tuple(f"{numeral}年级.txt" for numeral in numerals.split())
    assert ctm.read_corpus(write(tmp_path, dict.fromkeys(names, "owl"))).documents == names
    grades = ["First grade", "GradeTwo", "三年级", "fourth", "book 5", "sixth.txt"]
    assert sorted(sorted(grades), key=lambda name: natural_order(name, grades=True)) == grades


@pytest.mark.parametrize(
    ("mark", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_metadata_goes_to_the_files_that_it_names(tmp_path, mark, encoding):
    table = "year,file,genre\n1990,a.txt,poésie\n1991,B,news\n1992,x\\a.txt,tale\n1993,y/c.txt,z\n"
    files = dict.fromkeys(["a.txt", "x/a.txt", "x/b.txt", "x/c.txt"], "owl")
    write(tmp_path, files | {"metadata.csv": table.replace(",", mark).encode(encoding)})
    corpus = ctm.read_corpus(tmp_path)
    assert list(corpus.tokens) == ["owl"] * 4
    assert corpus.segments["genre"].tolist()[:3] == ["poésie", "tale", "news"]
    assert corpus.select(year=(1991, 1999)).documents == ("x/a.txt", "x/b.txt")
    assert corpus.source["rows with no file"] == "y/c.txt"
    assert corpus.source["files with no row"] == "x/c.txt"
    with pytest.raises(ValueError, match="among the inputs"):
        check_not_input(tmp_path / "metadata.csv")


def test_metadata_is_keyed_by_the_files_not_by_other_numbers(tmp_path):
    write(tmp_path, {"1.txt": "owl", "2.txt": "cat", "metadata.csv": "grade,file\n2,1\n1,2\n"})
    assert list(ctm.read_corpus(tmp_path).select(grade=2).tokens) == ["owl"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,genre\nz.txt,news\n", "column of file names"),
        ("a.txt,news\nb.txt,tale\n", "row of headings"),
        ("file,genre\na.txt,news\na.txt,tale\n", "line 3.*line 2 too"),
    ],
)
def test_metadata_that_does_not_fit_is_refused(tmp_path, table, cause):
    with pytest.raises(ValueError, match=f"metadata.csv.*{cause}"):
        ctm.read_corpus(write(tmp_path, {"a.txt": "owl", "b.txt": "cat", "metadata.csv": table}))


def test_nothing_to_read(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.txt.*spelling"):
        ctm.read_corpus(tmp_path / "gone.txt")
    for path in (tmp_path, [], "", None):
        with pytest.raises(ValueError, match="folder"):
            ctm.read_corpus(path)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_TOTAL_BYTES", "MAX_FILES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(documents, limit, 1)
    with pytest.raises(ValueError, match=r"too large.*limit"):
        ctm.read_corpus(write(tmp_path, {"a.txt": "one", "b.txt": "two"}))


def test_one_long_line_takes_four_bytes_a_token(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "BLOCK", 10_000)
    monkeypatch.setattr("ctm.corpus.builder.CHUNK", 10_000)
    write(tmp_path, {"a.txt": " ".join(f"w{i}" for i in range(500)).join("  ") * 1_000})
    tracemalloc.start()
    corpus = ctm.read_corpus(tmp_path, encoding="ascii")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(corpus.frequencies) == {1_000}
    assert peak < 8 * len(corpus.tokens)


def dask_executor():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor()


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield from dask_executor()
    elif request.param == "threads":
        with ThreadPoolExecutor(3) as pool:
            yield pool
    else:
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            yield pool


def test_an_executor_changes_nothing(tmp_path, executor):
    rng = np.random.default_rng(0)
    files = {f"{i}.txt": " ".join(f"W{n}" for n in rng.zipf(1.5, 50)) for i in range(40)}
    write(tmp_path, files | {"7.cha": "*CHI:\tw1 .\n%mor:\tn|w1 .\n", "9.conllu": CONLLU})
    write(tmp_path, {"8.txt.gz": gzip.compress(b"packed words")})
    alone, shared = ctm.read_corpus(tmp_path), ctm.read_corpus(tmp_path, executor=executor)
    assert shared.types.tolist() == alone.types.tolist()
    assert shared.tokens.equals(alone.tokens) and shared.tags.equals(alone.tags)
    assert shared.segments.equals(alone.segments) and repr(shared) == repr(alone)
    with pytest.raises(ValueError, match=r"bad\.conllu, line 2"):
        ctm.read_corpus(write(tmp_path, {"bad.conllu": CONLLU + "oops"}), executor=executor)
