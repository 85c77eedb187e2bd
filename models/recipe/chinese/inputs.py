"""Chinese fonts, prose and words from Debian's packages."""

import re
import shutil
import unicodedata
from pathlib import Path

import packages
from fontTools import subset
from fontTools.ttLib import TTFont
from gpuimg.train._model import Model

from .text import FOREIGN, SIGNS

_SIMPLIFIED_FACE = 2  # in Noto's collections
_ENGLISH = 600_000  # characters


def _collect_fonts(work: Path, target: Path, characters: str) -> None:
    """Into a folder for each frequency of use, with only the glyphs that are needed."""
    for row in Path(__file__).with_name("fonts.txt").read_text().splitlines():
        if not row or row.startswith("#"):
            continue
        frequency, package, name = row.split()
        path = next(path for path in packages.unpacked(work, package).rglob(name) if not path.is_symlink())
        (target / frequency).mkdir(parents=True, exist_ok=True)
        if path.suffix == ".pcf":
            shutil.copy(path, target / frequency)
            continue
        font = TTFont(path, fontNumber=_SIMPLIFIED_FACE if "Noto" in name else 0, lazy=True)
        subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, notdef_outline=True))
        subsetter.populate(text=characters)
        subsetter.subset(font)
        font.recalcBBoxes = False
        font.save(target / frequency / f"{path.stem}.otf")


def gather(work: Path) -> None:
    inputs, stock = work / "inputs/chi_sim", packages.stock_model(work, "chi_sim")
    alphabet = Model(stock).alphabet
    _collect_fonts(work, inputs / "fonts", "".join([*alphabet.characters(), SIGNS, *FOREIGN]))
    shutil.copy(stock, work / "inputs")
    prose = re.sub(r"\x1b\[[\d;]*m", "", packages.prose(work, "chi_sim"))
    (inputs / "prose").write_text(unicodedata.normalize("NFC", prose))
    english = packages.prose(work, "eng").splitlines()
    (inputs / "english").write_text("\n".join(english[:: sum(map(len, english)) // _ENGLISH]))
    rows = next(packages.unpacked(work, "python3-jieba").rglob("dict.txt")).read_text().splitlines()
    counts = ((word, count) for word, count, _ in map(str.split, rows) if not alphabet.missing(word))
    (inputs / "words").write_text("".join(f"{word} {count}\n" for word, count in counts))
