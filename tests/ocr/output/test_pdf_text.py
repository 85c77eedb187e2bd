"""A PDF page's own text comes exactly, with its boxes, and with as little work for Poppler as can be."""

import csv
import html
import json
import re
from pathlib import Path

import pikepdf
import pytest
from pages import WORDS, ocr, pdf_words, run, words_by_page
from pdfs import (
    EXACT,
    FOOTER,
    HEIGHT,
    PAGE,
    POINTS,
    WIDTH,
    add_scan,
    add_typed_page,
    counting_programs,
    read,
    save,
    searchable,
    typed,
)
from pikepdf import Dictionary, Name


def test_typed_pages_give_pdftotexts_words_from_one_process(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, typed(f"{EXACT} <b>&amp; (x)"))
    add_typed_page(
        pdf, "BT /F 10 Tf 12 TL 20 60 Td (A word is bro-) Tj (ken in two) ' 1 0 (by \\050a\\) dash) \" ET"
    )
    add_typed_page(pdf, "BT /F 12 Tf 20 40 Td (Foot) Tj /F 8 Tf [(no) 20 (te) -400 (two)] TJ ET")
    add_typed_page(
        pdf, "0 0 m 250 0 l S 0.2 g 55 35 60 18 re f 1 g" + typed("white", 60) + "0 g" + typed("black", 130)
    )
    add_typed_page(pdf, "BI /W 1 /H 1 /IM true ID ( EI" + typed("After an inline image"))
    add_typed_page(pdf, "0 1 -1 0 100 0 cm" + typed("Running up", 5)).Rotate = 90
    add_typed_page(pdf, "0 1 -1 0 100 0 cm" + typed("Running up", 5))
    add_typed_page(pdf, "")
    words = read(pdf, tmp_path, "--report", str(tmp_path / "report.json"), PATH=counting_programs(tmp_path))
    assert words == pdf_words(tmp_path / "in.pdf")
    assert words[0][:2] == EXACT.split() and "broken" in words[1] and words[2] == ["Footnote", "two"]
    assert (tmp_path / "calls").read_text().split() == ["pdftotext"]
    assert json.loads((tmp_path / "report.json").read_text())["engine"] == "none"
    assert searchable(tmp_path, tmp_path / "in.pdf").read_bytes() == (tmp_path / "in.pdf").read_bytes()


def test_a_dash_at_a_lines_end_goes_as_in_pdftotext_but_keeps_its_box(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, "BT /F 10 Tf 12 TL 20 60 Td (Balance 100-) Tj (200 carried) ' ET")
    add_typed_page(pdf, "BT /F 10 Tf 12 TL 20 60 Td [(Run) -300 (-)] TJ (verbose) ' ET")
    add_typed_page(pdf, "BT /F 10 Tf 12 TL 20 60 Td (Run it once more -) Tj (and end with a dash-) ' ET")
    expected = pdf_words(save(pdf, tmp_path / "in.pdf"))
    assert read(pdf, tmp_path) == expected
    ocr(tmp_path / "in.pdf", "-o", tmp_path / "out", "--format", "txt,tsv")
    assert words_by_page((tmp_path / "out.txt").read_bytes()) == expected
    boxed = [word for word, _ in word_boxes(tmp_path / "out.tsv")]
    assert boxed[:7] == ["Balance", "100-", "200", "carried", "Run", "-", "verbose"]


def word_boxes(table: Path) -> list[tuple[str, list[float]]]:
    """Left, top, right and bottom, in points."""
    rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = []
    for row in rows:
        if row["level"] == "5":
            x, y, width, height = (int(row[key]) * POINTS for key in ("left", "top", "width", "height"))
            words.append((row["text"], [x, y, x + width, y + height]))
    return words


def expect_pdftotexts_boxes(source: Path, table: Path) -> None:
    page = run("pdftotext", "-bbox", source, "-").stdout.decode()
    expected = [
        (html.unescape(word), pytest.approx([float(side) for side in re.findall(r'"(.+?)"', box)], abs=0.3))
        for box, word in re.findall(r"<word (.+?)>(.+?)</word>", page)
    ]
    assert word_boxes(table) == expected


def lines(x: float, y: float, *texts: str) -> str:
    return f"BT /F 7 Tf 8 TL {x} {y} Td " + "".join(f"<{t.encode('cp1252').hex()}>' " for t in texts) + "ET "


LEFT = [
    "The left column has a bro-",
    "ken word, and it\u2019s `quoted'",
    "The same line stands twice",
    "Zo\xeb & co",
]
RIGHT = ["On the right-hand side", "The same line stands twice", "and the end is here"]


@pytest.mark.parametrize("name", ["Helvetica", "Times-Roman", "Times-BoldItalic", "Courier-Bold"])
def test_long_strings_get_pdftotexts_boxes_without_its_printing_them(tmp_path: Path, name: str) -> None:
    row_by_row = "".join(
        lines(x, 80 - 8 * row, texts[row]) for row in range(3) for x, texts in ((10, LEFT), (140, RIGHT))
    )
    pdf = pikepdf.new()
    for content in (
        lines(10, 80, *LEFT) + lines(140, 80, *RIGHT),
        lines(140, 80, *RIGHT) + lines(10, 80, *LEFT),
        row_by_row,
        "0.2 Tc 1.5 Tw 90 Tz 1.5 0 0 1.5 5 -40 cm " + lines(10, 80, *LEFT),
        lines(10, 80, *RIGHT, "in the font's own encoding"),
    ):
        add_typed_page(pdf, content).Resources.Font.F.BaseFont = Name(f"/{name}")
    del pdf.pages[-1].Resources.Font.F.Encoding
    source = save(pdf, tmp_path / "in.pdf")
    ocr(source, "-o", tmp_path / "out", "--format", "txt,tsv", PATH=counting_programs(tmp_path, "$*"))
    assert (tmp_path / "calls").read_text().split() == ["pdftotext", "-q", "-enc", "UTF-8", "-", "-"]
    assert words_by_page((tmp_path / "out.txt").read_bytes()) == pdf_words(source)
    expect_pdftotexts_boxes(source, tmp_path / "out.tsv")


def test_glyphs_are_found_through_to_unicode_and_else_pdftotext_gives_the_boxes(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    for cmap in (
        b"2 beginbfchar <61> <00660069> <62> <0416> endbfchar",
        b"1 beginbfrange <61> <62> [<00660069> <0416>] endbfrange",
        b"1 beginbfrange <61> <62> <0416> endbfrange",
    ):
        page = add_typed_page(pdf, lines(10, 80, "The arst and the bast word"))
        page.Resources.Font.F.ToUnicode = pdf.make_stream(b"begincmap " + cmap + b" endcmap")
    add_typed_page(
        pdf, lines(86, 80, "was drawn before its start") + lines(10, 80, "The very end of this line")
    )
    add_typed_page(pdf, lines(10, 80, "A line in bold, drawn twice") * 2)
    source = save(pdf, tmp_path / "in.pdf")
    for pages, programs in (("1-4", 1), ("1-", 3)):
        path = counting_programs(tmp_path)
        ocr(source, "-o", tmp_path / "out", "--format", "tsv", "--pages", pages, PATH=path)
        assert (tmp_path / "calls").read_text().split() == ["pdftotext"] * programs
    expect_pdftotexts_boxes(source, tmp_path / "out.tsv")


def test_text_alone_takes_no_boxes_and_is_the_same_text(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    paragraphs = "(A well-known word is bro-) Tj (ken in two - once.) ' 0 -9 Td (Then 2024-01 ends.) '"
    add_typed_page(pdf, f"BT /F 10 Tf 12 TL 20 70 Td {paragraphs} ET" + FOOTER)
    add_typed_page(pdf, typed(EXACT))
    source = save(pdf, tmp_path / "in.pdf")
    plain = ocr(source, PATH=counting_programs(tmp_path, "$*")).stdout
    assert (tmp_path / "calls").read_text().split() == ["pdftotext", "-q", "-enc", "UTF-8", "-", "-"]
    ocr(source, "-o", tmp_path / "out", "--format", "txt,hocr")
    assert (tmp_path / "out.txt").read_bytes() == plain and words_by_page(plain) == pdf_words(source)


def test_a_glyph_that_gives_a_form_feed_starts_no_page(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    page = add_typed_page(pdf, typed("At the ofxce today"))
    page.Resources.Font.F.ToUnicode = pdf.make_stream(
        b"begincmap 1 beginbfchar <78> <0066000c> endbfchar endcmap"
    )
    add_typed_page(pdf, typed("Second"))
    assert read(pdf, tmp_path) == [["At", "the", "off\ufffdce", "today"], ["Second"]]


def test_right_to_left_text_is_in_reading_order(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    page = add_typed_page(pdf, typed("de 12 abc"))
    letters = [Name(f"/uni{0x5D0 + i:04X}") for i in range(5)]
    page.Resources.Font.F.Encoding = Dictionary(Differences=[ord("a"), *letters])
    page.Resources.Font.F.FirstChar, page.Resources.Font.F.LastChar = 32, 126
    page.Resources.Font.F.Widths = [500] * 95
    assert read(pdf, tmp_path) == [["\u05d2\u05d1\u05d0", "12", "\u05d4\u05d3"]]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_own_and_read_words_have_boxes_in_the_same_pixels(tmp_path: Path, degrees: int) -> None:
    pdf = pikepdf.new()
    for content in ("/Scan Do", "/Scan Do /Scan Do"):
        page = add_scan(pdf, f"q {WIDTH} 0 0 {HEIGHT} 40 30 cm {content} Q" + typed("Heading", 60, 150))
        page.MediaBox, page.CropBox, page.Rotate = [0, 0, 400, 400], [10, 20, 310, 220], degrees
    table = ocr(save(pdf, tmp_path / "in.pdf"), "--format", "tsv").stdout.decode().splitlines()
    words = [
        row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE) if row["level"] == "5"
    ]
    first = (30 + PAGE.middles[0][0] * POINTS, 190 - HEIGHT + PAGE.middles[0][1] * POINTS)
    for text, (x, y) in {"Heading": (72, 67), WORDS[0]: first}.items():
        expected = [(x, y), (200 - y, x), (300 - x, 200 - y), (y, 300 - x)][degrees // 90]
        found = [row for row in words if row["text"] == text]
        assert len(found) == 2
        for row in found:
            middle = [
                (int(row[a]) + int(row[b]) / 2) * POINTS for a, b in (("left", "width"), ("top", "height"))
            ]
            assert middle == pytest.approx(expected, abs=1.5)
