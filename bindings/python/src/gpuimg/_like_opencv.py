"""cv2.Canny's two signatures."""

from typing import Any, overload

import numpy as np

from ._canny import canny
from ._errors import ArgumentError
from ._frameworks import framework_of
from ._image import as_image

_APERTURES = {3: 3, 5: 5, 7: 7, -1: "scharr"}


def _axes(name: str, image: Any) -> str:
    if np.ndim(image) not in (2, 3):
        raise ArgumentError(
            f"{name} has shape {np.shape(image)}; pass one image, as (h, w) or (h, w, channels)"
        )
    return "yxc"[: np.ndim(image)]


def _reusable(edges: Any, image: Any) -> Any:
    """OpenCV writes into `edges` if the result fits it, and otherwise makes a new array."""
    if edges is None or framework_of(edges) is None or tuple(edges.shape) != np.shape(image)[:2]:
        return None
    return edges if str(edges.dtype).endswith("uint8") else None


def _of_image(
    image: Any,
    threshold1: float,
    threshold2: float,
    edges: Any = None,
    apertureSize: int = 3,
    L2gradient: bool = False,
) -> Any:
    if apertureSize not in _APERTURES:
        raise ArgumentError(f"apertureSize is {apertureSize!r}; use 3, 5, 7, or -1 for Scharr")
    if (page := as_image(image)) is not None:
        image = page.pixels
    axes, out = _axes("image", image), _reusable(edges, image)
    if isinstance(out, np.ndarray) and np.may_share_memory(out, image):
        image = np.array(image)
    aperture: Any = _APERTURES[apertureSize]
    return canny(image, threshold1, threshold2, aperture=aperture, l2=L2gradient, axes=axes, out=out)


def _of_gradients(
    dx: Any, dy: Any, threshold1: float, threshold2: float, edges: Any = None, L2gradient: bool = False
) -> Any:
    if np.shape(dx) != np.shape(dy):
        raise ArgumentError(f"dx has shape {np.shape(dx)} and dy {np.shape(dy)}; they must be alike")
    pairs = np.stack([dx, dy], axis=-1)
    if _axes("dx", dx) == "yxc":  # the first of the steepest channels counts
        lengths = (np.abs(pairs, dtype=np.float64) ** (2 if L2gradient else 1)).sum(axis=-1, keepdims=True)
        pairs = np.take_along_axis(pairs, lengths.argmax(axis=2, keepdims=True), axis=2)[:, :, 0]
    return canny(pairs, threshold1, threshold2, gradients=True, l2=L2gradient, out=_reusable(edges, dx))


@overload
def Canny(
    image: Any,
    threshold1: float,
    threshold2: float,
    edges: Any = None,
    apertureSize: int = 3,
    L2gradient: bool = False,
) -> Any: ...


@overload
def Canny(
    dx: Any, dy: Any, threshold1: float, threshold2: float, edges: Any = None, L2gradient: bool = False
) -> Any: ...


def Canny(*arguments: Any, **keywords: Any) -> Any:
    """As cv2.Canny, with its edges in every pixel:

    Canny(image, threshold1, threshold2, edges=None, apertureSize=3, L2gradient=False)
    Canny(dx, dy, threshold1, threshold2, edges=None, L2gradient=False)
    """
    has_gradients = "dy" in keywords or (len(arguments) > 1 and getattr(arguments[1], "ndim", 0) >= 2)
    return _of_gradients(*arguments, **keywords) if has_gradients else _of_image(*arguments, **keywords)
