"""PDFs of known pages, and what qpdf, Poppler and PDFium find in them."""

import io
import re
import shutil
import zlib
from pathlib import Path

import pikepdf
import pypdfium2
from pages import DPI, WORDS, Page, Point, ocr, run, typeset, words_by_page
from pikepdf import Array, Dictionary, Name
from PIL import Image

POINTS = 72 / DPI
PAGE = typeset()
WIDTH, HEIGHT = (side * POINTS for side in PAGE.image.size)
WHOLE_PAGE = f"{WIDTH} 0 0 {HEIGHT} 0 0 cm /Scan Do"
SCAN = f"q {WHOLE_PAGE} Q "
# Two images on a page take a renderer.
DRAWN_TWICE = f"{WHOLE_PAGE} /Scan Do"
# No engine tells these apart, so they can only come from the PDF's own text.
EXACT = "Zoë I0O1l|5S"


def encoded(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def bilevel(image: Image.Image) -> Image.Image:
    return image.convert("1", dither=Image.Dither.NONE)


def group4(image: Image.Image) -> bytes:
    """White pixels are the code's black runs."""
    tiff = encoded(image, "TIFF", compression="group4", strip_size=1 << 30)
    tags = Image.open(io.BytesIO(tiff)).tag_v2
    return tiff[tags[273][0] :][: tags[279][0]]


def add_scan(
    pdf: pikepdf.Pdf,
    content: str = WHOLE_PAGE,
    image: Image.Image = PAGE.image,
    data: bytes | None = None,
    **entries: object,
) -> pikepdf.Page:
    """An entry that is None is left out."""
    usual = {"ColorSpace": Name.DeviceGray, "BitsPerComponent": 8, "Filter": Name.FlateDecode}
    scan = pdf.make_stream(
        zlib.compress(image.tobytes()) if data is None else data,
        Subtype=Name.Image,
        Width=image.width,
        Height=image.height,
        **{key: value for key, value in (usual | entries).items() if value is not None},
    )
    page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
    page.Resources = Dictionary(XObject=Dictionary(Scan=scan), Font=fonts())
    page.Contents = pdf.make_stream(content.encode())
    return page


def fonts() -> Dictionary:
    """/F, and /f-0-0 as Cairo names its first font."""
    font = Dictionary(
        Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=Name.WinAnsiEncoding
    )
    return Dictionary({"/F": font, "/f-0-0": font})


def typed(text: str, x: float = 20, y: float = 40, size: float = 12) -> str:
    return f" BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "


FOOTER = typed("Footer", 150, 3, 7)


def patch(pdf: pikepdf.Pdf, side: int, grey: int) -> Dictionary:
    """The resources for `/Patch Do`, an image of one colour."""
    entries = {"Width": side, "Height": side, "ColorSpace": Name.DeviceGray, "BitsPerComponent": 8}
    return Dictionary(Patch=pdf.make_stream(bytes([grey]) * side**2, Subtype=Name.Image, **entries))


def add_typed_page(pdf: pikepdf.Pdf, content: str = typed("These words were typed")) -> pikepdf.Page:
    page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
    page.Resources = Dictionary(Font=fonts())
    page.Contents = pdf.make_stream(content.encode("latin-1"))
    return page


def make_form(pdf: pikepdf.Pdf, content: str, box: list[float]) -> pikepdf.Object:
    return pdf.make_stream(content.encode(), Subtype=Name.Form, BBox=box, Resources=Dictionary(Font=fonts()))


def annotate(
    pdf: pikepdf.Pdf,
    page: pikepdf.Page,
    kind: str,
    box: list[float],
    look: str | None = None,
    **entries: object,
) -> pikepdf.Object:
    """`look` is the content of its appearance, in the page's units."""
    annotation = pdf.make_indirect(Dictionary(Type=Name.Annot, Subtype=Name(kind), Rect=box, **entries))
    if look is not None:
        annotation.AP = Dictionary(N=make_form(pdf, look, box))
    page.Annots = Array([*page.get("/Annots", []), annotation])
    return annotation


def add_hidden_layer(pdf: pikepdf.Pdf, page: pikepdf.Page) -> None:
    """For content between `/OC /Hidden BDC` and `EMC`."""
    layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Notes"))
    pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    page.Resources.Properties = Dictionary(Hidden=layer)


def counting_programs(folder: Path, more: str = "") -> str:
    """A PATH on which Poppler's programs add their names, and `more`, to the file `calls`."""
    (folder / "calls").touch()
    for name in ("pdftoppm", "pdftotext"):
        (folder / name).write_text(
            f'#!/bin/sh\necho {name} {more} >> "{folder}/calls"\nexec {shutil.which(name)} "$@"\n'
        )
        (folder / name).chmod(0o755)
    return str(folder)


def save(pdf: pikepdf.Pdf, path: Path, **options: object) -> Path:
    pdf.save(path, compress_streams=False, **options)
    return path


def read(pdf: pikepdf.Pdf, folder: Path, *flags: str, **environment: str) -> list[list[str]]:
    return words_by_page(ocr(save(pdf, folder / "in.pdf"), *flags, **environment).stdout)


def searchable(folder: Path, *arguments: str | Path) -> Path:
    ocr(*arguments, "-o", folder / "out", "--format", "pdf")
    return folder / "out.pdf"


def rendering(pdf: Path, page: int) -> Image.Image:
    number = str(page + 1)
    return Image.open(io.BytesIO(run("pdftoppm", "-r", "100", "-f", number, "-l", number, pdf).stdout))


def stored_images(path: Path) -> list[bytes]:
    with pikepdf.open(path) as pdf:
        objects = [each for page in pdf.pages for each in page.Resources.get("/XObject", {}).values()]
        return [each.read_raw_bytes() for each in objects]


def word_middles(pdf: Path, index: int) -> list[tuple[str, Point]]:
    """In pixels from the top left corner of the page as it is shown."""
    page = pypdfium2.PdfDocument(pdf)[index]
    text = page.get_textpage()
    left, bottom, right, top = page.get_cropbox()
    middles = []
    for word in re.finditer(r"\S+", text.get_text_range()):
        first, last = text.get_charbox(word.start()), text.get_charbox(word.end() - 1)
        x, y = (sum(first[axis::2] + last[axis::2]) / 4 for axis in (0, 1))
        shown = [(x - left, top - y), (y - bottom, x - left), (right - x, y - bottom), (top - y, right - x)]
        x, y = shown[page.get_rotation() // 90]
        middles.append((word.group(), (x / POINTS, y / POINTS)))
    return middles


def expect_text_on_the_words(pdf: Path, index: int, page: Page, words: list[str] = WORDS) -> None:
    found = word_middles(pdf, index)
    assert sorted(word for word, _ in found) == sorted(words)
    for word, (x, y) in zip(words, page.middles, strict=True):
        distance = min(abs(complex(x - at[0], y - at[1])) for other, at in found if other == word)
        assert distance < 12, word  # a quarter of the type's size
