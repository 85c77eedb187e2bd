"""The text of a PDF's page is what the page shows: its own text exactly, the rest from pixels, and no word twice."""

import csv
import functools
import html
import io
import json
import re
from pathlib import Path

import pikepdf
import pytest
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from pages import WORDS, Point, ocr, pdf_words, run, words_by_page
from pdfs import (
    DRAWN_TWICE,
    HEIGHT,
    PAGE,
    POINTS,
    SCAN,
    WHOLE_PAGE,
    WIDTH,
    add_hidden_layer,
    add_scan,
    add_typed_page,
    annotate,
    bilevel,
    counting_programs,
    fonts,
    make_form,
    rendering,
    save,
    searchable,
    typed,
)
from pikepdf import Dictionary, Name
from PIL import ImageFont

# No engine tells these apart, so they can only come from the PDF's own text.
EXACT = "Zoë I0O1l|5S"
SECRET = typed("Pay", 20) + typed("Miller", 60) + typed("today", 130)
OVER_SECRET = [55, 35, 115, 53]
BOX = "55 35 60 18 re f "
FOOTER = typed("Footer", 150, 3, 7)


def read(pdf: pikepdf.Pdf, folder: Path, *flags: str, **environment: str) -> list[list[str]]:
    return words_by_page(ocr(save(pdf, folder / "in.pdf"), *flags, **environment).stdout)


def test_typed_pages_give_pdftotexts_words_from_one_process(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, typed(f"{EXACT} <b>&amp; (x)"))
    add_typed_page(
        pdf, "BT /F 10 Tf 12 TL 20 60 Td (A word is bro-) Tj (ken in two) ' 1 0 (by \\050a\\) dash) \" ET"
    )
    add_typed_page(pdf, "BT /F 12 Tf 20 40 Td (Foot) Tj /F 8 Tf [(no) 20 (te) -400 (two)] TJ ET")
    add_typed_page(
        pdf, "0 0 m 250 0 l S 0.2 g " + BOX + "1 g" + typed("white", 60) + "0 g" + typed("black", 130)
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


def test_a_scan_under_a_stamp_gives_every_word_once(tmp_path: Path) -> None:
    footer = typed(EXACT, 150, 3, 7)
    pdf = pikepdf.new()
    add_scan(pdf, SCAN + footer)
    add_scan(pdf, SCAN + footer.replace("/F ", "/f-0-0 "), bilevel(PAGE.image), BitsPerComponent=1)
    add_scan(pdf, f"q {DRAWN_TWICE} Q 1 g 140 0 100 12 re f 0 g" + footer)
    annotate(pdf, add_scan(pdf), "/Stamp", [140, 0, 240, 12], footer)
    annotate(
        pdf, add_scan(pdf), "/FreeText", [140, 0, 240, 12], Contents=EXACT, DA="/Helv 7 Tf", Border=[0, 0, 0]
    )
    page = add_scan(pdf, SCAN + "/Stamp Do")
    page.Resources.XObject.Stamp = make_form(pdf, footer, [0, 0, WIDTH, HEIGHT])
    expected = [WORDS + EXACT.split()] * len(pdf.pages)
    assert read(pdf, tmp_path) == expected
    out = searchable(tmp_path, tmp_path / "in.pdf")
    assert pdf_words(out) == expected
    assert all(
        rendering(out, index) == rendering(tmp_path / "in.pdf", index) for index in range(len(pdf.pages))
    )


def test_a_scan_in_thin_strips_is_read_under_its_footer(tmp_path: Path) -> None:
    rows, (width, height) = 5, PAGE.image.size
    strips = "".join(
        f"q {WIDTH} 0 0 {rows * POINTS} 0 {HEIGHT - (y + rows) * POINTS} cm "
        f"BI /W {width} /H {rows} /BPC 8 /CS /G /F /AHx ID "
        f"{PAGE.image.crop((0, y, width, y + rows)).tobytes().hex()}> EI Q "
        for y in range(0, height, rows)
    )
    pdf = pikepdf.new()
    add_typed_page(pdf, strips + FOOTER)
    assert read(pdf, tmp_path) == [[*WORDS, "Footer"]]


def test_a_footer_under_a_pasted_image_is_no_ocr_layer(tmp_path: Path) -> None:
    pasted = "60 0 0 12 140 0 cm /Patch Do"
    pdf = pikepdf.new()
    add_scan(pdf, SCAN + FOOTER + pasted).Resources.XObject.Patch = patch(pdf, 20, 255).Patch
    stamp = annotate(pdf, add_scan(pdf, SCAN + FOOTER), "/Stamp", [140, 0, 200, 12], pasted)
    stamp.AP.N.Resources.XObject = patch(pdf, 20, 255)
    assert read(pdf, tmp_path) == [WORDS] * 2
    assert pdf_words(searchable(tmp_path, tmp_path / "in.pdf")) == [[*WORDS, "Footer"]] * 2


def test_a_watermark_costs_the_scan_no_word(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_scan(pdf, SCAN + typed("COPY", 30, 20, 70))
    add_scan(pdf, f"q {DRAWN_TWICE} Q" + typed("COPY", 30, 20, 70))
    assert [sorted(words) for words in read(pdf, tmp_path)] == [sorted([*WORDS, "COPY"])] * 2


def test_a_picture_is_read_in_its_place_among_the_text(tmp_path: Path) -> None:
    before, after = (
        "These many words stand before the picture on this page",
        f"and all these words follow it to the end {EXACT}",
    )
    pdf = pikepdf.new()
    for content in ("/Scan Do", "/Scan Do /Scan Do"):
        picture = f"q {WIDTH} 0 0 {HEIGHT} 20 300 cm {content} Q"
        add_scan(pdf, typed(before, 20, 420) + picture + typed(f"{after} {after}", 20, 270, 8)).MediaBox = [
            0,
            0,
            595,
            842,
        ]
    expected = [before.split() + WORDS + 2 * after.split()] * 2
    assert read(pdf, tmp_path) == expected
    assert pdf_words(searchable(tmp_path, tmp_path / "in.pdf")) == expected


def test_a_letterhead_is_drawn_once_and_given_on_every_page(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    letterhead = add_scan(pdf, f"q {DRAWN_TWICE} Q" + typed("Page0", 150, 3, 7)).Resources
    for index in range(1, 5):
        cover = "1 g 0 55 250 35 re f 0 g" if index == 3 else ""
        add_typed_page(
            pdf, f"q {DRAWN_TWICE} Q {cover}" + typed(f"Page{index}", 150, 3, 7)
        ).Resources = letterhead
    assert read(pdf, tmp_path) == [
        [*(WORDS[7:] if index == 3 else WORDS), f"Page{index}"] for index in range(5)
    ]


def test_text_printed_on_a_picture_of_itself_comes_once(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_scan(pdf, SCAN + typed(WORDS[0], 18, HEIGHT - 29.5, 11.5))
    assert read(pdf, tmp_path) == [WORDS]


def test_filled_fields_are_taken_exactly(tmp_path: Path) -> None:
    for needs_appearances in (False, True):
        pdf = pikepdf.new()
        fields = []
        for page in (
            add_scan(pdf),
            add_typed_page(pdf, typed("Name", 20, 3, 7) + typed("_" * 20, 142, 3, 7)),
        ):
            look = None if needs_appearances else "1 g 140 0 100 12 re f 0 g" + typed(EXACT, 150, 3, 7)
            entries = {
                "FT": Name.Tx,
                "T": f"name{len(fields)}",
                "V": EXACT,
                "DA": "/F 7 Tf 0 g",
                "MK": Dictionary(BG=[1]),
            }
            fields.append(annotate(pdf, page, "/Widget", [140, 0, 240, 12], look, **entries))
        pdf.Root.AcroForm = Dictionary(
            Fields=fields, NeedAppearances=needs_appearances, DR=Dictionary(Font=page.Resources.Font)
        )
        assert read(pdf, tmp_path) == [WORDS + EXACT.split(), ["Name", *EXACT.split()]]


def test_own_text_that_does_not_show_is_left_out(tmp_path: Path) -> None:
    around = typed("Pay", 20) + typed("today", 130)
    secret = typed("Miller", 60)
    pdf = pikepdf.new()
    for content in (
        SECRET + BOX,
        SECRET + "1 g " + BOX,
        BOX + SECRET,
        SECRET + "16 w 55 44 m 115 44 l S",
        typed("Pay Miller            today") + "42 35 40 18 re f",
        around + "1 g" + secret,
        around + "3 Tr" + secret,
        around + "0 0 9 9 re W n" + secret,
        around + typed("Miller", 300),
        around + typed("Miller", 60, size=0.01),
        around + "0.001 0 0 0.001 60 40 cm" + secret,
        around + "0.1 Tz" + secret,
        "BT /F 12 Tf 20 40 Td (Pay ) Tj 3 Tr (Miller) Tj 0 Tr (today) Tj ET",
    ):
        add_typed_page(pdf, content)
    annotate(pdf, add_typed_page(pdf, SECRET), "/Square", OVER_SECRET, BOX)
    annotate(pdf, add_typed_page(pdf, SECRET), "/Square", OVER_SECRET, IC=[0], C=[0])
    annotate(pdf, add_typed_page(pdf, around), "/Stamp", OVER_SECRET, secret, F=2)
    add_hidden_layer(pdf, add_typed_page(pdf, f"{around} /OC /Hidden BDC {secret} EMC"))
    assert read(pdf, tmp_path) == [["Pay", "today"]] * len(pdf.pages)


def patch(pdf: pikepdf.Pdf, side: int, grey: int) -> Dictionary:
    """The resources for `/Patch Do`, an image of one colour."""
    entries = {"Width": side, "Height": side, "ColorSpace": Name.DeviceGray, "BitsPerComponent": 8}
    return Dictionary(Patch=pdf.make_stream(bytes([grey]) * side**2, Subtype=Name.Image, **entries))


def test_own_text_that_is_hidden_by_other_means_than_a_box_is_left_out(tmp_path: Path) -> None:
    around = typed("Pay", 20) + typed("today", 130)
    secret = typed("Miller", 60)
    tint = Dictionary(FunctionType=2, Domain=[0, 1], C0=[1], C1=[0.3], N=1)
    pdf = pikepdf.new()
    for content in (
        SECRET + "50 30 70 28 re 55 35 60 18 re f",
        SECRET + "".join(f"55 {y} 60 2 re f " for y in range(35, 53, 2)),
        SECRET + "2 w " + "".join(f"55 {y} m 115 {y} l S " for y in range(35, 53, 2)),
        SECRET + "/Thick gs " + BOX * 4,
        around + "0 0 250 90 re 55 35 60 18 re W* n" + secret,
        around + "0 0 m 250 0 l 250 90 l h W n" + secret,
        around + BOX + "0.3 w 2 Tr" + secret,
        around + "1 G 1 Tr" + secret,
        around + "7 Tr" + secret,
        around + "/Faint gs 2 Tr" + secret,
        around + "/Spot cs 1 scn " + BOX + secret,
        around + "q 60 0 0 18 55 35 cm /Patch Do Q" + secret,
    ):
        add_typed_page(pdf, content).Resources = Dictionary(
            Font=fonts(),
            XObject=patch(pdf, 1, 0),
            ExtGState=Dictionary(Thick=Dictionary(ca=0.8), Faint=Dictionary(ca=0.004, CA=0)),
            ColorSpace=Dictionary(Spot=[Name.Separation, Name.Navy, Name.DeviceGray, tint]),
        )
    assert read(pdf, tmp_path) == [["Pay", "today"]] * len(pdf.pages)


def test_own_text_that_shows_through_or_beside_other_things_is_kept(tmp_path: Path) -> None:
    text = typed(EXACT, 60, 40, 9)
    corners = [55, 53, 115, 53, 55, 35, 115, 35]
    pdf = pikepdf.new()
    add_typed_page(pdf, text + "50 30 80 30 re 53 33 74 24 re f*")
    add_typed_page(pdf, text + "0 0 m 250 0 l 250 3 l 3 3 l 3 90 l 0 90 l f")
    add_typed_page(pdf, text + "55 43 m 125 43 l S")
    add_typed_page(pdf, typed(EXACT, size=0.5))
    add_typed_page(pdf, "900 0 0 900 0 0 cm" + typed(EXACT, 0.05, 0.05, 0.01))
    add_typed_page(pdf, "7 Tr" + text + "0 0 1 rg 55 35 90 18 re f")
    add_typed_page(pdf, "0 0 m 250 90 l 0 90 l h W n" + text)
    annotate(pdf, add_typed_page(pdf, text), "/Highlight", OVER_SECRET, C=[1, 1, 0], QuadPoints=corners)
    annotate(pdf, add_typed_page(pdf, text), "/Square", OVER_SECRET, BOX, F=2)
    add_hidden_layer(pdf, add_typed_page(pdf, f"{text} /OC /Hidden BDC {BOX} EMC"))
    assert read(pdf, tmp_path) == [EXACT.split()] * len(pdf.pages)


def test_of_a_word_that_is_half_covered_only_the_rest_is_read(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, typed("Pay into account123456789") + "1 g 108.5 35 80 18 re f")
    assert read(pdf, tmp_path) == [["Pay", "into", "account"]]


def test_text_that_was_whited_out_and_retyped_gives_the_new_text(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, SECRET + "1 g " + BOX + "0 g" + typed(EXACT, 60, 40, 9))
    assert read(pdf, tmp_path) == [["Pay", *EXACT.split(), "today"]]


def test_what_is_covered_or_hidden_of_a_scan_is_neither_read_nor_searchable(tmp_path: Path) -> None:
    x, y = PAGE.middles[2][0] * POINTS, HEIGHT - PAGE.middles[2][1] * POINTS
    box, cover = [x - 17, y - 7, x + 17, y + 7], f"{x - 17} {y - 7} 34 14 re f"
    pdf = pikepdf.new()
    annotate(pdf, add_scan(pdf), "/Square", box, cover)
    annotate(pdf, add_scan(pdf), "/Square", box, IC=[1], C=[1])
    add_scan(pdf, SCAN + cover)
    add_hidden_layer(pdf, add_scan(pdf, f"/OC /Hidden BDC {WHOLE_PAGE} EMC"))
    expected = [WORDS[:2] + WORDS[3:]] * 3 + [[]]
    assert read(pdf, tmp_path) == expected
    assert pdf_words(searchable(tmp_path, tmp_path / "in.pdf")) == expected


class PathPen(BasePen):
    """Writes outlines as PDF's operators."""

    operators = ""

    def add(self, operator: str, *points: Point) -> None:
        self.operators += "".join(f"{x:.1f} {y:.1f} " for x, y in points) + f"{operator} "

    _moveTo = functools.partialmethod(add, "m")
    _lineTo = functools.partialmethod(add, "l")
    _curveToOne = functools.partialmethod(add, "c")


def outlined(text: str, x: float, y: float) -> str:
    font = TTFont(io.BytesIO(ImageFont.load_default(12).font_bytes))
    glyphs, scale = font.getGlyphSet(), 12 / font["head"].unitsPerEm
    pen = PathPen(glyphs)
    for letter in text:
        glyph = glyphs[font.getBestCmap()[ord(letter)]]
        glyph.draw(pen)
        pen.operators += f"f 1 0 0 1 {glyph.width} 0 cm "
    return f" q {scale} 0 0 {scale} {x} {y} cm {pen.operators} Q "


def test_letters_that_are_drawn_as_shapes_are_read(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, "4 0 0 4 0 0 cm" + outlined("Hall lamps", 2, 8))
    for heading in ("Order more lamps", "Order more chips"):
        add_typed_page(pdf, outlined(heading, 20, 60) + typed(EXACT, 20, 20))
    expected = ["Hall lamps", f"Order more lamps {EXACT}", f"Order more chips {EXACT}"]
    assert [" ".join(words) for words in read(pdf, tmp_path)] == expected


def test_tables_and_plots_need_no_drawing(tmp_path: Path) -> None:
    cells = "".join(f"0.9 g {x} 50 60 20 re B 0 g" + typed("cell", x + 5, 55) for x in (10, 70, 130))
    markers = "".join(
        f"{x} 20 m {x} 24 {x + 4} 24 {x + 4} 20 c {x + 4} 16 {x} 16 {x} 20 c f " for x in range(10, 200, 5)
    )
    rounded = "15 45 m 195 45 l 198 45 200 47 200 50 c 200 75 l 5 75 l 5 55 l 5 50 10 45 15 45 c W n "
    rules = "10 50 180 1 re 10 50 1 20 re 10 69 180 1 re 189 50 1 20 re f"
    frame = "5 45 190 30 re 8 72 184 -24 re f"
    pdf = pikepdf.new()
    for content in (cells + markers, rounded + cells, cells + rules, cells + frame):
        add_typed_page(pdf, content)
    assert read(pdf, tmp_path, PATH=counting_programs(tmp_path)) == [["cell"] * 3] * 4
    assert (tmp_path / "calls").read_text().split() == ["pdftotext"]


def test_text_in_a_font_without_characters_is_read_from_its_pixels(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, typed(EXACT))
    page = add_typed_page(pdf, typed("Order more lamps"))
    page.Resources.Font.F.ToUnicode = pdf.make_stream(
        b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7e> <e021> endbfrange endcmap"
    )
    assert read(pdf, tmp_path) == [EXACT.split(), ["Order", "more", "lamps"]]


def test_a_few_invisible_words_leave_no_scan_unsearchable(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    for mark in (
        "3 Tr" + typed("X17", 150, 3, 7),
        typed("X17", 150, 3, 0.01),
        "3 Tr" + typed("X17", 18, HEIGHT - 29.5, 11.5),
        "3 Tr" + typed(WORDS[0], 18, HEIGHT - 29.5, 11.5),
    ):
        add_scan(pdf, SCAN + mark)
    out = searchable(tmp_path, save(pdf, tmp_path / "in.pdf"))
    found = [sorted(words) for words in words_by_page(run("pdftotext", "-raw", out, "-").stdout)[:-1]]
    assert found == [sorted([*WORDS, "X17"])] * 3 + [sorted(WORDS)]
    again = out.rename(tmp_path / "again.pdf")
    assert searchable(tmp_path, again).read_bytes() == again.read_bytes()
    assert pdf_words(searchable(tmp_path, tmp_path / "in.pdf", "--redo")) == [WORDS] * 4


STALE = "a stale layer that an earlier program left"
OLD = typed(STALE, 20, 60)


@pytest.mark.parametrize(
    "content",
    [f"{SCAN} 3 Tr {OLD} 0 Tr", OLD + SCAN, SCAN + "/Old Do"],
    ids=["invisible", "under the scan", "in a form"],
)
def test_an_old_ocr_layer_is_kept_unless_it_is_to_be_redone(tmp_path: Path, content: str) -> None:
    pdf = pikepdf.new()
    old = make_form(pdf, "3 Tr" + OLD, [0, 0, WIDTH, HEIGHT])
    for footer in ("", FOOTER, ""):
        add_scan(pdf, content + footer).Resources.XObject.Old = old
    assert read(pdf, tmp_path) == [WORDS, [*WORDS, "Footer"], WORDS]
    source, stale = tmp_path / "in.pdf", STALE.split()

    result = ocr(source, "-o", tmp_path / "out", "--format", "pdf", PATH="/nowhere")
    assert b"3 of its pages had text already" in result.stderr and b"--redo" in result.stderr
    assert (tmp_path / "out.pdf").read_bytes() == source.read_bytes()

    out = searchable(tmp_path, source, "--redo", "--pages", "1-2")
    assert pdf_words(out) == [WORDS, [*WORDS, "Footer"], stale]
    assert all(rendering(out, index) == rendering(source, index) for index in range(3))
    assert pdf_words(searchable(tmp_path, out, "--redo")) == [WORDS, [*WORDS, "Footer"], WORDS]
