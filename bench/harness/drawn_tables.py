"""Pages with a table of known cells between two paragraphs, drawn from a seed."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from peers.table_score import Cell

from .run import module

STYLES = ("grid", "open", "three rules", "row rules", "column rules", "zebra", "dark header", "pale grid")
FONTS = [(f"DejaVu{name}.ttf", f"DejaVu{name}-Bold.ttf") for name in ("Sans", "Serif", "SansMono")]

_VOCABULARY = """north south river market copper timber paper steel garden office harbour winter summer annual
public local water power travel school health energy field stone bridge freight retail service network supply
Total Share Price Count Change Weight Margin Rate Cost Value Median Stock Units Growth"""
_WORDS = [word for word in _VOCABULARY.split() if word.islower()]
_HEADINGS = [word for word in _VOCABULARY.split() if word.istitle()]
_MARGIN = 3  # ems


@dataclass(frozen=True)
class _Look:
    style: str
    fonts: tuple[Any, Any]  # regular and bold
    em: int
    padding: tuple[float, float]  # beside and above a cell's text, in pixels
    centres_headings: bool
    centres_lines: bool  # of a cell, in its row


def _phrase(chance: random.Random, least: int, most: int) -> str:
    return " ".join(chance.sample(_WORDS, chance.randint(least, most)))


def _entry(chance: random.Random, kind: str) -> str:
    number = chance.uniform(0, 10 ** chance.randint(1, 4))
    return {
        "word": chance.choice(_WORDS).title(),
        "note": _phrase(chance, 2, 3).capitalize() + f"\n{_phrase(chance, 1, 2)}" * (chance.random() < 0.3),
        "whole": f"{number * 9:,.0f}",
        "decimal": f"{number * chance.choice([1, 1, 1, -1]):.2f}",
        "percent": f"{number % 100:.1f}%",
        "money": f"${number:,.2f}",
        "date": f"20{chance.randint(10, 29)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    }[kind]


def _make_cells(chance: random.Random) -> tuple[list[Cell], list[str], int]:
    """With each column's kind, and the number of header rows. A newline parts the lines of a cell."""
    numbers = ["whole", "decimal", "percent", "money"]
    kinds = [chance.choice(["word", "note"])]
    kinds += chance.choices([*numbers, *numbers, "word", "note", "date"], k=chance.randint(2, 5))
    cells: list[Cell] = []
    top = int(len(kinds) > 3 and chance.random() < 0.4)
    if top:
        widths = chance.choice({4: [[3], [1, 2]], 5: [[2, 2], [1, 3]], 6: [[2, 3], [3, 2]]}[len(kinds)])
        for width in [1, *widths]:
            title = _phrase(chance, 2, 2).capitalize() if width > 1 else ""
            cells.append(Cell(0, sum(cell.columns for cell in cells), 1, width, title))
    cells += [Cell(top, i, 1, 1, text) for i, text in enumerate(chance.sample(_HEADINGS, len(kinds)))]
    gaps = chance.choice([0, 0, 0.1, 0.2])
    for row in range(top + 1, top + 1 + chance.randint(3, 12)):
        for column, kind in enumerate(kinds):
            is_empty = column > 0 and chance.random() < gaps
            cells.append(Cell(row, column, 1, 1, "" if is_empty else _entry(chance, kind)))
    return cells, kinds, top + 1


def _edges(cells: list[Cell], look: _Look, header_rows: int) -> tuple[list[float], list[float]]:
    widths = [0.0] * (cells[-1].column + 1)
    heights = [0.0] * (cells[-1].row + 1)
    for cell in sorted(cells, key=lambda cell: cell.columns):
        lines = cell.text.split("\n")
        needed = max(map(look.fonts[cell.row < header_rows].getlength, lines)) + 2 * look.padding[0]
        lack = max(needed - sum(widths[cell.column : cell.column + cell.columns]), 0)
        for column in range(cell.column, cell.column + cell.columns):
            widths[column] += lack / cell.columns
        heights[cell.row] = max(heights[cell.row], 1.2 * look.em * len(lines) + 2 * look.padding[1])
    return list(np.cumsum([_MARGIN * look.em, *widths])), list(np.cumsum([8 * look.em, *heights]))


def _draw_cell(draw: Any, cell: Cell, box: list[float], look: _Look, kind: str, header_rows: int) -> None:
    left, top, right, bottom = box
    is_header = cell.row < header_rows
    is_dark = look.style == "dark header" and is_header
    if is_dark or (look.style == "zebra" and cell.row % 2 == 0):
        draw.rectangle(box, fill=60 if is_dark else 225)
    lines = cell.text.split("\n")
    x, anchor = left + look.padding[0], "la"
    if cell.columns > 1 or (is_header and look.centres_headings and cell.column > 0):
        x, anchor = (left + right) / 2, "ma"
    elif kind not in ("word", "note", "date"):
        x, anchor = right - look.padding[0], "ra"
    y = (top + bottom - 1.2 * look.em * len(lines)) / 2 if look.centres_lines else top + look.padding[1]
    for i, line in enumerate(lines):
        draw.text((x, y + 1.2 * look.em * i), line, 255 * is_dark, look.fonts[is_header], anchor)


def _draw_rules(draw: Any, cell: Cell, box: list[float], look: _Look, header_rows: int, rows: int) -> None:
    left, top, right, bottom = box
    pen = {"fill": 190 if look.style == "pale grid" else 0, "width": max(look.em // 16, 1)}
    if look.style in ("grid", "pale grid"):
        draw.line([left, top, right, top, right, bottom, left, bottom, left, top], **pen)
    if look.style == "column rules" and cell.column > 0:
        draw.line([left, top, left, bottom], **pen)
    ruled = {"three rules": [header_rows, rows], "column rules": [header_rows], "row rules": range(rows + 1)}
    if cell.row + 1 in ruled.get(look.style, []):
        draw.line([left, bottom, right, bottom], **pen)
    if look.style == "three rules" and cell.row == 0:
        draw.line([left, top, right, top], **pen)
        if cell.columns > 1:
            draw.line([left + look.em / 2, bottom, right - look.em / 2, bottom], **pen)


def _draw_paragraph(draw: Any, chance: random.Random, look: _Look, top: float, width: float) -> None:
    for row in range(3):
        line = chance.choice(_WORDS)
        while look.fonts[0].getlength(line) < width * (1 if row < 2 else 0.6) - 4 * look.em:
            line += " " + chance.choice(_WORDS)
        line = line.capitalize() if row == 0 else line + "." * (row == 2)
        draw.text((_MARGIN * look.em, top + 1.3 * look.em * row), line, 0, look.fonts[0])


def _as_scanned(page: Any, chance: random.Random) -> Any:
    """Skewed, blurred, unevenly lit and grainy; every third also cut to black and white."""
    image = module("PIL.Image")
    page = page.rotate(chance.uniform(-2, 2), image.Resampling.BILINEAR, fillcolor=255)
    grey = np.asarray(page.filter(module("PIL.ImageFilter").GaussianBlur(chance.uniform(0.5, 1))), np.float32)
    grain = np.random.default_rng(chance.getrandbits(32)).standard_normal(grey.shape, np.float32)
    lit = (25 + 0.85 * grey) * np.linspace(1, chance.uniform(0.85, 1), page.width) + 8 * grain
    return image.fromarray(lit > 140 if chance.random() < 1 / 3 else lit.clip(0, 255).astype(np.uint8))


def draw_table(seed: int, is_scanned: bool) -> tuple[Any, list[Cell]]:
    """The page as a Pillow image, and the table's cells."""
    chance = random.Random(seed)
    em = chance.randint(26, 44)  # 9 to 11 points, at 200 to 300 dpi
    regular, bold = (module("PIL.ImageFont").truetype(name, em) for name in chance.choice(FONTS))
    style = STYLES[seed % len(STYLES)]
    padding = em * chance.uniform(0.4 if "grid" in style else 0.7, 1.5), em * chance.uniform(0.12, 0.5)
    fonts = regular, chance.choice([regular, bold, bold])
    look = _Look(style, fonts, em, padding, chance.random() < 0.4, chance.random() < 0.4)
    cells, kinds, header_rows = _make_cells(chance)
    xs, ys = _edges(cells, look, header_rows)
    width = max(xs[-1] - xs[0], 30 * em)
    page = module("PIL.Image").new("L", (int(width + 2 * _MARGIN * em), int(ys[-1] + 8 * em)), 255)
    draw = module("PIL.ImageDraw").Draw(page)
    boxes = [[xs[c.column], ys[c.row], xs[c.column + c.columns], ys[c.row + 1]] for c in cells]
    for cell, box in zip(cells, boxes, strict=True):
        _draw_cell(draw, cell, box, look, kinds[cell.column], header_rows)
    for cell, box in zip(cells, boxes, strict=True):
        _draw_rules(draw, cell, box, look, header_rows, len(ys) - 1)
    for top in (2.5 * em, ys[-1] + 1.5 * em):
        _draw_paragraph(draw, chance, look, top, width)
    truth = [cell._replace(text=cell.text.replace("\n", " ")) for cell in cells]
    return _as_scanned(page, chance) if is_scanned else page, truth
