"""Text for the zone: well-formed zones of random letters, and formless text that teaches no habits."""

from .raster import Rng, chance, pick
from .typeface import ALPHABET, FOREIGN

DIGITS, LETTERS = ALPHABET[:10], ALPHABET[10:36]
LOOKALIKES = "O0O0QDK<MNWHI1LT8BS5G6Z2UVEFPRC"
STATES = ["UTO", "D<<", "FRA", "GBR", "USA", "NLD", "ESP", "IND", "CHN", "BRA", "NGA", "POL", "MEX", "KOR"]
LAYOUTS = ["TD1", "TD2", "TD3", "MRV-A", "MRV-B", "FR-ID", "CH-DL", "FR-DL", "NL-DL"]


def word(rng: Rng, characters: str, low: int, high: int | None = None) -> str:
    length = rng.integers(low, (high or low) + 1)
    return "".join(characters[i] for i in rng.integers(len(characters), size=length))


def check_digit(text: str) -> str:
    return str(sum(ALPHABET.index(c) % 36 * (7, 3, 1)[i % 3] for i, c in enumerate(text)) % 10)


def _checked(text: str) -> str:
    return text + check_digit(text)


def _fit(text: str, width: int) -> str:
    return text[:width].ljust(width, "<")


def _date(rng: Rng, first_year: int, last_year: int) -> str:
    year = rng.integers(first_year, last_year + 1) % 100
    return f"{year:02}{rng.integers(1, 13):02}{rng.integers(1, 29):02}"


def _words(rng: Rng, most: int) -> str:
    count = rng.integers(1, most + 1)
    return "<".join(word(rng, LETTERS, 1 if i else 2, 9) for i in range(count))


def _optional(rng: Rng, width: int) -> str:
    return _fit(word(rng, pick(rng, [DIGITS, DIGITS, ALPHABET[:36]]), 4, width) * chance(rng, 0.55), width)


def valid_zone(rng: Rng, layout: str) -> list[str]:
    """A zone whose check digits hold. The names are random letters."""
    state, sex = pick(rng, STATES), pick(rng, "MFMFMF<")
    name = _words(rng, 2) + "<<" + _words(rng, 3)
    serial = word(rng, LETTERS, 0, 2) + word(rng, DIGITS if chance(rng, 0.7) else ALPHABET[:36], 7, 9)
    number = _checked(_fit(serial, 9))
    birth, expiry = _checked(_date(rng, 1940, 2024)), _checked(_date(rng, 2015, 2037))
    middle = number + state + birth + sex + expiry
    if layout == "TD1":
        first, optional = pick(rng, ["ID", "I<"]) + state + number + _optional(rng, 15), _optional(rng, 11)
        composite = check_digit(first[5:] + birth + expiry + optional)
        return [first, birth + sex + expiry + state + optional + composite, _fit(name, 30)]
    if layout in ("TD2", "TD3"):
        code, width = ("I<", 36) if layout == "TD2" else ("P<", 44)
        optional = _optional(rng, 7) if layout == "TD2" else _checked(_optional(rng, 14))
        composite = check_digit(number + birth + expiry + optional)
        return [_fit(code + state + name, width), middle + optional + composite]
    if layout in ("MRV-A", "MRV-B"):
        width = 44 if layout == "MRV-A" else 36
        return [_fit("V<" + state + name, width), middle + _optional(rng, width - 28)]
    if layout == "FR-ID":
        first = "IDFRA" + _fit(_words(rng, 2), 25) + word(rng, DIGITS, 6)
        card = _checked(_date(rng, 1995, 2020)[:4] + word(rng, DIGITS, 8))
        second = card + _fit(word(rng, LETTERS, 3, 9), 14) + birth + pick(rng, "MF")
        return [first, second + check_digit(first + second)]
    if layout == "CH-DL":
        first = word(rng, LETTERS, 3) + word(rng, DIGITS, 3) + pick(rng, "DFIR") + "<<"
        return [first, "FACHE" + word(rng, DIGITS, 12) + "<<" + birth[:6] + "<<<<<", _fit(name, 30)]
    if layout == "FR-DL":
        head = _checked("D1FRA" + word(rng, DIGITS, 2) + word(rng, LETTERS, 2) + word(rng, DIGITS, 5))
        return [_checked(head + expiry[:6] + _fit(word(rng, LETTERS, 3, 10), 8))]
    return [_checked("D1NLD1" + word(rng, DIGITS, 10) + word(rng, ALPHABET[:36], 13))]


def formless_line(rng: Rng, width: int) -> str:
    """Any character may follow any other, so the reader must look rather than guess."""
    text = ""
    while len(text) < width:
        kinds = [ALPHABET, ALPHABET, LOOKALIKES, LOOKALIKES, LETTERS + "<<", LETTERS + "<<", DIGITS + "000"]
        padding = "<" * 60 + "KKCLXSE" + pick(rng, ALPHABET)
        run = word(rng, pick(rng, [*kinds, padding]), 3, 14)
        # One letter among digits is usual in a document's number.
        text += "".join(pick(rng, LOOKALIKES) if chance(rng, 0.08) else character for character in run)
        if chance(rng, 0.14):
            text += pick(rng, FOREIGN + "     ")
    return text[:width]
