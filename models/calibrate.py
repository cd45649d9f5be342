"""Measures the promise of `passed` on rendered photos that training never saw.

python -m models.calibrate FOLDER --count 20000

Renders into FOLDER, unless it is there already, and scans it with build/idlens.
"""

import argparse
import json
import subprocess
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from .render.raster import chance, pick
from .render.scenes import any_shot, forge_check_digit, photograph
from .render.textures import Stock
from .render.zone_text import LAYOUTS, valid_zone

Row = dict[str, Any]
SEVERITIES = [0.5, 1.0, 1.5, 2.0]
FORGED_SHARE = 0.15
BATCH = 500


def render_batch(folder: Path, seed: int, numbers: range) -> list[Row]:
    cv2.setNumThreads(0)
    rng = np.random.default_rng([seed, numbers.start, 0, 2])
    stock, rows = Stock(rng, ocr_b_share=0.95), []
    for number in numbers:
        layout, severity = pick(rng, [*LAYOUTS, *["TD3"] * 6, *["TD1"] * 3]), pick(rng, SEVERITIES)
        lines = valid_zone(rng, layout)
        forged = layout != "CH-DL" and chance(rng, FORGED_SHARE)
        lines = forge_check_digit(rng, lines, layout) if forged else lines
        photo, covered = photograph(rng, stock, lines, any_shot(rng, severity))
        file = f"{number:05}.png"
        cv2.imwrite(str(folder / file), photo)
        rows.append({"file": file, "mrz": lines, "severity": severity, "forged": forged, "covered": covered})
    return rows


def render(folder: Path, count: int, seed: int) -> None:
    folder.mkdir(parents=True)
    batches = [range(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]
    with Pool() as pool, (folder / "manifest.jsonl").open("w") as manifest:
        for rows in pool.imap(partial(render_batch, folder, seed), batches):
            manifest.writelines(json.dumps(row) + "\n" for row in rows)


def outcomes(row: Row, mrz: Row) -> dict[str, bool]:
    exact, passed = mrz["lines"] == row["mrz"], mrz["status"] == "passed"
    return {
        "images": True,
        "exact": exact,
        "passed": passed,
        "failed a check": mrz["reason"] == "check_digit",
        "exact but uncertain": exact and mrz["reason"] == "uncertain",
        "wrong but passed": passed and (row["forged"] or not exact),
    }


def report(folder: Path, binary: str) -> None:
    rows = {row["file"]: row for row in map(json.loads, (folder / "manifest.jsonl").read_text().splitlines())}
    scan = subprocess.run(
        [binary, "scan", "--json", "--mode", "mrz", *rows], cwd=folder, stdout=subprocess.PIPE
    )
    table: dict[str, Counter[str]] = {}
    for result in map(json.loads, scan.stdout.splitlines()):
        row = rows[result["file"]]
        outcome = outcomes(row, result["mrz"])
        if outcome["wrong but passed"]:
            print("Wrong but passed:", row["file"])
        flags = [flag for flag in ("forged", "covered") if row[flag]]
        for group in ("all", f"severity {row['severity']}", *flags):
            table.setdefault(group, Counter()).update(outcome)
    print("| |", " | ".join(table["all"]), "|")
    for group, counts in sorted(table.items()):
        print(f"| {group} |", " | ".join(f"{count:,d}" for count in counts.values()), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=20000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", type=Path, default=Path("build/idlens"))
    args = parser.parse_args()
    if not args.folder.exists():
        render(args.folder, args.count, args.seed)
    report(args.folder, str(args.binary.resolve()))


if __name__ == "__main__":
    main()
