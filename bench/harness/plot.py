"""A stem plot in SVG."""

import html
from typing import Sequence

WIDTH, HEIGHT, MARGIN = 800, 320, 50


def stem_plot(title: str, values: Sequence[float], highlighted: Sequence[bool]) -> str:
    low, high = min(*values, 0), max(*values, 0)

    def height(value: float) -> float:
        return MARGIN + (high - value) / (high - low or 1) * (HEIGHT - 2 * MARGIN)

    def stems(wanted: bool, colour: str) -> str:
        step = (WIDTH - 2 * MARGIN) / len(values)
        lengths = (height(value) - height(0) for value in values)
        path = "".join(
            f"M{MARGIN + index * step:.0f} {height(0):.0f}v{length:.0f}"
            for index, length in enumerate(lengths)
            if highlighted[index] == wanted and abs(length) >= 1)
        return f'<path d="{path}" stroke="{colour}"/>'

    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{MARGIN}" y="25" font-size="14">{html.escape(title)}</text>',
        stems(False, "#789"),
        stems(True, "#c22"),
        f'<path d="M{MARGIN} {MARGIN}V{HEIGHT - MARGIN}M{MARGIN} {height(0):.0f}H{WIDTH - MARGIN}" '
        'stroke="black"/>',
        *(f'<text x="{MARGIN - 5}" y="{height(tick) + 4:.0f}" text-anchor="end">{tick:.3f}</text>'
          for tick in (low, 0, high)),
        f'<text x="{WIDTH / 2}" y="{HEIGHT - 20}" text-anchor="middle">'
        "training messages, by category</text>",
        "</svg>\n",
    ])
