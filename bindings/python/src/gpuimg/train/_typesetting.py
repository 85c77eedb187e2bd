"""Sets a text on a canvas, with the habits of printers, typists and forms."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from ._alphabet import lookalike
from ._fonts import Face, Glyph
from ._lines import BASELINE, ROWS, Ink, Medium
from ._text import in_visual_order

LEFT_EDGE = 20  # leaves room for a margin
_LIGATURES = {"fi": "ﬁ", "fl": "ﬂ", "ff": "ﬀ"}
_SPELT_OUT = {ord(ligature): letters for letters, ligature in _LIGATURES.items()}
_KERNED_PAIRS = {
    first + second
    for firsts, seconds in [
        ("TVWY", "aceorsuy.,-A"),
        ("FP", "A.,"),
        ("AL", "TVWY’"),
        ("rvwy", ".,"),
        ("1", "1"),
    ]
    for first in firsts
    for second in seconds
}


@dataclass
class SetLine:
    canvas: Ink
    text: str = ""  # what it shows
    left: int = 1 << 30  # of its ink
    right: int = 0
    top: int = BASELINE
    bottom: int = 0
    is_sideways: bool = False

    def print(self, ink: Ink, x: int, y: int) -> None:
        height, width = ink.shape
        self.left, self.right = min(self.left, x), max(self.right, x + width)
        self.top, self.bottom = min(self.top, y), max(self.bottom, y + height)
        if y < 0 or x < 0:
            ink, x, y = ink[max(-y, 0) :, max(-x, 0) :], max(x, 0), max(y, 0)
            height, width = ink.shape
        under = self.canvas[y : y + height, x : x + width]
        np.maximum(under, ink if under.shape == ink.shape else ink[: len(under), : under.shape[1]], out=under)


class _Habits:
    """Of one line. Lengths are in pixels."""

    def __init__(self, face: Face, medium: Medium, dice: random.Random) -> None:
        chance, uniform = dice.random, dice.uniform
        is_large = medium != Medium.SCREEN and face.zoom == 1
        is_typed = is_large and medium == Medium.TYPED
        may_be_fitted = is_typed or (is_large and medium == Medium.RECEIPT and chance() < 0.25)
        self.is_fitted = may_be_fitted and not face.is_monospaced
        is_set = is_large and not face.is_monospaced and not self.is_fitted
        self.tracking = float(dice.choice((0, 0, 0, face.zoom)) if face.zoom > 1 else 0)
        if is_large and (luck := chance()) > 0.45:
            self.tracking = (
                uniform(-1.7, 0.9) if luck < 0.82 else uniform(0, 3.5) if luck < 0.98 else uniform(3, 7)
            )
        looseness = (
            uniform(0.8, 1.05)
            if face.is_monospaced or self.is_fitted
            else uniform(0.72, 1.3)
            if chance() < 0.7
            else uniform(1, 2.6)
        )
        self.space = (face.pitch if self.is_fitted else face.space) * looseness + 1.3 * max(self.tracking, 0)
        self.gaps = 0.3 if chance() < 0.25 else 0  # the share of spaces that are as wide as between columns
        is_uneven = is_large and chance() < (0.45 if medium in (Medium.TYPED, Medium.BOOK) else 0.06)
        self.jitter = uniform(0.25, 1.2 if medium == Medium.TYPED else 0.7) if is_uneven else 0
        self.fading = uniform(0.1, 0.6) if chance() < (0.5 if medium == Medium.TYPED else 0.03) else 0
        # A typist who lets go of the shift key too early gets raised capitals.
        self.lift = uniform(0.05, 0.4) * face.capital if is_typed and chance() < 0.08 else 0
        self.dirty = dice.choice(("", "", ".,:;", ".,:;ae", ".,:;aegmnsw", ".,aceosu")) if is_typed else ""
        self.overtyping = 0.08 if is_typed and chance() < 0.15 else 0  # the share of letters
        self.kerning = uniform(0.05, 0.14) * face.capital if is_set and chance() < 0.6 else 0
        self.has_small_capitals = is_set and chance() < (0.05 if medium == Medium.BOOK else 0.02)
        self.has_ligatures = is_set and self.tracking < 1 and not self.has_small_capitals and chance() < 0.6
        self.has_thin_spaces = is_set and medium == Medium.BOOK and chance() < 0.5
        self.has_leader = chance() < 0.02
        self.is_old_style = is_set and chance() < (0.3 if medium == Medium.BOOK else 0.02)
        self.is_sideways = is_set and chance() < 0.015
        # Programs that place letters by a screen's metrics leave uneven gaps.
        self.unevenness = uniform(0.5, 2) if is_set and medium != Medium.BOOK and chance() < 0.25 else 0
        self.space += 2 * self.unevenness

    def glyph(self, face: Face, character: str, in_small_capitals: bool) -> Glyph | None:
        if self.is_sideways:
            return face.sideways(character)
        if self.is_fitted:
            return face.at_fixed_pitch(character)
        if character in self.dirty:
            return face.dirty(character)
        if in_small_capitals and character.islower() and len(character.upper()) == 1:
            return face.small_capital(character)
        return face.old_style(character) if self.is_old_style else face.glyph(character)


def _gap_before(character: str, last: str, face: Face, habits: _Habits, dice: random.Random) -> float:
    if last == " ":
        return habits.space + (dice.uniform(0, 1.8 * face.capital) if dice.random() < habits.gaps else 0)
    if habits.has_thin_spaces and last and (last in "“‘" or character in ";:!?”"):
        return face.space * dice.uniform(0.2, 1)  # old printers' thin spaces are no spaces
    uneven = dice.uniform(-1.5, 1.3) + 1.4 * (dice.random() < 0.12) if habits.unevenness else 0
    return uneven * habits.unevenness - habits.kerning * (last + character in _KERNED_PAIRS)


class _Sort(NamedTuple):
    """A glyph in its place."""

    text: str  # with the space before it; none for the dots of a leader
    ink: Ink
    x: int
    y: int


def _leader(face: Face, x: float, end: float, dice: random.Random) -> tuple[list[_Sort], float]:
    """Dots that lead the eye, which are read as a space, and where the text goes on."""
    if dot := face.glyph("."):
        pitch, count = dot.advance * dice.uniform(1, 2.2), dice.randint(6, 20)
        if x + count * pitch + 3 * face.capital < end:
            places = (round(x + index * pitch) + dot.left for index in range(count))
            dots = [_Sort("", dot.ink, place, BASELINE + dot.top) for place in places]
            return dots, x + count * pitch + face.space * dice.random()
    return [], x


def _glyphs_of(text: str, face: Face, habits: _Habits) -> Iterator[tuple[str, Glyph]]:
    """Each with its character, after a space if it starts a word. What the face lacks is left out."""
    if face.has_only_capitals:
        text = text.upper()
    for letters, ligature in _LIGATURES.items():
        if habits.has_ligatures and letters in text and face.glyph(ligature):
            text = text.replace(letters, ligature)
    for word in text.split():
        # Small capitals are read as lower case only after a full capital.
        space, is_small = " ", habits.has_small_capitals and word[0].isupper()
        for character in word:
            glyph = habits.glyph(face, character, is_small) or face.index(character)
            if glyph or (glyph := face.glyph(character := lookalike(character))):
                yield space + character, glyph
                space = ""


def _lay_out(text: str, face: Face, habits: _Habits, room: float, dice: random.Random) -> list[_Sort]:
    """As many whole words as fit, or else a part of the first."""
    sorts: list[_Sort] = []
    x, end, last, whole = LEFT_EDGE + dice.uniform(0, 4), LEFT_EDGE + room, "", 0
    for shown, (ink, left, top, advance) in _glyphs_of(text, face, habits):
        if last and shown[0] == " ":
            last, whole = " ", len(sorts)
        x += _gap_before(shown[-1], last, face, habits, dice)
        if x + advance > end and last:
            return sorts[: whole or None]
        if habits.has_leader and last == " " and dice.random() < 0.5:
            dots, x = _leader(face, x, end, dice)
            sorts += dots
        sorts.append(_Sort(shown, ink, round(x / face.zoom) * face.zoom + left, BASELINE + top))
        x, last = x + advance + habits.tracking, shown[-1]
    return sorts


def set_glyphs(
    text: str, face: Face, medium: Medium, room: float, columns: int, dice: random.Random
) -> SetLine:
    line, habits = SetLine(np.zeros((ROWS, columns), np.uint8)), _Habits(face, medium, dice)
    sorts = _lay_out(text, face, habits, room, dice)
    for shown, ink, x, y in sorts:
        if habits.lift and shown.isupper():
            y -= round(habits.lift * dice.uniform(0.5, 1))
        if habits.overtyping and dice.random() < habits.overtyping and shown.isalpha():
            wrong = dice.choice(sorts)
            line.print((wrong.ink * np.float32(dice.uniform(0.25, 0.7))).astype(np.uint8), x, wrong.y)
        if habits.jitter:
            x, y = x + round(dice.gauss(0, 0.7 * habits.jitter)), y + round(dice.gauss(0, habits.jitter))
        if habits.fading:
            ink = (ink * np.float32(1 - habits.fading * dice.random())).astype(np.uint8)
        line.print(ink, x, y)
    line.text = "".join(sort.text for sort in sorts).lstrip().translate(_SPELT_OUT)
    line.is_sideways = habits.is_sideways
    return line


def side_by_side(parts: Sequence[SetLine], scales: Sequence[float], gap: int, rise: int) -> SetLine:
    """As a word in bold in a sentence, or a label and what was filled in. Later parts are `rise` higher."""
    line = SetLine(np.zeros_like(parts[0].canvas), " ".join(part.text for part in parts))
    x, baseline = parts[0].left, BASELINE
    for part, scale in zip(parts, scales, strict=True):
        top = max(part.top, 0)
        ink = Image.fromarray(part.canvas[top : max(part.bottom, BASELINE), max(part.left, 0) : part.right])
        ink = ink.resize((round(ink.width * scale), round(ink.height * scale)), Image.Resampling.BILINEAR)
        line.print(np.asarray(ink), x, baseline - round((BASELINE - top) * scale))
        x, baseline = line.right + gap, BASELINE - rise
    return line


def set_shaped(text: str, face: Face, room: float, columns: int) -> SetLine:
    """For scripts whose letters join, stack or run backwards: as many whole words as fit."""
    line = SetLine(np.zeros((ROWS, columns), np.uint8))
    words = [word for word in text.split() if all(face.glyph(c) or not c.isprintable() for c in word)]
    while words:
        glyph = face.shaped(" ".join(words))
        if 0 < glyph.ink.shape[1] <= room:
            line.print(glyph.ink, LEFT_EDGE, BASELINE + glyph.top)
            line.text = in_visual_order(" ".join(words))
            break
        words = words[: min(len(words) - 1, round(len(words) * room / max(glyph.ink.shape[1], 1)))]
    return line
