"""Batches of Chinese lines, cut as closely as the engine cuts them for a low network."""

import itertools
import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gpuimg.train._alphabet import UNKNOWN, Alphabet, least_steps, lookalike
from gpuimg.train._drawing import _scribble
from gpuimg.train._fonts import Face, Glyph
from gpuimg.train._lines import BASELINE, CAPITAL, ROWS, Ink, Line, Medium, Place, SizedBatch, batch_of
from gpuimg.train._model import POOL
from gpuimg.train._typesetting import LEFT_EDGE, SetLine

from .text import FOREIGN, SIGNS

_EM = 40  # pixels on a canvas, at which Latin capitals have the canvas's usual height
_MARGIN = 0.1  # of the ink's height, as in lib/ocr/line_reading.cpp
_BITMAP_SIZES = {"9pt": 12, "10pt": 13, "11pt": 15, "12pt": 16}
_MEDIA = {
    Medium.DIGITAL: 23,
    Medium.SMALL: 29,
    Medium.SCAN: 24,
    Medium.BOOK: 13,
    Medium.TYPED: 4,
    Medium.RECEIPT: 3,
    Medium.SCREEN: 4,
}
_THINNED = {Medium.SMALL: 0.5, Medium.DIGITAL: 0.25, Medium.SCAN: 0.15}  # shares of the lines
# The steps of each batch in turn, and its lines as a share of the usual number.
_BATCHES = ((96, 1), (96, 1), (32, 2), (96, 1), (96, 1), (208, 0.5), (96, 1), (96, 1), (96, 1))
_COLUMNS_A_STEP = 5.5
_CLOSING = "，。、：；？！）”’》】」』〕〉．"
_OPENING = "（“‘《【「『〔〈"


@dataclass(frozen=True)
class Typeface:
    glyphs: dict[str, Glyph]
    em: int
    weight: int

    @property
    def is_chinese(self) -> bool:
        return "国" in self.glyphs


def _typeface(path: Path, characters: str) -> Typeface:
    em = _BITMAP_SIZES[path.stem.split("_")[1]] if path.suffix == ".pcf" else _EM
    face = Face(path, em)
    glyphs = {character: glyph for character in characters if (glyph := face.glyph(character))}
    return Typeface(glyphs, em, int(path.parent.name))


def typefaces(fonts: Path, alphabet: Alphabet) -> list[Typeface]:
    """Drawn once, since each process that draws lines would take half a minute over it."""
    characters = "".join([*alphabet.characters(), SIGNS, *FOREIGN])
    with ProcessPoolExecutor() as pool:
        return list(pool.map(_typeface, sorted(fonts.glob("*/*")), itertools.repeat(characters)))


class _Style:
    """Of one line. Lengths are in pixels."""

    def __init__(self, chinese: Typeface, latin: Typeface, dice: random.Random) -> None:
        chance, uniform, em = dice.random, dice.uniform, chinese.em
        self.em, self._dice = em, dice
        self._chinese = chinese.glyphs
        self._latin = (latin if em == _EM and chance() < 0.7 else chinese).glyphs
        luck = chance()
        self._tracking = em * (
            0 if luck < 0.4 else uniform(-0.06, 0.12) if luck < 0.92 else uniform(0.1, 0.55)
        )
        self._latin_tracking = em * uniform(-0.025, dice.choice((0.03, 0.03, 0.09))) * (chance() < 0.5)
        self._after_point = em * uniform(0.12, 0.35) * (chance() < 0.25)  # as Chinese printers set decimals
        self._between_scripts = em * uniform(0, 0.35) * (chance() < 0.65)
        self._space = em * uniform(0.26, 0.55) + 2 * max(self._latin_tracking, 0)
        self._squeezed = dice.choice(("", "", "", _CLOSING + _OPENING, _CLOSING.replace("。", "") + _OPENING))
        self._has_latin_quotes = chance() < 0.3
        self._latin_drop = round(em * dice.gauss(0, 0.025))

    def glyph(self, character: str) -> Glyph | None:
        if character.isascii() or (self._has_latin_quotes and character in "“”‘’"):
            glyph = self._latin.get(character)
            return glyph and Glyph(glyph.ink, glyph.left, glyph.top + self._latin_drop, glyph.advance)
        glyph = self._chinese.get(character) or self._chinese.get(lookalike(character))
        if glyph and character in self._squeezed:
            advance = max(self.em / 2, glyph.ink.shape[1] + 2)
            return Glyph(glyph.ink, round((advance - glyph.ink.shape[1]) / 3), glyph.top, advance)
        return glyph

    def gap(self, last: str, character: str, has_space: bool) -> float:
        is_latin = last.isascii(), character.isascii()
        if last == "." and character.isdigit() and not has_space:
            return self._latin_tracking + self._after_point
        if all(is_latin):
            wide = self.em * self._dice.random() * (self._dice.random() < 0.1)
            return self._space + wide if has_space else self._latin_tracking
        if has_space:
            return self.em * self._dice.uniform(0.7, 1.8) + 2 * max(self._tracking, 0)
        return self._tracking + self._between_scripts * (any(is_latin) and (last + character).isalnum())


def _set(text: str, style: _Style, steps: float, columns: int, is_sideways: bool) -> SetLine:
    """As much as fits into `steps` times the ink's height."""
    line = SetLine(np.zeros((ROWS, columns), np.uint8), top=ROWS)
    x, has_space = float(LEFT_EDGE), False
    for character in text:
        if not (glyph := style.glyph(character)):
            has_space = has_space or character == " "
            continue
        x += style.gap(line.text[-1], character, has_space) if line.text else 0
        room = min(steps * max(line.bottom - line.top, 0.68 * style.em), columns - 2 * LEFT_EDGE)
        if x + glyph.advance > LEFT_EDGE + room and line.text:
            break
        line.print(
            np.rot90(glyph.ink) if is_sideways else glyph.ink, round(x) + glyph.left, BASELINE + glyph.top
        )
        line.text += " " * (has_space and bool(line.text)) + character
        x, has_space = x + glyph.advance, False
    return line


def _thin_level_strokes(ink: Ink, dice: random.Random) -> None:
    """The Song faces of printers have finer ones than the free fonts, and a coarse drawing loses some."""
    upright = np.minimum(ink[1:], ink[:-1])
    kept = np.random.default_rng(dice.getrandbits(32)).random((len(upright), 1), np.float32)
    kept *= dice.uniform(0.2, 1.3)
    ink[:-1] = (upright + (ink[:-1] - upright) * np.minimum(kept + 0.15, 1)) * dice.uniform(0.7, 1)


def _add_surroundings(line: SetLine, em: int, dice: random.Random) -> None:
    """Rules, the lines above and below, and the bold that programs make by drawing twice."""
    canvas, chance = line.canvas, dice.random
    if chance() < 0.06:
        np.maximum(canvas[:, 1:], canvas[:, :-1].copy(), out=canvas[:, 1:])
    if chance() < 0.15:
        lead, other = round(em * dice.uniform(1.05, 1.35)), canvas[:, ::-1].copy()
        np.maximum(canvas[lead:], other[:-lead], out=canvas[lead:])
        np.maximum(canvas[:-lead], other[lead:], out=canvas[:-lead])
    thickness = max(round(em * dice.uniform(0.02, 0.07)), 1)
    for share, y in (0.06, line.bottom + dice.randint(-1, 5)), (0.02, max(line.top - dice.randint(3, 7), 0)):
        if chance() < share:
            canvas[y : y + thickness, dice.choice((0, dice.randint(0, line.right))) :] = dice.randint(
                140, 255
            )


def _place_of(line: SetLine, em: int, stretch: float, dice: random.Random) -> Place:
    """With its margins. It has no x-height, so that the trainer adds none."""
    ink = line.bottom - line.top
    spread, more = dice.choice((0.02, 0.04, 0.06)), dice.uniform(0, 0.25) * (dice.random() < 0.06)
    above, below = (ink * (max(dice.gauss(_MARGIN, spread), 0) + more) for _ in range(2))
    left, right = (em * dice.uniform(0.05, 0.25) for _ in range(2))
    box = line.left - left, line.right + right, line.top - above, line.bottom + below
    return Place(*box, 0, CAPITAL * em / _EM, stretch)


class Drawing:
    """Takes the place of the trainer's own."""

    def __init__(
        self, text: str, faces: Sequence[Typeface], alphabet: Alphabet, height: int, lines: int
    ) -> None:
        self._text, self._alphabet, self._height, self._lines = text, alphabet, height, lines
        self._codes = {character: alphabet.spell(character) or [UNKNOWN] for character in set(text)}
        self._outlines, self._bitmaps, self._latin = (
            [face for face in faces if (face.is_chinese, face.em == _EM) == kind for _ in range(face.weight)]
            for kind in ((True, True), (True, False), (False, True))
        )

    def _line(self, steps: int, columns: int, dice: random.Random) -> Line | None:
        (medium,) = dice.choices(tuple(_MEDIA), tuple(_MEDIA.values()))
        face = dice.choice(self._bitmaps if medium == Medium.SCREEN else self._outlines)
        stretch = dice.uniform(0.95, 1.05) if dice.random() < 0.85 else dice.uniform(0.65, 1.3)
        room = 0.93 * POOL * steps * (1 + 2 * _MARGIN) / self._height / stretch
        luck, start = dice.random(), dice.randrange(len(self._text))
        text = self._text[start : start + (dice.choice((1, 1, 2, 3, 9)) if steps < 40 else steps)]
        is_long = steps >= 40
        is_sideways = is_long and luck < 0.012
        if is_long and luck > 0.988:
            line = _scribble(columns, min(room * CAPITAL, columns - 2 * LEFT_EDGE), dice)
        else:
            line = _set(text, _Style(face, dice.choice(self._latin), dice), room, columns, is_sideways)
        if line.bottom - line.top < 0.42 * face.em or (is_sideways and line.text.isascii()):
            return None
        if is_sideways:
            labels = [index % 2 for index in range(2 * len(line.text))]
        else:
            labels = [label for character in line.text for label in self._codes[character]]
        place = _place_of(line, face.em, stretch, dice)
        if len(labels) > _most_labels(steps) or least_steps(labels) > 0.85 * place.steps(self._height):
            return None
        if face.em == _EM and dice.random() < _THINNED.get(medium, 0):
            _thin_level_strokes(line.canvas[max(line.top, 0) : line.bottom + 1, line.left : line.right], dice)
        _add_surroundings(line, face.em, dice)
        return Line(line.canvas, place, labels, medium, not is_sideways)

    def __getitem__(self, number: int) -> SizedBatch:
        dice = random.Random(f"{len(self._text)} {number}")
        steps, share = _BATCHES[number % len(_BATCHES)]
        columns = round((_COLUMNS_A_STEP * steps + 2 * LEFT_EDGE) / 8) * 8
        drawn = filter(None, (self._line(steps, columns, dice) for _ in itertools.count()))
        lines = list(itertools.islice(drawn, round(self._lines * share)))
        return SizedBatch(batch_of(lines, columns, _most_labels(steps)), steps, len(lines))


def _most_labels(steps: int) -> int:
    return round(0.6 * steps)
