"""A page with its resolution and alpha, from a file or from Pillow. Pillow itself is not imported."""

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The mode that holds the same picture as a reader delivers it. Other modes need no conversion.
_PLAIN_MODES = {"1": "L", "La": "LA", "PA": "RGBA", "RGBa": "RGBA"} | dict.fromkeys(
    ("P", "RGBX", "CMYK", "YCbCr", "LAB", "HSV"), "RGB"
)
_TIFF_WIDTH = 0x0100
_EXIF_ORIENTATION = 0x0112
_EXIF_X_RESOLUTION = 0x011A
# For each Exif orientation: whether x and y change places, and then the steps along y and x.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


@dataclass(frozen=True, eq=False)
class Image:
    """A page of a file. The calls that take an array also take this, with its resolution and alpha."""

    pixels: NDArray[Any]  # (y, x) or (y, x, channels); colour is red, green, blue
    dpi: tuple[float, float] = (0.0, 0.0)  # 0 when unknown
    alpha: bool = False

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)


def as_image(thing: object) -> Image | None:
    """An Image for one, or for the current frame of a Pillow image; None for anything else."""
    if isinstance(thing, Image):
        return thing
    pillow = sys.modules.get("PIL.Image")
    return _from_pillow(thing) if pillow is not None and isinstance(thing, pillow.Image) else None


def _from_pillow(picture: Any) -> Image:
    pixels = _samples(picture)
    x_dpi, y_dpi = _resolution(picture)
    swaps, y_step, x_step = _TURNS.get(picture.getexif().get(_EXIF_ORIENTATION), (False, 1, 1))
    if swaps:
        pixels, x_dpi, y_dpi = pixels.swapaxes(0, 1), y_dpi, x_dpi
    return Image(pixels[::y_step, ::x_step], (x_dpi, y_dpi), pixels.shape[2:] in ((2,), (4,)))


def _has_grey_palette(picture: Any) -> bool:
    """A reader delivers one channel for these, but only from TIFF and BMP."""
    if picture.mode != "P" or picture.format not in ("TIFF", "BMP"):
        return False
    return not np.ptp(np.reshape(picture.getpalette(), (-1, 3)), axis=1).any()


def _samples(picture: Any) -> NDArray[Any]:
    picture.load()
    clear = picture.info.get("transparency")
    if picture.mode == "P" and (clear is not None or picture.palette.mode == "RGBA"):
        return np.asarray(picture.convert("RGBA"))
    mode = "L" if _has_grey_palette(picture) else _PLAIN_MODES.get(picture.mode)
    pixels = np.asarray(picture if mode is None else picture.convert(mode))
    if clear is None or pixels.shape[2:] in ((2,), (4,)) or pixels.dtype.kind != "u":
        return pixels
    # PNG can name one colour as transparent.
    is_opaque = (np.atleast_3d(pixels) != np.asarray(clear)).any(axis=-1)
    return np.dstack([pixels, (is_opaque * np.iinfo(pixels.dtype).max).astype(pixels.dtype)])


def _rounded(dpi: float) -> float:
    """PNG and BMP store whole pixels a metre, so that 96 dpi comes back as 96.012."""
    return float(round(dpi)) if math.isfinite(dpi) and abs(dpi - round(dpi)) < 0.013 else dpi


def _resolution(picture: Any) -> tuple[float, float]:
    x_dpi, y_dpi = (_rounded(float(dpi)) for dpi in np.broadcast_to(picture.info.get("dpi", 0), 2))
    # Pillow turns a TIFF upright as it loads it, but leaves its resolution as it was.
    if picture.format == "TIFF" and picture.tag_v2.get(_TIFF_WIDTH) != picture.width:
        x_dpi, y_dpi = y_dpi, x_dpi
    # Pillow makes up 1 dpi for a TIFF without a resolution, and 72 for a JPEG whose Exif has none.
    is_made_up = (
        picture.format in ("JPEG", "MPO")
        and picture.info.get("jfif_unit") not in (1, 2)
        and _EXIF_X_RESOLUTION not in picture.getexif()
    )
    return (x_dpi, y_dpi) if x_dpi > 1 and y_dpi > 1 and not is_made_up else (0.0, 0.0)
