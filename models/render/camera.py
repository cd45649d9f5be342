"""Where a page lands in a photo: turned, tilted and curled."""

from dataclasses import dataclass

import cv2
import numpy as np

from .page import Page
from .raster import Array, Rng, blur, chance


@dataclass
class Pose:
    homography: Array
    curl: Array  # for each pixel column of the page, how far it moves in x and y before the homography

    def project(self, points: Array) -> Array:
        columns = np.arange(len(self.curl))
        moved = points + np.stack([np.interp(points[:, 0], columns, c) for c in self.curl.T], axis=1)
        return cv2.perspectiveTransform(moved[None], self.homography)[0]

    def shift(self, offset: Array) -> None:
        self.homography = np.array([[1, 0, offset[0]], [0, 1, offset[1]], [0, 0, 1]]) @ self.homography


def random_pose(rng: Rng, page: Page, pitch: float, angle: float, tilt: float, curl: float) -> Pose:
    """Puts the zone's middle at the origin, `pitch` pixels to a character.

    `angle` and `tilt` are in radians; `curl` is how far the lines bow, in characters.
    """
    width = page.image.shape[1]
    along = np.linspace(0, 1, width)
    bow = np.sin(along * np.pi * rng.uniform(0.6, 1.6) + rng.uniform(0, 6.3))
    if chance(rng, 0.3):
        bow = 2 * pow(along if chance(rng, 0.5) else 1 - along, 4)
    bend = np.outer(bow, (rng.uniform(-0.5, 0.5), 1)) * curl * page.pitch

    axis = rng.uniform(0, 2 * np.pi)
    lean = cv2.Rodrigues(np.array([np.cos(axis), np.sin(axis), 0]) * tilt)[0]
    distance = width * rng.uniform(1, 3)
    view = np.array([[*lean[0, :2], 0], [*lean[1, :2], 0], [*(lean[2, :2] / distance), 1]])
    scale = pitch / page.pitch / np.hypot(*lean[:2, 0])
    cos, sin = np.cos(angle) * scale, np.sin(angle) * scale
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    centre = np.array([[1, 0, -width / 2], [0, 1, -page.first_centres[:, 1].mean()], [0, 0, 1]])
    return Pose(turn @ view @ centre, bend)


def zone_outline(page: Page, pose: Pose, margin: float = 0.5) -> Array:
    """A polygon in the photo, `margin` pitches outside the centres of the outer characters."""
    columns = np.linspace(-margin, len(page.lines[-1]) - 1 + margin, 8)
    rise = (0, margin * page.pitch)
    return pose.project(np.vstack([page.centres(0, columns) - rise, page.centres(-1, columns[::-1]) + rise]))


def lay_page(rng: Rng, background: Array, page: Page, pose: Pose, pitch: float) -> Array:
    image = page.image
    height, width = image.shape
    if pose.curl.any():
        columns = np.arange(width, dtype=np.float32)
        source_x = np.interp(columns, columns + pose.curl[:, 0], columns).astype(np.float32)
        drop = np.interp(source_x, columns, pose.curl[:, 1]).astype(np.float32)
        # The bowed page needs room above and below; negative brightness marks where it is not.
        room = int(np.abs(drop).max()) + 1
        source_y = np.arange(-room, height + room, dtype=np.float32)[:, None] - drop[None, :]
        image = cv2.remap(image, np.broadcast_to(source_x, source_y.shape).copy(), source_y, cv2.INTER_LINEAR)
        image = blur(image, page.pitch / pitch * rng.uniform(0.2, 0.5))
        image[(source_y < 0) | (source_y > height - 1)] = -1
        homography = pose.homography @ np.array([[1, 0, 0], [0, 1, -room], [0, 0, 1]])
    else:
        image, homography = blur(image, page.pitch / pitch * rng.uniform(0.2, 0.5)), pose.homography
    seen = cv2.warpPerspective(image, homography, background.shape[::-1], borderValue=-1)
    return np.where(seen < 0, background, seen)
