"""Lays out one figure of all the cases of a study on a sheet."""

import importlib
import math
from typing import Any

from . import trends

TILE_WIDTH = 480
WIDEST = 4000
LABEL_HEIGHT = 30
GAP = 8


def draw(path: str, tiles: list[tuple[str, str]]) -> None:
    """Takes each case's label and picture file. A case without a file gets its label alone."""
    image, drawing, fonts = (importlib.import_module(f"PIL.{name}") for name in ("Image", "ImageDraw", "ImageFont"))
    data = importlib.import_module("matplotlib").get_data_path()
    try:
        font = fonts.truetype(f"{data}/fonts/ttf/DejaVuSans.ttf", 18)
    except OSError:  # Debian's matplotlib uses the system's copy.
        font = fonts.truetype("DejaVuSans.ttf", 18)
    with image.open(next(file for _, file in tiles if file)) as first:
        aspect = first.height / first.width
    columns = min(len(tiles), math.ceil(math.sqrt(len(tiles) * aspect * 1.5)))
    width = min(TILE_WIDTH, WIDEST // columns)
    height = round(width * aspect)
    cell = width + GAP, height + LABEL_HEIGHT + GAP
    sheet = image.new("RGB", (columns * cell[0] + GAP, math.ceil(len(tiles) / columns) * cell[1] + GAP), "white")
    pen = drawing.Draw(sheet)
    for index, (label, file) in enumerate(tiles):
        left, top = GAP + index % columns * cell[0], GAP + index // columns * cell[1]
        while pen.textlength(label, font=font) > width:
            label = "…" + label[2:]
        pen.text((left, top + 4), label, fill="black" if file else "firebrick", font=font)
        if not file:
            pen.rectangle([left, top + LABEL_HEIGHT, left + width, top + LABEL_HEIGHT + height], fill="whitesmoke")
            continue
        with image.open(file) as opened:
            picture = opened.convert("RGBA")
        picture.thumbnail((width, height))
        sheet.paste(picture, (left + (width - picture.width) // 2, top + LABEL_HEIGHT), picture)
    sheet.save(path, compress_level=1)


def draw_all(job: dict[str, Any]) -> None:
    for path, tiles in job["sheets"].items():
        draw(path, tiles)
    if job["trends"]:
        trends.draw(job["folder"], **job["trends"])
