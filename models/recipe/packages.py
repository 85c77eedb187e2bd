"""Fonts, prose, words and stock models from Debian's packages, which are unpacked and not installed."""

import gzip
import html
import re
import shutil
import struct
import subprocess
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path

_STORIES = [
    f"wesnoth-1.16-{name}"
    for name in [
        "did",
        "dm",
        "dw",
        "ei",
        "httt",
        "l",
        "low",
        "nr",
        "sof",
        "sotbe",
        "thot",
        "trow",
        "tsg",
        "utbs",
    ]
]
_CODE = {
    "libpython3.11-minimal": "[a-z]*.py",
    "linux-libc-dev": "linux/[a-h]*.h",
    "bash-completion": "completions/*",
}
# For each language: the handbook's folder, the stories' locale, and more packages of prose.
_PROSE = {
    "eng": ("en-US", "", ["fortunes", "fortunes-min", "dict-devil", "dict-wn"]),
    "fra": ("fr-FR", "fr", []),
    "deu": ("de-DE", "de", ["fortunes-de"]),
    "spa": ("es-ES", "es", ["fortunes-es"]),
    "ita": ("it-IT", "it", ["fortunes-it"]),
    "por": ("pt-BR", "pt_BR", ["fortunes-br"]),
    "chi_sim": ("zh-CN", "zh_CN", ["fortunes-zh"]),
    "rus": ("ru-RU", "ru", ["fortunes-ru"]),
}


def unpacked(work: Path, package: str) -> Path:
    folder = work / "packages" / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), "files"], cwd=scratch, check=True)
            (Path(scratch) / "files").rename(folder)
    return folder


def _files(work: Path, package: str, pattern: str) -> list[Path]:
    found = unpacked(work, package).rglob(pattern)
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def collect_fonts(work: Path, target: Path) -> None:
    """Into a folder for each frequency of use."""
    for row in Path(__file__).with_name("fonts.txt").read_text().splitlines():
        if row and not row.startswith("#"):
            frequency, package, pattern = row.split()
            files = [path for path in _files(work, package, "*.[otp]*") if re.fullmatch(pattern, path.name)]
            files = [path for path in files if path.suffix in (".ttf", ".ttc", ".otf", ".otb", ".gz")]
            if not files:
                raise SystemExit(f"{package} has no font like {pattern}")
            (target / frequency).mkdir(parents=True, exist_ok=True)
            for path in {path.stem: path for path in files}.values():
                shutil.copy(path, target / frequency)


def _messages(catalogue: Path, translated: bool) -> Iterator[str]:
    data = catalogue.read_bytes()
    count, *tables = struct.unpack_from("<3I", data, 8)
    for index in range(1, count):
        length, start = struct.unpack_from("<2I", data, tables[translated] + 8 * index)
        yield re.sub(r"<[^>]*>|^\w+\^|\$\S+", "", data[start : start + length].decode().split("\0")[0])


def _handbook(work: Path, folder: str) -> list[str]:
    pages = (path.read_text() for path in _files(work, "debian-handbook", f"{folder}/*.html"))
    found = (text for page in pages for text in re.findall(r'<div class="para">(.*?)</div>', page, re.DOTALL))
    return [" ".join(html.unescape(re.sub("<[^>]*>", "", text)).split()) for text in found]


def _sayings(work: Path, package: str) -> Iterator[str]:
    for path in _files(work, package, "*.dict.dz"):
        text = gzip.decompress(path.read_bytes()).decode(errors="ignore")
        # Of WordNet, only the examples are sentences.
        yield from re.findall(r'[;:] "(\w[^"{[]{30,200})"', text) if "wn" in package else text.split("\n\n")
    for path in _files(work, package, "fortunes/**/*"):
        if path.suffix != ".dat" and "art" not in path.name and "off" not in path.parts:
            yield from path.read_text(errors="ignore").split("\n%\n")


def prose(work: Path, language: str) -> str:
    """A paragraph a line."""
    folder, locale, more = _PROSE[language]
    untranslated = set(_handbook(work, "en-US")) if locale else set()
    paragraphs = [text for text in _handbook(work, folder) if text not in untranslated]
    for package in _STORIES:
        for catalogue in _files(work, package, f"{locale or 'de'}/LC_MESSAGES/*.mo"):
            paragraphs += _messages(catalogue, bool(locale))
    paragraphs += (text for package in more for text in _sayings(work, package))
    tidied = dict.fromkeys(" ".join(unicodedata.normalize("NFC", text).split()) for text in paragraphs)
    return "\n".join(
        text
        for text in tidied
        if sum(map(str.isalpha, text)) > max(0.65 * len(text), 15) and not re.search(r"\x08|(\W)\1{3}", text)
    )


def code(work: Path) -> str:
    """Python, C and shell, without comments and from each the same amount. A line a line."""
    parts = []
    for package, pattern in _CODE.items():
        text = "\n".join(path.read_text(errors="ignore") for path in _files(work, package, pattern))
        text = re.sub(r'(?s)/\*.*?\*/|""".*?"""|# [^\n]*', "", text)
        lines = (" ".join(line.split()) for line in text.splitlines())
        parts.append("\n".join(line for line in lines if line and line.isascii())[:300_000])
    return "\n".join(parts)


def stock_model(work: Path, language: str) -> Path:
    return _files(work, f"tesseract-ocr-{language.replace('_', '-')}", f"{language}.traineddata")[0]


def words(model: Path) -> str:
    """Those of the model's dictionary, which has many names. A word a line."""
    with tempfile.TemporaryDirectory() as scratch:
        parts = ["x.lstm-unicharset", "x.lstm-word-dawg"]
        for command in (
            ["combine_tessdata", "-e", str(model.resolve()), *parts],
            ["dawg2wordlist", *parts, "words"],
        ):
            subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        return (Path(scratch) / "words").read_text()
