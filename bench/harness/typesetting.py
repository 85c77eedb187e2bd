"""Pages of known text in many scripts, drawn from the sentences in bench/texts, which a model wrote."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .run import MissingError, execute, module, program

_TEXTS = Path(__file__).parent.parent / "texts"
_WIDTH, _HEIGHT, _MARGIN, _GUTTER = 2000, 2400, 120, 100  # pixels, at 300 to the inch
_LINE_PITCH = 1.65  # in ems
_RIGHT_TO_LEFT = {"ara", "fas", "heb"}


@dataclass(frozen=True)
class Style:
    font: str
    size: int  # pixels to the em
    columns: int = 1
    is_scanned: bool = False  # skewed, blurred, noisy, and cut to black and white


def _load_font(style: Style) -> tuple[Any, set[int]]:
    """With the characters that it has."""
    found = execute(program("fc-match"), "-f", "%{family}\n%{file}\n%{charset}", style.font)
    family, path, ranges = found.split("\n")
    if style.font not in family.split(","):
        raise MissingError(f"the font {style.font} is not installed")
    if not module("PIL.features").check("raqm"):
        raise MissingError("Pillow has no Raqm, which shapes these scripts")
    ends = [part.split("-") for part in ranges.split()]
    codes = {code for end in ends for code in range(int(end[0], 16), int(end[-1], 16) + 1)}
    return module("PIL.ImageFont").truetype(path, style.size), codes


def _sentences(languages: list[str], chance: random.Random) -> Iterator[str]:
    """In a mixture, every other sentence quotes a few words of another language."""
    texts = [(_TEXTS / f"{language}.txt").read_text("utf-8").splitlines() for language in languages]
    while True:
        own, *others = texts if languages[0] in _RIGHT_TO_LEFT else chance.sample(texts, len(texts))
        words = chance.choice(own).split()
        if others and chance.random() < 0.5:
            quoted = chance.choice(chance.choice(others)).split()
            start, place = chance.randrange(len(quoted) - 3), chance.randrange(1, len(words))
            words[place:place] = quoted[start : start + chance.randint(1, 3)]
        yield " ".join(words)


def _draw_lines(page: Any, sentences: Iterator[str], style: Style, is_right_to_left: bool) -> list[str]:
    font, codes = _load_font(style)
    direction = "rtl" if is_right_to_left else "ltr"
    width = (_WIDTH - 2 * _MARGIN - (style.columns - 1) * _GUTTER) // style.columns
    rows = int((_HEIGHT - 2 * _MARGIN) / (_LINE_PITCH * style.size))
    lines = [""]
    while len(lines) <= rows * style.columns:
        for word in "".join(each for each in next(sentences) if ord(each) in codes).split():
            if font.getlength(longer := f"{lines[-1]} {word}".strip(), direction=direction) <= width:
                lines[-1] = longer
            else:
                lines.append(word)
    del lines[rows * style.columns :]
    pen = module("PIL.ImageDraw").Draw(page)
    for index, line in enumerate(lines):
        x = _MARGIN + index // rows * (width + _GUTTER)
        y = _MARGIN + (1 + index % rows * _LINE_PITCH) * style.size
        x, anchor = (_WIDTH - x, "rs") if is_right_to_left else (x, "ls")
        pen.text((x, y), line, font=font, fill=0, direction=direction, anchor=anchor)
    return lines


def _draw_columns(page: Any, sentences: Iterator[str], style: Style) -> list[str]:
    font, _ = _load_font(style)
    length = (_HEIGHT - 2 * _MARGIN) // style.size
    pen = module("PIL.ImageDraw").Draw(page)
    columns, rest = [], ""
    for x in range(_WIDTH - _MARGIN, _MARGIN, -int(_LINE_PITCH * style.size)):
        while len(rest) < length:
            rest += next(sentences)
        pen.text((x, _MARGIN), rest[:length], font=font, fill=0, direction="ttb", anchor="mt")
        columns.append(rest[:length])
        rest = rest[length:]
    return columns


def draw_page(language: str, style: Style, seed: int, path: Path) -> Path:
    """Writes the page, and its truth beside it. `language` is as for -l."""
    image = module("PIL.Image")
    page = image.new("L", (_WIDTH, _HEIGHT), 255)
    languages = language.removesuffix("_vert").split("+")
    sentences = _sentences(languages, random.Random(seed))
    if language.endswith("_vert"):
        lines = _draw_columns(page, sentences, style)
    else:
        lines = _draw_lines(page, sentences, style, languages[0] in _RIGHT_TO_LEFT)
    if style.is_scanned:
        page = page.rotate(0.6, image.BICUBIC, fillcolor=255).filter(
            module("PIL.ImageFilter").GaussianBlur(1)
        )
        noise = np.random.default_rng(seed).normal(0, 12, (_HEIGHT, _WIDTH))
        page = image.fromarray(np.asarray(page) + noise > 150)
    page.save(path, dpi=(300, 300))
    path.with_suffix(".gt.txt").write_text("\n".join(lines), "utf-8")
    return path
