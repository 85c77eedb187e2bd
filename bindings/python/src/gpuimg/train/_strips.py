"""From canvases to what the network sees: cropped, scaled and normalised as the engine does it."""

import torch
from torch import Tensor

from ._damage import damage
from ._images import Dice, blur, indices, sample
from ._lines import MARGIN, MARGIN_BESIDE, Batch
from ._model import POOL

_IS_CROPPED_AS_USUAL = (0.6, 0.85, 0.72, 0.72, 0.72, 0.72, 0.75, 0.75, 0.75, 0.6)  # for each Medium
_UPSIDE_DOWN, _MIRRORED = 0.5, 0.7  # running shares of the spoilt lines; the rest are inverted


def _quartile(greys: Tensor, is_counted: Tensor, quarters: int, fallback: float) -> Tensor:
    count = is_counted.sum(1, keepdim=True)
    ranked = torch.where(is_counted, greys, 255).sort(1).values
    rank = ((quarters * count + 3) // 4 - 1).clamp_min(0)
    return torch.where(count > 0, ranked.gather(1, rank), fallback)[:, None]


def normalised(greys: Tensor, steps: Tensor) -> Tensor:
    """Of whole greys. Black and white are quartiles of the middle row's local minima and maxima."""
    middle = greys[:, greys.shape[1] // 2]
    value = middle[:, 1:-1]
    lower, higher = torch.minimum(middle[:, :-2], middle[:, 2:]), torch.maximum(middle[:, :-2], middle[:, 2:])
    is_inside = indices(value.shape[1], greys) < POOL * steps[:, None] - 2
    black = _quartile(value, is_inside & (value <= lower) & (value < higher), 1, 0)
    white = _quartile(value, is_inside & (value >= higher) & (value > lower), 3, 255)
    gain = 256 / torch.where(white > black, white - black, 2)
    return torch.addcmul(-black * gain - 128, greys, gain).round_().clamp_(-127, 127).div_(127)


def _varied_margins(dice: Dice, x_height: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Left, right, above and below, in x-heights. Some are as tight as Tesseract's, and some are anything."""
    is_usual, is_tight, tight = dice.chance(_IS_CROPPED_AS_USUAL), dice.chance(0.55), dice.uniform(0.08, 0.4)

    def margin(usual: Tensor) -> Tensor:
        return torch.where(is_usual, usual, torch.where(is_tight, tight, dice.uniform(0.03, 0.95)))

    left, right = (margin(dice.uniform(0.08, 0.34)) for _ in range(2))
    # The engine gives its tuned networks small print in closer strips (lib/ocr/line_reading.cpp).
    closer = 0.2 * ((17 - x_height) / 7).clamp(0, 1) * dice.chance(0.7)
    above, below = (margin(dice.normal(MARGIN, 0.09) - closer) for _ in range(2))
    return left, right, above, below


def cut_strips(
    batch: Batch, height: int, most_steps: int, damaged: int, spoilt: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """The strips, and the steps of each. The first `damaged` lines get damage; if any do, margins vary.

    The lines that `spoilt` marks come out upside down, mirrored or inverted.
    """
    left, right, top, bottom, x_height, capital, stretch = batch.places.T[:, :, None, None]
    dice, ink = Dice(batch.media), batch.canvases / 255
    across, down = torch.ones_like(left), torch.ones_like(left)
    margins: tuple[Tensor | float, ...] = MARGIN_BESIDE, MARGIN_BESIDE, MARGIN, MARGIN
    if damaged:
        part = slice(damaged)
        grey, across[part], down[part] = damage(ink[part], capital[part], Dice(batch.media[part]))
        torch.sub(torch.ones_like(left[part]), grey, out=ink[part])
        margins, stretch = _varied_margins(dice, x_height / down), stretch * dice.normal(1, 0.045)
    left, right = left - margins[0] * x_height, right + margins[1] * x_height
    top, bottom = top - margins[2] * x_height, bottom + margins[3] * x_height
    steps = ((right - left) * stretch * height / (bottom - top) / POOL).round()
    steps = torch.maximum(steps, batch.least_steps[:, None, None]).clamp_max(most_steps)
    x = (indices(POOL * most_steps, ink) + 0.5) / (POOL * steps)
    y = ((indices(height, ink) + 0.5) / height)[:, None]
    way = torch.ones_like(left) if spoilt is None else torch.where(spoilt[:, None, None], dice.uniform(), 1)
    x, y = torch.where(way < _MIRRORED, 1 - x, x), torch.where(way < _UPSIDE_DOWN, 1 - y, y)
    # The engine's pixel is the mean of a square. Interpolating gives that of one pixel, and this the rest.
    pitches = (right - left) / across / (POOL * steps), (bottom - top) / down / height
    sigma_x, sigma_y = (0.4 * (pitch**2 - 1).clamp_min(0) ** 0.2 for pitch in pitches)
    dark = blur(ink, sigma_x, sigma_y, 1)
    dark = (
        sample(dark, (left + x * (right - left)) / across, (top + y * (bottom - top)) / down)
        .mul_(255)
        .round_()
    )
    steps = steps.flatten().long()
    return normalised(torch.where((way >= _MIRRORED) & (way < 1), dark, 255 - dark), steps), steps
