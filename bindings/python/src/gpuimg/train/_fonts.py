"""Font files as faces to draw with."""

import gzip
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter, ImageFont

from ._errors import TrainingError
from ._lines import CAPITAL, USUAL_CAPITAL, USUAL_DESCENT, Ink

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otb", ".pcf", ".pcf.gz", ".bdf")
_PROBE_SIZE = 100
_BITMAP_SIZES = range(32, 5, -1)
_UNASSIGNED = "\U000f1234"
_SMALL_CAPITAL = 0.76


class Glyph(NamedTuple):
    ink: Ink
    left: int  # from the pen, which is on the baseline
    top: int
    advance: float


def _open(path: Path, size: float, shaped: bool = False) -> ImageFont.FreeTypeFont:
    source = io.BytesIO(gzip.decompress(path.read_bytes())) if path.suffix == ".gz" else str(path)
    layout = ImageFont.Layout.RAQM if shaped else ImageFont.Layout.BASIC
    return ImageFont.truetype(source, round(size), layout_engine=layout)


def _render(font: ImageFont.FreeTypeFont, text: str, zoom: int = 1) -> Glyph:
    try:
        mask, (left, top) = font.getmask2(text, "L", anchor="ls")
    except OSError:  # FreeType refuses a faulty outline, which then counts as missing
        return Glyph(np.zeros((0, 0), np.uint8), 0, 0, 0)
    width, height = mask.size
    ink = (
        np.frombuffer(bytes(mask), np.uint8).reshape(height, width)
        if width and height
        else np.zeros((0, 0), np.uint8)
    )
    rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
    if not len(rows):
        return Glyph(ink[:0, :0], 0, 0, font.getlength(text) * zoom)
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].repeat(zoom, 0).repeat(zoom, 1)
    return Glyph(
        ink, (left + int(columns[0])) * zoom, (top + int(rows[0])) * zoom, font.getlength(text) * zoom
    )


def _shrunk(glyph: Glyph, across: float, down: float) -> Glyph:
    height, width = glyph.ink.shape
    size = math.ceil(width * across), math.ceil(height * down)
    ink = np.asarray(Image.fromarray(glyph.ink).resize(size, Image.Resampling.BILINEAR))
    return Glyph(ink, glyph.left, round(glyph.top * down), glyph.advance * across)


def _heavier(glyph: Glyph) -> Glyph:
    ink = Image.fromarray(np.pad(glyph.ink, 1)).filter(ImageFilter.MaxFilter(3))
    return Glyph(np.asarray(ink), glyph.left - 1, glyph.top - 1, glyph.advance)


def _clogged(glyph: Glyph) -> Glyph:
    haze = Image.fromarray(glyph.ink).filter(ImageFilter.GaussianBlur(2.6))
    filling = np.clip((np.asarray(haze, np.float32) - 45) * 3.5, 0, 200).astype(np.uint8)
    return glyph._replace(ink=np.maximum(glyph.ink, filling))


def _doubled(glyph: Glyph) -> Glyph:
    gap = np.zeros_like(glyph.ink)
    ink = np.hstack([glyph.ink, gap, glyph.ink])
    return Glyph(ink, glyph.left, glyph.top, glyph.advance + 2 * gap.shape[1])


class Face:
    """A font at one size. Glyphs are drawn on first need."""

    def __init__(self, path: Path, size: float, zoom: int = 1) -> None:
        self.zoom = zoom  # of a bitmap font's dots
        self._path, self._size = path, size
        self._font = _open(path, size)
        self._missing = _render(self._font, _UNASSIGNED, zoom).ink
        self._glyphs: dict[str, Glyph | None] = {}
        capital, x, p, i, m = map(self.glyph, "Hxpim")
        self.capital = -capital.top if capital else 0.7 * size * zoom
        self.x_height = -x.top if x else self.capital / USUAL_CAPITAL
        self.has_only_capitals = self.x_height > 0.92 * self.capital
        self.x_height = min(self.x_height, 0.82 * self.capital)
        self.descent = max(p.top + len(p.ink), 0.2 * self.x_height) if p else USUAL_DESCENT * self.x_height
        self.space = max(self._font.getlength(" ") * zoom, 0.34 * self.capital)
        self.is_monospaced = bool(i and m and abs(i.advance - m.advance) < 1)
        self.pitch = max(1.1 * self._font.getlength("n") * zoom, self.space)  # if it were monospaced

    def glyph(self, character: str) -> Glyph | None:
        if character not in self._glyphs:
            glyph = _render(self._font, character, self.zoom)
            is_missing = not glyph.ink.size or np.array_equal(glyph.ink, self._missing)
            self._glyphs[character] = None if is_missing else glyph
        return self._glyphs[character]

    def _variant(self, kind: str, character: str, change: Callable[[Glyph], Glyph]) -> Glyph | None:
        if (key := kind + character) not in self._glyphs:
            glyph = self.glyph(character)
            self._glyphs[key] = change(glyph) if glyph else None
        return self._glyphs[key]

    def small_capital(self, character: str) -> Glyph | None:
        return self._variant("small", character.upper(), lambda glyph: _shrunk(glyph, 0.84, _SMALL_CAPITAL))

    def old_style(self, character: str) -> Glyph | None:
        """As in old books: figures that are as tall as an x or hang below, and quotes made of two."""
        share, one = self.x_height / self.capital, self.glyph("1")
        if character in "“”":
            return self._variant("double", "‘’"["“”".index(character)], _doubled)
        if not one or -one.top < 0.85 * self.capital or character not in "01234579":
            return self.glyph(character)
        if character in "012":
            return self._variant(
                "low", character.replace("1", "I"), lambda glyph: _shrunk(glyph, 0.92, share)
            )
        drop = round(self.capital - self.x_height)
        return self._variant("low", character, lambda glyph: glyph._replace(top=glyph.top + drop))

    def at_fixed_pitch(self, character: str) -> Glyph | None:
        """Squeezed or stretched towards one width, which makes a typewriter's face of any other."""

        def fitted(glyph: Glyph) -> Glyph:
            if character.isalnum():
                glyph = _shrunk(glyph, min((self.pitch / max(glyph.advance, 1)) ** 0.85, 1.3), 1)
            return glyph._replace(left=round(self.pitch - glyph.ink.shape[1]) // 2, advance=self.pitch)

        return self._variant("fixed", character, fitted)

    def dirty(self, character: str) -> Glyph | None:
        """As old typewriters print: points strike deep, and ink fills the letters' corners."""
        return self._variant("dirty", character, _heavier if character in ".,:;" else _clogged)

    def index(self, character: str) -> Glyph | None:
        """A superscript or subscript, made from its plain form. None for any other character."""
        kind, *plain = unicodedata.decomposition(character).split() or [""]
        if kind not in ("<super>", "<sub>") or len(plain) != 1:
            return None
        rise = round(self.capital * (0.45 if kind == "<super>" else -0.2))

        def moved(glyph: Glyph) -> Glyph:
            small = _shrunk(glyph, 0.66, 0.64)
            return small._replace(top=small.top - rise)

        return self._variant(kind, chr(int(plain[0], 16)), moved)

    def sideways(self, character: str) -> Glyph | None:
        """Turned by a quarter, one way or the other."""

        def turned(glyph: Glyph) -> Glyph:
            ink = np.rot90(glyph.ink, int(self._size) % 2 * 2 + 1)
            return Glyph(ink, 0, -round(self.capital + len(ink)) // 2, 1.2 * self.capital)

        return self._variant("turned", character, turned)

    @cached_property
    def _shaping_font(self) -> ImageFont.FreeTypeFont:
        return _open(self._path, self._size, shaped=True)

    def shaped(self, text: str) -> Glyph:
        """A whole text, with the joining, marks and direction of its script."""
        return _render(self._shaping_font, text, self.zoom)


@dataclass(frozen=True)
class Font:
    path: Path
    size: float  # that gives capitals of the canvas's height; of a bitmap font, its largest
    is_bitmap: bool
    is_monospaced: bool
    weight: float  # how often it is used

    def face(self, pixels: int | None = None) -> Face:
        """`pixels` is a size as on a screen, with hinting."""
        if not self.is_bitmap:
            return Face(self.path, pixels or self.size)
        return Face(
            self.path,
            self.size,
            1 if pixels else max(round(CAPITAL / Face(self.path, self.size).capital - 0.2), 1),
        )


def _probe(path: Path) -> tuple[float, ImageFont.FreeTypeFont]:
    for size in (_PROBE_SIZE, *_BITMAP_SIZES):
        try:
            return size, _open(path, size)
        except (OSError, EOFError):
            continue
    raise TrainingError(f"{path} cannot be read as a font")


def _files_in(path: Path) -> list[Path]:
    files = (
        sorted(f for f in path.rglob("*") if f.name.lower().endswith(_SUFFIXES)) if path.is_dir() else [path]
    )
    if not files or not path.exists():
        raise TrainingError(f"{path} is no font, nor a folder that holds one")
    return files


def find_fonts(paths: Sequence[Path], needed: str) -> list[Font]:
    """Those that have all `needed` characters. Families are used alike, more if named more than once."""
    mentions = Counter(file for path in paths for file in _files_in(path))
    families: dict[str, list[Font]] = {}
    for path, count in mentions.items():
        size, probe = _probe(path)
        face, is_bitmap = Face(path, size), size != _PROBE_SIZE
        if all(map(face.glyph, needed)):
            family, style = (name or "" for name in probe.getname())
            weight = 0.25 if re.search("ital|obli|slant", style, re.IGNORECASE) else 1.0
            weight *= 0.5 if re.search("bold|black|heavy|demi|light|thin", style, re.IGNORECASE) else 1
            size = size if is_bitmap else size * CAPITAL / face.capital
            font = Font(path, size, is_bitmap, face.is_monospaced, weight * count)
            families.setdefault(str(path) if is_bitmap else family, []).append(font)
    if not families:
        raise TrainingError(f"no font has the text's commonest characters, {needed}")
    return [
        Font(
            font.path,
            font.size,
            font.is_bitmap,
            font.is_monospaced,
            font.weight * mentions[font.path] / total,
        )
        for fonts in families.values()
        for total in [sum(font.weight for font in fonts)]
        for font in fonts
    ]
