"""The text to train on: prose as books print it, mixed with the rows of forms, receipts and tables."""

import random
import re
from collections.abc import Sequence

from records import Records

_QUOTES = {"deu": ("„“", "»«"), "fra": (("« ", " »"), "«»", "“”"), "eng": ("“”",)}
_OTHER_QUOTES = "«»", "“”"
_HEADINGS = (
    "Total Subtotal Cash Change Tax VAT Qty Price Amount Item Discount Date Time Name Address Phone Tel Fax "
    "No. To From Subject Re cc Page Invoice Receipt Order Code Number Ref Description Unit Balance Due Paid "
    "Net Signature Title City State Zip Dept. Inc. Co. Ltd. Mr. Mrs. Dr. St. Yes No N/A Table Fig. Year Rate "
    "Account Type Other"
)
_SHARE_OF_PROSE = 0.48
_SHARE_FOREIGN = 0.015
_PIECE = 300  # characters of one kind


class _Writer:
    def __init__(
        self, language: str, words: Sequence[str], running: Sequence[str], dice: random.Random
    ) -> None:
        self._words, self._running, self._dice = words, running, dice
        self._quotes: Sequence[Sequence[str]] = _QUOTES.get(language, _OTHER_QUOTES)
        self._headings = _HEADINGS.split() if language == "eng" else running
        self._records = Records(words, 0.03 if language == "eng" else 0.6, dice)

    def _dressed(self, word: str) -> str:
        dice = self._dice
        if (luck := dice.random()) < 0.13:
            return word + dice.choice(",,,,...:::;/-?!®™*¹²³")
        if luck < 0.19:
            opening, closing = dice.choice(("()", "()", "()", '""', "[]", "‘’", dice.choice(self._quotes)))
            return opening + word + closing
        return word + dice.choice("--/—") + dice.choice(self._running) if luck < 0.21 else word

    def row(self) -> str:
        dice, items, length = self._dice, [], 0
        numeric, is_title = dice.choice((0.03, 0.1, 0.3, 0.5, 0.9)), dice.random() < 0.4
        while length < _PIECE:
            if dice.random() < numeric:
                item = self._records.item() + dice.choice(",.;") * (dice.random() < 0.06)
            else:
                item = dice.choice(dice.choices((self._headings, self._running, self._words), (1, 5, 4))[0])
                item = self._dressed(item[:1].upper() + item[1:] if is_title else item)
            items.append(item)
            length += len(item) + 1
        return " ".join(items).upper() if dice.random() < 0.36 else " ".join(items)

    def prose(self, text: str) -> str:
        dice = self._dice
        if dice.random() < 0.6:
            opening, closing = dice.choice(self._quotes)
            text = re.sub(r'(^|[ (])"', rf"\1{opening}", text).replace('"', closing)
            text = re.sub(r"(^|[ (])['`]", r"\1‘", text).replace("'", "’")
            text = text.replace(" -- ", dice.choice(("—", " — "))).replace("--", "—")
        else:
            text = text.replace("’", "'").replace("`", "'")
        if dice.random() < 0.08:  # dialogue
            opening, closing = dice.choice(self._quotes)
            joints = (
                f" {opening}",
                f" {opening}",
                " ‘",
                f":—{opening}",
                f",{closing} ",
                f".{closing} ",
                f"?{closing} ",
                "—",
                "; ",
            )
            text = re.sub(
                r"(?<=\w) (?=\w)", lambda _: dice.choice(joints) if dice.random() < 0.25 else " ", text
            )
        if dice.random() < 0.25:  # words that are broken at the end of a line
            text = re.sub(r"(?<=\w{3})(?=\w{3})", lambda _: "- " * (dice.random() < 0.04), text)
        luck = dice.random()
        return text.upper() if luck < 0.09 else text.title() if luck < 0.12 else text


def compose(language: str, prose: str, dictionary: str, foreign: str, length: int) -> str:
    """`foreign` is prose in another script, which the network learns to be unsure of."""
    dice, prose = random.Random(language), prose.replace("\n", " ")
    words = dictionary.split()
    # Dictionaries of names and of words in capitals would otherwise crowd out the plain words.
    words = [word.lower() if dice.random() < 0.4 else word for word in words]
    writer = _Writer(language, words, re.findall(r"[^\W\d_]+", prose), dice)
    starts = list(range(0, len(prose) - 2 * _PIECE, _PIECE))
    dice.shuffle(starts)
    pieces = []
    for index in range(round(length * _SHARE_OF_PROSE / _PIECE)):
        start = starts[index % len(starts)]
        pieces.append(writer.prose(prose[prose.find(" ", start) : prose.find(" ", start + _PIECE)]))
    for start in dice.choices(range(len(foreign) - _PIECE), k=round(length * _SHARE_FOREIGN / _PIECE)):
        pieces.append(foreign[start : start + _PIECE])
    pieces += (writer.row() for _ in range(length // _PIECE - len(pieces)))
    dice.shuffle(pieces)
    return "\n".join(pieces)
