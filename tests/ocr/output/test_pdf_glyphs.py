"""Markdown alone takes a page's words from its glyphs where that is safe, and they are pdftotext's."""

from pathlib import Path

import pikepdf
import pytest
from pages import ocr
from pdfs import add_typed_page, counting_programs, save, typed
from pikepdf import Dictionary, Name

LINE = "the buyers who stood along the wall"


def markdown(pdf: pikepdf.Pdf, folder: Path) -> tuple[str, int]:
    """With the number of programs that it took."""
    source = save(pdf, folder / "in.pdf")
    alone = ocr(source, "--format", "md", PATH=counting_programs(folder)).stdout.decode()
    ocr(source, "-o", folder / "out", "--format", "md,tsv")
    assert alone == (folder / "out.md").read_text()
    return alone, len((folder / "calls").read_text().split())


def page_with_widths(pdf: pikepdf.Pdf, content: str, **entries: object) -> pikepdf.Object:
    font = add_typed_page(pdf, content).Resources.Font.F
    for key, value in {"FirstChar": 0, "LastChar": 255, "Widths": [500] * 256, **entries}.items():
        font[f"/{key}"] = value
    return font


@pytest.mark.parametrize(
    ("encoding", "left_out"),
    [
        ("WinAnsi", "\u02c6\u02dc\xa8\xaf\xb4\xb8"),
        (
            "MacRoman",
            "\u02c6\u02dc\xa8\xaf\xb4\xb8\u2260\u221e\u2264\u2265\u2202\u2211\u220f\u03c0\u222b\u03a9\u221a\u2248\u2206\u25ca\u2044\uf8ff\u02d8\u02d9\u02da\u02dd\u02db\u02c7",
        ),
    ],
)
def test_every_known_code_of_a_named_encoding_gives_its_character(
    tmp_path: Path, encoding: str, left_out: str
) -> None:
    pdf = pikepdf.new()
    codec = "cp1252" if encoding == "WinAnsi" else "mac_roman"
    codes = [
        code
        for code in range(32, 256)
        if code != 127 and bytes([code]).decode(codec, "replace") not in left_out
    ]
    for first in range(0, len(codes), 30):
        content = f"BT /F 10 Tf 20 40 Td <78{bytes(codes[first : first + 30]).hex()}78> Tj ET"
        page_with_widths(pdf, content, Encoding=Name(f"/{encoding}Encoding"))
    text, programs = markdown(pdf, tmp_path)
    assert "\xe9" in text and programs == 0


def test_glyphs_are_known_by_their_names_and_from_a_type_1_program(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    names = [Name(f"/{name}") for name in ("O", "ffi", "c", "eacute", "space", "endash", "seven", "percent")]
    content = "BT /F 10 Tf 20 40 Td <0102030405060708> Tj ET"
    page_with_widths(pdf, content, Encoding=Dictionary(Differences=[1, *names]))
    listed = "".join(f"dup {code} {name} put\n" for code, name in enumerate(names, 1))
    program = f"%!PS-AdobeFont-1.0: Own\n/FontName /Own def\n/Encoding 256 array\n0 1 255 {{1 index exch /.notdef put}} for\n{listed}readonly def\ncurrentfile eexec\n"
    descriptor = Dictionary(FontName=Name.Own, Flags=4, FontFile=pdf.make_stream(program.encode()))
    del page_with_widths(pdf, content, BaseFont=Name.Own, FontDescriptor=descriptor).Encoding
    assert markdown(pdf, tmp_path) == ("Offic\xe9 \u20137%\n\nOffic\xe9 \u20137%\n", 0)


def column(x: float, first: str, last: str) -> list[str]:
    return [
        typed(text, x, 70 - 7 * row, 6)
        for row, text in enumerate([f"{first} {LINE}", f"and {LINE}", f"{LINE} {last}"])
    ]


LEFT, RIGHT = column(5, "All", "and"), column(125, "all", "left.")
WHOLE = f"All {LINE} and {LINE} {LINE} and all {LINE} and {LINE} {LINE} left.\n"


@pytest.mark.parametrize(
    ("lines", "programs"),
    [
        (LEFT + RIGHT, 0),
        (RIGHT + LEFT, 1),
        ([line for row in zip(LEFT, RIGHT, strict=True) for line in row], 1),
    ],
    ids=["as they are read", "the right one first", "row by row"],
)
def test_columns_are_read_in_turn_however_they_were_drawn(
    tmp_path: Path, lines: list[str], programs: int
) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf, "".join(lines))
    assert markdown(pdf, tmp_path) == (WHOLE, programs)


def test_one_process_takes_the_pages_whose_glyphs_do_not_tell_their_text(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    pages = {
        "First, Second.": typed("Second.", 20, 40) + typed("First,", 20, 54),
        "Stands in.": "/Span <</ActualText (Stands in.)>> BDC" + typed("Is drawn.") + "EMC",
        "Drawn twice.": typed("Drawn twice.") + typed("Drawn twice.", 20.2),
        "Spaced.": "2 Tc" + typed("Spaced."),
        "Plain again.": typed("Plain again."),
        "Running up.": "0 1 -1 0 100 0 cm" + typed("Running up.", 5),
    }
    for content in pages.values():
        add_typed_page(pdf, content)
    text, programs = markdown(pdf, tmp_path)
    assert text.split() == " ".join(pages).split() and programs == 1
