"""Ink that is laid over a page's text, as coverage from 0 to 255."""

from collections.abc import Sequence

import cv2
import numpy as np

from .raster import Array, Rng, chance
from .textures import PHRASE_CAP, Stock


def stamped_words(rng: Rng, stock: Stock, shape: Sequence[int], centre: Sequence[int], cap: float) -> Array:
    """Large lettering, solid or in outline, such as "SPECIMEN" or a country's name."""
    words = (stock.phrases.take() * 255).astype(np.uint8)
    middle = (words.shape[1] / 2, words.shape[0] / 2)
    turn = cv2.getRotationMatrix2D(middle, rng.uniform(-45, 45) * chance(rng, 0.75), cap / PHRASE_CAP)
    turn[:, 2] += np.subtract(centre, middle)
    marks = cv2.warpAffine(words, turn, (shape[1], shape[0]))
    if chance(rng, 0.5):
        return marks
    solid = cv2.threshold(marks, 127, 255, cv2.THRESH_BINARY)[1]
    return cv2.morphologyEx(solid, cv2.MORPH_GRADIENT, np.ones((rng.integers(2, 4),) * 2, np.uint8))


def emblem(rng: Rng, shape: Sequence[int], centre: Sequence[int], cap: float) -> Array:
    """Fine outlines, one inside another, as a seal or a hologram has."""
    marks = np.zeros(shape, np.uint8)
    angles = np.linspace(0, 2 * np.pi, rng.integers(4, 16))[:-1] + rng.uniform(0, 2 * np.pi)
    rays = np.stack([np.cos(angles), np.sin(angles)], 1) * rng.uniform(0.6, 1, (len(angles), 1))
    radii = cap * (rng.uniform(1, 4) + np.arange(rng.integers(2, 7)) * rng.uniform(0.2, 0.6))
    outlines = [(centre + rays * radius).astype(np.int32) for radius in radii]
    return cv2.polylines(marks, outlines, True, 255, max(1, round(cap * rng.uniform(0.03, 0.1))), cv2.LINE_AA)
