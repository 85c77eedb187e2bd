"""Pages of known words, and the programs that read them."""

import math
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

PROGRAMS = Path(os.environ["GPUIMG_PROGRAMS"])
DPI = 300
TEXT = "Order more lamps for the hall today\nFish & chips are ready by the door\nNobody knows where the boat went"
WORDS = TEXT.split()

Point = tuple[float, float]


@dataclass
class Page:
    image: Image.Image
    middles: list[Point]  # of the words, in pixels

    def turned(self, degrees: float) -> "Page":
        """Anticlockwise."""
        image = self.image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        offsets = [(x - self.image.width / 2, y - self.image.height / 2) for x, y in self.middles]
        middles = [
            (image.width / 2 + x * cos + y * sin, image.height / 2 - x * sin + y * cos) for x, y in offsets
        ]
        return Page(image, middles)

    def save(self, path: Path) -> Path:
        self.image.save(path, dpi=(DPI, DPI))
        return path


def typeset(text: str = TEXT, font_name: str | None = None) -> Page:
    size, margin, pitch = 48, 75, 75
    font = ImageFont.truetype(font_name, size) if font_name else ImageFont.load_default(size)
    lines = text.splitlines()
    image = Image.new("L", (1050, 2 * margin + pitch * len(lines)), 255)
    draw = ImageDraw.Draw(image)
    middles = []
    for row, line in enumerate(lines):
        x = float(margin)
        for word in line.split():
            place = (x, margin + row * pitch)
            draw.text(place, word, fill=0, font=font)
            left, top, right, bottom = draw.textbbox(place, word, font=font)
            middles.append(((left + right) / 2, (top + bottom) / 2))
            x = right + size / 2.5
    return Page(image, middles)


def run(
    *arguments: str | Path, status: int = 0, stdin: bytes = b"", **environment: str
) -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "GPUIMG_DEVICE": "cpu", **environment}
    result = subprocess.run(arguments, input=stdin, capture_output=True, env=environment, check=False)
    assert result.returncode == status, result.stderr.decode(errors="replace")
    return result


def ocr(
    *arguments: str | Path, status: int = 0, stdin: bytes = b"", **environment: str
) -> subprocess.CompletedProcess[bytes]:
    return run(PROGRAMS / "gpuimg", "ocr", *arguments, status=status, stdin=stdin, **environment)


def words_by_page(text: bytes) -> list[list[str]]:
    return [page.split() for page in text.decode().split("\f")]


def pdf_words(pdf: Path) -> list[list[str]]:
    """Of each page of a PDF that qpdf finds sound."""
    run("qpdf", "--check", pdf)
    result = run("pdftotext", pdf, "-")
    assert result.stderr == b""
    return words_by_page(result.stdout)[:-1]
