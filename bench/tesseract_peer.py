"""Stock Tesseract as a zone reader, to compare with: tesseract_peer.py FOLDER > answers.jsonl

FOLDER has a manifest.jsonl like fixtures/zones. Needs Debian's tesseract-ocr and python3-pil.
"""

import io
import json
import os
import re
import resource
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image, ImageOps

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789<"


def decode_seconds(file: Path) -> float:
    start = time.process_time()
    with Image.open(file) as image:
        image.draft("L", image.size)
        image.load()
    return time.process_time() - start


def read_lines(file: Path) -> list[str]:
    """Tesseract works best on pages of about 2,000 pixels."""
    page = io.BytesIO()
    with Image.open(file) as image:
        ImageOps.contain(ImageOps.exif_transpose(image).convert("L"), (2000, 2000)).save(page, "PPM")
    command = ["tesseract", "-", "-", "--psm", "6", "-c", f"tessedit_char_whitelist={ALPHABET}"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    text = subprocess.run(command, input=page.getvalue(), capture_output=True, env=environment).stdout
    return re.findall(f"[{ALPHABET}]{{9,}}", text.decode())


def best_zone(found: list[str], truth: list[str]) -> list[str]:
    """In Tesseract's favour, the truth picks among its lines and gives their widths."""
    zone = []
    for line in truth:
        fitted = [text[: len(line)].ljust(len(line), "<") for text in found]
        zone.append(line if line in fitted else "")
    return zone


def main(folder: Path) -> None:
    rows = [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]
    floor = 0.0
    for row in rows:
        if row.get("mrz") and "cut" not in row:
            floor += decode_seconds(folder / row["file"])
            zone = best_zone(read_lines(folder / row["file"]), row["mrz"])
            print(json.dumps({"file": row["file"], "mrz": zone, "claimed_valid": False}))
    spent = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"decodes {(spent.ru_utime + spent.ru_stime) / floor:.0f}", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
