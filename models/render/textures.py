"""What lies behind and around the zone: security print, ordinary text, tables and desks."""

from collections.abc import Callable
from typing import Generic

import cv2
import numpy as np
from PIL import Image, ImageDraw

from .raster import Array, Rng, T, chance, log_uniform, paint, pick, ramp, resize, smooth_noise
from .typeface import MONOSPACED, OCR_B, PROPORTIONAL, Typeface, load_font
from .zone_text import DIGITS, LETTERS, word

SIDE = 512
PHRASE_CAP = 17  # pixels


class Pool(Generic[T]):
    """Things that are slow to make, reused for a while and replaced at random."""

    def __init__(self, rng: Rng, make: Callable[[], T], size: int, renewal: float) -> None:
        self._rng, self._make, self._size, self._renewal = rng, make, size, renewal
        self._items: dict[int, T] = {}

    def take(self) -> T:
        slot = int(self._rng.integers(self._size))
        if slot not in self._items or chance(self._rng, self._renewal):
            self._items[slot] = self._make()
        return self._items[slot]


class Stock:
    """The materials that pages and scenes are made from."""

    def __init__(self, rng: Rng, ocr_b_share: float = 0.8, well_printed: bool = False) -> None:
        """A well printed page has dark ink on a light pattern, so that only the photo is at fault."""
        self._rng, self.well_printed = rng, well_printed
        self.typefaces = Pool(rng, lambda: Typeface(rng, ocr_b_share), 8, 0.15)
        self.phrases = Pool(rng, self._phrase, 300, 0.003)
        self.security_prints = Pool(rng, self._security_print, 40, 0.01)
        self.clutter = Pool(rng, self._clutter, 60, 0.02)
        self.wordless = Pool(rng, lambda: self._surface(first_kind=4), 30, 0.01)

    def phrase(self, height: float) -> Array:
        mask = self.phrases.take()
        return resize(mask, mask.shape[1] * height / mask.shape[0], height)

    def _phrase(self) -> Array:
        rng = self._rng
        name = pick(rng, pick(rng, [PROPORTIONAL] * 6 + [MONOSPACED, OCR_B]))
        lower = "aaaeeeiioonnrrsstt" + LETTERS.lower()
        characters = pick(rng, [lower, lower, LETTERS, LETTERS, DIGITS + "./", LETTERS + DIGITS])
        text = " ".join(word(rng, characters, 2, 10) for _ in range(rng.integers(1, 8)))
        font = load_font(name, 24)
        image = Image.new("L", (int(font.getlength(text)) + 4, 30))
        ImageDraw.Draw(image).text((2, 22), text, font=font, fill=255, anchor="ls")
        return np.asarray(image, np.float32) / 255

    def _prose(self, height: float, leading: float) -> Array:
        rng = self._rng
        page = np.zeros((SIDE, SIDE), np.float32)
        gap = pick(rng, [0.3, 0.3, 4.0])
        for y in np.arange(0, SIDE, height * leading):
            x = -rng.uniform(0, 40)
            while x < SIDE and not chance(rng, 0.04):
                mask = self.phrase(height)
                paint(page, mask, x, y, 1)
                x += mask.shape[1] + gap * height
        return page

    def _waves(self, period: float) -> Array:
        rng = self._rng
        shape = (SIDE, SIDE)
        across = ramp(rng, shape)
        if chance(rng, 0.3):
            across = np.hypot(across, ramp(rng, shape))
        wobble = np.sin(ramp(rng, shape) / log_uniform(rng, 3, 40)) * rng.uniform(0, 12)
        drift = smooth_noise(rng, shape, 120) * rng.uniform(0, 20)
        wave = np.sin((across + wobble + drift) * (2 * np.pi / period))
        return np.clip((wave - rng.uniform(0, 0.8)) * 4, 0, 1).astype(np.float32)

    def _security_print(self) -> Array:
        """Ink coverage of guilloche, microprint, a halftone screen or an emblem."""
        rng = self._rng
        kind = rng.integers(6)
        if kind == 0:
            return self._prose(log_uniform(rng, 7, 40), 0.9)
        if kind == 1:
            return np.clip(smooth_noise(rng, (SIDE, SIDE), log_uniform(rng, 2, 60)) * 3, 0, 1)
        period = log_uniform(rng, 3.5, 30)
        first, second = self._waves(period), self._waves(period)
        pattern = [first, first * second, np.maximum(first, second), first][kind - 2]
        if chance(rng, 0.4):
            pattern = pattern * np.clip(smooth_noise(rng, (SIDE, SIDE), 90) * 4 + 1, 0, 1)
        return pattern

    def _keys(self) -> Array:
        rng = self._rng
        step = int(log_uniform(rng, 6, 60))
        keys = np.zeros((SIDE, SIDE), np.float32)
        for y in range(0, SIDE, step):
            keys[y : y + 1 + step // 8] = 1
            for x in range(int(rng.integers(2)) * step // 2, SIDE, step):
                keys[y : y + step, x : x + 1 + step // 8] = 1
                if step > 14:
                    paint(keys, self.phrase(step / 2)[:, : step // 3], x + step / 3, y + step / 4, 1)
        return keys

    def _barcode(self) -> Array:
        rng = self._rng
        bars = rng.random((pick(rng, [1, 40, 120, 200]), 200)) < 0.5
        return cv2.resize(bars.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)

    def _surface(self, first_kind: int = 0) -> Array:
        """The kinds below 4 carry text."""
        rng = self._rng
        kind = rng.integers(first_kind, 9)
        if kind < 3:
            ink = self._prose(log_uniform(rng, 5, 24), rng.uniform(0.85, 2))
        elif kind < 7:
            ink = [self._keys, self._barcode, self._security_print, self._security_print][kind - 3]()
        else:
            grains = [smooth_noise(rng, (SIDE, SIDE), g) * rng.uniform(0, 0.25) for g in (1.5, 5, 20, 90)]
            ink = resize(sum(grains, np.float32(0.5))[:, : pick(rng, [30, SIDE])], SIDE, SIDE)
        light, dark = rng.uniform(0.3, 1), rng.uniform(0, 0.4)
        if chance(rng, 0.2):
            light, dark = dark, light
        return np.clip(light + (dark - light) * ink, 0, 1).astype(np.float32)

    def _clutter(self) -> Array:
        """Brightness of a desk with a few things on it."""
        rng = self._rng
        scene = self._surface()
        for _ in range(rng.integers(3)):
            mask = np.zeros((SIDE, SIDE), np.uint8)
            box = (rng.uniform(0, SIDE, 2).tolist(), rng.uniform(20, SIDE, 2).tolist(), rng.uniform(0, 90))
            cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), 1)
            scene = np.where(mask, self._surface(), scene)
        return scene
