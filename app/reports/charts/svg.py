"""A canvas that grows downwards. It sets classes and never styles, which the pages' policy forbids."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Literal

from app.validation.wording import one_line

FONT = 12
"""The size of text in charts.css. Layout is in the same pixels."""
LINE = 17

Anchor = Literal["start", "middle", "end"]
Shape = Literal["dot", "diamond"]


class NothingToDraw(Exception):
    """Its message says why."""


def decimal_tick(value: float) -> str:
    return f"{value:,g}".replace("-", "−")


def text_width(text: str) -> float:
    """A generous estimate, since the reader's font is unknown."""
    return FONT * sum(map(_ems, text))


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw%@…":
        return 1
    if character in " .,:;'()fijlrtI":
        return 0.38
    return 0.74 if character.isupper() else 0.62


def fitted(text: str, room: float) -> str:
    if text_width(text) <= room:
        return text
    while text and text_width(f"{text}…") > room:
        text = text[:-1]
    return f"{text.rstrip()}…"


@dataclass(frozen=True)
class Scale:
    """From values to pixels."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Iterable[float], start: float, end: float, *, tick_room: int = 48) -> "Scale":
        """With round ends, and ticks as close as `tick_room` pixels allow."""
        known = list(values)
        least, most = min(known), max(known)
        finest = max(most - least, 0.01) / max(abs(end - start) // tick_room, 2)
        power = 10 ** math.floor(math.log10(finest))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= finest)
        low = math.floor(round(least / step, 6)) * step
        high = math.ceil(round(most / step, 6)) * step
        return cls(low, max(high, low + step), step, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + self.step * each, 6) + 0.0 for each in range(count + 1)]


def _start(tag: str, kind: str, attributes: Mapping[str, str | float]) -> str:
    """An element's start tag, up to its closing bracket."""
    written = f'<{tag} class="{kind}"'
    for name, value in attributes.items():
        text = _escaped(value) if isinstance(value, str) else f"{round(value, 2):g}"
        written += f' {name.replace("_", "-")}="{text}"'
    return written


def _escaped(text: str) -> str:
    return escape(text).replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#09;")


def _title(tooltip: str | None) -> str:
    return "" if tooltip is None else f"<title>{_escaped(tooltip)}</title>"


class Canvas:
    def __init__(self, width: int, alternative: str, *, role: str = "img", kind: str = "chart") -> None:
        self.width = width
        self.bottom = 0.0
        self._kind, self._about = kind, {"role": role, "aria_label": one_line(alternative)}
        self._parts: list[str] = []

    def add(self, tag: str, kind: str, **attributes: str | float) -> None:
        self._parts.append(f"{_start(tag, kind, attributes)} />")

    @contextmanager
    def group(self, kind: str, tooltip: str, **attributes: str) -> Iterator[None]:
        """It holds whatever is drawn meanwhile."""
        self._parts.append(f"{_start('g', kind, attributes)}>{_title(tooltip)}")
        yield
        self._parts.append("</g>")

    def line(self, kind: str, x1: float, y1: float, x2: float, y2: float) -> None:
        self.add("line", kind, x1=x1, y1=y1, x2=x2, y2=y2)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        kind: str = "chart-text",
        anchor: Anchor = "start",
        tooltip: str | None = None,
    ) -> None:
        """`y` is the middle of the line."""
        start = _start("text", kind, {"x": x, "y": y + FONT * 0.35, "text_anchor": anchor})
        self._parts.append(f"{start}>{_escaped(text)}{_title(tooltip)}</text>")

    def label(self, label: str, x: float, y: float, room: float, anchor: Anchor = "start") -> None:
        """Users' text, in its own direction. What does not fit is left to a tooltip."""
        shown = fitted(label, room)
        isolated = f"\N{FIRST STRONG ISOLATE}{shown}\N{POP DIRECTIONAL ISOLATE}"
        self.text(isolated, x, y, anchor=anchor, tooltip=None if shown == label else label)

    def mark(self, shape: Shape, x: float, y: float) -> None:
        if shape == "dot":
            self.add("circle", "chart-dot", cx=x, cy=y, r=4)
        else:
            self.add("path", "chart-diamond", d=f"M{x:.1f} {y - 4.5:.1f}l4.5 4.5-4.5 4.5-4.5-4.5z")

    def axes(self, x: Scale, y: Scale, title: str, *, number_x: bool = True) -> None:
        """A grid with its numbers, and under it the title of the horizontal axis."""
        for value in y.ticks:
            self.line("chart-grid", x.start, y(value), x.end, y(value))
            self.text(decimal_tick(value), x.start - 6, y(value), "chart-note", "end")
        self.line("chart-axis", x.start, y.start, x.end, y.start)
        for value in x.ticks if number_x else ():
            self.text(decimal_tick(value), x(value), y.start + 12, "chart-note", "middle")
        self.text(title, (x.start + x.end) / 2, y.start + 12 + LINE, "chart-note", "middle")
        self.bottom = y.start + 2 * LINE + 8

    def legend(self, entries: Iterable[tuple[str, str]]) -> None:
        """Each entry is a shape or the class of a line, and what it stands for."""
        x, y = 0.0, self.bottom + LINE / 2
        for key, meaning in entries:
            needed = 24 + text_width(meaning)
            if x and x + needed > self.width:
                x, y = 0, y + LINE
            if key in ("dot", "diamond"):
                self.mark("dot" if key == "dot" else "diamond", x + 9, y)
            else:
                self.line(key, x, y, x + 18, y)
            self.text(meaning, x + 24, y, "chart-note")
            x += needed + 10
        self.bottom = y + LINE

    def note(self, text: str) -> None:
        for line in textwrap.wrap(one_line(text), int(self.width / (FONT * 0.55))):
            self.text(line, 0, self.bottom + LINE / 2, "chart-note")
            self.bottom += LINE

    def markup(self) -> str:
        height = math.ceil(self.bottom) + 2
        size = {"width": str(self.width), "height": str(height), "viewBox": f"0 0 {self.width} {height}"}
        start = _start("svg", self._kind, {"xmlns": "http://www.w3.org/2000/svg", **self._about, **size})
        return f"{start}>{''.join(self._parts)}</svg>"


def placeholder(reason: str, width: int) -> Canvas:
    canvas = Canvas(width, reason, kind="chart chart-empty")
    canvas.note(reason)
    return canvas
