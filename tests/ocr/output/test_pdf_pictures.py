"""What a PDF's page shows only as pixels or shapes is read from those, and no word comes twice."""

import functools
import io
from pathlib import Path

import pikepdf
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from pages import WORDS, Point, pdf_words
from pdfs import (
    DRAWN_TWICE,
    EXACT,
    FOOTER,
    HEIGHT,
    PAGE,
    POINTS,
    SCAN,
    WIDTH,
    add_scan,
    add_typed_page,
    annotate,
    bilevel,
    counting_programs,
    make_form,
    patch,
    read,
    rendering,
    searchable,
    typed,
)
from pikepdf import Dictionary, Name
from PIL import ImageFont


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
