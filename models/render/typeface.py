"""Glyphs for the zone. Issuers cut OCR-B in many ways, so each typeface is a font bent at random."""

import unicodedata
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .raster import Array, Rng, chance, pick

ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<"
FOREIGN = "ÑÑÄÄÖÖÜÜÉÁÍÓÅ*-/.,:#?>aegmnr"

FONT_ROOT = Path("/usr/share/fonts")
OCR_B = ["opentype/ocr-b/OCRB.otf", "opentype/ocr-b/OCRBS.otf"]
MONOSPACED = [
    "truetype/dejavu/DejaVuSansMono.ttf",
    "truetype/dejavu/DejaVuSansMono-Bold.ttf",
    "truetype/liberation2/LiberationMono-Regular.ttf",
    "truetype/liberation2/LiberationMono-Bold.ttf",
    "truetype/freefont/FreeMonoBold.ttf",
    "truetype/noto/NotoMono-Regular.ttf",
    "truetype/noto/NotoSansMono-Regular.ttf",
    "truetype/inconsolata/Inconsolata.otf",
    "truetype/jetbrains-mono/JetBrainsMono-Regular.ttf",
    "opentype/courier-prime/Courier Prime Sans.otf",
    "opentype/courier-prime/Courier Prime.otf",
    "opentype/league-mono/LeagueMono-Regular.otf",
    "truetype/hack/Hack-Regular.ttf",
    "truetype/firacode/FiraCode-Regular.ttf",
    "truetype/paratype/PTM55F.ttf",
    "truetype/anonymous-pro/Anonymous Pro B.ttf",
]
PROPORTIONAL = [
    "truetype/liberation2/LiberationSans-Regular.ttf",
    "truetype/liberation2/LiberationSans-Bold.ttf",
    "truetype/dejavu/DejaVuSansCondensed.ttf",
    "truetype/dejavu/DejaVuSans-Bold.ttf",
    "truetype/liberation2/LiberationSerif-Regular.ttf",
    "truetype/freefont/FreeSerifBold.ttf",
]

PITCH = 32  # of a typeface's sprites; capitals are as high as the pitch is wide
SPRITE = 56
_FINE = 4


@cache
def load_font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(FONT_ROOT / name), size)


@cache
def _outline_distance(name: str, character: str) -> Array:
    """Signed distance to the glyph's outline in sprite pixels, positive in the ink."""
    font = load_font(name, 200)
    cap_height = -font.getbbox("H", anchor="ls")[1]
    advance = font.getlength(character)
    # A proportional font is condensed until its capitals fit the cells.
    pitch = advance if name not in PROPORTIONAL else max(advance, font.getlength("H")) * 1.05
    side = SPRITE / PITCH
    image = Image.new("L", (round(pitch * side), round(cap_height * side)))
    origin = ((image.width - advance) / 2, (image.height + cap_height) / 2)
    ImageDraw.Draw(image).text(origin, character, font=font, fill=255, anchor="ls")
    ink = (cv2.resize(np.asarray(image), (SPRITE * _FINE, SPRITE * _FINE)) > 127).astype(np.uint8)
    inside, outside = (cv2.distanceTransform(mask, cv2.DIST_L2, 5) for mask in (ink, 1 - ink))
    distance = np.clip(inside - outside, -40, 40) / _FINE
    return cv2.resize(distance, (SPRITE * 2, SPRITE * 2), interpolation=cv2.INTER_AREA)


class Typeface:
    """One issuer's lettering: a font with its own weight and its own small changes to each glyph."""

    def __init__(self, rng: Rng, ocr_b_share: float = 0.8) -> None:
        is_ocr_b = chance(rng, ocr_b_share)
        self._rng = rng
        self._font = pick(rng, OCR_B if is_ocr_b else MONOSPACED + PROPORTIONAL[:3])
        self._weight = float(np.clip(rng.normal(0.2, 0.6), -1.0, 1.7 if is_ocr_b else 0.9))
        self._width = rng.uniform(0.88, 1.12) if is_ocr_b else rng.uniform(0.75, 1.05)
        self._digit_height = rng.uniform(0.96, 1.02)
        self._filler_size = (rng.uniform(0.85, 1.12), rng.uniform(0.72, 1.1))
        self._waywardness = rng.uniform(0, 1)
        self._unsteadiness = rng.uniform(0, 0.9) * chance(rng, 0.3)
        self._sprites: dict[str, Array] = {" ": np.zeros((SPRITE, SPRITE), np.float32)}

    def _bend(self, character: str) -> Array:
        rng, amount = self._rng, self._waywardness
        width, height = self._filler_size if character == "<" else (1.0, 1.0)
        width *= self._width * (1 + amount * rng.normal(0, 0.04))
        height *= (self._digit_height if character.isdigit() else 1) * (1 + amount * rng.normal(0, 0.012))
        axis = np.arange(SPRITE, dtype=np.float32) - (SPRITE - 1) / 2
        knots = rng.normal(0, 0.65 * amount, (6, 6, 2)).astype(np.float32)
        source = cv2.resize(knots, (SPRITE, SPRITE), interpolation=cv2.INTER_CUBIC)
        source[..., 0] += axis[None, :] / width
        source[..., 1] += axis[:, None] / height
        letter = unicodedata.normalize("NFD", character)[0]
        outline = _outline_distance(self._font, letter)
        if letter != character:
            # The OCR-B fonts have no accents, so the letter borrows one.
            top = SPRITE - PITCH - 3
            outline = outline.copy()
            outline[:top] = _outline_distance(pick(rng, MONOSPACED[:4]), character)[:top]
        distance = cv2.remap(
            outline, source * 2 + (SPRITE - 0.5), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        return np.clip(distance + np.float32(self._weight + 0.5), 0, 1)

    def draw_line(self, text: str) -> Array:
        """Ink coverage, SPRITE high, with one empty cell before and after the text."""
        line = np.zeros((SPRITE, PITCH * (len(text) + 2)), np.float32)
        slips = np.rint(self._rng.normal(0, self._unsteadiness, (len(text), 2))).astype(int)
        for column, (character, (right, down)) in enumerate(zip(text, slips, strict=True)):
            if character not in self._sprites:
                self._sprites[character] = self._bend(character)
            left = PITCH * (column + 1) + (PITCH - SPRITE) // 2 + right
            cell = line[:, left : left + SPRITE]
            sprite = self._sprites[character]
            np.maximum(cell, np.roll(sprite, down, 0) if down else sprite, out=cell)
        return line
