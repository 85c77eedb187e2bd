"""The character error rate of OCR output against its truth."""

import functools
import re
import unicodedata

_OLD_UMLAUT = re.compile("([aou])\u0364")  # a small e above the vowel
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[\u201c\u201d]", '"'),
        ("[\u2018\u2019]", "'"),
        ("\u2e17", "-"),  # Fraktur's hyphen
        (r"- *\n\s*", ""),  # a word broken at the end of a line
        (r"\s+", " "),
        (" ?\u2014 ?", "\u2014"),
        (" (?=[,.:;!?])", ""),
    )
]


def normalised(text: str) -> str:
    """Without the differences of typography and layout that are no misreadings."""
    text = unicodedata.normalize("NFKC", _OLD_UMLAUT.sub("\\1\u0308", text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


@functools.cache
def edit_distance(truth: str, text: str) -> int:
    """Levenshtein's, by Myers's method: two integers' bits hold the steps down a column of the table."""
    places: dict[str, int] = {}
    for i, character in enumerate(truth):
        places[character] = places.get(character, 0) | 1 << i
    column = (1 << len(truth)) - 1
    rises, falls = column, 0
    for character in text:
        equal = places.get(character, 0) | falls
        diagonal = (((equal & rises) + rises) ^ rises) | equal
        rises_across = (falls | ~(diagonal | rises)) << 1 | 1
        falls_across = (rises & diagonal) << 1
        rises = (falls_across | ~(diagonal | rises_across)) & column
        falls = rises_across & diagonal & column
    return len(text) + rises.bit_count() - falls.bit_count()


def percent_wrong(truths: list[str], texts: list[str]) -> float:
    pairs = [(normalised(truth), normalised(text)) for truth, text in zip(truths, texts, strict=True)]
    return 100 * sum(edit_distance(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)
