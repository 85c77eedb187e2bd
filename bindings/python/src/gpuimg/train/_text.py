"""Text as the network meets it: in one normal form, and from left to right."""

import itertools
import unicodedata
from pathlib import Path

from ._errors import TrainingError

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060"))


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise TrainingError(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TrainingError(f"{path} is not in UTF-8; convert it") from None


def tidy(text: str) -> str:
    """In NFC, with single spaces and without marks that do not show. A soft hyphen shows only at the end."""
    text = " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())
    return text[:-1].replace("\xad", "") + text[-1:].replace("\xad", "-")


def shaped_characters(text: str) -> set[str]:
    """Those that cannot be drawn one by one: marks, and letters that run from right to left."""
    return {
        character
        for character in set(text)
        if unicodedata.category(character) in ("Mn", "Mc")
        or unicodedata.bidirectional(character) in ("R", "AL")
    }


def is_mostly_shaped(text: str) -> bool:
    return sum(map(text.count, shaped_characters(text))) > len(text) / 50


def in_visual_order(text: str) -> str:
    """Turns round the runs that are written from right to left. Numbers in them keep their order."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    if "R" not in kinds and "AL" not in kinds:
        return text
    strong = [(at, kind != "L") for at, kind in enumerate(kinds) if kind in ("L", "R", "AL")]
    starts_backwards = strong[0][1]
    backwards = [starts_backwards] * len(text)
    for (first, one), (last, other) in itertools.pairwise(strong):
        backwards[first : last + 1] = [
            one,
            *[one if one == other else starts_backwards] * (last - first - 1),
            other,
        ]
    is_digit = [kind in ("EN", "AN") for kind in kinds] + [False]
    levels = []
    for at, kind in enumerate(kinds):
        in_number = is_digit[at] or (kind in ("CS", "ES") and is_digit[at - 1] and is_digit[at + 1])
        levels.append(1 + in_number if backwards[at] else 2 * starts_backwards)
    marked = [
        (level, c.translate(_MIRRORED) if level == 1 else c) for level, c in zip(levels, text, strict=True)
    ]
    for least in 2, 1:
        runs = itertools.groupby(marked, lambda pair, least=least: pair[0] >= least)  # type: ignore[misc]
        marked = [pair for turns, run in runs for pair in (reversed(list(run)) if turns else run)]
    return "".join(character for _, character in marked)
