"""Training samples for the two networks that read printed fields."""

import unicodedata
from functools import cache

import cv2
import numpy as np

from .render.damage import random_mix, spoil
from .render.print_page import Run, draw_fields
from .render.raster import Array, Rng, blur, chance, log_uniform, pick
from .render.textures import Stock
from .samples import Sample, level_contrast

# Twins of those in ocr/print/letters.h. Class 0 is "between letters", and the last is any other sign.
LETTERS = "\0 abcdefghijklmnopqrstuvwxyz0123456789.,-/():'\"&°æøœßþđłə?"
MARKS = "\0\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
LOOKALIKES = dict(
    zip(
        "АВЕКМНОРСТХІаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧοıÐ’‘\u0326",
        "ABEKMHOPCTXIaeopcyxiABEZHIKMNOPTYXoiĐ''\u0327",
        strict=True,
    )
)
NO_VERDICT = -1

STRIP_CAP, STRIP_HEIGHT, STRIP_WIDTH, STRIP_STEP = 14, 24, 160, 2
STRIP_STRETCH = 16 / 14
LINER_SHAPE, LINER_STRIDE = (128, 192), 4
SMALLEST_CAP = 3.3  # pixels of the photo


@cache
def _classes(character: str) -> tuple[int, int, int]:
    """The letter, its mark, and whether it is a capital."""
    letter, *marks = (LOOKALIKES.get(c, c) for c in unicodedata.normalize("NFD", character))
    if letter.lower() not in LETTERS:
        return len(LETTERS) - 1, NO_VERDICT, NO_VERDICT
    mark = MARKS.find(marks[0]) if marks else 0
    return LETTERS.index(letter.lower()), mark, int(letter.isupper()) if letter.isalpha() else NO_VERDICT


def _photograph(
    rng: Rng, stock: Stock, shape: tuple[int, int], seen_cap: float
) -> tuple[Array, list[list[Run]], Array]:
    """Gives a photo of a page `shape` capitals large, its rows, and the matrix from page to photo."""
    cap = float(np.clip(seen_cap * 1.5, 14, 24))
    page, rows = draw_fields(rng, stock, (int(shape[0] * cap), int(shape[1] * cap)), cap)
    zoom = seen_cap / cap
    size = (round(page.shape[1] * zoom), round(page.shape[0] * zoom))
    matrix = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 1) * chance(rng, 0.6), zoom)
    matrix[:, 2] = np.array(size) / 2 - matrix[:, :2] @ page.shape[::-1] / 2
    photo = cv2.warpAffine(
        blur(page, rng.uniform(0.2, 0.5) / zoom), matrix, size, borderMode=cv2.BORDER_REPLICATE
    )
    damage = random_mix(rng, pick(rng, [0.2, 0.35, 0.5, 0.7, 0.9]))
    return spoil(rng, photo, max(4, seen_cap * 0.75), damage), rows, matrix


def _compose(outer: Array, inner: Array) -> Array:
    return outer @ np.vstack([inner, (0, 0, 1)])


def _strip_target(row: list[Run], anchor: Run, left: float, step: float, zoom: float) -> Array:
    """For each step along a strip: the class, another that is allowed too, the mark and the case."""
    target = np.zeros((4, STRIP_WIDTH // STRIP_STEP), np.int64)
    target[2:] = NO_VERDICT
    space, last_end = LETTERS.index(" "), None
    for run in row:
        edges = (run.edges - left) / step - 0.5
        if last_end is not None:
            first, last = np.clip([np.ceil(last_end), edges[0]], 0, target.shape[1]).astype(int)
            target[1, first:last] = space
            if 0 <= (wanted := round(min(last_end + 2, (last_end + edges[0]) / 2))) < target.shape[1]:
                target[:2, wanted] = space
        last_end = edges[-1]
        is_legible = run.cap * zoom >= SMALLEST_CAP and run.cap < 1.35 * anchor.cap
        for character, start, end in zip(run.text, edges.tolist(), edges[1:].tolist(), strict=False):
            if end < 0 or start > target.shape[1] - 1:
                continue
            if not is_legible or start < -1 or end > target.shape[1]:
                target[0, max(0, round(start)) : round(end) + 1] = NO_VERDICT
                continue
            letter, mark, case = _classes(character)
            middle = min(max(0, round((start + end) / 2)), target.shape[1] - 1)
            inner = slice(min(middle, round(start) + 1), max(middle + 1, round(end)))
            target[1:, inner] = ((letter,), (mark,), (case,))
            target[:2, middle] = letter
    return target


def scribe_sample(rng: Rng, stock: Stock) -> Sample:
    """Strips cut along lines, with the small errors that a found line has."""
    photo, rows, matrix = _photograph(rng, stock, (14, 36), log_uniform(rng, 5.5, 22))
    zoom = float(np.hypot(*matrix[:, 0]))
    page_height, page_width = np.array(photo.shape) / zoom
    strips, targets = (
        [np.empty((0, STRIP_HEIGHT, STRIP_WIDTH), np.int8)],
        [np.empty((0, 4, STRIP_WIDTH // STRIP_STEP), np.int64)],
    )
    for row, run in ((runs, one) for runs in rows for one in runs):
        if run.cap * zoom < SMALLEST_CAP or not run.cap * 1.5 < run.baseline < page_height - run.cap * 0.6:
            continue
        step = run.cap / STRIP_CAP * np.exp(rng.normal(0, 0.07))
        span = STRIP_WIDTH * step / STRIP_STRETCH
        start = run.edges[0] - rng.uniform(0.3, 2.5) * run.cap
        for left in np.arange(start, min(run.edges[-1] - 0.25 * span, page_width - span), span)[:2]:
            slope, lean = rng.normal(0, 0.008), rng.normal(0, 0.04)
            linear = np.array([[1 / STRIP_STRETCH, lean], [slope, 1]]) * step
            middle = (left + span / 2, run.baseline - run.cap * rng.normal(0.5, 0.055))
            to_page = np.column_stack([linear, middle - linear @ (STRIP_WIDTH - 1, STRIP_HEIGHT - 1) / 2])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            strip = cv2.warpAffine(
                photo,
                _compose(matrix, to_page),
                (STRIP_WIDTH, STRIP_HEIGHT),
                None,
                flags,
                cv2.BORDER_REPLICATE,
            )
            target = _strip_target(row, run, left, span * STRIP_STEP / STRIP_WIDTH, zoom)
            if chance(rng, 0.02):  # upside down, it is no text that we can read
                strip, target = strip[::-1, ::-1], target[:, ::-1].copy()
                target[:2][target[:2] > 1], target[2:] = len(LETTERS) - 1, NO_VERDICT
            strips.append(level_contrast(strip, (33, 23))[None])
            targets.append(target[None])
    return np.concatenate(strips), np.concatenate(targets).astype(np.int8)


def _liner_target(runs: list[Run], to_patch: Array, zoom: float) -> Array:
    """Planes: is on a line's middle (-1 for no verdict), offset x and y to it, height, doubled direction."""
    rows, columns = (side // LINER_STRIDE for side in LINER_SHAPE)
    points = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1).reshape(-1, 2) * LINER_STRIDE
    x, y = cv2.transform(points[None].astype(np.float32), cv2.invertAffineTransform(to_patch))[0].T
    scale, angle = float(np.hypot(*to_patch[:, 0])), np.arctan2(to_patch[1, 0], to_patch[0, 0])
    target = np.zeros((6, len(points)), np.float16)
    for run in runs:
        drop, cap = (run.baseline - run.cap / 2 - y) * scale, run.cap * scale
        beyond = np.maximum(run.edges[0] - x, x - run.edges[-1]) * scale
        reach = max(2.3, 0.22 * cap)
        target[0, (np.abs(drop) < reach + 0.8) & (beyond < 2.5) & (target[0] == 0)] = -1
        on = (np.abs(drop) < reach) & (beyond < 0)
        if run.cap * zoom >= SMALLEST_CAP and cap >= 4:
            target[0, on] = 1
            target[1:3, on] = np.outer(to_patch[:, 1] / scale, drop[on]) / LINER_STRIDE
            target[3:, on] = np.array([[np.log(cap / 10)], [np.cos(2 * angle)], [np.sin(2 * angle)]])
    return target.reshape(-1, rows, columns)


def liner_sample(rng: Rng, stock: Stock) -> Sample:
    """Patches, most of them nearly level, and for each output cell what ocr/print/find_lines.cpp reads."""
    seen_cap = log_uniform(rng, 5.5, 20)
    photo, rows, matrix = _photograph(rng, stock, (22, 32), seen_cap)
    patches, targets = [], []
    for _ in range(3):
        degrees = rng.normal(0, 2.5) if chance(rng, 0.65) else rng.uniform(0, 360)
        zoom = log_uniform(rng, max(6, seen_cap / 1.6), min(24, seen_cap * 2.6)) / seen_cap
        turn = cv2.getRotationMatrix2D((0, 0), degrees, zoom)
        turn[:, 2] = np.array(LINER_SHAPE[::-1]) / 2 - turn[:, :2] @ (
            photo.shape[::-1] * rng.uniform(0.25, 0.75, 2)
        )
        patch = cv2.warpAffine(photo, turn, LINER_SHAPE[::-1], borderMode=cv2.BORDER_REPLICATE)
        target = _liner_target(
            [run for row in rows for run in row], _compose(turn, matrix), np.hypot(*matrix[:, 0])
        )
        framed = cv2.warpAffine(np.ones_like(photo), turn / LINER_STRIDE, target.shape[:0:-1])
        target[0] *= framed
        patches.append(level_contrast(patch, (25, 25)))
        targets.append(target)
    return np.stack(patches), np.stack(targets)
