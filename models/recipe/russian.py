"""What the text for `rus` has in place of the Latin languages' own."""

import random
import re
from collections.abc import Sequence

HEADINGS = (
    "№ № № № № № г. г. гг. руб. руб. коп. шт. кг ул. д. кв. стр. тел. п. ст. т.д. т.е. им. с. р/с к/с п/п Итого "
    "Всего Сумма Цена Кол-во Ед. изм. НДС ИНН КПП ОГРН БИК ООО ОАО ИП РФ СССР ГОСТ М.П. Ф.И.О. Дата Номер Код "
    "Адрес Подпись Должность Наименование Счёт Договор Приложение Таблица Рис. Глава Статья Чек Касса Сдача "
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
)
RARE_LETTERS = "іїєў"  # of neighbouring languages; the model lacks them
# A word with none of these letters looks Cyrillic, and must not teach doubt.
PLAINLY_LATIN = re.compile("[dfhijlqstvwzDFGIJLNQSVWYZ]")
_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абсдефгшийклмнопяржтувцхыз"
_TO_CYRILLIC = str.maketrans(_LATIN.upper() + _LATIN, _CYRILLIC.upper() + _CYRILLIC)
SHARE_QUOTED = 0.04  # pieces in another script that quote Russian
_SHARE_IN_OLD_SPELLING = 0.12


def in_cyrillic(text: str) -> str:
    """Letter by letter, which is good enough for codes, units and names."""
    return text.translate(_TO_CYRILLIC)


def as_printed(prose: str, dice: random.Random) -> str:
    """Dashes have spaces. Before 1918, a word ended in ъ after a consonant, and there were more letters."""
    prose = re.sub(" ?— ?", " — ", prose)
    if dice.random() < _SHARE_IN_OLD_SPELLING:
        prose = re.sub("и(?=[аеийоюя])", "і", re.sub(r"(?<=[бвгджзклмнпрстфхцчшщ])\b(?!- )", "ъ", prose))
        return re.sub("е", lambda _: dice.choice("еееѣ"), prose)
    return prose


def quoted_in(foreign: str, words: Sequence[str], dice: random.Random) -> str:
    """Adds words and letters. Without these the network doubts all that follows a foreign word."""

    def quoted(_: object) -> str:
        letter = dice.choice("бвгджзийклмнптфцчшщыэюяБГДЖИЛПФЦЧШЩЭЮЯ")
        return dice.choices((" ", f" {letter} ", f" {in_cyrillic(dice.choice(words))} "), (5, 3, 2))[0]

    return re.sub(" ", quoted, foreign)
