"""Renders the formats and pages of fixtures/: python -m models.file_fixtures.

Needs qpdf, and heif-enc from Debian's libheif-examples.
"""

import io
import struct
import subprocess
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from .fixtures import FIXTURES, ID_CARD, PASSPORT, Row, emptied, seeded
from .render.raster import Array
from .render.scenes import Shot, photograph


def _interlaced_png(grey: Array) -> bytes:
    """Pillow writes none."""

    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    passes = [
        (0, 8, 0, 8),
        (0, 8, 4, 8),
        (4, 8, 0, 4),
        (0, 4, 2, 4),
        (2, 4, 0, 2),
        (0, 2, 1, 2),
        (1, 2, 0, 1),
    ]
    rows = b"".join(b"\0" + row.tobytes() for y, dy, x, dx in passes for row in grey[y::dy, x::dx])
    header = struct.pack(">2I5B", grey.shape[1], grey.shape[0], 8, 0, 0, 0, 1)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")
    )


def _bitmap(pixels: Array, masks: tuple[int, ...] = ()) -> bytes:
    """Of 16 or 32 bits, top row first, with bit fields or without. Pillow writes neither."""
    height, width = pixels.shape
    rows = b"".join(row.tobytes() + bytes(-row.nbytes % 4) for row in pixels)
    size = 124 if masks else 40
    header = struct.pack("<I2i2HI20x", size, width, -height, 1, 8 * pixels.itemsize, 3 if masks else 0)
    header += struct.pack(f"<{len(masks)}I", *masks)
    return struct.pack("<2sI4xI", b"BM", 14 + size + len(rows), 14 + size) + header.ljust(size, b"\0") + rows


def _zone(lines: list[str], pitch: int, rows: int) -> Image.Image:
    photo = photograph(*seeded("formats"), lines, Shot(pitch=pitch, margin=1, desk=False))[0]
    return Image.fromarray(photo[-rows:])


def write_formats() -> None:
    """One picture of the sample passport's zone, saved in every way that the decoders must undo."""
    folder = emptied(FIXTURES / "formats")
    grey = _zone(PASSPORT, 9, 70)
    colour = ImageOps.colorize(grey, "navy", "lightyellow")
    ink = Image.merge("LA", (Image.new("L", grey.size), ImageOps.invert(grey)))
    veiled = Image.merge("RGBA", (grey, grey, grey, Image.new("L", grey.size, 235)))
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    files: dict[str, tuple[Image.Image, Row]] = {
        "grey.png": (grey, {}),
        "colour.png": (colour, {}),
        "palette.png": (colour.quantize(64), {}),
        "16-bit.png": (deep, {}),
        "grey-alpha.png": (ink, {}),
        "transparent.png": (ink.convert("RGBA"), {}),
        "progressive.jpg": (colour, {"progressive": True}),
        "cmyk.jpg": (colour.convert("CMYK"), {}),
        "lossy.webp": (colour, {}),
        "transparent.webp": (ink.convert("RGBA"), {"lossless": True}),
        "grey.bmp": (grey, {}),
        "colour.bmp": (colour, {}),
        "unused-alpha.bmp": (Image.merge("RGBA", (*colour.split(), Image.new("L", grey.size))), {}),
        "colour.pdf": (colour, {}),
        "cmyk.pdf": (colour.convert("CMYK"), {"resolution": 96}),
        "grey.tif": (grey, {"compression": "tiff_adobe_deflate"}),
        "big.tif": (grey, {"big_tiff": True}),
        "jpeg.tif": (colour, {"compression": "jpeg"}),
        "cmyk.tif": (colour.convert("CMYK"), {"compression": "tiff_adobe_deflate"}),
        "lzw.tif": (colour, {"compression": "tiff_lzw"}),
        "16-bit.tif": (deep, {"compression": "tiff_adobe_deflate"}),
        "translucent.tif": (veiled, {"compression": "tiff_adobe_deflate"}),
        "transparent.tif": (ink.convert("RGBA"), {"compression": "tiff_adobe_deflate"}),
    }
    turn = Image.Transpose
    stored_as = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    stored_as += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    for orientation, method in enumerate(stored_as, 2):
        exif = Image.Exif()
        exif[0x0112] = orientation
        for suffix in ("jpg", "png", "webp", "tif") if orientation in (3, 6, 7) else ("jpg",):
            files[f"exif-{orientation}.{suffix}"] = (grey.transpose(method), {"exif": exif.tobytes()})
    for file, (image, options) in files.items():
        image.save(folder / file, **options)
    # HEIC codes whole blocks, and this width is no multiple of theirs.
    whole = Image.open(folder / "colour.png")
    whole.crop((0, 0, whole.width - 6, whole.height)).save(folder / "uneven.png")
    sources = {"colour": "colour", "transparent": "transparent", "10-bit": "16-bit", "uneven": "uneven"}
    for name, source in sources.items():
        # The depth applies only to a source of over eight bits.
        encode = ["heif-enc", "-q", "70", "--bit-depth", "10", "-o", f"{name}.heic", f"{source}.png"]
        subprocess.run(encode, cwd=folder, check=True)
    (folder / "uneven.png").unlink()
    (folder / "interlaced.png").write_bytes(_interlaced_png(np.asarray(grey)))
    levels = np.asarray(grey).astype(np.uint16)
    (folder / "555.bmp").write_bytes(_bitmap((levels >> 3) * 0x421))
    (folder / "565.bmp").write_bytes(_bitmap((levels >> 3) * 0x841, (0xF800, 0x7E0, 0x1F, 0)))
    opacity = (255 - levels).astype(np.uint32) << 24
    (folder / "transparent.bmp").write_bytes(_bitmap(opacity, (0xFF0000, 0xFF00, 0xFF, 0xFF000000)))


def _placed_pdf(
    picture: Image.Image, page: tuple[float, float], width: float, entries: str = "", caption: bool = False
) -> bytes:
    """The picture on an otherwise empty page, as a word processor places it. Lengths are in points."""
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG")

    def stream(keys: str, content: bytes) -> bytes:
        return f"<<{keys}/Length {len(content)}>>\nstream\n".encode() + content + b"\nendstream"

    height = width * picture.height / picture.width
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>" if caption else ""
    text = " BT /F 6 Tf 9 9 Td (Specimen) Tj ET" if caption else ""
    drawing = f"q {width} 0 0 {height} {(page[0] - width) / 2} {page[1] / 4} cm /Picture Do Q{text}"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {page[0]} {page[1]}]{entries}"
        f"/Contents 4 0 R/Resources<<{font}/XObject<</Picture 5 0 R>>>>>>".encode(),
        stream("", drawing.encode()),
        stream(
            f"/Subtype/Image/Width {picture.width}/Height {picture.height}"
            "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode",
            jpeg.getvalue(),
        ),
    ]
    file, table = b"%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    return file + f"{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n".encode()


def _save_pages(path: Path, pages: list[Image.Image], **options: Any) -> None:
    first, *rest = (page.copy() for page in pages)  # Pillow leaves its options on what it saves.
    first.save(path, save_all=True, append_images=rest, **options)


def write_pages() -> None:
    """The sample passport's zone on pages of every size, in faxes, and in files that must be refused."""
    folder = emptied(FIXTURES / "pages")
    # At 200 dots an inch, the zone has its true size.
    zone, card = _zone(PASSPORT, 20, 156), _zone(ID_CARD, 20, 190)
    true_width = zone.width * 72 / 200
    for name, page, width, entries in [
        ("stamp", (60, 40), 56, ""),
        ("card", (243, 153), 230, ""),
        ("a4", (595, 842), true_width / 2, ""),
        ("a4-turned", (595, 842), true_width, "/Rotate 90"),
        ("a0", (2384, 3370), true_width, ""),
        ("huge", (14400, 14400), 9000, ""),
        ("cropped", (14400, 14400), true_width, "/CropBox[7000 3500 7400 3800]"),
    ]:
        (folder / f"size-{name}.pdf").write_bytes(_placed_pdf(zone, page, width, entries))
    tint = Image.new("L", (500, 500), 240)
    (folder / "text-on-tint.pdf").write_bytes(_placed_pdf(tint, (576, 720), 576, caption=True))
    sheet = Image.new("L", (1728, 2339), "white")
    sheet.paste(zone, (300, 900))
    sheet.save(folder / "size-a4-scan.pdf", resolution=200)

    for name, compression, lines_per_inch in [("g3", "group3", 98), ("g4", "group4", 196)]:
        fax = sheet.resize((1728, 2339 * lines_per_inch // 204), Image.Resampling.BOX)
        fax = fax.point(lambda level: 255 * (level > 128)).convert("1")
        white_is_zero = {262: 0}
        fax.save(
            folder / f"fax-{name}.tif",
            compression=compression,
            dpi=(204, lines_per_inch),
            tiffinfo=white_is_zero,
        )

    blank = Image.new("1", (64, 64), "white")
    formats: dict[str, Row] = {"pdf": {}, "tif": {"compression": "tiff_adobe_deflate"}}
    for suffix, options in formats.items():
        _save_pages(folder / f"two-of-four.{suffix}", [blank, zone, blank, card], **options)
        _save_pages(folder / f"last-of-20.{suffix}", [blank] * 19 + [zone], **options)
        _save_pages(folder / f"21-blank.{suffix}", [blank] * 21, **options)
        _save_pages(folder / f"2-blank.{suffix}", [blank] * 2, **options)
    _save_pages(folder / "20-scans.pdf", [blank.convert("L")] * 20)
    _save_pages(
        folder / "300-megapixels.tif",
        [Image.new("1", (100_000, 1000))] * 3,
        compression="group4",
        strip_size=1 << 30,
    )
    for name, password in [("locked", "open"), ("no-printing", "")]:
        encrypt = ["--encrypt", password, "owner", "256", "--print=none", "--extract=n", "--"]
        subprocess.run(["qpdf", *encrypt, folder / "size-card.pdf", folder / f"{name}.pdf"], check=True)


if __name__ == "__main__":
    write_formats()
    write_pages()
