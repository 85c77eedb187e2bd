"""How many words of its truth OCR output has, in any order and case."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

_HAN = "\u4e00-\u9fff"
_BROKEN_WORD = re.compile("(?<=[^\\W\\d])[-\u2013\u2014\u00ac][ \t]*\n\\s*(?=[^\\W\\d])")
# A Chinese character is a word, and so is 1,234.50.
_WORD = re.compile(f"[{_HAN}]|(?:(?![_{_HAN}])\\w|(?<=\\d)[.,](?=\\d))+")


@dataclass(frozen=True)
class WordScore:
    right: int = 0
    wanted: int = 0
    read: int = 0

    def __add__(self, other: "WordScore") -> "WordScore":
        return WordScore(self.right + other.right, self.wanted + other.wanted, self.read + other.read)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.wanted + self.read, 1)


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(_BROKEN_WORD.sub("", unicodedata.normalize("NFKC", text).lower())))


def score_words(truth: str, text: str) -> WordScore:
    wanted, read = _words(truth), _words(text)
    return WordScore((wanted & read).total(), wanted.total(), read.total())
