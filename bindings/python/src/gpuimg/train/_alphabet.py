"""A model's characters, and the labels of the network that spell them."""

import itertools
import struct
import unicodedata
from collections.abc import Iterable, Sequence

from ._layers import Cursor

_PLACEHOLDERS = ("Joined", "|Broken|")  # Tesseract's marks for its legacy recogniser
_LOOKALIKES = dict(zip("‐‑‒–−—―‘’‚`´′“”„″•∙●▪×¬", "-------'','''\"\"\"\"****x-", strict=True))
_LOOKALIKES |= {"º": "°", "☐": "[]", "☑": "[x]", "☒": "[x]"}
_NEAREST = dict(zip("±≤≥≈µμøØłŁ°ºѣѢіІ", "+<>~uuoOlLºoеЕиИ", strict=True)) | {"æ": "ae", "œ": "oe", "ß": "ss"}
# Of Tesseract's character sets: the bits for a Unicode category or its first letter, and ICU's directions.
_PROPERTIES = {"Ll": 0x3, "Lu": 0x5, "L": 0x1, "M": 0x1, "Nd": 0x8, "P": 0x10}
_DIRECTIONS = {"L": 0, "R": 1, "EN": 2, "ES": 3, "ET": 4, "AN": 5, "CS": 6, "AL": 13, "NSM": 17}
_NEUTRAL = 10
UNKNOWN = -1  # stands among labels for a character that the model lacks


def lookalike(character: str) -> str:
    """A plainer way to write a sign, such as - for an en dash or fi for its ligature. Accents stay."""
    return _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character).replace("⁄", "/")


def _entry_of(character: str, index: int) -> str:
    category = unicodedata.category(character)
    properties = _PROPERTIES.get(category, _PROPERTIES.get(category[0], 0))
    first_word = unicodedata.name(character, "COMMON").split()[0].title()
    is_letter = category[0] in "LM" and first_word not in ("Modifier", "Combining")
    script = {"Cjk": "Han"}.get(first_word, first_word) if is_letter else "Common"
    direction = _DIRECTIONS.get(unicodedata.bidirectional(character), _NEUTRAL)
    measures = "0,255,0,255,0,0,0,0,0,0"
    return f"{character} {properties:x} {measures} {script} {index} {direction} {index} {character}"


class Alphabet:
    def __init__(self, entries: list[str], codes: list[tuple[int, ...]], blank: int, labels: int) -> None:
        self._entries = entries  # the lines of the character set
        self._codes = codes  # for each of them, and perhaps one more for the blank
        self.blank = blank
        self.labels = labels
        self._spellings: dict[str, tuple[int, ...]] = {}
        for index, (entry, code) in enumerate(zip(entries, codes, strict=False)):
            text = unicodedata.normalize("NFC", entry.split(" ")[0]) if index else " "
            if code and blank not in code and not text.startswith(_PLACEHOLDERS):
                self._spellings[text] = code
        self._texts = {code: text for text, code in self._spellings.items()}
        self._longest_text = max(map(len, self._spellings))
        self._longest_code = max(map(len, self._texts))

    def characters(self) -> list[str]:
        return list(self._spellings)

    def characters_bytes(self) -> bytes:
        return "".join(f"{line}\n" for line in [len(self._entries), *self._entries]).encode()

    def recoder_bytes(self) -> bytes:
        codes = (struct.pack(f"<bi{len(code)}i", 1, len(code), *code) for code in self._codes)
        return struct.pack("<i", len(self._codes)) + b"".join(codes)

    def _first_spelling(self, text: str) -> tuple[int, tuple[int, ...]]:
        """How many characters at the start make one entry, and its labels; none if there is no such entry."""
        for length in range(len(text), 0, -1):
            if code := self._spellings.get(text[:length]):
                return length, code
        parts = [self._spellings.get(part, ()) for part in unicodedata.normalize("NFD", text[0])]
        return 1, sum(parts, ()) if all(parts) else ()

    def _split(self, text: str) -> Iterable[tuple[str, tuple[int, ...]]]:
        at = 0
        while at < len(text):
            length, code = self._first_spelling(text[at : at + self._longest_text])
            yield text[at : at + length], code
            at += length

    def missing(self, text: str) -> set[str]:
        return {part for part, code in self._split(text) if not code}

    def spell(self, text: str) -> list[int] | None:
        """The labels of a text in NFC, with lookalikes for missing signs. None if a character has none."""
        labels: list[int] = []
        for part, code in self._split(text):
            if not code:
                plain = lookalike(part)
                if self.missing(plain):
                    return None
                code = tuple(self.spell(plain) or ())
            labels += code
        return labels

    def spell_roughly(self, text: str, guesses: bool) -> list[int]:
        """What has no labels is UNKNOWN, or with `guesses` the nearest that has, such as u for ü."""
        labels: list[int] = []
        for part, code in self._split(text):
            known = code or self.spell(part)
            if not known and guesses:
                known = self.spell(_NEAREST.get(part) or unicodedata.normalize("NFD", part)[0])
            labels += known or [UNKNOWN]
        return labels

    def read(self, labels: Sequence[int]) -> str:
        text, at = "", 0
        while at < len(labels):
            codes = (tuple(labels[at : at + length]) for length in range(self._longest_code, 0, -1))
            code = next((code for code in codes if code in self._texts), ())
            text += self._texts.get(code, "")
            at += max(len(code), 1)
        return unicodedata.normalize("NFC", text)

    def extended(self, characters: Sequence[str]) -> "Alphabet":
        """Old characters keep their numbers, by which the dictionaries know them."""
        count = len(self._entries)
        entries = [_entry_of(character, count + index) for index, character in enumerate(characters)]
        added = [(self.labels + index,) for index in range(len(characters))]
        codes = [*self._codes[:count], *added, *self._codes[count:]]
        return Alphabet(self._entries + entries, codes, self.blank, self.labels + len(added))


def read_entries(cursor: Cursor) -> list[str]:
    return [cursor.line() for _ in range(int(cursor.line()))]


def read_codes(cursor: Cursor) -> list[tuple[int, ...]]:
    return [cursor.read(f"{cursor.read('bi')[1]}i") for _ in range(cursor.integer())]


def least_steps(labels: Sequence[int]) -> int:
    """A label that repeats needs a blank in between."""
    return len(labels) + sum(a == b for a, b in itertools.pairwise(labels))
