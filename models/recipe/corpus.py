"""The text to train on: prose as books print it, mixed with the rows of forms, receipts and tables."""

import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import russian
from records import Records

_QUOTES = {
    "deu": ("„“", "»«"),
    "fra": (("« ", " »"), "«»", "“”"),
    "eng": ("“”",),
    "rus": ("«»", "«»", "«»", "„“", "“”"),
}
_OTHER_QUOTES = "«»", "“”"
_HEADINGS = (
    "Total Subtotal Cash Change Tax VAT Qty Price Amount Item Discount Date Time Name Address Phone Tel Fax "
    "No. To From Subject Re cc Page Invoice Receipt Order Code Number Ref Description Unit Balance Due Paid "
    "Net Signature Title City State Zip Dept. Inc. Co. Ltd. Mr. Mrs. Dr. St. Yes No N/A Table Fig. Year Rate "
    "Account Type Other Cashier Customer Card Credit Payment Sales Rounding Incl. Excl. GST Thank Service "
    "Company Street Road Suite Floor Box Attn Sender Pages Copy Approved Received Department Office Project "
    "Revenue Income Cost Margin Share Assets Growth Average Mean Value Estimate Quarter Source Note Group"
)
_ANY_SIGN = "!\"#$%&'()*+,-./:;<=>?@[\\]_{|}~¡¢£¥§©«®°º»¿—‘’‚“”„…€™"
# The first and last letter of scripts whose words are made up, and how long they get.
_SCRIPTS = (
    ("αω", 9),
    ("αω", 9),
    ("一龠", 6),
    ("一龠", 6),
    ("ぁん", 6),
    ("가힣", 4),
    ("את", 6),
    ("اغ", 6),
    ("कह", 5),
    ("กฮ", 9),
)
# A word with none of these letters looks Latin, and must not teach doubt.
_PLAINLY_CYRILLIC = re.compile("[бвгджзийклмнптфцчшщъыьэюяБГДЖИЙЛПФЦЧШЩЪЫЬЭЮЯ]")
_ACCENTED = "àáâãäåæçèéêëìíîïıñòóôõöøœßùúûüÿ"
# Letters of other scripts that stand alone in formulas, and look like no Latin one.
_SYMBOLS = "αααβββγδδεζηθθλλμμξππστφψωΓΔΔΘΛΠΣΣΦΨΩΩбджиляфшБДЖИЛФЯ"
_SHARE_OF_PROSE = 0.47
_SHARE_OF_CODE = 0.025
_SHARE_FOREIGN = 0.007  # pieces that are all in another script
_SHARE_MIXED = 0.035  # pieces with a few words in another
_SHARE_WITH_LETTERS = 0.07  # pieces with letters that stand alone
_PIECE = 300  # characters of one kind


class Texts(NamedTuple):
    prose: str
    words: str  # of the language's dictionary
    code: str
    foreign: str  # prose in another script
    accented: str  # words of several languages that have letters beyond ASCII


def _in_capitals(text: str) -> str:
    """Greek letters stay, since some of their capitals look Latin."""
    return re.sub("[^µα-ω]+", lambda run: run[0].upper(), text)


def _by_accent(words: Sequence[str]) -> list[list[str]]:
    """For each letter beyond ASCII, the words that have it."""
    by_letter: dict[str, list[str]] = {}
    for word in words:
        for letter in sorted({letter for letter in word if letter.isalpha() and not letter.isascii()}):
            by_letter.setdefault(letter, []).append(word)
    return list(by_letter.values())


class _Writer:
    def __init__(self, language: str, texts: Texts, dice: random.Random) -> None:
        # Dictionaries of names and of words in capitals would otherwise crowd out the plain words.
        words = [word.lower() if dice.random() < 0.4 else word for word in texts.words.split()]
        running = re.findall(r"[^\W\d_]+", texts.prose)
        self._words, self._running, self._dice = words, running, dice
        is_russian = language == "rus"
        self.in_own_script: Callable[[str], str] = russian.in_cyrillic if is_russian else str
        plainly_foreign = russian.PLAINLY_LATIN if is_russian else _PLAINLY_CYRILLIC
        self._foreign = list(filter(plainly_foreign.search, texts.foreign.split()))
        self._accented = _by_accent(texts.accented.lower().split())
        # The language's own come more often, also at the start of a word, where they may be capitals.
        own = [pool for pool in _by_accent(texts.words.lower().split()) if len(pool) > 20]
        initials = ([word for word in pool if not word[0].isascii()] for pool in own)
        self._accented += 3 * own + 2 * [
            [word.title() for word in pool] for pool in initials if len(pool) > 5
        ]
        # Names have any letter anywhere.
        for letter in russian.RARE_LETTERS if is_russian else _ACCENTED:
            places = ((word, dice.randrange(len(word))) for word in dice.choices(running, k=500))
            self._accented.append([word[:at] + letter + word[at + 1 :] for word, at in places])
        self._quotes: Sequence[Sequence[str]] = _QUOTES.get(language, _OTHER_QUOTES)
        self._headings = {"eng": _HEADINGS, "rus": russian.HEADINGS}.get(language, "").split() or running
        self._accents = 0.2 if language == "eng" else 0.5
        self._records = Records(words, 0.03 if language == "eng" else 0.6, dice)

    def _dressed(self, word: str) -> str:
        dice = self._dice
        if (luck := dice.random()) < 0.13:
            return word + dice.choice(",,,,...:::;/-?!®™*¹²³")
        if luck < 0.19:
            opening, closing = dice.choice(
                ("()", "()", "()", '""', "[]", "{}", "<>", "‘’", dice.choice(self._quotes))
            )
            return opening + word + closing
        if luck > 0.945:  # so that no sign is read only where it is expected
            return dice.choice(("{0}{1}", "{1}{0}", "{0} {1}")).format(word, dice.choice(_ANY_SIGN))
        return word + dice.choice("--/—___") + dice.choice(self._running) if luck < 0.225 else word

    def row(self) -> str:
        dice, items, length = self._dice, [], 0
        numeric, is_title = dice.choice((0.03, 0.1, 0.3, 0.5, 0.9)), dice.random() < 0.4
        while length < _PIECE:
            if dice.random() < numeric:
                item = self._records.item() + dice.choice(",.;") * (dice.random() < 0.06)
            else:
                pools = self._headings, self._running, self._words, dice.choice(self._accented)
                item = dice.choice(dice.choices(pools, (1.2, 5, 4, self._accents))[0])
                item = self._dressed(item[:1].upper() + item[1:] if is_title else item)
            items.append(item)
            length += len(item) + 1
        return _in_capitals(" ".join(items)) if dice.random() < 0.36 else " ".join(items)

    def foreign(self, count: int) -> str:
        """Words in another script, which the network learns to be unsure of."""
        dice = self._dice
        if dice.random() < 0.55:
            start = dice.randrange(len(self._foreign) - count)
            return " ".join(self._foreign[start : start + count])
        ends, longest = dice.choice(_SCRIPTS)
        letters = range(ord(ends[0]), ord(ends[1]) + 1)
        words = (map(chr, dice.choices(letters, k=dice.randint(2, longest))) for _ in range(count))
        return " ".join(map("".join, words))

    def _letter(self) -> str:
        dice = self._dice
        letter = dice.choice(_SYMBOLS) if dice.random() < 0.4 else self._records.letter()
        return self.in_own_script(letter) + dice.choice(",.") * (dice.random() < 0.12)

    def mixed(self, text: str) -> str:
        """Now and then with words in another script among its own, or with single letters."""
        dice = self._dice
        if (luck := dice.random()) >= _SHARE_MIXED + _SHARE_WITH_LETTERS:
            return text

        def stranger() -> str:
            return self.foreign(dice.choice((1, 1, 2))) if luck < _SHARE_MIXED else self._letter()

        return re.sub(" ", lambda _: f" {stranger()} " if dice.random() < 0.22 else " ", text)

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
        if dice.random() < 0.007:  # as before 1800
            return re.sub(r"s(?=\w)", "ſ", text)
        luck = dice.random()
        return text.upper() if luck < 0.09 else text.title() if luck < 0.12 else text


def _passages(text: str, count: int, dice: random.Random) -> list[str]:
    """None comes again before all have come."""
    text = text.replace("\n", " ")
    starts = list(range(0, len(text) - 2 * _PIECE, _PIECE))
    dice.shuffle(starts)
    chosen = (starts[index % len(starts)] for index in range(count))
    return [text[text.find(" ", start) : text.find(" ", start + _PIECE)] for start in chosen]


def compose(language: str, texts: Texts, length: int) -> str:
    dice, count = random.Random(language), length // _PIECE
    writer = _Writer(language, texts, dice)
    pieces = list(map(writer.prose, _passages(texts.prose, round(count * _SHARE_OF_PROSE), dice)))
    if language == "rus":
        pieces = [russian.as_printed(piece, dice) for piece in pieces]
    pieces += _passages(texts.code, round(count * _SHARE_OF_CODE), dice)
    pieces = list(map(writer.in_own_script, pieces))
    pieces += (writer.foreign(_PIECE // 7) for _ in range(round(count * _SHARE_FOREIGN)))
    if language == "rus":
        quoting = (writer.foreign(_PIECE // 7) for _ in range(round(count * russian.SHARE_QUOTED)))
        running = texts.prose.split()
        pieces += (russian.quoted_in(text, running, dice) for text in quoting)
    pieces += (writer.in_own_script(writer.row()) for _ in range(count - len(pieces)))
    dice.shuffle(pieces)
    return "\n".join(map(writer.mixed, pieces))
