"""Reads and checks what the user gave, and makes sources of batches from it."""

import os
import random
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from PIL import features

from ._alphabet import Alphabet, least_steps
from ._drawing import Drawing
from ._errors import TrainingError
from ._fonts import Font, find_fonts
from ._lines import Line, Medium
from ._model import Model
from ._options import Options
from ._sources import DrawnSource, RealSource, Source
from ._text import is_mostly_shaped, read_text, tidy
from ._truth import RealLine, read_truth

_MOST_HELD_BACK = 2000  # lines
_LONGEST_LINE = 4000  # steps
_PASSAGE = 20  # words; the text is held back in pieces of this length
_COMMON = 0.004  # the share of the text from which a font must have a letter or digit
_USUAL_BATCH = {"cuda": 256, "cpu": 16}
_MOST_WORKERS = 12


@dataclass(frozen=True)
class Material:
    sources: dict[str, Source]  # under the names "real" and "drawn"
    batch: int
    real_lines: int
    checksum: int


def _listed(characters: Sequence[str]) -> str:
    return " ".join(
        c if c.isprintable() and not unicodedata.combining(c) else f"U+{ord(c):04X}" for c in characters
    )


def _problem_of(line: RealLine, alphabet: Alphabet, height: int, may_add: bool) -> str | None:
    if odd := [character for character in line.text if unicodedata.category(character) == "Cc"]:
        return f"the truth has the control character {_listed(odd[:1])}"
    missing = sorted(alphabet.missing(line.text))
    labels = (alphabet.extended(missing) if missing and may_add else alphabet).spell(line.text)
    if labels is None:
        return f"the model lacks {_listed(missing)}"
    steps = line.place.steps(height)
    if least_steps(labels) > steps:
        return f"the line is too short for its {len(line.text)} characters"
    return "the line is too long for its height" if steps > _LONGEST_LINE else None


def _real_lines(options: Options, model: Model, say: Callable[[str], None]) -> list[RealLine]:
    truth, lines = read_truth(options.truth), []
    for line in truth.lines:
        if problem := _problem_of(line, model.alphabet, model.shape.height, not options.keep_characters):
            truth.problems.append(f"{line.name}: {problem}")
        else:
            lines.append(line)
    for problem in truth.problems:
        say(problem)
    if truth.problems and not options.skip_bad:
        raise TrainingError(f"{len(truth.problems)} of the inputs are bad; mend them, or add --skip-bad")
    if options.truth and len({line.text for line in lines}) < 2:
        raise TrainingError("training needs at least two different lines with truth, since one is held back")
    return lines


def _split_lines(
    lines: Sequence[RealLine], options: Options, alphabet: Alphabet
) -> tuple[list[Line], list[Line]]:
    """Lines of the same text stay together."""
    texts = sorted({line.text for line in lines})
    count = min(max(round(len(texts) * options.hold_back), 1), _MOST_HELD_BACK, len(texts) - 1)
    held = set(random.Random(options.seed).sample(texts, count))
    parts: tuple[list[Line], list[Line]] = [], []
    for line in lines:
        parts[line.text in held].append(
            Line(line.canvas, line.place, alphabet.spell(line.text) or [], Medium.REAL)
        )
    return parts


def _text_in(paths: Sequence[Path]) -> str:
    text = tidy(" ".join(map(read_text, paths)))
    if paths and len(text) < 2:
        raise TrainingError(f"{paths[0]} has no text")
    return text.translate({ord(c): None for c in set(text) if unicodedata.category(c) == "Cc"})


def _split_text(text: str, options: Options) -> tuple[str, str]:
    words, space = (text.split(" "), " ") if text.count(" ") > len(text) / 50 else (list(text), "")
    length = min(_PASSAGE, len(words) // 2)
    passages = [space.join(words[at : at + length]) for at in range(0, len(words), length)]
    random.Random(options.seed).shuffle(passages)
    count = min(max(round(len(passages) * options.hold_back), 1), _MOST_HELD_BACK, len(passages) - 1)
    return space.join(passages[count:]), space.join(passages[:count])


def _fonts_for(text: str, options: Options) -> list[Font]:
    if is_mostly_shaped(text) and not features.check("raqm"):
        raise TrainingError(
            "the text's script needs Pillow with Raqm; install FriBidi (apt install libfribidi0)"
        )
    sample = text[:: len(text) // 100_000 + 1]
    counts = Counter(sample).most_common()
    return find_fonts(
        options.fonts, "".join(c for c, count in counts if c.isalnum() and count > _COMMON * len(sample))
    )


def _drawable(characters: set[str], fonts: Sequence[Font]) -> set[str]:
    found: set[str] = set()
    for font in fonts:
        if found != characters:
            found |= set(filter(font.face().glyph, characters - found))
    return found


def gather(options: Options, model: Model, device: torch.device, say: Callable[[str], None]) -> Material:
    """Adds to the model the characters that it lacks, unless the options forbid that."""
    lines, text = _real_lines(options, model, say), _text_in(options.text)
    fonts = _fonts_for(text, options) if text else []
    if not options.keep_characters:
        wanted = {character for character in set(text) if model.alphabet.missing(character)}
        drawable = _drawable(wanted, fonts)
        if wanted - drawable:
            say(f"no font has {_listed(sorted(wanted - drawable))}, so these are not learnt")
        if added := sorted(drawable.union(*(model.alphabet.missing(line.text) for line in lines))):
            say(f"adding {len(added)} characters: {_listed(added)}")
            model.add_characters(added)

    height, sources = model.shape.height, dict[str, Source]()
    batch = options.batch or min(_USUAL_BATCH[device.type], 256 if text else max(len(lines) // 128 * 16, 16))
    if lines:
        learnt, held = _split_lines(lines, options, model.alphabet)
        say(f"{len(learnt)} real lines to learn from, and {len(held)} held back")
        sources["real"] = RealSource(learnt, held, height, batch, options.seed, device)
    if text:
        say(f"{len(text):,} characters of text, in {len(fonts)} fonts")
        drawing, other = (
            Drawing(part, fonts, model.alphabet, height, batch, options.seed)
            for part in _split_text(text, options)
        )
        spare_cores = min((os.cpu_count() or 1) - 1, _MOST_WORKERS) if device.type == "cuda" else 0
        workers = spare_cores if options.workers is None else options.workers
        sources["drawn"] = DrawnSource(drawing, other, height, workers, device)
    described = [text, *(f"{font.path.name} {font.weight}" for font in fonts), *(line.text for line in lines)]
    return Material(sources, batch, len(lines), zlib.crc32("\n".join(described).encode()))
