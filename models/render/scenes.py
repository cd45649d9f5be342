"""Whole photos under named conditions, with their truth: the fixtures and the calibration set."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from . import damage
from .camera import lay_page, random_pose, zone_outline
from .page import Page, cover, draw_page
from .raster import Array, Rng, chance, pick, random_view
from .textures import Stock
from .zone_text import DIGITS

SIDES = ("left", "right", "top", "bottom")


@dataclass
class Shot:
    """How a page is photographed. Angles are in radians."""

    pitch: float = 12
    angle: float = 0
    tilt: float = 0
    curl: float = 0
    mirrored: bool = False
    frame: tuple[int, int] | None = None  # width and height; by default a margin round the page
    margin: float = 3  # in pitches
    cut: str | None = None  # the side of the zone that the frame cuts
    cut_after: int | None = None  # how many characters a cut on the right leaves
    desk: bool = True  # clutter behind the page, or a scanner's white lid
    spread: bool = False  # the facing page shows too
    hand: bool = False
    covered: bool = False
    whited_after: int | None = None  # a white slip hides the lines after this many characters
    spoilers: Sequence[tuple[damage.Step, float]] = ()


def forge_check_digit(rng: Rng, lines: list[str], layout: str) -> list[str]:
    """Changes one check digit, or one digit of the birth date under a check."""
    places = {
        "TD1": [(0, 14), (1, 6), (1, 14), (1, 29), (1, 1)],
        "FR-ID": [(1, 12), (1, 33), (1, 35), (1, 28)],
        "FR-DL": [(0, 14), (0, 29)],
        "NL-DL": [(0, 29)],
    }
    line, column = pick(rng, places.get(layout, [(1, 9), (1, 19), (1, 27), (1, 14)]))
    text = lines[line]
    forged = text[:column] + pick(rng, DIGITS.replace(text[column], "")) + text[column + 1 :]
    return [*lines[:line], forged, *lines[line + 1 :]]


def _cut_frame(rng: Rng, page: Page, side: str, cut_after: int | None) -> Array:
    """The corners, on the page, of a frame that loses part of the zone."""
    height, width = page.image.shape
    left, right, top, bottom = 0.0, float(width), 0.0, float(height)
    between_lines = page.first_centres[:2, 1].mean() if side == "top" else page.first_centres[-2:, 1].mean()
    lost = page.pitch * rng.uniform(2, 11)
    if side == "left":
        left = page.first_centres[0, 0] + lost
    elif cut_after:
        right = page.centres(-1, np.array([cut_after - 0.5]))[0, 0]
    elif side == "right":
        right = page.centres(-1, np.array([len(page.lines[-1]) - 1]))[0, 0] - lost
    elif side == "top":
        top = between_lines + page.pitch * rng.uniform(-0.7, 0.2)
    else:
        bottom = between_lines + page.pitch * rng.uniform(-0.2, 0.7)
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def _hold(rng: Rng, photo: Array, grip: Array, pitch: float) -> None:
    """Fingers over the edge of the page, clear of the zone."""
    for finger in range(3):
        centre = (grip + pitch * np.array([rng.normal(0, 0.5), 4.2 * (finger - 1)])).tolist()
        cv2.ellipse(photo, (centre, (pitch * 16, pitch * 4.5), rng.normal(0, 8)), rng.uniform(0.3, 0.7), -1)


def photograph(rng: Rng, stock: Stock, lines: list[str], shot: Shot) -> tuple[Array, bool]:
    """Gives the photo as bytes, and whether any character of the zone is hidden in it."""
    above = (0.7 if len(lines) == 2 else 0.45) * len(lines[-1]) * (2 if shot.spread else 1) - 4
    page = draw_page(rng, stock, lines, int(np.clip(shot.pitch * 1.6, 12, 48)), above)
    if shot.covered:
        cover(rng, page)
    if shot.whited_after:
        page.image[:, round(page.centres(0, np.array([shot.whited_after - 0.5]))[0, 0]) :] = 1
    pose = random_pose(rng, page, shot.pitch, shot.angle, shot.tilt, shot.curl)
    if shot.mirrored:
        pose.homography = np.diag([-1, 1, 1]) @ pose.homography
    height, width = page.image.shape
    if shot.cut:
        outline, margin = pose.project(_cut_frame(rng, page, shot.cut, shot.cut_after)), 0.0
    else:
        corners = np.array([[0.0, 0], [width, 0], [width, height], [0, height]])
        outline, margin = (
            np.vstack([pose.project(corners), zone_outline(page, pose)]),
            shot.margin * shot.pitch,
        )
    extent = np.ptp(outline, axis=0) + 2 * margin
    size = np.maximum(extent, shot.frame or 0).astype(int)
    pose.shift(margin - outline.min(0) + np.maximum(size - extent, 0) * rng.random(2))

    photo = _backdrop(rng, stock, (size[1], size[0]), shot)
    photo = lay_page(rng, photo, page, pose, shot.pitch)
    if shot.hand:
        _hold(rng, photo, pose.project(np.array([[width, 0.0]]))[0], shot.pitch)
    hides_text = any(hidden.max() > 0.45 for hidden in page.hidden)
    return damage.spoil(rng, photo, shot.pitch, shot.spoilers), hides_text


def _backdrop(rng: Rng, stock: Stock, shape: tuple[int, int], shot: Shot) -> Array:
    if shot.desk:
        return random_view(rng, stock.clutter.take(), shape, shot.pitch / 7)
    return np.full(shape, 0.98, np.float32)


def empty_desk(rng: Rng, stock: Stock) -> Array:
    return damage.to_bytes(_backdrop(rng, stock, (600, 800), Shot(pitch=rng.uniform(7, 16))))


def any_shot(rng: Rng, worst: float) -> Shot:
    """A random mix of every condition; see damage.py for the scale of `worst`."""
    return Shot(
        pitch=float(np.exp(rng.uniform(np.log(5), np.log(20)))),
        angle=rng.uniform(0, 2 * np.pi) if chance(rng, 0.5) else rng.normal(0, 0.03),
        tilt=rng.uniform(0, 0.8) * chance(rng, 0.5),
        curl=rng.uniform(-0.8, 0.8) * chance(rng, 0.2),
        mirrored=chance(rng, 0.05),
        covered=chance(rng, 0.2),
        spoilers=damage.random_mix(rng, worst),
    )
