"""A patch of labelled values, with the place of every line and letter. Lengths are in pixels."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw

from . import print_text
from .marks import emblem, stamped_words
from .page import paper
from .raster import Array, Rng, blur, chance, log_uniform, paint, pick, random_view, resize, smooth_noise
from .textures import Stock
from .typeface import MONOSPACED, OCR_B, load_font

_URW, _LIBERATION, _DEJAVU = (
    "opentype/urw-base35/",
    "truetype/liberation2/Liberation",
    "truetype/dejavu/DejaVu",
)
GROTESQUE = [
    *(f"{_LIBERATION}Sans-{style}.ttf" for style in ("Regular", "Bold")),
    *(f"{_URW}NimbusSans{style}.otf" for style in ("-Regular", "-Bold", "Narrow-Regular", "Narrow-Bold")),
]
HUMANIST = [
    *(f"{_DEJAVU}Sans{style}.ttf" for style in ("", "-Bold", "Condensed", "Condensed-Bold")),
    *(f"truetype/open-sans/OpenSans-{style}.ttf" for style in ("Regular", "Semibold", "Bold", "CondBold")),
    *(f"truetype/roboto/unhinted/RobotoCondensed-{style}.ttf" for style in ("Regular", "Medium")),
    *(f"truetype/crosextra/Carlito-{style}.ttf" for style in ("Regular", "Bold")),
    *(f"truetype/clear-sans/ClearSans-{style}.ttf" for style in ("Regular", "Medium")),
    *(f"truetype/roboto/unhinted/RobotoTTF/Roboto-{style}.ttf" for style in ("Regular", "Bold")),
    *(f"truetype/lato/Lato-{style}.ttf" for style in ("Regular", "Bold")),
    *(f"truetype/paratype/PT{style}F.ttf" for style in ("S55", "S75", "N57", "N77")),
    *(f"opentype/inter/Inter-{style}.otf" for style in ("Regular", "SemiBold", "ExtraBold")),
    *(f"opentype/cantarell/Cantarell-{style}.otf" for style in ("Regular", "Bold")),
    "opentype/play/Play-Regular.otf",
    "opentype/cabin/Cabin-Regular.otf",
    f"{_URW}URWGothic-Demi.otf",
]
SERIF = [
    *(f"{_LIBERATION}Serif-{style}.ttf" for style in ("Regular", "Bold", "Italic")),
    *(f"{_URW}{style}.otf" for style in ("P052-Bold", "C059-Roman")),
    "truetype/crosextra/Caladea-Bold.ttf",
    "truetype/paratype/PTF55F.ttf",
    "opentype/roboto/slab/RobotoSlab-Regular.otf",
]
FAMILIES = [GROTESQUE] * 3 + [HUMANIST] * 4 + [SERIF, OCR_B, MONOSPACED]

CAP, ABOVE, BELOW = 28, 14, 12  # a sprite's capital height, and its room above the capitals and below them
_OVERHANG = 8


@cache
def _sized(name: str) -> int:
    return round(200 * CAP / -load_font(name, 200).getbbox("H", anchor="ls")[1])


@cache
def _sprite(name: str, character: str) -> tuple[Array, float]:
    """Ink coverage and advance. A font that lacks the character borrows it."""
    font = load_font(name, _sized(name))
    if not character.isascii() and (
        name in OCR_B or bytes(font.getmask(character)) == bytes(font.getmask("\uffff"))
    ):
        name = MONOSPACED[0] if name in OCR_B + MONOSPACED else GROTESQUE[0]
        font = load_font(name, _sized(name))
    advance = font.getlength(character)
    image = Image.new("L", (int(advance) + 2 * _OVERHANG, ABOVE + CAP + BELOW))
    ImageDraw.Draw(image).text((_OVERHANG, ABOVE + CAP), character, font=font, fill=255, anchor="ls")
    return np.asarray(image), advance


@dataclass
class Style:
    font: str
    cap: float
    tone: float
    width: float = 1
    tracking: float = 0  # in capital heights
    weight: float = 0
    slant: float = 0


@dataclass
class Run:
    """Text in one style."""

    text: str
    edges: Array  # x of the start of each character, and of the end of the last
    baseline: float
    cap: float


def random_style(rng: Rng, cap: float, is_label: bool) -> Style:
    font = pick(rng, pick(rng, FAMILIES[:8] if is_label else FAMILIES))
    return Style(
        font,
        cap,
        tone=rng.uniform(0, 0.5 if is_label else pick(rng, [0.2, 0.2, 0.4])),
        width=rng.uniform(0.78, 1.05) if font in OCR_B + MONOSPACED else float(np.exp(rng.normal(0, 0.07))),
        tracking=pick(rng, [0, 0, rng.uniform(-0.04, 0.08), rng.uniform(0, 0.08 if is_label else 0.3)]),
        weight=rng.normal(0, 0.12),
        slant=0.2 * chance(rng, 0.2 if is_label else 0.04),
    )


def write(image: Array, text: str, style: Style, x: float, baseline: float) -> Run:
    sprites = [_sprite(style.font, character) for character in text]
    edges = np.rint(np.cumsum([0] + [advance + style.tracking * CAP for _, advance in sprites])).astype(int)
    strip = np.zeros((ABOVE + CAP + BELOW, edges[-1] + 4 * _OVERHANG), np.uint8)
    for (sprite, _), left in zip(sprites, edges, strict=False):
        cell = strip[:, left : left + sprite.shape[1]]
        np.maximum(cell, sprite[:, : cell.shape[1]], out=cell)
    if style.slant:
        lean = np.array([[1, -style.slant, style.slant * (ABOVE + CAP / 2)], [0, 1, 0]])
        strip = cv2.warpAffine(strip, lean, strip.shape[::-1])
    if abs(style.weight) > 0.05:
        softened = cv2.blur(strip, (3, 3))
        strip = cv2.addWeighted(
            softened, 2.5, softened, 0, 2.5 * 255 * (np.clip(style.weight, -0.2, 0.28) - 0.3)
        )
    scale = style.cap / CAP
    ink = resize(strip, strip.shape[1] * scale * style.width, strip.shape[0] * scale)
    scale_y, scale_x = ink.shape[0] / strip.shape[0], ink.shape[1] / strip.shape[1]
    left, top = round(x - _OVERHANG * scale_x), round(baseline - (ABOVE + CAP) * scale_y)
    paint(image, ink * np.float32(1 / 255), left, top, style.tone)
    places = left - 0.5 + (edges + _OVERHANG - style.tracking * CAP / 2) * scale_x
    return Run(text, places, top - 0.5 + (ABOVE + CAP) * scale_y, CAP * scale_y)


def _drawable(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFC", text) if not unicodedata.combining(c))


def _picture(rng: Rng, stock: Stock, image: Array, cap: float) -> float:
    """A portrait, emblem, barcode or piece of the desk down the left side. Gives its width."""
    area = image[:, : int(rng.uniform(0.05, 0.4) * image.shape[1])]
    if chance(rng, 0.5):
        grains = sum(
            smooth_noise(rng, area.shape, cap * size) * rng.uniform(0, 0.25) for size in (0.15, 0.7, 4)
        )
        area[:] = np.clip(grains + rng.uniform(0.2, 0.7), 0, 1)
    else:
        area[:] = random_view(rng, stock.wordless.take(), area.shape, cap / 12 * log_uniform(rng, 0.5, 2))
    return area.shape[1]


def _overprint(rng: Rng, stock: Stock, image: Array, cap: float) -> None:
    """A stamp, a signature, an emblem or ruled lines."""
    height, width = image.shape
    marks, kind = np.zeros(image.shape, np.uint8), rng.integers(4)
    centre = rng.integers((width, height)).tolist()
    if kind == 0:
        marks = stamped_words(rng, stock, image.shape, centre, cap * rng.uniform(2, 5))
    elif kind == 1:
        steps = resize(rng.normal(0, 0.9 * cap, (2, 24)), 200, 2).T + np.outer(np.arange(200), (cap / 20, 0))
        stroke = (blur(steps.T.reshape(1, -1), 2).reshape(2, -1).T + centre).astype(np.int32)
        cv2.polylines(marks, [stroke], False, 255, max(1, round(cap / 12)), cv2.LINE_AA)
    elif kind == 2:
        marks = emblem(rng, image.shape, centre, cap)
    else:
        for _ in range(3):
            cv2.rectangle(
                marks, *rng.integers(0, (width, height), (2, 2)).tolist(), 255, pick(rng, [1, 2, -1])
            )
        marks //= 2
    image *= 1 - marks * np.float32(rng.uniform(0.15, 0.7 if kind else 0.5) / 255)


def draw_fields(rng: Rng, stock: Stock, shape: tuple[int, int], cap: float) -> tuple[Array, list[list[Run]]]:
    """Gives the brightness, and rows of runs that share a baseline. Values have capitals about `cap` high."""
    image = paper(rng, stock, shape, cap * 1.2)
    margin = _picture(rng, stock, image, cap) if chance(rng, 0.3) else 0
    rows: list[list[Run]] = []
    baseline, is_label = rng.uniform(0, 2) * cap, chance(rng, 0.5)
    while baseline < shape[0]:
        if not rows or chance(rng, 0.3):
            values, labels = (
                random_style(rng, cap, False),
                random_style(rng, cap * rng.uniform(0.45, 0.8), True),
            )
            is_inline = chance(rng, 0.25)
        style = labels if is_label else values
        x = margin + rng.uniform(0.3, 4) * cap
        row: list[Run] = []
        while x < shape[1] - cap and not (row and chance(rng, 0.3)):
            if is_inline and not is_label:
                lead = pick(rng, [labels, labels, values])
                text = print_text.card_label(rng) if chance(rng, 0.8) else print_text.label(rng).split("/")[0]
                row.append(write(image, _drawable(text.strip()), lead, x, baseline))
                x = row[-1].edges[-1] + cap * rng.uniform(0.15, 1.2)
            text = print_text.label(rng) if is_label else print_text.value(rng)
            row.append(write(image, _drawable(text), style, x, baseline))
            x = row[-1].edges[-1] + cap * log_uniform(rng, 1, 14)
        rows.append(row)
        is_label = not is_label and not is_inline and chance(rng, 0.6)
        gap = pick(rng, [rng.uniform(0.25, 0.6), rng.uniform(0.3, 1), rng.uniform(0.3, 2)]) * cap
        gap += rng.uniform(2, 10) * cap * chance(rng, 0.06)
        baseline += gap + (labels if is_label else values).cap
    while chance(rng, 0.35):
        _overprint(rng, stock, image, cap)
    return image, rows
