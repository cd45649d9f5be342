"""Renders fixtures/pictures: python -m models.picture_fixtures.

Each page is pale green, with a red square near its top left corner and a blue one near its top right.
"""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from .fixtures import FIXTURES, ID_CARD, PASSPORT
from .render.typeface import OCR_B, load_font

PER_MM = 7  # pixels
DESK = (70, 45, 30)


def draw_portrait(width: int, height: int) -> Image.Image:
    """Nobody's head and shoulders, on sky blue."""
    image = Image.new("RGB", (350, 450), (150, 190, 240))
    draw = ImageDraw.Draw(image)
    skin, shade, hair = (228, 178, 146), (186, 132, 106), (60, 40, 30)
    draw.ellipse((10, 370, 340, 620), fill=(40, 50, 70))
    draw.rectangle((130, 300, 220, 400), fill=shade)
    draw.ellipse((58, 30, 292, 290), fill=hair)
    draw.ellipse((75, 75, 275, 355), fill=skin)
    for x in (131, 219):
        draw.ellipse((x - 30, 170, x + 30, 212), fill=shade)
        draw.ellipse((x - 19, 184, x + 19, 202), fill=hair)
        draw.line((x - 28, 165, x + 28, 165), fill=hair, width=8)
    draw.ellipse((152, 248, 198, 264), fill=shade)
    draw.ellipse((138, 288, 212, 306), fill=(150, 70, 70))
    return image.filter(ImageFilter.GaussianBlur(4)).resize((width, height), Image.Resampling.LANCZOS)


def draw_document(lines: list[str], has_portrait: bool) -> Image.Image:
    """To ICAO's measures, for a passport page or for the back of a card."""
    (width, height), left, line_pitch = ((125, 88), 6, 6.35) if len(lines) == 2 else ((85.6, 54), 5, 4.23)
    page = Image.new("RGB", (round(width * PER_MM), height * PER_MM), (215, 238, 215))
    draw = ImageDraw.Draw(page)
    for x, colour in ((3.0, "red"), (width - 11, "blue")):
        draw.rectangle([side * PER_MM for side in (x, 3, x + 8, 11)], fill=colour)
    if has_portrait:
        page.paste(draw_portrait(35 * PER_MM, 45 * PER_MM), (6 * PER_MM, 17 * PER_MM))
    font = load_font(OCR_B[0], round(3.5 * PER_MM))
    for row, line in enumerate(lines):
        baseline = height - 14.5 + row * line_pitch
        for column, character in enumerate(line):
            place = ((left + 2.54 * (column + 0.5)) * PER_MM, baseline * PER_MM)
            draw.text(place, character, font=font, fill="black", anchor="ms")
    return page


def on_desk(page: Image.Image, corners: list[tuple[int, int]]) -> Image.Image:
    flat = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * page.size
    homography = cv2.getPerspectiveTransform(flat.astype(np.float32), np.array(corners, np.float32))
    return Image.fromarray(cv2.warpPerspective(np.asarray(page), homography, (1000, 1000), borderValue=DESK))


def write_pictures(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    passport = draw_document(PASSPORT, has_portrait=True)
    tilted = on_desk(passport, [(700, 60), (950, 900), (380, 940), (140, 210)])
    passport.save(folder / "scan.jpg")
    tilted.save(folder / "tilted.jpg")
    ImageOps.mirror(tilted).save(folder / "mirrored.jpg")
    # The person beside the card is not its holder.
    card = on_desk(draw_document(ID_CARD, has_portrait=False), [(60, 520), (660, 540), (650, 918), (50, 898)])
    card.paste(draw_portrait(280, 360), (690, 480))
    card.save(folder / "card-back.jpg")


if __name__ == "__main__":
    write_pictures(FIXTURES / "pictures")
