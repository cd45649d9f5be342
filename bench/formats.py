"""Times each file format, small and large, beside its bare decode: python bench/formats.py [FORMAT...]

Needs Pillow, heif-enc from Debian's libheif-examples, and the programs that `./run bench` builds.
"""

import io
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

ROOT = Path(__file__).parent.parent
ROUNDS = 3
#: The sample, and how often one process reads it.
SIZES = {"passport.jpg": 10, "passport-12mp.jpg": 2}
#: The suffix, Pillow's mode, and its options.
FORMATS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "JPEG": ("jpg", "RGB", {"quality": 90}),
    "JPEG, progressive": ("jpg", "RGB", {"quality": 90, "progressive": True}),
    "JPEG, CMYK": ("jpg", "CMYK", {"quality": 90}),
    "PNG": ("png", "RGB", {}),
    "PNG, with alpha": ("png", "RGBA", {}),
    "PNG, palette": ("png", "P", {}),
    "WebP": ("webp", "RGB", {"method": 2}),
    "HEIC": ("heic", "RGB", {}),
    "BMP, grey": ("bmp", "L", {}),
    "TIFF, grey": ("tif", "L", {}),
    "TIFF, LZW": ("tif", "RGB", {"compression": "tiff_lzw"}),
    "TIFF, fax": ("tif", "1", {"compression": "group4"}),
    "PDF": ("pdf", "RGB", {"quality": 90}),
}


def save(sample: Path, format_name: str, folder: Path) -> Path:
    suffix, mode, options = FORMATS[format_name]
    file = folder / f"sample.{suffix}"
    if suffix == "heic":
        subprocess.run(
            ["heif-enc", "-p", "preset=ultrafast", "-o", file, sample], check=True, capture_output=True
        )
    else:
        Image.open(sample).convert(mode, dither=Image.Dither.NONE).save(file, **options)
    return file


def processor_seconds() -> float:
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)


def least_milliseconds(action: Callable[[int], object], count: int) -> float:
    times = []
    for _ in range(ROUNDS):
        start = processor_seconds()
        action(count)
        times.append(1000 * (processor_seconds() - start))
    return min(times)


def measure(file: Path, count: int) -> list[str]:
    content = file.read_bytes()

    def pillow(runs: int) -> None:
        for _ in range(runs):
            image = Image.open(io.BytesIO(content))
            image.draft("L", image.size)
            image.convert("L")

    def bare_decode(runs: int) -> None:
        subprocess.run(
            [ROOT / "build/bench/bare_decode", str(runs)], input=content, check=True, capture_output=True
        )

    def scan(mode: str) -> Callable[[int], object]:
        command = [str(ROOT / "build/idlens"), "scan", "--jobs", "1", "--mode", mode]
        return lambda runs: subprocess.run(command + [str(file)] * runs, check=True, capture_output=True)

    def per_image(action: Callable[[int], object]) -> str:
        """A run with one image is subtracted, which takes out the start of the process."""
        return f"{(least_milliseconds(action, count + 1) - least_milliseconds(action, 1)) / count:.1f}"

    peer = "-" if file.suffix in (".heic", ".pdf") else per_image(pillow)
    return [str(len(content) // 1000), peer, *map(per_image, (bare_decode, scan("mrz"), scan("full")))]


def main() -> None:
    for sample, count in SIZES.items():
        print(f"\n{sample}, in milliseconds of processor time\n")
        print("| Format | kB | Pillow | Bare decode | `mrz` | `full` |\n|---|--:|--:|--:|--:|--:|")
        for name in sys.argv[1:] or FORMATS:
            with tempfile.TemporaryDirectory() as folder:
                file = save(ROOT / "fixtures/samples" / sample, name, Path(folder))
                print("|", " | ".join([name, *measure(file, count)]), "|", flush=True)


if __name__ == "__main__":
    main()
