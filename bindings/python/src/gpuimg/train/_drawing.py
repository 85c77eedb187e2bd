"""Batches of clean lines from a text and fonts. A batch depends only on its number and the seed."""

import itertools
import random
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, features

from ._alphabet import Alphabet, least_steps
from ._errors import TrainingError
from ._fonts import Face, Font
from ._headings import decorate
from ._lines import (
    ACCENT,
    BASELINE,
    CAPITAL,
    DEEP_TAIL,
    MARGIN,
    ROWS,
    USUAL_CAPITAL,
    USUAL_DESCENT,
    Ink,
    Line,
    Medium,
    Place,
    SizedBatch,
    batch_of,
)
from ._model import POOL
from ._text import is_mostly_shaped, shaped_characters
from ._typesetting import LEFT_EDGE, SetLine, set_glyphs, set_shaped, side_by_side

_MEDIA = {
    Medium.BOOK: 18,
    Medium.SCAN: 18,
    Medium.FAX: 18,
    Medium.RECEIPT: 18,
    Medium.TYPED: 10,
    Medium.DIGITAL: 13,
    Medium.SCREEN: 4,
    Medium.SMALL: 8,
    Medium.HEADING: 3,
}
_NEVER_ON_PAPER = Medium.DIGITAL, Medium.SCREEN, Medium.SMALL, Medium.HEADING
# The steps of each batch in turn, at a height of 36, and its lines as a share of the usual number. Most are
# a few words long, since the network sees little further; the short ones are the cells of tables.
_BATCHES = ((112, 1), (40, 2), (112, 1), (112, 1), (224, 0.5), (112, 1), (40, 2), (112, 1), (112, 1))
_USUAL_STRIP = 55  # rows of a canvas
_SCREEN_SIZES = (11, 12, 13, 14, 16)
_SHARE_WITHOUT_TEXT = 0.015
_SHARE_OF_BLOTS = 0.045  # of the short lines
_SHARE_IN_TWO_FACES = 0.12
_SHARE_GUESSED = 0.4  # of the lines with a character that the model lacks, so that the guess stays doubtful
_SHORT = 14  # characters; a line with less room gets a word or two
_SHORTEST_ILLEGIBLE = 5
_FRACTION = re.compile(r"(?<=\d)[¼-¾⅐-⅞]")
_ATTEMPTS = 1000


def _add_rules(line: SetLine, face: Face, dice: random.Random) -> None:
    """Underlines, and the lines of forms and tables."""
    chance, canvas, unit = dice.random, line.canvas, face.capital / CAPITAL
    thickness, ink = max(round(unit * dice.uniform(1, 3.2)), 1), dice.randint(140, 255)

    def rows(least: float, most: float, start: int) -> slice:
        y = max(start + round(unit * dice.uniform(least, most)), 0)
        return slice(y, y + thickness)

    if chance() < 0.12:
        start = dice.choice((0, 0, line.left, dice.randint(0, line.right)))
        canvas[rows(-2.5, 11, BASELINE), start : dice.choice((None, None, line.right))] = ink
    if chance() < 0.03:  # the edge of a cell cuts off the descenders
        canvas[BASELINE + round(face.descent * dice.uniform(0.4, 0.9)) :] = 0
    if chance() < 0.05:
        canvas[rows(-14, -4, line.top)] = ink
    if chance() < 0.03:
        dashes = np.arange(canvas.shape[1]) % (face.capital * dice.uniform(0.3, 0.9)) < face.capital / 4
        canvas[rows(3, 16, BASELINE) if chance() < 0.6 else rows(-15, -7, line.top), dashes] = ink
    if chance() < 0.025:
        line.left = max(line.left - round(unit * dice.uniform(3, 14)) - thickness, 0)
        canvas[:, line.left : line.left + thickness] = ink
    if chance() < 0.025:
        line.right += round(unit * dice.uniform(3, 14)) + thickness
        canvas[:, line.right - thickness : line.right] = ink
    if chance() < 0.012:  # what was filled in runs over a column's edge
        x = dice.randint(0, line.right)
        canvas[:, x : x + thickness] = ink


def _add_pen_stroke(line: SetLine, dice: random.Random) -> None:
    """Of a tick, a ring or a signature."""
    image, x = Image.new("L", line.canvas.shape[::-1]), dice.uniform(0, line.right)
    across, down, start = dice.uniform(20, 250), dice.uniform(15, 90), dice.uniform(0, 360)
    y = dice.uniform(0, ROWS) + dice.choice((-down, 0, down))
    box, end = (x - across, y - down, x + across, y + down), start + dice.uniform(120, 360)
    ImageDraw.Draw(image).arc(box, start, end, dice.randint(100, 255), dice.randint(1, 3))
    np.maximum(line.canvas, np.asarray(image), out=line.canvas)


def _scribble(columns: int, room: float, dice: random.Random) -> SetLine:
    """What page analysis may take for a line: dirt, a bar code, or strokes of a drawing."""
    image, luck = Image.new("L", (columns, ROWS)), dice.random()
    pen, right = ImageDraw.Draw(image), LEFT_EDGE + round(room * dice.uniform(0.5, 1))
    if luck < 0.45:
        size = dice.uniform(1.5, 9)
        noise = np.random.default_rng(dice.getrandbits(32)).random(
            (round(ROWS / size), round(columns / size))
        )
        field = Image.fromarray(noise.astype(np.float32)).resize(image.size, Image.Resampling.BICUBIC)
        image = Image.fromarray((np.asarray(field) > dice.uniform(0.5, 0.95)).astype(np.uint8) * 255)
    elif luck < 0.6:
        x, module, top = LEFT_EDGE, dice.randint(1, 3), dice.randint(0, BASELINE - CAPITAL)
        while x < right:
            width = module * dice.randint(1, 4)
            pen.rectangle((x, top, x + width - 1, BASELINE + 4), 255)
            x += width + module * dice.randint(1, 3)
    else:
        for _ in range(dice.randint(2, 8)):
            left, y, start = dice.uniform(-100, right), dice.uniform(-60, ROWS), dice.uniform(0, 360)
            box = left, y, left + dice.uniform(40, 300), y + dice.uniform(5, 140)
            pen.arc(box, start, start + dice.uniform(60, 300), 255, dice.randint(1, 4))
    return SetLine(np.array(image), "", LEFT_EDGE, right, BASELINE - CAPITAL, BASELINE)


def _blots(columns: int, dice: random.Random) -> SetLine:
    """What page analysis may take for a character or two: blots, punched holes and scratches."""
    image, left = Image.new("L", (columns, ROWS)), LEFT_EDGE
    pen = ImageDraw.Draw(image)
    for _ in range(dice.choice((1, 1, 1, 2, 3))):
        height, luck = CAPITAL * dice.uniform(0.7, 1.15), dice.random()
        width, chance = height * dice.uniform(0.5, 1.2), dice.random
        shares = [(chance(), 0.0), (0.0, chance()), (chance(), 1.0), (1.0, chance())]  # one on each side
        for _ in range(dice.randint(0, 3) + (luck >= 0.6)):
            shares.insert(dice.randrange(4), (chance(), chance()))
        corners = [(left + width * x, BASELINE - height * y) for x, y in shares]
        if luck < 0.08:
            pen.ellipse((left, BASELINE - CAPITAL, left + CAPITAL, BASELINE), 255)
        elif luck < 0.6:
            pen.polygon(corners, 255)
            pen.line(corners + corners[:2], 255, dice.randint(2, 6), "curve")
        else:
            pen.line(dice.sample(corners, len(corners)), 255, dice.randint(1, 6))
        left += round(width + dice.uniform(2, 16))
    left, _, right, _ = image.getbbox() or (0, 0, 0, 0)
    return SetLine(np.array(image), "", left, right, BASELINE - CAPITAL, BASELINE)


def _place_of(line: SetLine, face: Face, stretch: float, dice: random.Random) -> Place:
    """As page analysis would measure it, which may have the proportions from other lines."""
    x_height = face.x_height if dice.random() < 0.6 else face.capital / USUAL_CAPITAL
    descent = face.descent if dice.random() < 0.5 else USUAL_DESCENT * x_height
    above = min(max(BASELINE - line.top, face.capital), face.capital + ACCENT * x_height)
    below = min(max(line.bottom - BASELINE, descent), descent + DEEP_TAIL * x_height)
    if dice.random() < 0.1 and BASELINE - line.top > 0.9 * face.capital:
        below = max(line.bottom - BASELINE, 0)
    return Place(line.left, line.right, BASELINE - above, BASELINE + below, x_height, face.capital, stretch)


def _stretch_for(medium: Medium, dice: random.Random) -> float:
    luck = dice.random()
    if medium == Medium.RECEIPT:
        return dice.uniform(0.5, 1.15) if luck < 0.93 else dice.uniform(1.15, 1.9)
    return dice.uniform(0.92, 1.08) if luck < 0.8 else dice.uniform(0.65, 1.35)


def _pool_of(fonts: Sequence[Font]) -> tuple[Sequence[Font], list[float]]:
    return fonts, list(itertools.accumulate(font.weight for font in fonts))


def _script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


class Drawing:
    KINDS_OF_BATCH = len(_BATCHES)

    def __init__(
        self, text: str, fonts: Sequence[Font], alphabet: Alphabet, height: int, lines: int, seed: int
    ) -> None:
        self._text, self._alphabet, self._height, self._lines, self._seed = (
            text,
            alphabet,
            height,
            lines,
            seed,
        )
        self._shaped, self._is_mostly_shaped = shaped_characters(text), is_mostly_shaped(text)
        outlines = [font for font in fonts if not font.is_bitmap] or fonts
        monospaced = [font for font in outlines if font.is_monospaced] or outlines
        bitmaps = [font for font in fonts if font.is_bitmap] or monospaced
        # On screens only a few fonts are usual, and each size of each has to be drawn.
        commonest = sorted(outlines, key=lambda font: -font.weight)[:40]
        pools = {"any": outlines, "monospaced": monospaced, "bitmap": bitmaps, "screen": commonest}
        self._pools = {name: _pool_of(pool) for name, pool in pools.items()}
        # Bold and rare fonts are as likely in a heading as any.
        self._pools["heading"] = outlines, list(range(1, len(outlines) + 1))
        # A letter of each script but the Latin, by which to tell the fonts that have it.
        letters = sorted(filter(str.isalpha, set(text)), reverse=True)
        self._samples = {_script_of(c): c for c in letters if _script_of(c) not in ("LATIN", "MODIFIER")}
        self._faces: dict[tuple[str, int | None], Face] = {}

    def _face_of(self, font: Font, pixels: int | None = None) -> Face:
        key = str(font.path), pixels
        if key not in self._faces:
            self._faces[key] = font.face(pixels)
        return self._faces[key]

    def _face_for(self, medium: Medium, dice: random.Random) -> Face:
        luck, pool, pixels = dice.random(), "any", None
        if medium == Medium.SCREEN:
            pool, pixels = "screen", dice.choice(_SCREEN_SIZES)
        elif medium == Medium.HEADING:
            pool = "heading"
        elif medium == Medium.RECEIPT and luck < 0.66:
            pool = "bitmap" if luck < 0.42 else "monospaced"
        elif (medium == Medium.TYPED and luck < 0.8) or (medium == Medium.FAX and luck < 0.2):
            pool = "monospaced"
        fonts, weights = self._pools[pool]
        return self._face_of(dice.choices(fonts, cum_weights=weights)[0], pixels)

    def _face_with_script(self, passage: str, face: Face, dice: random.Random) -> Face:
        """`face`, unless it lacks a script of the passage that others have."""
        lacking = (c for c in passage if not c.isascii() and c.isalpha() and not face.glyph(c))
        script = _script_of(next(lacking, "a"))
        if script not in self._samples:
            return face
        if script not in self._pools:
            able = [f for f in self._pools["any"][0] if self._face_of(f).glyph(self._samples[script])]
            self._pools[script] = _pool_of(able)
        fonts, weights = self._pools[script]
        return self._face_of(dice.choices(fonts, cum_weights=weights)[0]) if fonts else face

    def _passage(self, length: int, dice: random.Random) -> str:
        """Of about this length, and of whole words if the text has spaces."""
        text = self._text
        start = dice.randrange(-min(len(text) // 2, 5), len(text))
        # The next word, since the one that was hit is more likely a long one.
        start = text.find(" ", start, start + 30) + 1 or start if start > 0 else 0
        end = text.find(" ", start + length, start + length + 30)
        return text[start : end if end > 0 else start + length]

    def _set(
        self, medium: Medium, face: Face, room: float, columns: int, dice: random.Random
    ) -> tuple[SetLine, Face]:
        """Also gives the face that was used."""
        fitting = room / (0.62 * face.capital)
        length = dice.choice((1, 1, 2, 5)) if fitting < _SHORT else round(fitting * dice.uniform(0.7, 1.2))
        passage = self._passage(length, dice)
        face = face if medium == Medium.SCREEN else self._face_with_script(passage, face, dice)
        if self._shaped.isdisjoint(passage):
            return set_glyphs(passage, face, medium, room, columns, dice), face
        return set_shaped(passage if features.check("raqm") else "", face, room, columns), face

    def _set_in_two_faces(
        self, medium: Medium, face: Face, room: float, columns: int, dice: random.Random
    ) -> tuple[SetLine, Face]:
        gap = round(face.capital * (dice.uniform(0.45, 0.8) if dice.random() < 0.7 else dice.uniform(0.8, 2)))
        first, face = self._set(medium, face, (room - gap) * dice.uniform(0.3, 0.7), columns, dice)
        rest = room - gap - (first.right - LEFT_EDGE)
        second, _ = self._set(medium, self._face_for(Medium.SCAN, dice), rest, columns, dice)
        if not all(
            part.text and part.right > part.left + 2 and not part.is_sideways for part in (first, second)
        ):
            return first, face
        scales, rise = [1.0, 1.0], 0
        if medium != Medium.BOOK and dice.random() < 0.5:
            scales[dice.randrange(2)], rise = dice.uniform(0.68, 1), round(dice.gauss(0, 2.5))
        return side_by_side((first, second), scales, gap, rise), face

    def _labels_of(self, line: SetLine, dice: random.Random) -> list[int] | None:
        if line.is_sideways:  # a few letters may well be legible as others
            is_long = len(line.text) >= _SHORTEST_ILLEGIBLE
            return [index % 2 for index in range(len(line.text))] if is_long else None
        # Written out, 1½ is 1 1/2.
        text = _FRACTION.sub(lambda match: " " * len(self._alphabet.missing(match[0])) + match[0], line.text)
        return self._alphabet.spell_roughly(text, dice.random() < _SHARE_GUESSED)

    def _line(self, steps: int, columns: int, dice: random.Random) -> Line | None:
        (medium,) = dice.choices(tuple(_MEDIA), tuple(_MEDIA.values()))
        face, stretch = self._face_for(medium, dice), _stretch_for(medium, dice)
        pitch = (face.capital + face.descent + 2 * MARGIN * face.x_height) / self._height
        room = min(POOL * steps * pitch / stretch - face.x_height, columns - 2 * LEFT_EDGE)
        is_long, luck = room >= _SHORT * 0.62 * face.capital, 1 if medium == Medium.SCREEN else dice.random()
        may_change_face = is_long and face.zoom == 1 and medium != Medium.TYPED and not self._is_mostly_shaped
        if is_long and luck < _SHARE_WITHOUT_TEXT:
            line = _scribble(columns, room, dice)
        elif not is_long and luck < _SHARE_OF_BLOTS and medium not in _NEVER_ON_PAPER:
            line = _blots(columns, dice)
        elif may_change_face and luck < _SHARE_IN_TWO_FACES:
            line, face = self._set_in_two_faces(medium, face, room, columns, dice)
        else:
            line, face = self._set(medium, face, room, columns, dice)
        labels = self._labels_of(line, dice)
        if labels is None or not 0 < line.right <= columns or least_steps(labels) > steps // 2:
            return None
        if medium == Medium.HEADING:
            decorate(line, dice)
        elif medium != Medium.BOOK:
            _add_rules(line, face, dice)
        if medium not in _NEVER_ON_PAPER and dice.random() < 0.025:
            _add_pen_stroke(line, dice)
        if face.zoom > 2 and dice.random() < 0.45:  # the dots of a needle printer
            line.canvas[BASELINE % face.zoom :: face.zoom] //= 4
            line.canvas[:, :: face.zoom] //= dice.choice((1, 4, 4))
        elif face.zoom > 1 and dice.random() < 0.35:  # a thermal head's strokes are thinner than their pitch
            np.minimum(line.canvas[:, 1:], line.canvas[:, :-1].copy(), out=line.canvas[:, 1:])
        return Line(line.canvas, _place_of(line, face, stretch, dice), labels, medium, not line.is_sideways)

    def _any_line(self, steps: int, columns: int, dice: random.Random) -> Line:
        for _ in range(_ATTEMPTS):
            if line := self._line(steps, columns, dice):
                return line
        raise TrainingError("the text gives no lines that the fonts can draw and the model can spell")

    def __getitem__(self, number: int) -> SizedBatch:
        dice = random.Random(f"{self._seed} {number}")
        steps, share = _BATCHES[number % len(_BATCHES)]
        steps *= 2 if self._is_mostly_shaped else 1  # whole words must fit
        columns = -(-(POOL * steps * _USUAL_STRIP // 36 + LEFT_EDGE) // 8) * 8
        steps = steps * self._height // 36
        lines = [self._any_line(steps, columns, dice) for _ in range(max(round(self._lines * share), 1))]
        batch = batch_of(lines, columns, steps // 2)
        _add_neighbours(batch.canvases.numpy(), lines, dice)
        return SizedBatch(batch, steps, len(lines))


def _add_neighbours(canvases: Ink, lines: Sequence[Line], dice: random.Random) -> None:
    """Parts of the lines above and below reach into a strip."""
    for canvas, line in zip(canvases, lines, strict=True):
        if dice.random() < 0.5:
            lead = round(line.place.capital * dice.uniform(1.38, 2.05))
            for target, source in (np.s_[:-lead], np.s_[lead:]), (np.s_[lead:], np.s_[:-lead]):
                other = dice.choice(lines)
                if other.labels and abs(other.place.capital - line.place.capital) < 3 and dice.random() < 0.9:
                    shift = dice.randint(1, 40)
                    under = canvas[target, :-shift]
                    np.maximum(under, other.canvas[source, shift:], out=under)
