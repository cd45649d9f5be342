"""Training samples for the zone's networks, cut from rendered photos the way ocr/ cuts real ones."""

import cv2
import numpy as np

from .render.camera import Pose, lay_page, random_pose, zone_outline
from .render.damage import random_mix, spoil
from .render.page import Page, cover, draw_page
from .render.raster import Array, Rng, chance, log_uniform, pick, random_view
from .render.textures import Stock
from .render.typeface import ALPHABET
from .render.zone_text import LAYOUTS, formless_line, valid_zone

Sample = tuple[Array, Array]  # a batch of network inputs, and their targets

INPUT_SCALE = 25  # inputs travel as int8, in 25ths
BLANK, OTHER = len(ALPHABET), len(ALPHABET) + 1
CELL_WIDTH, CELL_HEIGHT, STRIP_CELLS = 16, 24, 24
FINDER_SIDE, FINDER_STRIDE = 192, 8
SPOTTER_PITCH, SPOTTER_STRIDE, SPOTTER_SHAPE = 8, 4, (72, 160)


def level_contrast(image: Array, window: tuple[int, int]) -> Array:
    """The twin of level_contrast in ocr/net/contrast.cpp."""
    pixels = image.astype(np.float32)
    detail = pixels - cv2.blur(pixels, window, borderType=cv2.BORDER_REPLICATE)
    spread = cv2.blur(np.abs(detail), window, borderType=cv2.BORDER_REPLICATE)
    return np.rint(np.clip(detail / (spread + 1.5), -5, 5) * INPUT_SCALE).astype(np.int8)


def _any_zone(rng: Rng, formless_share: float) -> list[str]:
    lines = valid_zone(rng, pick(rng, [*LAYOUTS, "TD3", "TD3", "TD3", "TD1", "TD1"]))
    return [formless_line(rng, len(line)) for line in lines] if chance(rng, formless_share) else lines


def _any_pose(rng: Rng, page: Page, pitch: float, angle: float) -> Pose:
    tilt = rng.uniform(0, 0.95) * chance(rng, 0.5)
    return random_pose(rng, page, pitch, angle, tilt, rng.uniform(-1, 1) * chance(rng, 0.25))


def _background(rng: Rng, stock: Stock, shape: tuple[int, int], zoom: float) -> Array:
    if chance(rng, 0.25):
        return np.full(shape, pick(rng, [1.0, rng.random()]), np.float32)
    return random_view(rng, stock.clutter.take(), shape, zoom)


def _close_up(
    rng: Rng, stock: Stock, lines: list[str], pitch: float, room: float
) -> tuple[Array, Page, Pose]:
    """A photo of a zone and `room` pitches around it. Some frames are tight, and some cut the zone."""
    page = draw_page(rng, stock, lines, int(np.clip(pitch * 1.7, 12, 26)), room)
    while chance(rng, 0.5):
        cover(rng, page)
    pose = _any_pose(rng, page, pitch, rng.normal(0, 0.06) * chance(rng, 0.7))
    outline = zone_outline(page, pose)
    margins = np.full(4, room * pitch)
    if chance(rng, 0.25):
        reach = np.array([8, 1.2, 8, 1.2]) * (len(lines) > 1)
        margins = np.where(rng.random(4) < 0.5, margins, pitch * rng.uniform(-reach / 2, 0.8))
    corner = outline.min(0) - margins[:2]
    width, height = np.maximum(outline.max(0) + margins[2:] - corner, 8).astype(int)
    pose.shift(-corner)
    photo = lay_page(rng, _background(rng, stock, (height, width), pitch / 6), page, pose, pitch)
    damage = random_mix(rng, pick(rng, [0.2, 0.4, 0.6, 0.8, 1, 1, 1.2, 1.6]))
    return spoil(rng, photo, pitch, damage), page, pose


def _glyph_frames(page: Page, pose: Pose, line: int, columns: Array) -> tuple[Array, Array, Array]:
    """For each column: its centre, the step to the next column, and the step from its top to its foot."""
    centres = page.centres(line, columns)
    half_steps = np.array([[0, 0], [page.pitch, 0], [-page.pitch, 0], [0, page.cap_height]]) / 2
    middle, after, before, foot = np.split(pose.project(np.vstack([centres + s for s in half_steps])), 4)
    return middle, after - before, 2 * (foot - middle)


def _outside(centres: Array, along: Array, down: Array, shape: tuple[int, ...]) -> Array:
    reach = 0.2 * np.abs(along) + 0.3 * np.abs(down)
    return ((centres - reach < -0.5) | (centres + reach > np.array(shape[::-1]) - 0.5)).any(1)


def reader_sample(rng: Rng, stock: Stock) -> Sample:
    """The first and last STRIP_CELLS cells of each line, and the class of each cell."""
    lines = _any_zone(rng, 1)
    photo, page, pose = _close_up(rng, stock, lines, log_uniform(rng, 4.3, 24), 2.5)
    strips, labels = [], []
    for line, text in enumerate(lines):
        before, after = rng.integers(1, 4, 2)
        columns = np.arange(-before, max(len(text) + after, STRIP_CELLS - before))
        classes = np.full(len(columns), BLANK)
        printed = [ALPHABET.find(c) if c in ALPHABET else BLANK if c == " " else OTHER for c in text]
        classes[before : before + len(text)] = np.where(page.hidden[line] > 0.45, OTHER, printed)
        classes[_outside(*_glyph_frames(page, pose, line, columns), photo.shape)] = OTHER
        strip = _cut_strip(rng, photo, page, pose, line, columns)
        for first in {0, len(columns) - STRIP_CELLS}:
            strips.append(strip[:, first * CELL_WIDTH : (first + STRIP_CELLS) * CELL_WIDTH])
            labels.append(classes[first : first + STRIP_CELLS])
    return np.stack(strips), np.stack(labels)


def _cut_strip(rng: Rng, photo: Array, page: Page, pose: Pose, line: int, columns: Array) -> Array:
    """Samples a line along its true grid, with the small errors that a fitted grid has."""
    across = columns[0] + (np.arange(len(columns) * CELL_WIDTH) + 0.5) / CELL_WIDTH - 0.5
    sloppiness = pick(rng, [0.5, 1, 1, 2])
    knots = np.linspace(across[0], across[-1], pick(rng, [2, 5, 12]))

    def wander(deviation: float) -> Array:
        return np.interp(across, knots, rng.normal(0, deviation * sloppiness, len(knots)))[:, None]

    centres, along, down = _glyph_frames(page, pose, line, across)
    centres = (centres + along * wander(0.045) + down * wander(0.04)).astype(np.float32)
    down = (down * (1 + wander(0.035)) + along * wander(0.035)).astype(np.float32)
    rows = ((np.arange(CELL_HEIGHT, dtype=np.float32) + 0.5) - CELL_HEIGHT / 2) / CELL_WIDTH
    source = centres[None] + rows[:, None, None] * down[None]
    strip = cv2.remap(photo, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return level_contrast(strip, (33, 23))


def spotter_sample(rng: Rng, stock: Stock) -> Sample:
    """Roughly levelled patches, and for each output cell what ocr/zone/spot_glyphs.cpp reads from it."""
    lines, pitch = _any_zone(rng, 0.3), log_uniform(rng, 4.3, 13)
    photo, page, pose = _close_up(rng, stock, lines, pitch, 6)
    frames = [_glyph_frames(page, pose, line, np.arange(len(text))) for line, text in enumerate(lines)]
    centres, along, down = (np.vstack(part) for part in zip(*frames, strict=True))
    seen = ~_outside(centres, along, down * 0.5, photo.shape) & (np.concatenate(page.hidden) < 0.45)
    seen &= np.array([c != " " for c in "".join(lines)])
    patches, targets = [], []
    for _ in range(3):
        anchor = int(rng.integers(len(centres)))
        angle = np.arctan2(along[anchor, 1], along[anchor, 0]) + rng.normal(0, 0.07)
        zoom = SPOTTER_PITCH / np.hypot(*along[anchor]) * np.exp(np.clip(rng.normal(0, 0.15), -0.35, 0.4))
        flips = np.where(rng.random(2) < 0.5, -1, 1)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        linear = flips[:, None] * turn * zoom
        offset = np.array(SPOTTER_SHAPE[::-1]) * rng.uniform(0.25, 0.75, 2) - linear @ centres[anchor]
        matrix = np.column_stack([linear, offset])
        patch = cv2.warpAffine(photo, matrix, SPOTTER_SHAPE[::-1], borderMode=cv2.BORDER_REPLICATE)
        patches.append(level_contrast(patch, (25, 25)))
        glyphs = (centres @ linear.T + offset, along @ linear.T, down @ linear.T)
        targets.append(_spotter_target(*(part[seen] for part in glyphs)))
    return np.stack(patches), np.stack(targets)


def _spotter_target(centres: Array, along: Array, down: Array) -> Array:
    """Planes: is near a centre (-1 for no verdict), offset x and y, pitch, height, slant, two flips."""
    rows, columns = (side // SPOTTER_STRIDE for side in SPOTTER_SHAPE)
    target = np.zeros((8, rows, columns), np.float16)
    if not len(centres):
        return target
    points = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1).reshape(-1, 2) * SPOTTER_STRIDE
    x, y = (centres[:, axis].astype(np.float32) - points[:, axis, None].astype(np.float32) for axis in (0, 1))
    nearest = (x * x + y * y).argmin(1)
    offset, along, down = centres[nearest] - points, along[nearest], down[nearest]
    distance = np.hypot(*offset.T)
    near = np.where(distance < 3, 1, np.where(distance < 3.6, -1, 0))
    sizes = np.log(np.abs([along[:, 0], down[:, 1]]) / SPOTTER_PITCH)
    slant = down[:, 0] / down[:, 1]
    planes = [near, *(offset.T / SPOTTER_STRIDE), *sizes, slant, along[:, 0] < 0, down[:, 1] < 0]
    return np.array(planes, np.float16).reshape(target.shape)


def finder_sample(rng: Rng, stock: Stock) -> Sample:
    """A small scene, and planes: is in the zone (-1 for no verdict), doubled direction, pitch."""
    shape, pitch = (FINDER_SIDE, FINDER_SIDE), log_uniform(rng, 2.1, 9.5)
    photo = _background(rng, stock, shape, log_uniform(rng, 0.6, 2))
    target = np.zeros((4, FINDER_SIDE // FINDER_STRIDE, FINDER_SIDE // FINDER_STRIDE), np.float16)
    if chance(rng, 0.88):
        lines = _any_zone(rng, 0.15)
        lines = lines[:1] if chance(rng, 0.06) and len(lines[0]) > 9 else lines
        page = draw_page(rng, stock, lines, int(pitch * 1.5) + 3, rng.uniform(14, 26))
        if chance(rng, 0.15):
            cover(rng, page)
        angle = rng.uniform(0, 2 * np.pi) if chance(rng, 0.6) else rng.integers(4) * np.pi / 2
        pose = _any_pose(rng, page, pitch, angle)
        if chance(rng, 0.15):
            pose.homography = np.diag([-1, 1, 1]) @ pose.homography
        pose.shift(rng.uniform(0, FINDER_SIDE, 2) if chance(rng, 0.7) else _beside_edge(rng, pitch))
        photo = lay_page(rng, photo, page, pose, pitch)
        _mark_zone(target, page, pose, pitch)
    spoiled = spoil(rng, photo, pitch, random_mix(rng, pick(rng, [0.3, 0.6, 1, 1.2])))
    return level_contrast(spoiled, (15, 15))[None], target[None]


def _beside_edge(rng: Rng, pitch: float) -> Array:
    depth = pitch * rng.uniform(-1, 4)
    return rng.permutation([rng.uniform(0, FINDER_SIDE), pick(rng, [depth, FINDER_SIDE - depth])])


def _mark_zone(target: Array, page: Page, pose: Pose, pitch: float) -> None:
    frames = [_glyph_frames(page, pose, line, np.arange(len(text))) for line, text in enumerate(page.lines)]
    centres, along, _ = (np.vstack(part) for part in zip(*frames, strict=True))
    framed = ((centres > 0) & (centres < FINDER_SIDE - 1)).all(1)
    if not framed.any():
        return
    centres, along = centres[framed], along[framed]
    axis = np.arange(target.shape[1]) * FINDER_STRIDE
    distance = np.hypot(axis[None, :, None] - centres[:, 0], axis[:, None, None] - centres[:, 1])
    step, distance = along[distance.argmin(2)], distance.min(2)
    reach = max(6.5, 1.4 * pitch)
    angle = 2 * np.arctan2(step[..., 1], step[..., 0])
    target[0] = np.where(distance < reach, 1 if framed.sum() >= 12 else -1, -1 * (distance < reach + 3))
    target[1:] = np.cos(angle), np.sin(angle), np.log(np.hypot(step[..., 0], step[..., 1]) / 4)
