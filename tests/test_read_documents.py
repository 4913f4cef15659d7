"""Office documents, web pages, PDFs, subtitles and archives."""

import gzip
import io
import struct
import tempfile
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import ctm
from ctm._util import check_not_input
from ctm.readers import archives, documents

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ODF = "urn:oasis:names:tc:opendocument:xmlns"
PARAGRAPHS = st.lists(st.lists(st.text("abcé", min_size=1), min_size=1).map(" ".join), min_size=1)


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def each(pattern, paragraphs):
    return "".join(map(pattern.format, paragraphs))


def docx(paragraphs, more=""):
    body = each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", paragraphs) + more
    return zipped({"word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>"})


def odt(paragraphs):
    content = (
        f'<o:document-content xmlns:o="{ODF}:office:1.0" xmlns:t="{ODF}:text:1.0"><o:body>'
        f"<o:text>{each('<t:p>{}</t:p>', paragraphs)}</o:text></o:body></o:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def page(paragraphs):
    body = f"<h1>{paragraphs[0]}</h1>{each('<p>{}</p>', paragraphs[1:])}"
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'.encode()


def epub(paragraphs, title="<dc:title>Catalog</dc:title>"):
    container = '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>'
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f'<metadata>{title}</metadata><manifest><item id="a" href="a.xhtml" media-type='
        '"application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>'
    )
    files = {"mimetype": "application/epub+zip", "META-INF/container.xml": container}
    return zipped(files | {"a.opf": package, "a.xhtml": page(paragraphs)})


def rtf(paragraphs):
    return (r"{\rtf1\ansi " + each(r"{}\par ", paragraphs) + "}").replace("é", r"\'e9").encode()


def pdf(paragraphs):
    text = f"BT /F 9 Tf 12 TL 9 700 Td {each('({}) Tj T* ', paragraphs)}ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>",
        f"<</Length {len(text)}>>stream\n{text}\nendstream",
    ]
    body = "".join(f"{i} 0 obj\n{item}\nendobj\n" for i, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def srt(paragraphs):
    return each("7\n00:00:01,000 --> 00:00:02,000\n<i>{}</i>\n\n", paragraphs).encode()


MAKERS = {"docx": docx, "odt": odt, "epub": epub, "rtf": rtf, "pdf": pdf, "html": page, "srt": srt}


def read(folder, name, content, **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return ctm.read_corpus(folder / name, **options)


def words(corpus):
    return " ".join(corpus.tokens)


@pytest.mark.parametrize("suffix", MAKERS)
@given(PARAGRAPHS)
def test_a_document_gives_the_words_put_in_it(tmp_path_factory, suffix, paragraphs):
    folder, content = tmp_path_factory.mktemp("a"), MAKERS[suffix](paragraphs)
    assert words(read(folder, f"a.{suffix}", content)) == " ".join(paragraphs)
    assert words(read(folder, "a.zip", zipped({f"a.{suffix}": content}))) == " ".join(paragraphs)


@pytest.mark.parametrize("make", [rtf, pdf, page, srt])
@pytest.mark.parametrize("name", ["a.txt", "a.doc"])
def test_the_content_outweighs_the_name(tmp_path, make, name):
    assert words(read(tmp_path, name, make(["the owl", "slept"]))) == "the owl slept"


def test_the_text_format_takes_a_text_file_as_it_is(tmp_path):
    assert "00" in words(read(tmp_path, "a.txt", srt(["owl"]), format="text"))
    assert words(read(tmp_path, "a.srt", srt(["owl"]), format="text")) == "owl"


def test_an_e_book_with_no_title_keeps_its_first_heading(tmp_path):
    assert words(read(tmp_path, "a.epub", epub(["owls", "hunt"], title=""))) == "owls hunt"


def test_word_parts_cells_and_lines_but_not_runs(tmp_path):
    cells = each("<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>", ["left", "right"])
    runs = "<w:r><w:rPr><w:b/></w:rPr><w:t>un</w:t></w:r><w:r><w:t>usual</w:t><w:br/><w:t>owl</w:t>"
    content = docx([], f"<w:p>{runs}</w:r></w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>")
    corpus = read(tmp_path, "a.docx", content)
    assert (words(corpus), corpus.source["format"]) == ("unusual owl left right", "Word")


def test_a_web_page_gives_what_a_reader_sees(tmp_path):
    content = (
        '<meta charset="koi8-r"><title>tab</title><style>p {color: red}</style><p><b>un</b>usual'
        '<br><a href="target.html">сова</a><a href="#n1">1</a><script>var x</script><!-- no -->'
        "<noscript>enable scripts</noscript><ruby><rt>reading</rt></ruby>"
        '<img alt="picture"><ol><li>caf&eacute;<li>tea</ol><table><tr><td>left<td>right</table>'
    )
    corpus = read(tmp_path, "a.html", content.encode("koi8-r"))
    assert words(corpus) == "unusual сова café tea left right"


def test_a_scan_is_refused(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "a.pdf")
    with pytest.raises(ValueError, match=r"a\.pdf: .*scan.*OCR"):
        ctm.read_corpus(tmp_path)


VTT = """WEBVTT - a film

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.000 align:start
<v Ann>the<00:01.300><c> old</c><00:01.600> owl

NOTE not spoken

second cue
00:03.000 --> 00:04.000
slept&nbsp;well
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\i1}the old{\i0}\Nowl
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,not spoken
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9
Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,slept well
"""


@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.ass", ASS)], ids=["vtt", "ass"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_subtitles_give_the_spoken_lines(tmp_path, name, text, encoding):
    corpus = read(tmp_path, name, text.replace("\n", "\r\n").encode(encoding))
    assert words(corpus) == "the old owl slept well"


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """The temporary folder, which must be left empty."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


def test_a_zip_reads_as_the_unpacked_folder(tmp_path, scratch):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["from a sheet"])
    book.save(sheet := io.BytesIO())
    files = {"g10/a.txt": "ten", "g2/b.docx": docx(["two"]), "g3.xlsx": sheet.getvalue()}
    files |= {"g4.txt.gz": gzip.compress(b"four"), "g5.zip": zipped({"c.txt": "five"})}
    files |= {"README": "no", "__MACOSX/g2/._b": "no", "metadata.csv": "file,year\ng4,1990\n"}
    packed = read(tmp_path, "all.zip", zipped(files))
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "all")
    unpacked = ctm.read_corpus(tmp_path / "all")
    assert words(packed) == words(unpacked) == "two from a sheet four five ten"
    assert packed.segments.equals(unpacked.segments) and packed.source == unpacked.source
    assert packed.documents[2:4] == ("g4.txt", "g5.zip/c.txt")
    assert words(packed.select(year=1990)) == "four"
    with pytest.raises(ValueError, match="among the inputs"):
        check_not_input(tmp_path / "all.zip")


def test_a_members_name_is_only_a_name(tmp_path, scratch):
    content = zipped({"../up.txt": "one", f"{tmp_path}/b.txt": "two", "./x\\c.txt": "three"})
    corpus = read(tmp_path, "a.zip", content)
    assert corpus.documents[-2:] == ("up.txt", "x/c.txt") and corpus.word_count == 3
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("一年级", "gbk"), ("сказка", "cp866"), ("Märchen", "cp437"), ("é", "utf-8")],
)
def test_names_in_an_old_zip(tmp_path, name, encoding):
    stand_in = "Q" * len(raw := name.encode(encoding))
    content = zipped({f"{stand_in}.txt": "owl"}).replace(stand_in.encode(), raw)
    assert read(tmp_path, "a.zip", content).documents == (f"{name}.txt",)


def with_field(content, offset, layout, value):
    """Change what a zip's directory says of its first member."""
    changed = bytearray(content)
    struct.pack_into(layout, changed, content.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


@pytest.mark.parametrize("name", ["a.zip", "a.docx"])
@pytest.mark.parametrize(
    ("field", "cause"),
    [((8, "<H", 1), "password"), ((24, "<I", 9), "damaged"), ((24, "<I", 2**32 - 2), "too large")],
    ids=["locked", "understated", "overstated"],
)
def test_a_bad_zip_is_refused(tmp_path, scratch, name, field, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(tmp_path, name, with_field(docx(["owl"]), *field))


@pytest.mark.parametrize(
    ("name", "limit", "value"),
    [
        *((name, limit, 9_000) for name in ("a.zip", "a.gz") for limit in ("FILE", "TOTAL")),
        ("a.zip", "FILES", 1),
    ],
)
def test_limits_hold_before_anything_is_unpacked(tmp_path, monkeypatch, name, limit, value):
    text = b"owl " * 9_000
    # The last part of a .gz, whose size is the one at the file's end, may be a small one.
    packed = {
        "a.zip": zipped({"a": text, "b": text}),
        "a.gz": gzip.compress(text) + gzip.compress(b"a"),
    }
    assert read(tmp_path, name, packed[name]).word_count > 9_000
    monkeypatch.setattr(documents, "MAX_FILES" if limit == "FILES" else f"MAX_{limit}_BYTES", value)
    monkeypatch.setattr(archives, "TemporaryDirectory", None)
    with pytest.raises(ValueError, match=f"{name}.*too large.*limit"):
        ctm.read_corpus(tmp_path)


def test_archives_nest_only_so_deep(tmp_path, scratch):
    content = b"owl"
    for name in ["a.txt", "a.zip", "a.zip", "a.zip"]:
        content = zipped({name: content})
    with pytest.raises(ValueError, match=r"a\.zip/a\.zip.*nested too deeply"):
        read(tmp_path, "a.zip", content)


def test_comments_in_subtitles_are_counted_and_a_story_is_no_readme(tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n{\\an8}Hello {laughs}\n")
    (tmp_path / "Read me a story.txt").write_text("once")
    corpus = ctm.read_corpus(tmp_path)
    assert list(corpus.tokens) == ["hello", "once"]
    assert corpus.source["left out"] == "comments in subtitles (1 word)"
