"""Small SVG charts that need no script, font or network, inside a page or as files."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from pfschemes._util.columns import Array

_WIDTH, _HEIGHT = 760, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 740, 34, 292
_MOST_POINTS = 600
_COLOURS = (
    "var(--accent, #1f5fbf)",
    "var(--soft, #566074)",
    "var(--warn, #8a5a00)",
    "var(--good, #17703a)",
)


@dataclass(frozen=True)
class Series:
    """A line through the points (x, y), or with `upper` a band from `y` up to that."""

    label: str
    x: ArrayLike
    y: ArrayLike
    upper: ArrayLike | None = None
    dashed: bool = False


class _Axis:
    def __init__(self, values: Sequence[ArrayLike], start: float, end: float) -> None:
        numbers = np.concatenate([np.ravel(np.asarray(part, float)) for part in values])
        numbers = numbers[np.isfinite(numbers)]
        self.low = float(numbers.min()) if len(numbers) else 0.0
        self.high = float(numbers.max()) if len(numbers) else 1.0
        if self.high - self.low <= abs(self.high) * 1e-12:
            margin = abs(self.high) / 100 or 1
            self.low, self.high = self.low - margin, self.high + margin
        self.start, self.end = start, end

    def place(self, values: ArrayLike) -> Array:
        share = (np.asarray(values, float) - self.low) / (self.high - self.low)
        placed: Array = self.start + np.clip(np.nan_to_num(share), 0, 1) * (self.end - self.start)
        return placed

    def ticks(self) -> list[tuple[float, str]]:
        """About five round values, each with its place and its label."""
        rough = (self.high - self.low) / 6
        power = math.floor(math.log10(rough))
        step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
        layout = f",.{max(-power, 0)}f" if -9 < power < 9 else ".3g"
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(float(self.place(n * step)), format(n * step, layout)) for n in multiples]


def line_chart(series: Sequence[Series], x_label: str, y_label: str) -> Markup:
    """Lines and bands over one pair of axes. Long lines are thinned, keeping their extremes."""
    across = _Axis([line.x for line in series], _LEFT, _RIGHT)
    heights = [edge for line in series for edge in (line.y, line.upper) if edge is not None]
    up = _Axis(heights, _BOTTOM, _TOP)
    shapes = [_shape(line, _COLOURS[n % 4], across, up) for n, line in enumerate(series)]
    return _frame(shapes, [line.label for line in series], across.ticks(), up, x_label, y_label)


def bar_chart(
    labels: Sequence[str],
    heights: ArrayLike,
    x_label: str,
    y_label: str,
    expected: ArrayLike | None = None,
) -> Markup:
    """One bar for each label, with a mark at its expected height if that is given."""
    up = _Axis([[0.0], heights, *([] if expected is None else [expected])], _BOTTOM, _TOP)
    slot, zero = (_RIGHT - _LEFT) / max(len(labels), 1), float(up.place(0))
    lefts = _LEFT + slot * np.arange(len(labels))
    shapes = [
        f'<rect x="{left + slot * 0.1:.1f}" y="{min(top, zero):.1f}" width="{slot * 0.8:.1f}" '
        f'height="{abs(zero - top):.1f}" style="fill:{_COLOURS[0]}"/>'
        for left, top in zip(lefts, up.place(heights), strict=True)
    ]
    if expected is not None:
        marks = zip(lefts, up.place(expected), strict=True)
        path = "".join(f"M{left:.1f} {top:.1f}h{slot:.1f}" for left, top in marks)
        shapes.append(f'<path d="{path}" style="stroke:{_COLOURS[1]};stroke-width:2.5"/>')
    every = math.ceil((8 * max(map(len, labels), default=0) + 10) / slot)
    ticks = [(left + slot / 2, label) for left, label in zip(lefts, labels, strict=True)][::every]
    legend = [] if expected is None else ["found", "expected"]
    return _frame(shapes, legend, ticks, up, x_label, y_label)


def _shape(series: Series, colour: str, across: _Axis, up: _Axis) -> str:
    x = across.place(series.x)
    lower = _points(x, up.place(series.y))
    if series.upper is not None:
        outline = " ".join(lower + _points(x, up.place(series.upper))[::-1])
        return f'<polygon points="{outline}" style="fill:{colour};opacity:.2"/>'
    dashes = ";stroke-dasharray:6 4" if series.dashed else ""
    style = f"fill:none;stroke:{colour};stroke-width:1.8{dashes}"
    return f'<polyline points="{" ".join(lower)}" style="{style}"/>'


def _points(x: Array, y: Array) -> list[str]:
    if len(x) > 2 * _MOST_POINTS:
        edges = np.linspace(0, len(x), _MOST_POINTS + 1).astype(int)
        spans = [(start, y[start:end]) for start, end in pairwise(edges)]
        extremes = [start + pick(span) for start, span in spans for pick in (np.argmin, np.argmax)]
        kept = np.unique([0, *extremes, len(x) - 1])
        x, y = x[kept], y[kept]
    return [f"{left:.1f},{top:.1f}" for left, top in zip(x, y, strict=True)]


def _frame(
    shapes: list[str],
    legend: list[str],
    ticks: list[tuple[float, str]],
    up: _Axis,
    x_label: str,
    y_label: str,
) -> Markup:
    def text(x: float, y: float, anchor: str, words: str, colour: str = _COLOURS[1]) -> str:
        place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
        return f'<text {place} style="fill:{colour}">{escape(words)}</text>'

    parts = []
    for y, label in up.ticks():
        parts.append(f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" style="stroke:var(--rule, #d9dee7)"/>')
        parts.append(text(_LEFT - 8, y + 4, "end", label))
    parts += [text(x, _BOTTOM + 18, "middle", label) for x, label in ticks]
    parts += [
        text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, "middle", x_label),
        text(4, 16, "start", y_label),
    ]
    right = float(_RIGHT)
    for number, label in reversed(list(enumerate(legend))):
        parts.append(text(right, 16, "end", f"\u25a0 {label}", _COLOURS[number % 4]))
        right -= 7 * len(label) + 30
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'role="img" aria-label="{escape(y_label)} by {escape(x_label)}" '
        f'font-family="system-ui, sans-serif" font-size="13">{"".join(parts + shapes)}</svg>'
    )
