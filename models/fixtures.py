"""Renders the samples and zones of fixtures/: python -m models.fixtures."""

import json
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from .render import damage
from .render.raster import Array, Rng
from .render.scenes import SIDES, Shot, empty_desk, forge_check_digit, photograph
from .render.textures import Stock
from .render.zone_text import LAYOUTS, valid_zone

FIXTURES = Path(__file__).parent.parent / "fixtures"
Row = dict[str, Any]
Item = tuple[str, Array, Row]

PASSPORT = ["P<UTOVARNELL<<ODILE<MARGIT<<<<<<<<<<<<<<<<<<", "Q47T209184UTO8103170F3108099KX55120<<<<<<<48"]
ID_CARD = [
    "IDD<<L8R2Y47MC5<<<<<<<<<<<<<<<",
    "7308222<3310300D<<2108<<<<<<<1",
    "WEISSMUELLER<<HANNE<<<<<<<<<<<",
]

CONDITIONS = {
    "angle": Shot(pitch=10, angle=0.7),
    "sideways": Shot(pitch=10, angle=-1.6),
    "upside-down": Shot(pitch=10, angle=np.pi),
    "mirrored": Shot(pitch=10, mirrored=True),
    "tilt": Shot(tilt=0.85),
    "curved": Shot(curl=0.9),
    "hand": Shot(pitch=10, angle=0.2, hand=True),
    "shadow": Shot(spoilers=[(damage.shadow, 1)]),
    "glare": Shot(spoilers=[(damage.glare, 0.8)]),
    "blur": Shot(spoilers=[(damage.defocus, 0.7)]),
    "shake": Shot(spoilers=[(damage.shake, 0.7)]),
    "dark": Shot(spoilers=[(damage.dark, 0.8)]),
    "heavy-jpeg": Shot(spoilers=[(damage.jpeg, 0.9)]),
    "photocopy": Shot(desk=False, spoilers=[(damage.photocopy, 0.5)]),
    "screen": Shot(spoilers=[(damage.screen, 0.8)]),
    "a4": Shot(pitch=15, angle=0.05, desk=False, frame=(1240, 1754)),
    "spread": Shot(pitch=9, spread=True),
    "text-nearby": Shot(pitch=9, margin=14),
    "six-pixels": Shot(pitch=6),
    "tight": Shot(margin=0, desk=False),
}
SPOILED = {
    "blur": Shot(spoilers=[(damage.defocus, 1.9)]),
    "dark": Shot(pitch=10, spoilers=[(damage.dark, 2)]),
    "glare": Shot(spoilers=[(damage.flash, 1)]),
    "too_small": Shot(pitch=3.8),
}


def seeded(name: str) -> tuple[Rng, Stock]:
    """Each picture depends on its name alone, and on no seed that training uses."""
    rng = np.random.default_rng([zlib.crc32(name.encode()), 0, 0, 1])
    return rng, Stock(rng, ocr_b_share=1, well_printed=True)


def _render(name: str, group: str, layout: str, shot: Shot, forged: bool = False, **truth: Any) -> Item:
    rng, stock = seeded(name)
    lines = valid_zone(rng, layout)
    lines = forge_check_digit(rng, lines, layout) if forged else lines
    photo, hides_text = photograph(rng, stock, lines, shot)
    while shot.covered and not hides_text:
        photo, hides_text = photograph(rng, stock, lines, shot)
    return f"{name}.jpg", photo, {"group": group, "layout": layout, "mrz": lines, **truth}


def zones() -> Iterator[Item]:
    for layout in LAYOUTS:
        for index in range(2):
            yield _render(f"{layout.lower()}-{index}", layout, layout, Shot(pitch=10 + 2 * index, margin=1))
    for number, (condition, shot) in enumerate(CONDITIONS.items()):
        for layout in ("TD3", "TD1", ("TD2", "MRV-A", "MRV-B", "FR-ID")[number % 4]):
            yield _render(f"{condition}-{layout.lower()}", condition, layout, shot)
    # Too small to read at the half size at which a large JPEG is first decoded.
    yield _render("speck-td1", "speck", "TD1", Shot(pitch=7, desk=False, frame=(2480, 3508)))
    for side in SIDES:
        for turns, layout in enumerate(("TD3", "TD1", "MRV-A", "TD2")):
            shot = Shot(pitch=10, angle=turns * np.pi / 2, cut=side)
            yield _render(f"cut-{side}-{layout.lower()}", "cut", layout, shot, cut=side)
    for layout in ("TD3", "MRV-A"):
        # What is left has the shape of a shorter layout.
        shot = Shot(cut="right", cut_after=36)
        yield _render(f"cut-at-36-{layout.lower()}", "cut", layout, shot, cut="right")
    yield _render("whited-out-mrv-a", "covered", "MRV-A", Shot(margin=1, whited_after=36))
    for layout in LAYOUTS[:6]:
        yield _render(f"forged-{layout.lower()}", "forged", layout, Shot(margin=1), forged=True)
        yield _render(f"covered-{layout.lower()}", "covered", layout, Shot(margin=1, covered=True))
    for issue, shot in SPOILED.items():
        for layout in ("TD3", "TD1"):
            yield _render(f"spoiled-{issue}-{layout.lower()}", "spoiled", layout, shot, issue=issue)
    for index in range(8):
        yield f"no-document-{index}.jpg", empty_desk(*seeded(f"desk {index}")), {"group": "none"}


def samples() -> Iterator[Item]:
    scan = Shot(pitch=16, angle=0.03, margin=2)
    camera = [(damage.shadow, 0.4), (damage.defocus, 0.25), (damage.noise, 0.12)]
    passport = {"mrz": PASSPORT, "surname": "VARNELL", "given_names": "ODILE MARGIT"}
    card = {"mrz": ID_CARD, "surname": "WEISSMUELLER", "given_names": "HANNE"}
    for name, truth, shot in [
        ("passport.jpg", passport, scan),
        ("passport-cut-left.jpg", passport, replace(scan, cut="left")),
        (
            "passport-12mp.jpg",
            passport,
            Shot(pitch=48, angle=0.3, tilt=0.3, frame=(4000, 3000), spoilers=camera),
        ),
        ("id-card.png", card, Shot(pitch=14, margin=1, desk=False)),
    ]:
        yield name, photograph(*seeded("sample"), list(truth["mrz"]), shot)[0], truth
    yield "no-document.jpg", empty_desk(*seeded("desk")), {}


def write_set(name: str, items: Iterator[Item]) -> None:
    folder = emptied(FIXTURES / name)
    with (folder / "manifest.jsonl").open("w") as manifest:
        for file, photo, truth in items:
            # Tinted, so that decoders meet colour as they do in use.
            image = ImageOps.colorize(Image.fromarray(photo), (8, 4, 20), (255, 252, 240), (120, 132, 124))
            image.save(folder / file, quality=80)
            print(json.dumps({"file": file, **truth}), file=manifest)


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


if __name__ == "__main__":
    write_set("samples", samples())
    write_set("zones", zones())
