"""The text to train on: prose, words as often as newspapers use them, every character, and some English."""

import itertools
import random
import re
from pathlib import Path

from gpuimg.train._alphabet import Alphabet
from records import Records

_WIDE_DIGITS = "０１２３４５６７８９"
_RINGED = "①②③④⑤⑥⑦⑧⑨⑩"
# The model spells these with plainer ones.
SIGNS = "：；？！（）［］％＋－＝／～—–‘’•．×ⅡⅢⅣ" + _RINGED + _WIDE_DIGITS
# Scripts that the network learns to be unsure of: kana, some Hangul, and Cyrillic.
FOREIGN = tuple(
    "".join(map(chr, codes))
    for codes in (
        [*range(0x3042, 0x3094), *range(0x30A2, 0x30F4)],
        range(0xAC00, 0xD7A4, 37),
        range(0x410, 0x450),
    )
)
_PIECE = 120  # characters of one kind
_FLATTENING = 0.9  # a word is used in proportion to this power of its count
_STOPS = "，" * 24 + "。" * 12 + "、" * 9 + "：：：；；；？！,,.:"
_BRACKETS = (
    ["“”"] * 8
    + ["（）"] * 8
    + ["《》", "《》", "()", "()", "()", "【】", "‘’", "「」", "『』", "〔〕", "[]", "〈〉", '""']
)
_JOINTS = "—— —— …… …… - / / — ～ ～ ~ < × Ⅱ Ⅲ Ⅳ + * = ※ | & _ > 〖 〗 ‖"
_COUNTED = (
    "年 年 年 月 日 个 元 万 亿 万元 亿元 % % % ％ ‰ 人 名 家 次 项 米 公里 吨 岁 号 页 倍 分 多 余 ′ ″"
)
_NUMERALS = "一二三四五六七八九十"


class _Writer:
    def __init__(self, inputs: Path, alphabet: Alphabet, dice: random.Random) -> None:
        self._dice = dice
        self._words, counts = zip(*map(str.split, (inputs / "words").read_text().splitlines()), strict=True)
        self._shares = list(itertools.accumulate(int(count) ** _FLATTENING for count in counts))
        self._characters = [c for c in alphabet.characters() if c > "\u3400" and c.isalpha()]
        self._signs = [c for c in alphabet.characters() if not c.isalnum() and c != " "] + ["〇"]
        # Print has no spaces beside Chinese characters, only some room.
        self._prose = re.sub(r" (?=[^ -~])|(?<=[^ -~]) ", "", (inputs / "prose").read_text()).replace(
            "\n", ""
        )
        self._english = (inputs / "english").read_text().replace("\n", " ")
        self._latin_words = re.findall(r"[A-Za-z]{2,}", self._english)
        self._records = Records(self._latin_words, 0.01, dice)

    def _number(self) -> str:
        dice = self._dice
        if (luck := dice.random()) < 0.15:
            parts = f"{dice.randint(1900, 2035)}年", f"{dice.randint(1, 12)}月", f"{dice.randint(1, 31)}日"
            return "".join(parts[: dice.randint(1, 3)])
        if luck < 0.2:
            return dice.choice(_RINGED + 3 * _RINGED[:4])
        if luck < 0.3:
            mark = dice.choice((dice.choice(_NUMERALS), str(dice.randint(1, 20)), dice.choice("ABCDabcd")))
            return dice.choice(
                ("（{}）", "({})", "{}、", "{}.", "{}．", "第{}", "图{}", "表{}", "[{}]")
            ).format(mark)
        number = f"{dice.random() * 10 ** dice.randint(1, 4):.{dice.choice((0, 0, 0, 1, 2))}f}"
        if luck > 0.98:
            number = number.translate(str.maketrans("0123456789", _WIDE_DIGITS))
        elif luck > 0.9:
            number += f"{dice.choice('~～-—')}{dice.randint(1, 300)}"
        return number + dice.choice(_COUNTED.split()) * (luck < 0.85)

    def _latin(self) -> str:
        word = self._dice.choice(self._latin_words)
        return self._dice.choice((word, word.title(), word[:4].upper(), word[0], self._records.item()))

    def _phrase(self, most: int) -> str:
        dice = self._dice
        words = dice.choices(self._words, cum_weights=self._shares, k=dice.randint(1, most))
        if (luck := dice.random()) < 0.3:
            words.insert(dice.randint(0, len(words)), self._number() if luck < 0.21 else self._latin())
        if (luck := dice.random()) < 0.2:
            at, pair = dice.randrange(len(words)), dice.choice(_BRACKETS)
            end = at + dice.randint(1, 2)
            words[at:end] = [pair[0], *words[at:end], pair[1]]
        elif luck < 0.25:
            words.insert(dice.randint(0, len(words)), dice.choice(_JOINTS.split()))
        return "".join(words)

    def sentences(self) -> str:
        return "".join(self._phrase(11) + self._dice.choice(_STOPS) for _ in range(_PIECE // 11))

    def cells(self) -> str:
        dice = self._dice
        return " ".join(
            self._phrase(3) if dice.random() < 0.5 else self._records.item() for _ in range(_PIECE // 6)
        )

    def rare(self) -> str:
        dice = self._dice
        return "".join(
            dice.choice(self._signs if dice.random() < 0.04 else self._characters) for _ in range(_PIECE)
        )

    def _piece_of(self, text: str) -> str:
        start = self._dice.randrange(len(text) - _PIECE)
        return text[start : start + _PIECE]

    def prose(self) -> str:
        return self._piece_of(self._prose)

    def english(self) -> str:
        text = f" {self._piece_of(self._english)} "
        return text.upper() if self._dice.random() < 0.12 else text

    def foreign(self) -> str:
        dice, letters = self._dice, self._dice.choice(FOREIGN)
        return "".join(
            self._phrase(3) + "".join(dice.choices(letters, k=dice.randint(1, 24))) for _ in range(7)
        )

    def records(self) -> str:
        return "".join(f" {self._records.item()}" for _ in range(_PIECE // 7))


def compose(inputs: Path, alphabet: Alphabet, length: int, seed: int) -> str:
    dice = random.Random(seed)
    writer = _Writer(inputs, alphabet, dice)
    kinds = {
        writer.foreign: 1.5,
        writer.sentences: 57,
        writer.prose: 11,
        writer.rare: 10,
        writer.cells: 11,
        writer.english: 9,
        writer.records: 4,
    }
    text = "".join(kind() for kind in dice.choices(list(kinds), list(kinds.values()), k=length // _PIECE))
    unknown = {ord(c): None for c in set(text) if alphabet.spell(c) is None and c not in "".join(FOREIGN)}
    return " ".join(text.translate(unknown).split())
