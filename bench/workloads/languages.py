"""OCR of drawn pages in many scripts and mixtures, and of the scans in DATA/languages, on one thread."""

import re
import tempfile
from pathlib import Path

from harness.run import MissingError, Run, execute, program
from harness.same_flags import compare
from harness.typesetting import Style, draw_page

_FONTS = {
    "eng+deu": ("DejaVu Serif", "Noto Sans"),
    "eng+rus": ("DejaVu Serif", "Noto Sans"),
    "ara": ("Noto Naskh Arabic", "DejaVu Sans"),
    "ara+eng": ("DejaVu Sans", "DejaVu Sans"),
    "fas": ("Noto Naskh Arabic", "DejaVu Sans"),
    "heb": ("Noto Serif Hebrew", "DejaVu Sans"),
    "hin": ("Noto Serif Devanagari", "Noto Sans Devanagari"),
    "ben": ("Noto Serif Bengali", "Noto Sans Bengali"),
    "tam": ("Noto Serif Tamil", "Noto Sans Tamil"),
    "tha": ("Noto Serif Thai", "Noto Looped Thai"),
    "kor": ("NanumMyeongjo", "NanumGothic"),
    "jpn_vert": ("IPAMincho", "IPAMincho"),
}
_WITHOUT_SPACES = ("tha", "jpn", "chi_")
_IMAGES = {".jpg", ".png", ".tif"}


def _compare(run: Run, case: str, language: str, pages: list[Path]) -> None:
    def prepare(text: str) -> str:
        unseen = r"[\s\u200c-\u200f]" if language.startswith(_WITHOUT_SPACES) else "[\u200c-\u200f]"
        return re.sub(unseen, "", text)

    if missing := set(language.split("+")) - set(execute(program("tesseract"), "--list-langs").split()):
        raise MissingError(f"the language {missing.pop()} is not installed")
    compare(run, case, pages, ["-l", language, *(["--psm", "5"] if "_vert" in language else [])], prepare)


def measure(run: Run) -> None:
    for language, (first, second) in _FONTS.items():
        styles = [Style(first, 42), Style(second, 38, 2, True), Style(first, 46, 1, True)]
        with tempfile.TemporaryDirectory() as folder, run.attempt(f"{language}, drawn"):
            pages = [draw_page(language, each, i, Path(folder, f"{i}.png")) for i, each in enumerate(styles)]
            _compare(run, f"{language}, drawn", language, pages)
    with run.attempt("scans"):
        for scans in sorted({truth.parent for truth in run.files("languages/*/*.gt.txt")}):
            with run.attempt(f"{scans.name}, scans"):
                pages = sorted(page for page in scans.iterdir() if page.suffix in _IMAGES)
                _compare(run, f"{scans.name}, scans", scans.name, pages)
