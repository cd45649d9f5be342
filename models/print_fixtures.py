"""Renders fixtures/print: python -m models.print_fixtures. Lengths on a page are in millimetres."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from .fixtures import Item, Row, seeded, write_set
from .render import damage
from .render.page import paper
from .render.print_page import GROTESQUE, HUMANIST, Style, write
from .render.raster import Array, paint, random_view, resize, smooth_noise
from .render.typeface import PITCH, SPRITE
from .render.zone_text import check_digit

SCALE = 10  # pixels to a millimetre
CARD, BOOK = (85.6, 54.0), (125.0, 88.0)
Entry = tuple[float, float, str, str]  # x, baseline, label, value


class Sheet:
    def __init__(self, name: str, size: tuple[float, float], title: str, font: str = GROTESQUE[0]) -> None:
        self._rng, self._stock = seeded(name)
        self._font = font
        self.image = paper(self._rng, self._stock, (round(size[1] * SCALE), round(size[0] * SCALE)), 25)
        self.text(size[0] * 0.3, 7, title, 2.6)

    def text(self, x: float, y: float, text: str, cap: float = 1.9, tone: float = 0.08) -> float:
        """Gives where it ends."""
        style = Style(self._font, cap * SCALE, tone)
        return float(write(self.image, text, style, x * SCALE, y * SCALE).edges[-1]) / SCALE

    def portrait(self) -> "Sheet":
        shape = (round(self.image.shape[0] * 0.5), round(self.image.shape[1] * 0.24))
        paint(self.image, np.clip(0.5 + 0.3 * smooth_noise(self._rng, shape, 70), 0, 1), 30, 130, 0.1)
        return self

    def stacked(self, entries: Sequence[Entry]) -> "Sheet":
        for x, y, label, value in entries:
            if label:
                self.text(x, y - 2.9, label, 1.15, 0.3)
            self.text(x, y, value)
        return self

    def inline(self, entries: Sequence[Entry]) -> "Sheet":
        for x, y, label, value in entries:
            self.text(self.text(x, y, label, 1.4, 0.25) + 1 if label else x, y, value)
        return self

    def zone(self, lines: list[str]) -> "Sheet":
        typeface, pitch = self._stock.typefaces.take(), 2.54 * SCALE
        lowest, spacing = (9.4, 6.35) if len(lines) == 2 else (7.3, 4.23)
        for index, line in enumerate(reversed(lines)):
            ink = resize(typeface.draw_line(line), pitch * (len(line) + 2), pitch * SPRITE / PITCH)
            top = self.image.shape[0] - (lowest + spacing * index) * SCALE - ink.shape[0] / 2
            paint(self.image, ink, (self.image.shape[1] - ink.shape[1]) / 2, top, 0.08)
        return self


def _checked(text: str) -> str:
    return text + check_digit(text)


def _passport(name: str, zone_name: str, printed: Row, labels: bool = True) -> Array:
    number, birth, expiry, optional = (_checked(t) for t in ("K72M04418", "790304", "310809", "<" * 14))
    second = (
        number + "UTO" + birth + "F" + expiry + optional + check_digit(number + birth + expiry + optional)
    )
    shown = {"birth": "04 MAR/MARS 79", "issue": "10 AUG/AOÛT 21", "expiry": "09 AUG/AOÛT 31", **printed}
    entries = [
        (40, 15, "Type", "P"),
        (90, 15, "Passport No. / N° du passeport", shown.get("number", "K72M04418")),
        (40, 22, "Surname / Nom", shown["surname"]),
        (40, 29, "Given names / Prénoms", shown["given_names"]),
        (40, 36, "Nationality / Nationalité", "UTOPIAN"),
        (40, 43, "Date of birth / Date de naissance", shown["birth"]),
        (40, 50, "Sex / Sexe", "F"),
        (58, 50, "Place of birth / Lieu de naissance", "SÃO VERENA"),
        (40, 57, "Date of issue / Date de délivrance", shown["issue"]),
        (86, 57, "Authority / Autorité", "CIVIL REGISTRY"),
        (40, 64, "Date of expiry / Date d'expiration", shown["expiry"]),
    ]
    sheet = Sheet(name, BOOK, "UTOPIA PASSPORT").portrait()
    sheet.stacked([(x, y, label * labels, value) for x, y, label, value in entries])
    return sheet.zone([f"P<UTO{zone_name}"[:44].ljust(44, "<"), second]).image


def _card_front(name: str, surname: str, given_names: str, number: str, birth: str) -> Array:
    entries = [
        (27, 15, "Apellidos / Surname", surname),
        (27, 22, "Nombre / Given names", given_names),
        (27, 29, "Fecha de nacimiento / Date of birth", birth),
        (66, 29, "Sexo / Sex", "M"),
        (27, 36, "Número de documento / Document No.", number),
        (27, 43, "Válido hasta / Date of expiry", "30.10.2033"),
        (27, 50, "Lugar de nacimiento / Place of birth", "PUERTO ALBA"),
    ]
    return Sheet(name, CARD, "IDENTITY CARD", HUMANIST[5]).portrait().stacked(entries).image


def _card_back(name: str) -> Array:
    first = ("IDUTO" + _checked("BD4471902")).ljust(30, "<")
    birth, expiry = _checked("730822"), _checked("331030")
    second = f"{birth}M{expiry}UTO".ljust(29, "<") + check_digit(first[5:] + birth + expiry + "<" * 11)
    entries = [(6, 14, "Domicilio / Address", "CALLE DEL OLMO 14"), (6, 17, "", "PUERTO ALBA")]
    sheet = Sheet(name, CARD, "UTOPIA", HUMANIST[5]).stacked(entries)
    return sheet.zone([first, second, "PENALVER<<TOMAS".ljust(30, "<")]).image


def _european_licence(name: str) -> Array:
    entries = [
        (27, 14, "1.", "Drøgset"),
        (27, 18.5, "2.", "Ansgar Leif"),
        (27, 23, "3.", "17.11.1988  Nordhavn"),
        (27, 27.5, "4a.", "02.05.2019"),
        (53, 27.5, "4b.", "01.05.2034"),
        (27, 32, "4c.", "Road Office North"),
        (27, 36.5, "5.", "R48217730"),
        (27, 49, "9.", "AM/B"),
    ]
    return Sheet(name, CARD, "DRIVING LICENCE").portrait().inline(entries).image


def _american_licence(name: str, birth: str, issue: str, expiry: str) -> Array:
    entries = [
        (27, 14, "4d DLN", "T553-2918-47"),
        (27, 19, "1", "HALVORSEN"),
        (27, 22.5, "2", "MARA JUNE"),
        (27, 26, "8", "418 LARCH ROAD"),
        (29, 29.5, "", "FAIRHOLM, UT 84000"),
        (27, 35, "3 DOB", birth),
        (27, 39.5, "4a ISS", issue),
        (55, 39.5, "4b EXP", expiry),
        (27, 44, "15 SEX", "F"),
    ]
    return Sheet(name, CARD, "DRIVER LICENSE", GROTESQUE[1]).portrait().inline(entries).image


def _photo(name: str, page: Array, degrees: float = 0, zoom: float = 0.8, margin: int = 30) -> Array:
    rng, stock = seeded(name + " photo")
    page = resize(page, page.shape[1] * zoom, page.shape[0] * zoom)
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * page.shape[::-1] @ turn[:, :2].T
    turn[:, 2] = margin - corners.min(0)
    width, height = (np.ptp(corners, axis=0) + 2 * margin).astype(int)
    seen = cv2.warpAffine(page, turn, (width, height), flags=cv2.INTER_CUBIC, borderValue=-9)
    photo = np.where(seen < -0.5, random_view(rng, stock.wordless.take(), seen.shape, 2), seen)
    return damage.spoil(rng, photo, 14, [(damage.shadow, 0.4), (damage.defocus, 0.25), (damage.noise, 0.1)])


def _photocopy(*pages: Array) -> Array:
    sheet = np.full((1400, 1000), 0.98, np.float32)
    for index, page in enumerate(pages):
        sheet[90 + 660 * index :][: page.shape[0], 70 : 70 + page.shape[1]] = page
    return damage.to_bytes(resize(sheet, 800, 1120))


def passports() -> Iterator[Item]:
    names = {"surname": "KÖHLMÜLLER", "given_names": "RENÉE ASTRID"}
    fields = {"place_of_birth": "SÃO VERENA", "authority": "CIVIL REGISTRY", "issue_date": "2021-08-10"}
    fields |= {"birth_date": "1979-03-04", "expiry_date": "2031-08-09", "document_number": "K72M04418"}
    zone = "KOEHLMUELLER<<RENEE<ASTRID"
    truth = {"print": fields | names | {"sex": "F"}}
    page = _passport("passport", zone, names)
    yield "passport.jpg", _photo("passport", page), truth
    yield "passport-turned.jpg", _photo("turned", page, 115), truth
    yield "passport-mirrored.jpg", _photo("mirrored", page[:, ::-1]), truth
    yield "passport-top-cut.jpg", _photo("top", page[320:], margin=0), {}
    yield (
        "passport-no-labels.jpg",
        _photo("bare", _passport("bare", zone, names, labels=False)),
        {"print": fields},
    )
    slashed = names | {"birth": "03/04/1979", "issue": "08/10/2021", "expiry": "08/09/2031"}
    yield "passport-month-first.jpg", _photo("slashed", _passport("slashed", zone, slashed)), truth
    yield (
        "passport-altered.jpg",
        _photo("altered", _passport("altered", zone, names | {"birth": "04 MAR/MARS 86"})),
        {},
    )
    long_names = {"surname": "VANTERPOOL-OKONKWO", "given_names": "MAXIMILIANE CONSTANTINA"}
    page = _passport("long", "VANTERPOOL<OKONKWO<<MAXIMILIANE<CONSTANTINA", long_names)
    yield "passport-long-name.jpg", _photo("long", page), {"print": fields | long_names}
    # Some faces squeeze Å into the shape of an R, and have one shape for O and zero.
    lookalikes = {"surname": "BERG", "given_names": "RSHILD", "number": "K72MO4418"}
    page = _passport("lookalikes", "BERG<<AASHILD", lookalikes)
    yield "passport-lookalikes.jpg", _photo("lookalikes", page), {}


def cards() -> Iterator[Item]:
    front, back = _card_front("front", "PEÑALVER", "TOMÁS", "BD4471902", "22.08.1973"), _card_back("back")
    fields = {"surname": "PEÑALVER", "given_names": "TOMÁS", "document_number": "BD4471902", "sex": "M"}
    fields |= {"birth_date": "1973-08-22", "expiry_date": "2033-10-30", "place_of_birth": "PUERTO ALBA"}
    address = {"address": "CALLE DEL OLMO 14, PUERTO ALBA"}
    yield "card-front.jpg", _photo("front", front, 6), {"print": fields}
    yield "card-front-upside-down.jpg", _photo("over", front, 200, margin=150), {"print": fields}
    yield "card-back.jpg", _photo("back", back, -4), {"print": address}
    yield "card-both-sides.jpg", _photocopy(front, back), {"print": fields | address}
    stranger = _card_front("stranger", "LINDQVIST", "HARALD", "CX9035561", "13.02.1990")
    yield "card-two-people.jpg", _photocopy(stranger, back), {}
    long_name = _card_front("cut", "PEÑALVER DE LA MONTAÑA BLANCA", "TOMÁS", "BD4471902", "22.08.1973")
    yield "card-right-cut.jpg", _photo("cut", long_name[:, :640], margin=0), {}


def licences() -> Iterator[Item]:
    fields = {"surname": "Drøgset", "given_names": "Ansgar Leif", "document_number": "R48217730"}
    fields |= {"birth_date": "1988-11-17", "issue_date": "2019-05-02", "expiry_date": "2034-05-01"}
    fields |= {"place_of_birth": "Nordhavn", "authority": "Road Office North"}
    yield "licence-europe.jpg", _photo("europe", _european_licence("europe"), -80), {"print": fields}
    fields = {
        "surname": "HALVORSEN",
        "given_names": "MARA JUNE",
        "document_number": "T553-2918-47",
        "sex": "F",
    }
    fields |= {"address": "418 LARCH ROAD, FAIRHOLM, UT 84000", "birth_date": "1991-06-07"}
    page = _american_licence("america", "06/07/1991", "03/25/2024", "06/07/2029")
    dates = {"issue_date": "2024-03-25", "expiry_date": "2029-06-07"}
    yield "licence-america.jpg", _photo("america", page, 3), {"print": fields | dates}
    page = _american_licence("ambiguous", "06/07/1991", "03/02/2024", "06/07/2029")
    yield "licence-ambiguous-dates.jpg", _photo("ambiguous", page), {}
    receipt = [
        (8, 16, "Date", "14.03.2026"),
        (8, 22, "Order No.", "77310582"),
        (8, 28, "Name", "Corner Bakery"),
    ]
    yield "receipt.jpg", _photo("receipt", Sheet("receipt", CARD, "RECEIPT").inline(receipt).image), {}


if __name__ == "__main__":
    write_set("print", (item for group in (passports, cards, licences) for item in group()))
