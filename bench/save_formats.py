"""Saves an image in each format, and times Pillow's decoding of each: save_formats.py IMAGE FOLDER

Prints a line of JSON for each file. Needs Pillow, and heif-enc from Debian's libheif-examples.
"""

import json
import subprocess
import sys
import timeit
from pathlib import Path
from typing import Any

from PIL import Image

#: The suffix, Pillow's mode, and its options.
FORMATS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "JPEG, progressive": ("jpg", "RGB", {"quality": 90, "progressive": True}),
    "PNG": ("png", "RGB", {"compress_level": 3}),
    "WebP": ("webp", "RGB", {"method": 2}),
    "HEIC": ("heic", "RGB", {}),
    "BMP, grey": ("bmp", "L", {}),
    "TIFF, LZW": ("tif", "RGB", {"compression": "tiff_lzw"}),
    "TIFF, fax": ("tif", "1", {"compression": "group4"}),
    "PDF": ("pdf", "RGB", {"quality": 90}),
}


def save(sample: Path, format_name: str, folder: Path) -> Path:
    suffix, mode, options = FORMATS[format_name]
    file = folder / f"{format_name}.{suffix}"
    image = Image.open(sample).convert("RGB").convert(mode, dither=Image.Dither.NONE)
    if suffix == "heic":
        # heif-enc reads only PNG and JPEG.
        png = file.with_suffix(".png")
        image.save(png, compress_level=0)
        subprocess.run(
            ["heif-enc", "-p", "preset=ultrafast", "-o", file, png], check=True, capture_output=True
        )
    else:
        image.save(file, **options)
    return file


def pillow_milliseconds(file: Path) -> str:
    def decode() -> None:
        image = Image.open(file)
        image.draft("L", image.size)
        image.convert("L")

    return (
        "-"
        if file.suffix in (".heic", ".pdf")
        else f"{1000 * min(timeit.repeat(decode, number=1, repeat=3)):.1f}"
    )


def main() -> None:
    sample, folder = map(Path, sys.argv[1:])
    for name in FORMATS:
        file = save(sample, name, folder)
        print(json.dumps({"name": name, "path": str(file), "pillow": pillow_milliseconds(file)}))


if __name__ == "__main__":
    main()
