"""Array types, random draws and the few drawing steps that every stage shares."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

Array: TypeAlias = np.ndarray
Rng: TypeAlias = np.random.Generator
T = TypeVar("T")


def chance(rng: Rng, probability: float) -> bool:
    return bool(rng.random() < probability)


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def resize(image: Array, width: float, height: float) -> Array:
    size = (max(1, round(width)), max(1, round(height)))
    shrinks = size[0] < image.shape[1] and size[1] < image.shape[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma > 0.25 else image


def smooth_noise(rng: Rng, shape: Sequence[int], grain: float) -> Array:
    """Noise of about unit deviation whose features are `grain` pixels wide."""
    coarse = rng.standard_normal((int(shape[0] / grain) + 2, int(shape[1] / grain) + 2), dtype=np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def ramp(rng: Rng, shape: Sequence[int]) -> Array:
    """Signed distance in pixels from a random straight line."""
    angle = rng.uniform(0, 2 * np.pi)
    x = (np.arange(shape[1]) - rng.uniform(0, shape[1])) * np.cos(angle)
    y = (np.arange(shape[0]) - rng.uniform(0, shape[0])) * np.sin(angle)
    return x.astype(np.float32)[None, :] + y.astype(np.float32)[:, None]


def paint(canvas: Array, mask: Array, x: float, y: float, tone: float) -> None:
    """Blends `tone` into the canvas through a mask whose top left corner is at (x, y)."""
    left, top = round(x), round(y)
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + mask.shape[1], canvas.shape[1]), min(top + mask.shape[0], canvas.shape[0])
    if x0 < x1 and y0 < y1:
        region = canvas[y0:y1, x0:x1]
        region += mask[y0 - top : y1 - top, x0 - left : x1 - left] * (np.float32(tone) - region)


def random_view(rng: Rng, texture: Array, shape: Sequence[int], zoom: float) -> Array:
    """A turned and magnified window on a texture, mirrored at its edges."""
    centre = (rng.uniform(0, texture.shape[1]), rng.uniform(0, texture.shape[0]))
    matrix = cv2.getRotationMatrix2D(centre, rng.uniform(0, 360) if chance(rng, 0.6) else 0, zoom)
    matrix[:, 2] += (shape[1] / 2 - centre[0], shape[0] / 2 - centre[1])
    return cv2.warpAffine(texture, matrix, (shape[1], shape[0]), borderMode=cv2.BORDER_REFLECT)
