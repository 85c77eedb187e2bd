from pathlib import Path

import gpuimg
import pytest
from gpuimg.train._command import main
from PIL import Image, ImageDraw, ImageFont

WORDS = [
    "harbour",
    "river",
    "market",
    "winter",
    "garden",
    "silver",
    "window",
    "morning",
    "letter",
    "bridge",
    "orange",
    "forest",
]


def draw_line(text, size=30):
    font = ImageFont.truetype("DejaVuSans.ttf", size)
    image = Image.new("L", (round(font.getlength(text)) + 24, size * 8 // 5), 255)
    ImageDraw.Draw(image).text((12, size // 5), text, 0, font)
    return image


def write_lines(folder, texts, truth=lambda text: text.encode()):
    folder.mkdir()
    for number, text in enumerate(texts):
        draw_line(text).save(folder / f"{number:02}.png")
        (folder / f"{number:02}.gt.txt").write_bytes(truth(text))
    return folder


@pytest.fixture(scope="session")
def tessdata():
    report = gpuimg.Report()
    gpuimg.languages(report=report)
    return Path(report["tessdata_dir"])


@pytest.fixture
def train(tmp_path, tessdata, capsys):
    """Runs the command on the CPU, and gives its status and its messages."""

    def run(*arguments, start=tessdata / "eng.traineddata", output="new"):
        files = "--from", start, "-o", tmp_path / f"{output}.traineddata"
        status = main([str(word) for word in (*files, "--device", "cpu", "--batch", 4, *arguments)])
        return status, capsys.readouterr().err

    return run
