"""What printing, copying and scanning do to a line. Sizes are in a canvas's pixels."""

import torch
from torch import Tensor
from torch.nn import functional

from ._images import Dice, blur, indices, jpeg, sample, smooth_noise
from ._lines import BASELINE, CAPITAL

# For each Medium:    real  book  scan  fax   receipt typed digital screen   small  heading
# fmt: off
_HARSHNESS =         (0.45, 0.75, 1.0,  1.0,  1.05,   1.05, 0.4,    0.0,     0.4,   0.5)
_SPREADS =           (0.5,  0.85, 0.7,  0.8,  0.7,    0.85, 0.15,   0.0,     0.2,   0.1)
_FADES =             (0.1,  0.08, 0.15, 0.3,  0.55,   0.5,  0.0,    0.0,     0.0,   0.05)
_PALES =             (0.1,  0.05, 0.15, 0.05, 0.35,   0.35, 0.0,    0.0,     0.05,  0.15)
_STARVES =           (0.0,  0.0,  0.02, 0.0,  0.1,    0.0,  0.0,    0.0,     0.0,   0.0)
_HAS_DEAD_COLUMNS =  (0.0,  0.0,  0.01, 0.03, 0.3,    0.0,  0.0,    0.0,     0.0,   0.0)
_HAS_SPECKS =        (0.1,  0.25, 0.15, 0.3,  0.15,   0.25, 0.0,    0.0,     0.0,   0.0)
_HAS_HALFTONE =      (0.0,  0.0,  0.04, 0.04, 0.0,    0.02, 0.0,    0.0,     0.0,   0.02)
_HAS_SCREEN =        (0.0,  0.0,  0.04, 0.03, 0.01,   0.0,  0.02,   0.0,     0.0,   0.0)
_IS_STRUCK_ASKEW =   (0.0,  0.03, 0.02, 0.03, 0.06,   0.25, 0.0,    0.0,     0.0,   0.0)
_IS_WARPED =         (0.6,  0.4,  0.4,  0.3,  0.4,    0.4,  0.03,   0.0,     0.2,   0.3)
_IS_FAXED =          (0.0,  0.0,  0.03, 1.0,  0.0,    0.05, 0.0,    0.0,     0.0,   0.0)
_LEAST_CAPITAL =     (16,   15,   6.5,  6,    10,     9,    4.8,    CAPITAL, 5.1,   14)
_MOST_CAPITAL =      (40,   36,   30,   13,   30,     30,   30,     CAPITAL, 9,     40)
_IS_UNFOCUSED =      (0.2,  0.1,  0.5,  0.05, 0.5,    0.5,  0.05,   0.0,     0.15,  0.15)
_IS_ON_PAPER =       (0.3,  0.15, 0.9,  0.03, 0.9,    0.9,  0.03,   0.0,     0.25,  0.5)
_IS_SHARPENED =      (0.05, 0.02, 0.15, 0.08, 0.15,   0.1,  0.1,    0.0,     0.2,   0.1)
_IS_BILEVEL =        (0.15, 0.7,  0.15, 0.1,  0.06,   0.12, 0.05,   0.0,     0.0,   0.08)
_IS_JPEG =           (0.1,  0.08, 0.6,  0.08, 0.65,   0.55, 0.3,    0.15,    0.8,   0.4)
_COARSEST_JPEG =     (1,    1,    1,    1,    1,      1,    1,      1,       1.35,  1)
# fmt: on
_LEAST_BILEVEL_CAPITAL = 11


def _spread(ink: Tensor, dice: Dice, harshness: Tensor, fine: Tensor, coarse: Tensor) -> Tensor:
    """Strokes grow or starve, with ragged edges."""
    sigma = 0.55 + dice.uniform() * (0.35 + 0.8 * harshness)
    skew = dice.normal(0, 0.2).exp()
    soft = blur(ink, sigma * skew, sigma / skew, 3)
    peak = 1.3 * (soft * soft).sum((1, 2), keepdim=True) / soft.sum((1, 2), keepdim=True).clamp_min(1)
    starving = dice.uniform(-0.33, 0.24) + dice.by_medium(_STARVES)
    level = peak.clamp(0.3, 1) * (0.47 + starving * (0.3 + 0.7 * harshness.clamp_max(1)))
    roughness = torch.addcmul(torch.ones_like(level), fine, dice.uniform(0, 0.28) * harshness)
    roughness.addcmul_(coarse, dice.uniform(-0.2, 0.2).clamp_min(0) * harshness)
    gain = torch.maximum(dice.uniform(2.5, 8), 0.53 / level)
    inked = torch.addcmul(0.5 - level * gain, soft * roughness, gain).clamp_(0, 1)
    return torch.where(dice.chance(_SPREADS), inked, ink)


def _pixel_centres(images: Tensor) -> tuple[Tensor, Tensor]:
    return indices(images.shape[2], images) + 0.5, indices(images.shape[1], images)[:, None] + 0.5


def _screen(like: Tensor, dice: Dice) -> Tensor:
    """The regular dots of a shaded cell."""
    x, y = _pixel_centres(like)
    across = torch.pi / dice.uniform(2, 5)
    dots = torch.cos(x * across) * torch.cos(y * across * dice.uniform(0.8, 1.25))
    smallness = torch.where(dice.chance(_HAS_SCREEN), dice.uniform(0.15, 0.75), 9)
    return dots.sub_(smallness).mul_(4).clamp_max_(dice.uniform(0.5, 1))


def _print(ink: Tensor, dice: Dice, harshness: Tensor) -> Tensor:
    grain, fine, coarse = (smooth_noise(ink, size, size) for size in (1.9, 3.1, 13))
    # Type that meets the paper askew prints its top or its foot faintly.
    lean = dice.uniform(-0.8, 0.8) * dice.chance(_IS_STRUCK_ASKEW) * harshness.clamp_max(1)
    ink = ink * (1 + 2 * lean * ((_pixel_centres(ink)[1] - BASELINE) / CAPITAL + 0.4)).clamp(0.3, 1)
    ink = _spread(ink, dice, harshness, torch.where(dice.chance(0.5), grain, fine), coarse)
    wear = torch.lerp(fine, coarse, dice.uniform()).add_(0.45)
    fading = dice.uniform(0.1, 0.7) * harshness * dice.chance(_FADES)
    ink = ink * wear.mul_(-fading).add_(1.25).clamp_(0, 1)
    columns = smooth_noise(ink[:, :1], 2.5, 1) * dice.uniform(0.2, 0.9) * harshness
    paleness = smooth_noise(ink[:, :1], 70, 1) * dice.uniform(0.2, 0.7) * dice.chance(_PALES)
    ink *= (1.3 - columns * dice.chance(_HAS_DEAD_COLUMNS)).clamp(0, 1) * (1 - paleness).clamp(0.3, 1)
    rarity = torch.where(dice.chance(_HAS_SPECKS), dice.uniform(3, 4.2), 99)
    ink = torch.maximum(ink, (fine.flip(0) - rarity).mul_(4).clamp_max_(1))
    ink = torch.maximum(ink, _screen(ink, dice))
    sparseness = torch.where(dice.chance(_HAS_HALFTONE), dice.uniform(0.6, 1.6), 99)
    return torch.maximum(ink, (grain.flip(0) - sparseness).clamp_max_(0.8))


def _warp_and_fax(ink: Tensor, dice: Dice) -> tuple[Tensor, Tensor, Tensor]:
    """Slant, bent letters, a wavy baseline, and a fax's dots. Also gives their pitches."""
    is_faxed, is_warped = dice.chance(_IS_FAXED), dice.chance(_IS_WARPED)
    across = torch.where(is_faxed, dice.uniform(1, 1.9), 1)
    down = across * torch.where(is_faxed & dice.chance(0.4) & (across < 1.6), 2, 1)
    x, y = _pixel_centres(ink)
    x, y = x * across, y * down
    slant = torch.where(dice.chance(0.06), dice.uniform(0.1, 0.22), dice.normal(0, 0.035)) * is_warped
    wave = torch.sin(x * dice.uniform(0.003, 0.03) + dice.uniform(0, 2 * torch.pi))
    ink = blur(ink, 0.33 * across * is_faxed, 0.3 * down * is_faxed, 1)
    bends, bending = smooth_noise(ink, 11, 11), dice.uniform(-0.3, 0.75).clamp_min(0) * is_warped
    x, y = x + slant * (y - BASELINE + CAPITAL / 2), y + wave * dice.normal(0, 1) * is_warped
    ink = sample(ink, x.addcmul_(bends, bending), y.addcmul_(bends.flip(0), bending))
    return torch.where(is_faxed, ink > dice.uniform(0.25, 0.55), ink), across, down


def _scan(ink: Tensor, dice: Dice, harshness: Tensor, capital: Tensor) -> Tensor:
    """From ink to grey. `capital` is in the pixels that it now has."""
    on_paper = dice.chance(_IS_ON_PAPER)
    sigma = torch.full_like(capital, 1.2)
    soft = blur(ink, sigma, sigma, 2)
    ink = torch.lerp(ink, soft, -dice.uniform(0.4, 1.5) * dice.chance(_IS_SHARPENED))  # sharpened
    ink.addcmul_(soft.flip(0), dice.uniform(0.08, 0.3) * (on_paper & dice.chance(0.07)))  # showing through
    ink.addcmul_(smooth_noise(ink, 40, 40), dice.uniform(-0.1, 0.06).clamp_min(0) * on_paper)
    noise = torch.where(dice.chance(0.5), torch.randn_like(ink), smooth_noise(ink, 1.8, 1.8))
    strength = dice.uniform(-0.04, 0.085).clamp_min(0) * harshness * (capital / 14).clamp_max(1)
    ink.addcmul_(noise, strength * on_paper)
    is_bilevel = dice.chance(_IS_BILEVEL) & (capital > _LEAST_BILEVEL_CAPITAL)
    # The threshold follows the ink nearby, so that a pale word does not vanish from under its labels.
    nearby = functional.max_pool1d(ink.amax(1, keepdim=True), 31, 1, 15)
    level = dice.uniform(0.3, 0.55) * nearby.clamp(0.5, 1)
    contrast = torch.where(on_paper, dice.uniform(0.3, 1), 1)
    paper = torch.where(on_paper, torch.lerp(contrast, torch.full_like(contrast, 1.08), dice.uniform()), 1)
    gamma = torch.where(dice.chance(0.3), dice.uniform(-0.5, 0.5).exp(), 1)
    grey = torch.addcmul(paper, ink, -contrast).clamp_(0, 1).pow_(gamma)
    coarseness = dice.uniform(0.15, 1) * dice.by_medium(_COARSEST_JPEG)
    coarseness *= torch.where(capital > 12, dice.uniform(0.8, 2.3), 1.1)
    grey = torch.where(dice.chance(_IS_JPEG), jpeg(grey, coarseness).clamp_(0, 1), grey)
    return torch.where(is_bilevel, ink < level, grey)


def damage(ink: Tensor, capital: Tensor, dice: Dice) -> tuple[Tensor, Tensor, Tensor]:
    """From ink to grey, both from 0 to 1. The text shrinks towards the top left, by the factors returned."""
    harshness = dice.uniform(0.15, 1.33) * dice.by_medium(_HARSHNESS) * (capital / CAPITAL).clamp_max(1)
    ink, fax_across, fax_down = _warp_and_fax(_print(ink, dice, harshness), dice)
    wanted = torch.lerp(
        dice.by_medium(_LEAST_CAPITAL).log(), dice.by_medium(_MOST_CAPITAL).log(), dice.uniform()
    )
    pitch = torch.where(dice.chance(0.88), capital / wanted.exp(), 1)
    across, down = (torch.maximum(pitch, least) for least in (fax_across, fax_down))
    unfocused = dice.chance(_IS_UNFOCUSED) * harshness * capital

    def sigma(pitch: Tensor, done: Tensor) -> Tensor:
        of_pixels = sharpness * ((pitch / done) ** 2 - 1).sqrt()
        return torch.hypot(of_pixels, unfocused * dice.uniform(0.01, 0.07) / done)

    sharpness = dice.uniform(0.22, 0.42)
    ink = blur(ink, sigma(across, fax_across), sigma(down, fax_down), 4)
    x, y = _pixel_centres(ink)
    ink = sample(ink, x * (across / fax_across), y * (down / fax_down))
    return _scan(ink, dice, harshness, capital / across), across, down
