"""Renders fixtures/barcodes: python -m models.barcode_fixtures. Needs Debian's zint.

With a count and a folder, it renders that many random, harder photos there instead, to measure the reader on.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

import cv2
import numpy as np

from .fixtures import Item, seeded, write_set
from .render import damage
from .render.camera import lay_page, random_pose
from .render.page import Page, paper
from .render.raster import Array, Rng, blur, chance, log_uniform, paint, pick, random_view
from .render.textures import Stock
from .render.zone_text import DIGITS, LETTERS, word

MODULE = 4  # pixels, on the card as drawn
# The damage steps are scaled to the pitch of a zone, which is about this many of its strokes.
MODULES_PER_PITCH = 5


@dataclass
class Shot:
    module: float = 2.2  # pixels, in the photo
    columns: int = 11
    row_height: int = 3
    correction: int = 5  # the level of error correction
    angle: float = 0
    tilt: float = 0
    curl: float = 0
    mirrored: bool = False
    tight: bool = False
    thumb: bool = False
    desk: bool = True
    frame: tuple[int, int] | None = None
    spoilers: list[tuple[damage.Step, float]] = field(default_factory=list)


CONDITIONS = {
    "plain": Shot(),
    "angle": Shot(angle=0.7, desk=False),
    "sideways": Shot(angle=-1.6, columns=14),
    "upside-down": Shot(angle=3.3, row_height=5),
    "mirrored": Shot(angle=0.2, mirrored=True),
    "tilt": Shot(angle=0.3, tilt=0.75, desk=False),
    "weak-correction": Shot(correction=1),
    "bent": Shot(curl=0.9),
    "tight": Shot(tight=True, columns=8),
    "thumb": Shot(thumb=True),
    "small": Shot(module=1.4, angle=0.1, columns=17),
    "blur": Shot(module=2.6, spoilers=[(damage.defocus, 0.75)]),
    "shadow": Shot(spoilers=[(damage.shadow, 1)]),
    "glare": Shot(spoilers=[(damage.glare, 0.8)]),
    "photocopy": Shot(module=2.6, desk=False, spoilers=[(damage.photocopy, 0.3)]),
    "a4": Shot(module=2, angle=1.5, desk=False, frame=(1654, 2338)),
    "12mp": Shot(module=1.9, angle=2.4, desk=False, frame=(4000, 3000)),
}


def licence_record(rng: Rng) -> tuple[bytes, dict[str, str]]:
    """A version 10 record of random letters, and the fields that it must give."""
    birth, expiry = (date(year, 1, 1) + timedelta(int(rng.integers(3000))) for year in (1970, 2028))
    truth = {
        "surname": word(rng, LETTERS, 4, 12),
        "given_names": word(rng, LETTERS, 5, 9),
        "document_number": word(rng, LETTERS + DIGITS * 4, 8, 13),
        "birth_date": str(birth),
        "expiry_date": str(expiry),
    }
    born, expires = birth.strftime("%m%d%Y"), expiry.strftime("%m%d%Y")
    elements = (
        f"DAQ{truth['document_number']} DCS{truth['surname']} DDEN DAC{truth['given_names']} DDFN "
        f"DADNONE DDGN DCAD DCBNONE DCDNONE DBD03152024 DBB{born} DBA{expires} DBC2 DAYBRO "
        f"DAG{word(rng, LETTERS, 12, 30)} "
        f"DAI{word(rng, LETTERS, 5, 12)} DAJOH DAK432150000 DCF{word(rng, DIGITS, 15, 25)} DCGUSA"
    )
    subfile = "DL" + "\n".join(elements.split()) + "\r"
    return f"@\n\x1e\rANSI 636023100001DL0031{len(subfile):04}{subfile}".encode(), truth


def bars(content: bytes, *options: str) -> Array:
    """One value for each module, 1 where it is black."""
    command = ["zint", "--binary", "--dump", "--input=-", *options]
    dump = subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()
    rows = ["".join(f"{int(digit, 16):04b}" for digit in line.replace(" ", "")) for line in dump.splitlines()]
    return np.array([[int(bit) for bit in row.rstrip("0")] for row in rows], np.float32)


def draw_card(rng: Rng, stock: Stock, content: bytes, shot: Shot) -> tuple[Array, Array]:
    """The back of a card, with a magnetic stripe, a linear barcode and text, and the symbol's corners."""
    symbol = bars(content, "--barcode=PDF417", f"--cols={shot.columns}", f"--secure={shot.correction}")
    ink = np.kron(symbol, np.ones((shot.row_height * MODULE, MODULE), np.float32))
    height, width = ink.shape
    card_width = round(width * rng.uniform(1.08, 1.5))
    card = paper(rng, stock, (max(round(card_width * 0.63), height + 90 * MODULE), card_width), 10 * MODULE)
    left = int(rng.integers(4 * MODULE, card_width - width - 4 * MODULE))
    top = len(card) - height - int(rng.integers(4, 24)) * MODULE
    card[8 * MODULE : 36 * MODULE] = 0.1
    for y in range(40 * MODULE, top - 10 * MODULE, 10 * MODULE):
        paint(card, stock.phrase(10 * MODULE), left * rng.uniform(0, 2), y, 0.1)
    quiet = 3 * MODULE
    card[top - quiet : top + height + quiet, left - quiet : left + width + quiet] = card.max()
    if chance(rng, 0.5):
        linear = bars(word(rng, DIGITS, 12, 18).encode(), "--barcode=CODE128")
        linear = np.kron(linear, np.ones((20 * MODULE, pick(rng, [4, 6])), np.float32))
        paint(card, np.ones_like(linear), left, top - 23 * MODULE, card.max())
        paint(card, linear, left, top - 23 * MODULE, 0.1)
    # Card printers spread their ink, or starve it.
    paint(
        card,
        np.clip((blur(ink, 1) - rng.uniform(0.3, 0.62)) * 3 + 0.5, 0, 1),
        left,
        top,
        rng.uniform(0.03, 0.2),
    )
    if shot.thumb:
        centre = (left + int(width * rng.uniform(0.1, 0.9)), top + height)
        cv2.circle(card, centre, min(height // 3, 22 * MODULE), rng.uniform(0.3, 0.6), -1)
    return card, np.array([(0, 0), (width, 0), (width, height), (0, height)], float) + (left - 0.5, top - 0.5)


def photograph(rng: Rng, stock: Stock, content: bytes, shot: Shot) -> tuple[Array, Array]:
    """The photo, and the symbol's corners in it."""
    card, corners = draw_card(rng, stock, content, shot)
    pitch = shot.module * MODULES_PER_PITCH
    page = Page(card, MODULE * MODULES_PER_PITCH, [], corners, 0, [])
    pose = random_pose(rng, page, pitch, shot.angle, shot.tilt, shot.curl)
    card_corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float) * card.shape[::-1]
    shown = pose.project(corners if shot.tight else card_corners)
    extent = np.ptp(shown, axis=0)
    size = np.maximum(shot.frame or extent * (1 if shot.tight else 1.1), extent)
    pose.shift((size - extent) * rng.uniform(0, 1, 2) - shown.min(axis=0) - 0.5)
    shape = (round(size[1]), round(size[0]))
    desk = (
        random_view(rng, stock.clutter.take(), shape, pitch / 7)
        if shot.desk
        else np.full(shape, 0.98, np.float32)
    )
    photo = damage.spoil(rng, lay_page(rng, desk, page, pose, pitch), pitch, shot.spoilers)
    corners = pose.project(corners)
    if shot.mirrored:
        photo, corners[:, 0] = photo[:, ::-1], shape[1] - 1 - corners[:, 0]
    return photo, corners


def _render(name: str, shot: Shot) -> Item:
    rng, stock = seeded(f"barcode {name}")
    content, truth = licence_record(rng)
    photo, corners = photograph(rng, stock, content, shot)
    return f"{name}.jpg", photo, {"barcode": truth, "outline": corners.round(1).tolist()}


def barcodes() -> Iterator[Item]:
    for name, shot in CONDITIONS.items():
        yield _render(name, shot)
    ticket = b"M1VARNELL/ODILE       EQ47T20 AMSLISXX 0417 123Y012C0044 100" * 3
    yield "not-a-licence.jpg", photograph(*seeded("ticket"), ticket, Shot())[0], {"barcode": {}}


def any_shot(rng: Rng) -> Shot:
    tight = chance(rng, 0.08)
    return Shot(
        module=log_uniform(rng, 1.4, 5),
        columns=int(rng.integers(8, 21)),
        row_height=pick(rng, [3, 3, 3, 4, 5]),
        correction=pick(rng, [1, 2, 3, 4, 4, 5, 5, 5]),
        angle=rng.uniform(0, 2 * np.pi) if chance(rng, 0.6) else rng.normal(0, 0.03),
        tilt=0 if tight or chance(rng, 0.4) else rng.uniform(0, 0.75),
        curl=rng.uniform(0, 0.8) if chance(rng, 0.2) else 0,
        mirrored=chance(rng, 0.1),
        tight=tight,
        thumb=chance(rng, 0.08),
        desk=chance(rng, 0.75),
        frame=pick(rng, [None] * 12 + [(1920, 1080), (2480, 3508), (4000, 3000)]),
        spoilers=damage.random_mix(rng, 1),
    )


def write_random_set(count: int, folder: Path) -> None:
    folder.mkdir(parents=True)
    with (folder / "manifest.jsonl").open("w") as manifest:
        for index in range(count):
            shot = any_shot(np.random.default_rng([count, index]))
            file, photo, truth = _render(f"{index}-of-{count}", shot)
            cv2.imwrite(str(folder / file), photo)
            conditions = vars(shot) | {"spoilers": {step.__name__: level for step, level in shot.spoilers}}
            print(json.dumps({"file": file, **truth, "shot": conditions}), file=manifest)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        write_random_set(int(sys.argv[1]), Path(sys.argv[2]))
    else:
        write_set("barcodes", barcodes())
