"""gpuimg-tesseract beside the real command, and under the real pytesseract and OCRmyPDF."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytesseract
import pytest
from pages import DPI, PROGRAMS, TEXT, WORDS, ocr, pdf_words, run, typeset, words_by_page

COMMAND = PROGRAMS / "gpuimg-tesseract"
PAGE = typeset()
pytesseract.pytesseract.tesseract_cmd = str(COMMAND)


def outline(path: Path) -> list[tuple[str, str | None, list[str], str]]:
    """Each element of a page: its name, class, attributes and text."""
    pages = ElementTree.parse(path).getroot()[-1]
    return [
        (each.tag, each.get("class"), sorted(each.keys()), each.get("CONTENT", each.text or "").strip())
        for each in pages.iter()
    ]


def table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def read_by_tesseract(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("tesseract")
    PAGE.image.save(folder / "in.tif", save_all=True, append_images=[PAGE.image], dpi=(DPI, DPI))
    run("tesseract", folder / "in.tif", folder / "out", "txt", "hocr", "tsv", "alto", OMP_THREAD_LIMIT="1")
    return folder


@pytest.mark.parametrize(("engine", "slack"), [("tesseract", 0), ("fast", 4)])
def test_formats_are_laid_out_as_tesseracts(
    tmp_path: Path, read_by_tesseract: Path, engine: str, slack: int
) -> None:
    theirs = read_by_tesseract
    ocr(theirs / "in.tif", "-o", tmp_path / "out", "--format", "txt,hocr,tsv,alto", "--engine", engine)
    assert (tmp_path / "out.txt").read_text() == (theirs / "out.txt").read_text()
    for name in ("out.hocr", "out.xml"):
        assert outline(tmp_path / name) == outline(theirs / name)
    header, *rows = table(tmp_path / "out.tsv")
    assert header == table(theirs / "out.tsv")[0]
    for row, their_row in zip(rows, table(theirs / "out.tsv")[1:], strict=True):
        assert row[:6] + row[11:] == their_row[:6] + their_row[11:]
        assert all(abs(int(a) - int(b)) <= slack for a, b in zip(row[6:10], their_row[6:10], strict=True)), (
            row
        )


def test_streams_lists_and_options(tmp_path: Path) -> None:
    image = PAGE.save(tmp_path / "in.png")
    options = ["-l", "eng", "--psm", "6", "--oem", "1", "--dpi", "300"]
    assert run(COMMAND, "stdin", "stdout", *options, stdin=image.read_bytes()).stdout.decode() == TEXT + "\n"
    (tmp_path / "list").write_text(f"{image}\n{image}\n")
    listed = run(COMMAND, tmp_path / "list", "-", "-c", "page_separator=[]").stdout.decode()
    assert listed == f"{TEXT}\n[]{TEXT}\n"
    (tmp_path / "config").write_text("# no letter o\ntessedit_char_blacklist o\ntessedit_create_tsv 1\n")
    run(COMMAND, image, tmp_path / "out", tmp_path / "config")
    words = [row[11] for row in table(tmp_path / "out.tsv")[1:]]
    assert "lamps" in words and "o" not in "".join(words) and not (tmp_path / "out.txt").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--oem", "0"], b"neural network"), (["-l", "xyz"], b"xyz"), (["--psm", "x"], b"whole number")],
)
def test_what_cannot_be_done_is_named(tmp_path: Path, options: list[str], cause: bytes) -> None:
    assert cause in run(COMMAND, PAGE.save(tmp_path / "in.png"), tmp_path / "out", *options, status=1).stderr
    assert not (tmp_path / "out.txt").exists()


def test_pytesseract_reads_text_data_and_documents(tmp_path: Path) -> None:
    assert pytesseract.get_tesseract_version().major == 5
    assert "eng" in pytesseract.get_languages()
    assert pytesseract.image_to_string(PAGE.image) == TEXT + "\n"
    data = pytesseract.image_to_data(PAGE.image, output_type=pytesseract.Output.DICT)
    assert [word for word in data["text"] if word] == WORDS
    assert b">lamps</span>" in pytesseract.image_to_pdf_or_hocr(PAGE.image, extension="hocr")
    assert b'CONTENT="lamps"' in pytesseract.image_to_alto_xml(PAGE.image)
    pdf, text = pytesseract.run_and_get_multiple_output(PAGE.image, extensions=["pdf", "txt"])
    (tmp_path / "out.pdf").write_bytes(pdf)
    assert pdf_words(tmp_path / "out.pdf") == [WORDS] == [text.split()]


def test_pytesseract_gets_a_box_for_each_character() -> None:
    boxes = pytesseract.image_to_boxes(PAGE.image, output_type=pytesseract.Output.DICT)
    assert "".join(boxes["char"]) == "".join(WORDS)
    at = boxes["char"].index("&")
    x, y = PAGE.middles[WORDS.index("&")]
    assert boxes["left"][at] < x < boxes["right"][at]
    assert boxes["bottom"][at] < PAGE.image.height - y < boxes["top"][at]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_pytesseract_finds_the_orientation(degrees: int) -> None:
    found = pytesseract.image_to_osd(PAGE.turned(degrees).image, output_type=pytesseract.Output.DICT)
    assert (found["rotate"], found["orientation"], found["script"]) == (degrees, -degrees % 360, "Latin")


def ocrmypdf(folder: Path, *arguments: str | Path) -> Path:
    (folder / "tesseract").symlink_to(COMMAND)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    options = ["--output-type", "pdf", "--optimize", "0", "--jobs", "1"]
    run(sys.executable, "-m", "ocrmypdf", *options, *arguments, folder / "out.pdf", PATH=path)
    return folder / "out.pdf"


def test_ocrmypdf_lays_on_our_text_layer(tmp_path: Path) -> None:
    sidecar = tmp_path / "text"
    out = ocrmypdf(
        tmp_path, "--pdf-renderer", "sandwich", "--sidecar", sidecar, PAGE.save(tmp_path / "in.png")
    )
    assert pdf_words(out) == [WORDS] == words_by_page(sidecar.read_bytes())
    assert b"GpuimgBlank" in subprocess.check_output(["pdffonts", out])


def test_ocrmypdf_turns_and_straightens_a_page_and_reads_our_hocr(tmp_path: Path) -> None:
    page = typeset(f"{TEXT}\n{TEXT}").turned(92)
    out = ocrmypdf(tmp_path, "--rotate-pages", "--deskew", page.save(tmp_path / "in.png"))
    assert pdf_words(out) == [WORDS * 2]
    shown = pypdfium2.PdfDocument(out)[0].render(scale=DPI / 72).to_pil()
    assert shown.width > shown.height
    shown.save(tmp_path / "shown.png")
    told = run(COMMAND, tmp_path / "shown.png", "stdout", "--psm", "2").stderr.decode()
    assert "Orientation: 0" in told and abs(float(re.search(r"Deskew angle: (\S+)", told)[1])) < 0.005
