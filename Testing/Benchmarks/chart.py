"""Draws the first table of docs/performance.md as docs/images/performance.svg: python3 chart.py"""

import itertools
import math
from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).resolve().parents[2] / "docs"
CHART = DOCS / "images" / "performance.svg"
COLOURS = ("#0b6e4f", "#7fc8a9", "#1d5fa8", "#93bbe6", "#80868b")
WIDTH, LEFT, RIGHT, TOP = 860, 200, 90, 44
BAR, GAP = 15, 16


def first_table(page: str) -> list[list[str]]:
    lines = itertools.dropwhile(lambda line: not line.startswith("|"), page.splitlines())
    header, _, *rows = itertools.takewhile(lambda line: line.startswith("|"), lines)
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in (header, *rows)]


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{colour}"/>'


def _number(cell: str) -> float:
    return float(cell.replace(",", ""))


def draw(table: list[list[str]]) -> str:
    """A group of bars a row, on a logarithmic axis from 1 ms."""
    (_, *series), *rows = table
    decades = math.log10(max(_number(cell) for row in rows for cell in row[1:]))
    group = len(series) * BAR + GAP
    bottom = TOP + len(rows) * group

    def length(ms: float) -> float:
        return (WIDTH - LEFT - RIGHT) * math.log10(ms) / decades

    parts = [_box(0, 0, WIDTH, bottom + 44, "#fff")]
    for power in range(int(decades) + 1):
        x = LEFT + length(10**power)
        parts += [
            _box(x, TOP - 6, 1, bottom - TOP, "#ddd"),
            _text(x, bottom + 12, f"{10**power:,}", "middle"),
        ]
    parts.append(_text(WIDTH / 2, bottom + 34, "milliseconds an update, on a logarithmic axis", "middle"))
    for i, (name, colour) in enumerate(zip(series, COLOURS, strict=True)):
        x = 20 + i * (WIDTH - 20) / len(series)
        parts += [_box(x, 12, 12, 12, colour), _text(x + 18, 23, name)]
    for j, (case, *cells) in enumerate(rows):
        top = TOP + j * group
        parts.append(_text(LEFT - 10, top + len(series) * BAR / 2 + 4, case, "end"))
        for i, (cell, colour) in enumerate(zip(cells, COLOURS, strict=True)):
            y, width = top + i * BAR, length(_number(cell))
            parts += [_box(LEFT, y, width, BAR - 2, colour), _text(LEFT + width + 5, y + BAR - 4, cell)]
    size = f'width="{WIDTH}" height="{bottom + 44}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *parts, "</svg>\n"])


def current() -> str:
    return draw(first_table((DOCS / "performance.md").read_text()))


if __name__ == "__main__":
    CHART.write_text(current())
