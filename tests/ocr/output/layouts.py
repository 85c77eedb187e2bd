"""Pages of known structure, as a PDF's own text and as scans of it."""

import json
from pathlib import Path
from typing import Any

import pikepdf
from markdown_it import MarkdownIt
from pages import ocr, run
from pdfs import fonts
from pikepdf import Dictionary, Name
from PIL import Image

WIDTH, HEIGHT = 420, 520  # points
LEADING = 13
PROSE = [
    "The boats had not come back from the banks when the market opened, and",
    "the buyers who stood along the harbour wall were growing restless as they",
    "watched the weather close in over the far side of the bay.",
]
STYLES = ["grid", "open", "three rules", "zebra"]
ROWS = [
    ["Harbour", "Catch", "Boats", "Price"],
    ["North quay", "Herring and\nsome mackerel", "120", "3.50"],
    ["South quay", "Crab", "", "14.90"],
    ["Old basin", "Sole", "1,075", "22.80"],
    ["Ferry steps", "Plaice", "38", "6.10"],
]
CELLS = [[text.replace("\n", " ") for text in row] for row in ROWS]


class Sheet:
    """y counts down from the top, in points."""

    def __init__(self) -> None:
        self.content = ""

    def write(self, x: float, y: float, text: str, size: float = 10, bold: bool = False) -> "Sheet":
        for i, line in enumerate(text.split("\n")):
            place = f"{x} {HEIGHT - y - i * size * LEADING / 10}"
            self.content += (
                f"BT /{'B' if bold else 'F'} {size} Tf {place} Td <{line.encode('cp1252').hex()}> Tj ET "
            )
        return self

    def type(self, x: float, y: float, text: str) -> "Sheet":
        """In Courier, whose characters are 5.4 points wide."""
        for i, line in enumerate(text.split("\n")):
            self.content += f"BT /T 9 Tf {x} {HEIGHT - y - i * 11} Td <{line.encode().hex()}> Tj ET "
        return self

    def prose(self, y: float) -> "Sheet":
        return self.write(40, y, "\n".join(PROSE))

    def fill(self, left: float, top: float, right: float, bottom: float, grey: float = 0) -> "Sheet":
        self.content += f"{grey} g {left} {HEIGHT - bottom} {right - left} {bottom - top} re f 0 g "
        return self

    def picture(self, left: float, top: float, right: float, bottom: float) -> "Sheet":
        """A drawing of two curves."""
        low, high = HEIGHT - bottom, HEIGHT - top
        for start, end in ((low, high), (high, low)):
            self.content += f"{left} {start} m {left} {end} {right} {start} {right} {end} c S "
        return self

    def rule(self, left: float, top: float, right: float, bottom: float) -> "Sheet":
        return self.fill(left - 0.3, top - 0.3, right + 0.3, bottom + 0.3)

    def table(self, top: float, style: str, rows: list[list[str]] = ROWS, heading: str = "") -> "Sheet":
        """Numbers stand to the right. `heading` spans the last two columns."""
        xs, y = [40, 130, 240, 305, 370], top
        rows = [["", "", "", ""], *rows] if heading else rows
        for r, row in enumerate(rows):
            bottom = y + 6 + LEADING * max(text.count("\n") + 1 for text in row)
            if style == "zebra" and r % 2 == 0:
                self.fill(xs[0], y, xs[-1], bottom, 0.88)
            if style == "grid" or (style == "three rules" and r in (0, 2 if heading else 1)):
                self.rule(xs[0], y, xs[-1], y)
            for x in xs if style == "grid" else []:
                if not (heading and r == 0 and x == xs[3]):
                    self.rule(x, y, x, bottom)
            for c, text in enumerate(row):
                width = sum(2.8 if each in ",." else 5.56 for each in text)
                self.write(
                    xs[c + 1] - 6 - width if c > 1 else xs[c] + 6, y + 13, text, bold=r == bool(heading)
                )
            y = bottom
        if style in ("grid", "three rules"):
            self.rule(xs[0], y, xs[-1], y)
        return self.write(xs[3] - 16, top + 13, heading, bold=True) if heading else self


def save(path: Path, *sheets: Sheet) -> Path:
    with pikepdf.new() as pdf:
        faces = fonts()
        faces.B = Dictionary(faces.F)
        faces.B.BaseFont = Name("/Helvetica-Bold")
        faces.T = Dictionary(faces.F)
        faces.T.BaseFont = Name("/Courier")
        for sheet in sheets:
            page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
            page.Resources = Dictionary(Font=faces)
            page.Contents = pdf.make_stream(sheet.content.encode())
        pdf.save(path)
    return path


def scanned(pdf: Path, degrees: float = 0, bilevel: bool = False) -> Path:
    """Its first page, turned anticlockwise."""
    run("pdftoppm", "-r", "240", "-gray", "-singlefile", pdf, pdf.with_suffix(""))
    image = Image.open(pdf.with_suffix(".pgm")).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=255)
    (image.point(lambda grey: 255 * (grey > 150)).convert("1") if bilevel else image).save(
        pdf.with_suffix(".tif")
    )
    return pdf.with_suffix(".tif")


def read(path: Path, *flags: str) -> Any:
    """The pages, as `--format json` has them."""
    return json.loads(ocr(path, "--format", "json", *flags).stdout)["pages"]


def parsed(markdown):
    """Each piece of text, after the tags that it is in."""
    found, tags = [], []
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown):
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text"}, token.content
            found.append((" ".join(tag for tag in tags if tag), "".join(c.content for c in token.children)))
        elif token.type == "fence":
            found.append(("code", token.content.removesuffix("\n")))
        else:
            assert token.nesting != 0, token.type
            is_silent = token.tag in ("thead", "tbody", "tr", "table") or (token.tag == "p" and tags)
            tags = [*tags, "" if is_silent else token.tag] if token.nesting > 0 else tags[:-1]
    return found


def markdown_of(path):
    return parsed(ocr(path, "--format", "md").stdout.decode())


def tables(page: Any) -> list[list[list[str]]]:
    texts = [region["text"] for region in page["regions"] if region["role"] == "table"]
    return [[row.split("\t") for row in text.split("\n")] for text in texts]
