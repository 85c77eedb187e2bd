"""What forms, receipts and tables hold beside words: amounts, dates, codes and the like, at random."""

import random
import string
from collections.abc import Callable, Sequence

_MONTHS = "January February March April May June July August September October November December"
_UNITS = (
    "kg g mg ml mm cm m km L x X pcs oz lb % % °C °C °F ° ° th st nd rd ᵗʰ ˢᵗ ᵉ ᵉʳ er ème MB GB k K M ¢ "
    "h min ft in ' \" 's s m² cm³ µm µg mg/ml km/h /kg /100 ½ ½ ¼ ¾ ⅛ ⅜ ⅓ º € ¥"
)
_NUMERALS = "I II III IV V VI VII VIII IX X XI XII XIV XVII XIX XX XXIII XLI LIV i ii iii iv vi ix"
_CAPITALS = string.ascii_uppercase + 4 * "ABCDEFGHJKLMNPRSTUVWXY"  # codes mostly avoid I and O
_SIGNS = (
    "- - - – — : : = & & * + / / # $ $ $ % @ | < > x § © ® • • ~ \\ ? ! *** -- ... € £ { } ● ▪ ☐ ☐ ☐ ☑ ☒ → †"
)


class Records:
    def __init__(self, words: Sequence[str], decimal_comma: float, dice: random.Random) -> None:
        """`decimal_comma` is the share of amounts that are written as 1.234,50."""
        self._words, self._decimal_comma, self._dice = words, decimal_comma, dice
        self._kinds: dict[Callable[[], str], int] = {
            self._amount: 34,
            self._count: 19,
            lambda: self._dice.choice("01111223456789"): 7,
            self.letter: 4,
            self._date: 7,
            self._time: 3,
            self._telephone: 4,
            self._serial: 6,
            self._code: 9,
            self._identifier: 2,
            self._measure: 6,
            self._degrees: 1,
            self._numbering: 6,
            self._address: 3,
            self._scientific: 3,
            self._reference: 3,
            lambda: self._any(_SIGNS): 8,
        }

    def item(self) -> str:
        return self._dice.choices(list(self._kinds), list(self._kinds.values()))[0]()

    def letter(self) -> str:
        """Often one that may be taken for a digit, a sign or its other case."""
        return self._dice.choice(self._dice.choice((string.ascii_letters, "ooooOOOlIvVyYxXcCsSzZwpkg")))

    def _any(self, choices: str) -> str:
        return self._dice.choice(choices.split())

    def _digits(self, count: int) -> str:
        return "".join(self._dice.choices(string.digits + "001", k=count))

    def _letters(self, count: int) -> str:
        return "".join(self._dice.choices(_CAPITALS, k=count))

    def _number(self) -> int:
        return int(10 ** self._dice.uniform(-0.1, self._dice.choice((1, 2, 3, 5))))

    def _count(self) -> str:
        return str(self._number() if self._dice.random() < 0.8 else self._dice.randint(1700, 2039))

    def _amount(self) -> str:
        dice = self._dice
        value = 10 ** dice.uniform(-1, dice.choice((2, 2, 3, 6)))
        value = dice.choices((value, round(value, 1), round(value), 0), (62, 17, 16, 5))[0]
        forms = (
            f"{value:,.2f}",
            f"{value:.2f}",
            f"{value:,.1f}",
            f"{value * 100:,.0f}",
            f"{value / 10:.3f}",
            f"{value / 10:.4f}",
        )
        text = dice.choices(forms, (48, 6, 14, 23, 6, 3))[0]
        if dice.random() < self._decimal_comma:
            text = text.translate({ord("."): ",", ord(","): dice.choice(". ")})
        if (luck := dice.random()) < 0.2:
            return dice.choice((*"$$$$£€--–+@<¥*=", "$ ", self._letters(2), self._letters(2) + " ")) + text
        if luck < 0.33:
            return text + dice.choice((*"%%%%-*", " %", " €", "**", self._letters(1), " " + self._letters(1)))
        return (
            self._any("({}) ({}) ({}) ({}%) ({})% $({}) (${}) -{}% {}x").format(text) if luck < 0.42 else text
        )

    def _scientific(self) -> str:
        dice = self._dice
        value, small = dice.uniform(1, 9.9), dice.random()
        power = (
            f"{value:.{dice.randint(1, 3)}f}{dice.choice('Ee')}{dice.choice('--+')}{dice.randint(0, 15):02}"
        )
        return dice.choice(
            (
                power,
                f"{small:.2f}–{value:.2f}",
                f"({small:.2f}, {value:.2f})",
                f"{small:.3f}"[1:],
                dice.choice("nNpPr")
                + dice.choice(("=", " = ", "<", " < ", ">", "≤", " ≥ "))
                + f"{small:.3f}",
                f"n={self._number()}",
                f"{value * 9:.1f}{dice.choice(('±', ' ± '))}{value:.1f}",
                f"{self._number()} ({small * 100:.{dice.randint(0, 1)}f}{dice.choice(('', '%'))})",
                f"{self._any('~ ≈ < > ≥')}{self._number()}",
                f"{dice.randint(0, 89)}°{dice.randint(0, 59):02}'{self._any('N S E W')}",
                dice.choice("₀₁₂₂₂₃₄₆").join(self._letters(dice.randint(least, 2)) for least in (1, 0)),
                f"{value:.2f}{dice.choice('ᵃᵇᶜ†‡')}",
                dice.choice("αβγδεθλμπσφΔΣΩ") + self._any("- = , ) -1"),
            )
        )

    def _date(self) -> str:
        dice = self._dice
        day, month, year = dice.randint(1, 31), dice.randint(1, 12), dice.randint(1900, 2039)
        mark, name, width = dice.choice("//-."), _MONTHS.split()[month - 1], dice.choice((1, 2, 2))
        first, second = dice.sample((day, month), 2)
        numeric = f"{first:0{width}}{mark}{second:0{width}}{mark}{str(year)[dice.choice((0, 2)) :]}"
        others = f"{year}{mark}{month:02}{mark}{day:02}", f"{name} {day}, {year}", f"{day} {name[:3]} {year}"
        return dice.choice((numeric, numeric, numeric, numeric, f"{year}–{year + day}", *others))

    def _time(self) -> str:
        dice = self._dice
        text = f"{dice.randint(0, 23):0{dice.randint(1, 2)}}:{dice.randint(0, 59):02}"
        return (
            text
            + dice.choice(("", f":{dice.randint(0, 59):02}"))
            + dice.choice(("", "", "", " AM", " PM", " p.m."))
        )

    def _telephone(self) -> str:
        forms = (
            "(###) ###-####",
            "###-###-####",
            "##-#### ####",
            "+## ### ####",
            "###/###-####",
            "###-#######",
        )
        return "".join(self._digits(1) if sign == "#" else sign for sign in self._dice.choice(forms))

    def _serial(self) -> str:
        return self._dice.choice(("", "", "", "#", "0", "000")) + self._digits(self._dice.randint(2, 12))

    def _code(self) -> str:
        dice = self._dice
        parts = [
            dice.choice((self._letters, self._digits))(dice.randint(1, 4)) for _ in range(dice.randint(2, 4))
        ]
        text = parts[0] + "".join(
            dice.choice(("", "", "", "", "-", "-", "/", ".")) + part for part in parts[1:]
        )
        return f"({text})" if dice.random() < 0.12 else text

    def _identifier(self) -> str:
        signs = self._dice.choice(
            ("0123456789abcdef", "0123456789ABCDEF", string.ascii_letters + 3 * string.digits)
        )
        groups = (
            self._dice.choices(signs, k=self._dice.choice((2, 4, 4, 8)))
            for _ in range(self._dice.randint(1, 3))
        )
        return self._dice.choice("--_:").join(map("".join, groups))

    def _reference(self) -> str:
        """To a period, a law, a page or an owner. 9 stands for any digit, and A for any letter."""
        forms = (
            "Q9 9Q99 FY99 FY2099E 2019E 2019A 9H99 y/y q/q n/a N/A c/o w/ §9 §99(a) §§99 §_999.9 "
            "99(b)(9) ¶9 p._99 pp._99–99 No.9 No._999 n°9 N°_99 Nº_9 #9 #999 ©2019 ©_1999 9/9 9/99 9x9 "
            "9_X_99 9&9 A&A A/A A.A.A. (s) {9} {A} [A] <A>"
        )
        fills = {"9": string.digits, "A": _CAPITALS, "_": " "}
        return "".join(self._dice.choice(fills.get(sign, sign)) for sign in self._any(forms))

    def _measure(self) -> str:
        unit = self._any(_UNITS)
        number = self._number() if self._dice.random() < 0.75 else self._number() / 10
        return (
            f"{number}{self._dice.choice(('', '', ' '))}{unit.upper() if self._dice.random() < 0.3 else unit}"
        )

    def _degrees(self) -> str:
        number = self._dice.choice(
            (self._dice.randint(1, 99), self._dice.randint(1, 360), self._number() / 10)
        )
        return f"{number}{self._any('° ° ° °C °F')}"

    def _numbering(self) -> str:
        dice, letter, number = self._dice, self._letters(1), self._number()
        initials = (
            f"{letter}.",
            f"{letter}. {self._letters(1)}.",
            f"{letter}.{self._letters(1)}.",
            self._letters(dice.randint(1, 4)),
        )
        numbers = (
            f"{number}.",
            f"({number})",
            f"[{number}]",
            f"{number})",
            f"{dice.randint(1, 12)}.{dice.randint(1, 9)}.{dice.randint(1, 9)}",
        )
        return dice.choice(
            (*initials, *numbers, f"({letter.lower()})", self._any(_NUMERALS), self._any(_NUMERALS) + ".")
        )

    def _address(self) -> str:
        one, other = (self._dice.choice(self._words).lower() for _ in range(2))
        domain = self._any("com com org net gov edu de fr")
        forms = f"www.{one}.{domain}", f"{one}@{other}.{domain}", f"https://{one}.{domain}/{other}"
        name = f"{one}_{self._dice.choice((other, self._digits(3)))}"
        files = f"{name}.{self._letters(3).lower()}", f"C:\\{one.title()}\\{other}", f"~/{one}/{other}", name
        return self._dice.choice(
            (*forms, *forms, *files, f"{name}@{other}.{domain}", f"/{one}?{other}={self._digits(2)}&")
        )
