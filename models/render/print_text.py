"""Text for the printed fields: labels, and values of no real person."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

from .raster import Rng, chance, pick
from .zone_text import DIGITS, LETTERS, word

LABELS = Path(__file__).parents[2] / "ocr/print/labels.tsv"
WORD_LISTS = ["american-english", "american-english", "french", "ngerman", "spanish"]
PLACES = Path("/usr/share/iso-codes/json/iso_3166-2.json")
COUNTRIES = Path("/usr/share/iso-codes/json/iso_3166-1.json")

ACCENTED = "áàâäãåăąāæçćčďđéèêëěėęēəğģíìîïīįķľłļñńňņóòôöõőøœřśšşșßťțþúùûüůűūųýÿźžżäöüéèáóíñç"
CYRILLIC = "аааббввггддеееёжззиииййккллммннооопппррссттууфхцчшщъыьэюяяії"
GREEK = "αααβγγδδεεζηηθιικκλλμνξοοππρσσςττυφχψω"
MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()  # noqa: SIM905
CARD_LABELS = "DOB EXP ISS DL DLN ID LN FN SEX HGT WGT EYES HAIR CLASS END REST RSTR DD Expires Issued"
CARD_NUMBERS = "1 2 3 4a 4b 4c 4d 5 7 8 9 9a 12 15 16 18 1 2 3 4a 4b 4c 5 8"


@cache
def _labels() -> dict[str, dict[str, list[str]]]:
    labels: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for line in LABELS.read_text().splitlines():
        if not line.startswith("#"):
            meaning, language, phrases = line.split("\t")
            labels[meaning][language] = phrases.split(";")
    return labels


@cache
def _words(source: str) -> list[str]:
    if source == "places":
        return [place["name"] for place in json.loads(PLACES.read_text())["3166-2"]]
    if source == "countries":
        return [c.get("official_name", c["name"]) for c in json.loads(COUNTRIES.read_text())["3166-1"]]
    return [w for w in (Path("/usr/share/dict") / source).read_text().split() if len(w) < 12 and "'" not in w]


def _any_word(rng: Rng) -> str:
    """Real words give the shapes of language; random ones keep the network looking rather than guessing."""
    kind = rng.random()
    if kind < 0.07:
        return word(rng, pick(rng, [CYRILLIC, CYRILLIC, GREEK]), 2, 10).capitalize()
    if kind < 0.25:
        return word(rng, LETTERS.lower() * 4 + ACCENTED * pick(rng, [0, 1]), 1, 8).capitalize()
    text = pick(
        rng, _words("places" if kind < 0.62 else "countries" if kind < 0.67 else pick(rng, WORD_LISTS))
    )
    if chance(rng, 0.12):
        at = int(rng.integers(len(text)))
        text = text[:at] + pick(rng, ACCENTED) + text[at + 1 :]
    return text[0].upper() + text[1:] if chance(rng, 0.8) else text


def _date(rng: Rng) -> str:
    day, month, year = f"{rng.integers(1, 32):02}", f"{rng.integers(1, 13):02}", str(rng.integers(1930, 2045))
    if chance(rng, 0.3):
        year = word(rng, DIGITS, 4)
    if chance(rng, 0.6):
        parts = pick(rng, [(day, month, year)] * 4 + [(year, month, day), (day, month, year[2:])])
        return pick(rng, [".", ".", "/", "-", " ", ". "]).join(parts)
    name = pick(rng, MONTHS)
    other = _any_word(rng)[: pick(rng, [3, 3, 4])].upper()
    slash = pick(rng, ["/", "/", " /", " / "])
    name = pick(rng, [name, name, name + slash + other, other + slash + name, name + slash + name])
    return f"{day} {name.title() if chance(rng, 0.15) else name} {year[pick(rng, [0, 2]) :]}"


def _number(rng: Rng) -> str:
    characters = pick(rng, [DIGITS, DIGITS, DIGITS * 3 + LETTERS, DIGITS + LETTERS])
    groups = [word(rng, characters, 2, 9) for _ in range(pick(rng, [1, 1, 1, 2, 3]))]
    return word(rng, LETTERS, 0, 2) + pick(rng, " --./").join(groups)


def value(rng: Rng) -> str:
    kind = rng.random()
    if kind < 0.22:
        return _date(rng)
    if kind < 0.36:
        return _number(rng)
    if kind < 0.42:
        initials = pick(rng, ["", ".", "/"]).join(word(rng, LETTERS, 1, 4))
        return pick(
            rng, [initials, initials + ".", pick(rng, "MF"), f"{rng.integers(4, 7)}'-0{rng.integers(9)}\""]
        )
    text = _any_word(rng)
    for _ in range(pick(rng, [0, 0, 1, 1, 2, 3])):
        joint = pick(rng, [*" " * 8, ", ", ", ", "-", "/", " / ", ". ", ": ", "'", " & "])
        part = pick(rng, [_any_word(rng)] * 6 + [word(rng, DIGITS, 1, 5), word(rng, LETTERS, 1, 3)])
        text += joint + (f"({part})" if chance(rng, 0.04) else part)
    return text.replace("ß", "ẞ").upper().replace("ẞ", "ß") if chance(rng, 0.72) else text


def label(rng: Rng) -> str:
    """A field's name in up to three languages."""
    phrases = pick(
        rng, list(_labels().values()) + [_labels()[m] for m in ("place_of_birth", "authority")] * 2
    )

    def in_language(language: str) -> str:
        options = phrases.get(language, phrases["en"])
        text = options[0] if language != "other" and chance(rng, 0.6) else pick(rng, options)
        return text.replace("No", pick(rng, ["No.", "No", "N°"]))

    native = in_language(pick(rng, ["other", "other", "other", "es"])) if chance(rng, 0.7) else _any_word(rng)
    parts = [native] * chance(rng, 0.7) + [in_language("en")] + [in_language("fr")] * chance(rng, 0.45)
    text = pick(rng, [" / ", "/", "/ "]).join(parts) + pick(
        rng, ["", "", "", "", ":", f" ({rng.integers(1, 12)})"]
    )
    text = f"{rng.integers(1, 13)}. {text}" if chance(rng, 0.25) else text
    return text.upper() if chance(rng, 0.25) else text


def card_label(rng: Rng) -> str:
    """The number or abbreviation before a value on a licence."""
    number, short = pick(rng, CARD_NUMBERS.split()), pick(rng, CARD_LABELS.split())
    return pick(rng, [number + ".", number + ".", number, short, short + ":", f"{number} {short}"])
