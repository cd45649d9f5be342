"""A flat document page. Lengths are in character pitches (2.54 mm) unless they say pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from .marks import emblem, stamped_words
from .raster import Array, Rng, blur, chance, log_uniform, paint, pick, random_view, resize, smooth_noise
from .textures import Stock
from .typeface import PITCH, SPRITE


@dataclass
class Page:
    image: Array  # brightness, 0 to 1
    pitch: float  # in pixels
    lines: list[str]
    first_centres: Array  # of each line's first character, in pixels
    cap_height: float  # in pixels
    hidden: list[Array]  # for each character, the share of it that is covered

    def centres(self, line: int, columns: Array) -> Array:
        return self.first_centres[line] + np.outer(columns, (self.pitch, 0))


def paper(rng: Rng, stock: Stock, shape: tuple[int, int], pitch: float) -> Array:
    sheet = np.full(shape, rng.uniform(0.62, 1), np.float32)
    for _ in range(pick(rng, [0, 1, 1, 2])):
        zoom = pitch / 16 * log_uniform(rng, 0.7, 2)
        depth = log_uniform(rng, 0.03, 0.15 if stock.well_printed else 0.42)
        sheet *= 1 - np.float32(depth) * random_view(rng, stock.security_prints.take(), shape, zoom)
    return sheet


def _printed_fields(rng: Rng, stock: Stock, image: Array, pitch: float, bottom: float) -> None:
    """A portrait and labelled values, down to `bottom` pixels."""
    fields = image[: max(1, round(bottom))]
    if chance(rng, 0.5):
        fields *= 1 - np.float32(rng.uniform(0, 0.5)) * random_view(
            rng, stock.security_prints.take(), fields.shape, pitch / 16
        )
    left = pitch * rng.uniform(1, 3)
    if chance(rng, 0.7):
        shape = (round(pitch * 16), round(pitch * 12))
        portrait = np.clip(0.5 + 0.3 * smooth_noise(rng, shape, pitch * 3), 0, 1)
        paint(fields, portrait, left, bottom - shape[0] - pitch * rng.uniform(0, 3), 0.1)
        left += pitch * 13
    y = bottom
    while y > 0:
        height = pitch * rng.uniform(0.6, 1.7)
        y -= height * rng.uniform(1, 1.7)
        x = left
        while x < image.shape[1] and chance(rng, 0.8):
            mask = stock.phrase(height)
            paint(fields, mask, x, y, rng.uniform(0, 0.4))
            x += mask.shape[1] + pitch * rng.uniform(1, 9)


def _overprint(rng: Rng, stock: Stock, page: Page) -> None:
    """Stamps, emblems, pen strokes, highlighter and frames: they lie over the zone but leave it legible."""
    image, pitch = page.image, page.pitch
    (left, top), bottom = page.first_centres[0], page.first_centres[-1][1]
    right = left + pitch * len(page.lines[-1])
    marks = np.zeros(image.shape, np.uint8)
    corner = (int(left - pitch * rng.uniform(0.6, 2)), int(top - pitch * rng.uniform(0.7, 2)))
    opposite = (int(right + pitch * rng.uniform(-0.4, 1)), int(bottom + pitch * rng.uniform(0.7, 2)))
    thickness = max(1, round(pitch * rng.uniform(0.04, 0.16)))
    centre = (int(rng.uniform(left, right)), int(rng.uniform(top - 2 * pitch, bottom + 2 * pitch)))
    kind = rng.integers(7)
    if kind < 2:
        cv2.rectangle(marks, corner, opposite, 255, -1 if kind else thickness * 2)
    elif kind == 2:
        for _ in range(rng.integers(1, 5)):
            axes = (int(pitch * rng.uniform(1, 12)), int(pitch * rng.uniform(1, 6)))
            cv2.ellipse(marks, centre, axes, rng.uniform(0, 180), 0, 300, 255, thickness, cv2.LINE_AA)
    elif kind == 3:
        marks = emblem(rng, image.shape, centre, pitch)
    else:
        marks = stamped_words(rng, stock, image.shape, centre, pitch * rng.uniform(1.3, 5))
    image *= 1 - marks * np.float32(rng.uniform(0.15, 0.6) / 255)


def cover(rng: Rng, page: Page) -> None:
    """Hides some characters under a finger, a sticker or a patch of glare."""
    line = int(rng.integers(len(page.lines)))
    centre = page.centres(line, rng.uniform(-1, len(page.lines[line]), 1))[0]
    centre[1] += page.pitch * rng.normal(0, 0.5)
    size = (page.pitch * log_uniform(rng, 0.9, 12), page.pitch * log_uniform(rng, 1, 5))
    box = (centre.tolist(), size, pick(rng, [0, rng.uniform(0, 180)]))
    shape = np.zeros(page.image.shape, np.uint8)
    is_glare = chance(rng, 0.5)
    if is_glare or chance(rng, 0.5):
        cv2.ellipse(shape, box, 255, -1)
    else:
        cv2.fillConvexPoly(shape, cv2.boxPoints(box).astype(np.int32), 255)
    softness = 1 + int(page.pitch * (rng.uniform(0.5, 2.5) if is_glare else rng.uniform(0, 0.2)))
    mask = cv2.blur(shape, (softness, softness)) * np.float32(1 / 255)
    usual = float(np.median(page.image[::8, ::8]))
    paint(page.image, mask, 0, 0, rng.uniform(1, 1.25) if is_glare else pick(rng, [usual, rng.random()]))
    np.minimum(page.image, 1, out=page.image)
    opaque = (mask > 0.9).astype(np.float32)
    hidden = cv2.blur(opaque, (max(1, round(page.pitch * 0.7)), max(1, round(page.cap_height))))
    for index, text in enumerate(page.lines):
        x, y = page.centres(index, np.arange(len(text))).round().astype(int).T
        page.hidden[index] = np.maximum(page.hidden[index], hidden[y, x])


def draw_page(rng: Rng, stock: Stock, lines: list[str], pitch: int, height_above: float) -> Page:
    """A page with `height_above` pitches of printed fields over its zone."""
    usual = chance(rng, 0.7)
    cap_height = pitch * (rng.normal(0.99, 0.05) if usual else rng.uniform(0.8, 1.45))
    spacing = (1.67 if len(lines) == 3 else 2.4) * rng.normal(1, 0.06) if usual else rng.uniform(1.35, 3)
    spacing = max(spacing * pitch, cap_height * 1.3)
    left, right, below = (round(pitch * rng.uniform(0.2, 3.2)) for _ in range(3))
    top = round((height_above + 1) * pitch)
    height = round(top + spacing * (len(lines) - 1) + cap_height * 0.7 + below)
    image = paper(rng, stock, (height, left + pitch * max(map(len, lines)) + right), pitch)
    _printed_fields(rng, stock, image, pitch, top - cap_height * rng.uniform(0.8, 3))

    typeface, tone = (
        stock.typefaces.take(),
        rng.uniform(0, 0.2 if stock.well_printed or chance(rng, 0.8) else 0.42),
    )
    wear = rng.uniform(0, 0.4) * chance(rng, 0.3) * (not stock.well_printed)
    ghost = rng.normal(0, 0.6 * pitch, 2) if chance(rng, 0.05) else None
    centres = []
    for index, text in enumerate(lines):
        ink = resize(typeface.draw_line(text), pitch * (len(text) + 2), cap_height * SPRITE / PITCH)
        if wear:
            ink *= np.clip(1 - np.float32(wear) * (0.5 + smooth_noise(rng, ink.shape, 1 + pitch / 10)), 0, 1)
        y = round(top + spacing * index - ink.shape[0] / 2)
        if ghost is not None:
            paint(image, blur(ink, pitch / 16) * np.float32(0.2), left - pitch + ghost[0], y + ghost[1], tone)
        paint(image, ink, left - pitch, y, tone)
        centres.append((left + (pitch - 1) / 2, y + (ink.shape[0] - 1) / 2))
    page = Page(image, pitch, lines, np.array(centres), cap_height, [np.zeros(len(text)) for text in lines])
    if not stock.well_printed and chance(rng, 0.3):
        _overprint(rng, stock, page)
    return page
