"""An evaluation as a bar chart. It is drawn with Pillow, as matplotlib comes only with the `train` extra."""

import io

from PIL import Image, ImageDraw, ImageFont

from kq_agents.evaluation.scoring import Evaluation, Row

WIDTH, LINE, TOP = 1100, 34, 110
LEFT, RIGHT = 330, 1000  # where 0% and 100% stand
COLOURS = {"easy": "#56b4e9", "standard": "#e69f00", "hard": "#cc79a7"}
INK, FAINT = "#222222", "#777777"
_LONGEST_NAME = 70


def picture(evaluation: Evaluation) -> bytes:
    """A PNG, with a bar and an interval for each task, and each tier's mean."""
    lines: list[tuple[str, Row, str] | None] = []
    for tier in evaluation["tiers"]:
        colour = COLOURS[tier["name"]]
        rows = (row for row in evaluation["tasks"] if row["tier"] == tier["name"])
        lines += [(f"{row['name']} v{row['version']}", row, colour) for row in rows]
        lines += [(f"{tier['name']}: mean of {tier['played']} of {tier['tasks']}", tier, FAINT), None]
    bottom = TOP + LINE * (len(lines) - 1)
    image = Image.new("RGB", (WIDTH, bottom + 50), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(19)
    name = ascii(evaluation["bot"])[1:-1]  # the font has few letters beyond these
    pen.text((30, 20), name if len(name) <= _LONGEST_NAME else "..." + name[-_LONGEST_NAME:], INK, font_size=26)
    pen.text((30, 60), f"Share won of {evaluation['games']:,} held-out games a task, with 95% intervals", FAINT, font)
    for percent in range(0, 101, 20):
        pen.line([(_x(percent / 100), TOP), (_x(percent / 100), bottom)], "#dddddd")
        pen.text((_x(percent / 100), bottom + 10), f"{percent}%", FAINT, font, "ma")
    for number, line in enumerate(lines):
        if line is None:
            continue
        (label, row, colour), y = line, TOP + LINE * number + LINE // 2
        pen.text((LEFT - 15, y), label, INK, font, "rm")
        if row["rate"] is None:
            pen.text((LEFT + 10, y), "not played", FAINT, font, "lm")
            continue
        low, high = map(_x, row["interval"])
        pen.rectangle((LEFT, y - 11, _x(row["rate"]), y + 11), colour)
        pen.line([(low, y - 5), (low, y + 5), (low, y), (high, y), (high, y - 5), (high, y + 5)], INK, 2)
        pen.text((high + 10, y), f"{row['rate']:.1%}", INK, font, "lm")
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _x(rate: float) -> int:
    return round(LEFT + rate * (RIGHT - LEFT))
