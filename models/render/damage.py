"""What light, lenses, copiers, screens and compression do to a picture.

Each step takes brightness from 0 to 1, the character pitch in pixels, and a severity: up to 1 a person
can usually still read the zone, and above it often cannot.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from .raster import Array, Rng, blur, chance, log_uniform, pick, ramp, smooth_noise

Step = Callable[[Rng, Array, float, float], Array]


def to_bytes(image: Array) -> Array:
    return cv2.convertScaleAbs(np.maximum(image, 0), alpha=255)


def shadow(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    edge = ramp(rng, image.shape) / pitch
    if chance(rng, 0.4):
        period = log_uniform(rng, 0.7, 5)
        edge = np.sin(edge / period) * period
    shade = np.clip(edge / log_uniform(rng, 0.15, 8) + 0.5, 0, 1)
    return image * (1 - shade * min(0.85, 0.7 * severity))


def glare(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    sheen = np.clip(smooth_noise(rng, image.shape, pitch * log_uniform(rng, 4, 25)), 0, 1)
    return image + sheen * min(0.9, 0.75 * severity) * (1.05 - image)


def flash(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    """A burnt-out streak down the picture."""
    columns = (np.arange(image.shape[1]) - image.shape[1] * rng.uniform(0.35, 0.65)) / pitch
    return image * 0.8 + np.exp(-np.square(columns / 3)) * (1.5 * severity)


def photocopy(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    toner = blur(image, pitch * 0.04) + smooth_noise(rng, image.shape, 1 + pitch / 16) * (0.06 * severity)
    paper = cv2.blur(image, (int(pitch * 4) | 1,) * 2)
    return np.clip((toner - paper * rng.uniform(0.68, 0.9)) * log_uniform(rng, 3, 25) + 0.5, 0.05, 1)


def screen(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    for _ in range(2):
        moire = np.sin(ramp(rng, image.shape) * (2 * np.pi / log_uniform(rng, 2.2, 3 + pitch)))
        image = image * (1 - (1 + moire) * (0.11 * severity))
    return image


def defocus(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    if chance(rng, 0.6):
        return blur(image, pitch * 0.16 * severity)
    radius = pitch * 0.26 * severity
    axis = np.arange(-int(radius) - 1, int(radius) + 2)
    disc = np.clip(radius + 0.5 - np.hypot(axis[None, :], axis[:, None]), 0, 1)
    return cv2.filter2D(image, -1, (disc / disc.sum()).astype(np.float32))


def shake(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    reach, angle = pitch * 0.24 * severity, rng.uniform(0, np.pi)
    axis = np.arange(-int(reach) - 1, int(reach) + 2)
    along = axis[None, :] * np.cos(angle) + axis[:, None] * np.sin(angle)
    across = axis[None, :] * np.sin(angle) - axis[:, None] * np.cos(angle)
    trail = np.clip(1 - np.abs(across), 0, 1) * np.clip(reach + 0.5 - np.abs(along), 0, 1)
    return cv2.filter2D(image, -1, (trail / trail.sum()).astype(np.float32))


def dark(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    gain = 0.13**severity
    return image * gain + smooth_noise(rng, image.shape, rng.uniform(1, 2)) * (gain * 0.05 * severity)


def noise(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    level = float(image.mean()) * 0.1 * severity * min(1.0, pitch / 12)
    return image + smooth_noise(rng, image.shape, log_uniform(rng, 1, 2.5)) * level


def denoise(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    """A phone's smoothing, which takes faint strokes for noise."""
    return cv2.bilateralFilter(image, 3 if pitch < 9 else 5, float(image.std()) * severity, 2)


def rescale(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    """A picture that was shrunk carelessly, and enlarged again."""
    zoom = 1 / (1.05 + severity * min(1.2, pitch / 14))
    filters = [cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_CUBIC]
    size = (max(1, round(image.shape[1] * zoom)), max(1, round(image.shape[0] * zoom)))
    small = cv2.resize(image, size, interpolation=pick(rng, filters))
    return cv2.resize(small, image.shape[::-1], interpolation=pick(rng, filters))


def sharpen(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    return image + (image - blur(image, rng.uniform(0.7, 2))) * (1.6 * severity)


def jpeg(rng: Rng, image: Array, pitch: float, severity: float) -> Array:
    quality = int(np.clip(95 * (1.3 / pitch) ** (severity * 0.85), 5, 95))
    encoded = cv2.imencode(".jpg", to_bytes(image), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE) * np.float32(1 / 255)


# In the order in which they happen, each with the share of photos that it touches.
STEPS: list[tuple[Step, float]] = [
    (photocopy, 0.07),
    (screen, 0.07),
    (shadow, 0.3),
    (glare, 0.2),
    (defocus, 0.55),
    (shake, 0.17),
    (dark, 0.15),
    (noise, 0.5),
    (denoise, 0.12),
    (rescale, 0.1),
    (sharpen, 0.3),
    (jpeg, 0.7),
]


def random_mix(rng: Rng, worst: float) -> list[tuple[Step, float]]:
    """Some of the steps, each with a severity of at most `worst`."""
    return [(step, rng.uniform(0.1, 1) * worst) for step, share in STEPS if chance(rng, share)]


def spoil(rng: Rng, image: Array, pitch: float, steps: Sequence[tuple[Step, float]]) -> Array:
    """Applies a random tone curve and the steps, and gives bytes."""
    image = np.power(np.maximum(image, 0), np.float32(log_uniform(rng, 0.65, 1.5)))
    for step, severity in steps:
        image = step(rng, image, pitch, severity).astype(np.float32, copy=False)
    return to_bytes(image)
