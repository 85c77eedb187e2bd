"""Text that a PDF's page does not show is left out, and an old OCR layer is kept or redone."""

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
    SCAN,
    WHOLE_PAGE,
    WIDTH,
    add_hidden_layer,
    add_scan,
    add_typed_page,
    annotate,
    fonts,
    make_form,
    patch,
    read,
    rendering,
    save,
    searchable,
    typed,
)
from pikepdf import Dictionary, Name

SECRET = typed("Pay", 20) + typed("Miller", 60) + typed("today", 130)
OVER_SECRET = [55, 35, 115, 53]
BOX = "55 35 60 18 re f "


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
