"""Real lines with their truth: pairs of files as tesstrain has them, and pages in PAGE XML or ALTO."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from ._cutting import Grey, cut_line
from ._errors import TrainingError
from ._lines import Ink, Place
from ._text import in_visual_order, read_text, tidy

_TRUTH = ".gt.txt"
_IMAGES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pnm", ".pbm", ".pgm", ".webp", ".jp2")
_VARIANTS = ("", ".bin", ".nrm", ".raw")  # OCRopus's, before the extension

Polygon = list[tuple[float, float]]


@dataclass(frozen=True)
class RealLine:
    name: str  # for messages
    text: str  # from left to right
    canvas: Ink
    place: Place


@dataclass
class Truth:
    lines: list[RealLine] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, name: str, text: str, greys: Grey, inside: Image.Image | None = None) -> None:
        if not tidy(text):
            self.problems.append(f"{name}: the truth is empty")
        elif "\n" in text.strip():
            self.problems.append(f"{name}: the truth has several lines; give pages as PAGE XML or ALTO")
        elif cut := cut_line(greys, None if inside is None else np.asarray(inside)):
            self.lines.append(RealLine(name, in_visual_order(tidy(text)), *cut))
        else:
            self.problems.append(f"{name}: the image is blank")


def _read_image(path: Path) -> Grey:
    try:
        with Image.open(path) as file:
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith(("I", "F")):
                deep = np.asarray(image, np.float64)
                return np.asarray((deep - deep.min()) * (255 / (np.ptp(deep) or 1)), np.uint8)
            if "A" in image.mode or "transparency" in image.info:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return np.asarray(image.convert("L"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise TrainingError(f"{path} cannot be read as an image") from None


def _image_beside(path: Path, stem: str) -> Path | None:
    names = (stem + variant + form for variant in _VARIANTS for end in _IMAGES for form in (end, end.upper()))
    return next((path.with_name(name) for name in names if path.with_name(name).is_file()), None)


def _stem_of(image: Path) -> str:
    return re.sub(r"\.(bin|nrm|raw)$", "", image.stem)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _outline_of(line: ElementTree.Element) -> Polygon:
    shape = line.find("{*}Coords") if line.find("{*}Coords") is not None else line.find("{*}Shape/{*}Polygon")
    if shape is not None:
        points = (
            shape.get("points")
            or shape.get("POINTS")
            or " ".join(f"{p.get('x')} {p.get('y')}" for p in shape)
        )
        numbers = [float(number) for number in points.replace(",", " ").split()]
        return list(zip(numbers[::2], numbers[1::2], strict=True))
    x, y, width, height = (float(line.get(name, "")) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _text_of(element: ElementTree.Element) -> str:
    if versions := element.findall("{*}TextEquiv"):
        text = min(versions, key=lambda version: int(version.get("index", 0))).findtext("{*}Unicode")
        if text and text.strip():
            return text
    parts = {"String": " {}", "HYP": "{}"}
    alto = "".join(
        parts[_tag(child)].format(child.get("CONTENT", "-")) for child in element if _tag(child) in parts
    )
    return alto or " ".join(map(_text_of, element.findall("{*}Word")))


def _image_of_page(path: Path, root: ElementTree.Element, page: ElementTree.Element) -> Path:
    named = page.get("imageFilename") or root.findtext(".//{*}sourceImageInformation/{*}fileName") or ""
    named = named.strip()
    for folder in path.parent, path.resolve().parent.parent:
        for candidate in folder / named, folder / PureWindowsPath(named).name:
            if candidate.is_file():
                return candidate
    if beside := _image_beside(path, path.stem):
        return beside
    raise TrainingError(
        f"{path}: its image {named or path.stem} is neither in its folder nor in the one above"
    )


def _add_region(truth: Truth, name: str, text: str, greys: Grey, outline: Polygon) -> None:
    """What lies around the line stays in the picture, as it does in the engine's strip."""
    (left, top), (right, bottom) = np.min(outline, axis=0), np.max(outline, axis=0)
    margin = (bottom - top) / 2
    x, y = max(int(left - margin), 0), max(int(top - margin), 0)
    part = greys[y : max(int(bottom + margin), 0), x : max(int(right + margin), 0)]
    if not part.size:
        truth.problems.append(f"{name}: it lies outside the image")
        return
    inside = Image.new("1", part.shape[::-1])
    ImageDraw.Draw(inside).polygon([(across - x, down - y) for across, down in outline], 1)
    truth.add(name, text, part, inside)


def _add_page(truth: Truth, path: Path) -> Path | None:
    """Gives its image, or None for XML of another kind."""
    try:
        root = ElementTree.parse(path).getroot()
    except (OSError, ElementTree.ParseError) as error:
        raise TrainingError(f"{path} cannot be read as XML: {error}") from None
    if _tag(root) not in ("PcGts", "alto"):
        return None
    pages = root.findall(".//{*}Page")
    if len(pages) != 1:
        raise TrainingError(f"{path} has {len(pages)} pages; give a file for each image")
    image = _image_of_page(path, root, pages[0])
    greys = _read_image(image)
    for number, line in enumerate(pages[0].iterfind(".//{*}TextLine"), 1):
        name = f"{path}, line {line.get('id') or line.get('ID') or number}"
        try:
            # ALTO may measure in other units than pixels.
            scale = greys.shape[1] / (
                float(pages[0].get("imageWidth") or pages[0].get("WIDTH") or 0) or greys.shape[1]
            )
            outline = [(x * scale, y * scale) for x, y in _outline_of(line)]
            _add_region(truth, name, _text_of(line), greys, outline)
        except (ValueError, TypeError, OverflowError):
            truth.problems.append(f"{name}: its outline is missing or unreadable")
    return image


def _add_file(truth: Truth, path: Path) -> Path | None:
    if path.suffix.lower() == ".xml":
        return _add_page(truth, path)
    image = _image_beside(path, path.name.removesuffix(_TRUTH))
    if not image:
        raise TrainingError(f"{path} has no image beside it")
    truth.add(str(path), read_text(path), _read_image(image))
    return image


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from sorted(file for file in path.rglob("[!.]*") if file.is_file())
        elif not path.exists():
            raise TrainingError(f"{path} does not exist")
        elif path.suffix.lower() in _IMAGES:
            yield path
            yield from filter(
                Path.exists, [path.with_name(_stem_of(path) + _TRUTH), path.with_suffix(".xml")]
            )
        elif path.name.endswith(_TRUTH) or path.suffix.lower() == ".xml":
            yield path
        else:
            raise TrainingError(
                f"{path} is no image, {_TRUTH} file, XML file or folder; give a text with --text"
            )


def read_truth(paths: Sequence[Path]) -> Truth:
    truth, files = Truth(), list(dict.fromkeys(_files_in(paths)))
    described = set()
    for path in files:
        if path.name.endswith(_TRUTH) or path.suffix.lower() == ".xml":
            described.add((path.resolve().parent, path.name.removesuffix(_TRUTH).removesuffix(".xml")))
            try:
                if image := _add_file(truth, path):
                    described.add((image.resolve().parent, _stem_of(image)))
            except TrainingError as error:
                truth.problems.append(str(error))
    for path in files:
        if path.suffix.lower() in _IMAGES and (path.resolve().parent, _stem_of(path)) not in described:
            truth.problems.append(f"{path} has no truth; put it in {_stem_of(path)}{_TRUTH}")
    return truth
