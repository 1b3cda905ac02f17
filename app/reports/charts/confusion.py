"""The confusion matrix as a heat map, whose cells name their codes so that a page can open their items."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.reports.charts.scatter import scatter
from app.reports.charts.svg import LINE, Canvas, NothingToDraw, text_width
from app.reports.evidence import Evidence
from blindpair.schemas.agreement import Confusion
from blindpair.stats.arrays import Floats
from blindpair.wording import counted

_MOST_CODES = 12
_NARROWEST_CELL, _WIDEST_CELL, _CELL_HEIGHT = 32, 84, 36
_NUMBER_ROOM = 20
_DARKEST = 0.5
"""The opacity of a full cell, at which its text can still be read in both themes."""


class _Group(NamedTuple):
    """A row or column of the chart."""

    label: str
    key: str
    """Heads its column where labels do not fit."""
    code: str | None
    """Empty for invalid labels, and None for pooled codes."""
    places: Sequence[int]
    """Its rows or columns in the whole matrix."""


@dataclass(frozen=True)
class _Cell:
    human: _Group
    machine: _Group
    count: int
    of_row: float

    @property
    def percent(self) -> str:
        return "<1%" if 0 < self.of_row < 0.005 else f"{self.of_row:.0%}"

    @property
    def kind(self) -> str:
        if self.human.code is None and self.machine.code is None:
            return "chart-pooled"
        return "chart-agree" if self.human == self.machine else "chart-differ"


def confusion(evidence: Evidence, width: int) -> Canvas:
    """For a number question, the scatter plot takes its place."""
    if not evidence.kind.has_codes:
        return scatter(evidence, width)
    level = evidence.parts.level
    matrix, compared = level.confusion, level.machine_human.raw_agreement
    if matrix is None or not compared.n:
        raise NothingToDraw(level.confusion_reason or compared.reason)
    room = int(width * 0.7 // _NARROWEST_CELL) - matrix.invalid_column
    rows, selection = _rows(evidence, matrix, min(room, _MOST_CODES + 1))
    invalid = [_Group("Invalid", "Inv.", "", [len(matrix.codes) - 1])] if matrix.invalid_column else []
    columns = [*rows, *invalid]

    widest_label = max(text_width(row.label) for row in rows) + _NUMBER_ROOM + 10
    left = min(max(widest_label, 100), width * 0.36, width - 1 - len(columns) * _NARROWEST_CELL)
    cell_width = min((width - 1 - left) / len(columns), _WIDEST_CELL)
    named = all(text_width(column.label) <= cell_width - 4 for column in columns)

    canvas = Canvas(width, "Confusion matrix: rows are human answers, columns machine labels.", role="group")
    canvas.text("Machine label", left + cell_width * len(columns) / 2, LINE / 2, "chart-note", "middle")
    canvas.text("Human answer", 0, LINE * 1.5, "chart-note")
    for place, column in enumerate(columns):
        heading = column.label if named else column.key
        canvas.label(heading, left + (place + 0.5) * cell_width, LINE * 1.5, cell_width, "middle")
    canvas.bottom = 2 * LINE + 3
    counts, shares = _pooled(matrix, columns)
    indent = 0 if named else _NUMBER_ROOM
    for line, row in enumerate(rows):
        middle = canvas.bottom + _CELL_HEIGHT / 2
        if not named:
            canvas.text(row.key, 0, middle, "chart-note")
        canvas.label(row.label, indent, middle, left - indent - 6)
        for place, column in enumerate(columns):
            of_row = shares[line, place] / (shares[line].sum() or 1)
            cell = _Cell(row, column, int(counts[line, place]), float(of_row))
            _draw_cell(canvas, cell, left + place * cell_width, cell_width)
        canvas.bottom += _CELL_HEIGHT
    canvas.bottom += 8
    canvas.note(
        "Each cell has its count of answers and its weighted share of the row. Outlined cells agree. "
        + ("" if named else "Columns are numbered as the rows. ")
        + selection
    )
    return canvas


def _rows(evidence: Evidence, matrix: Confusion, room: int) -> tuple[list[_Group], str]:
    """The codes in use, with the least confused pooled if they do not fit, and a sentence that says so."""
    size = len(matrix.codes) - matrix.invalid_column
    confused: dict[int, float] = defaultdict(float)
    for cell in matrix.cells:
        for place in (cell.human, cell.machine):
            confused[place] += cell.share * (cell.human != cell.machine)
    used = sorted(place for place in confused if place < size)
    kept, selection = used, f"Unused codes are left out ({size - len(used):,})." if len(used) < size else ""
    if len(used) > room:
        named = set(evidence.priority)
        ranked = sorted(used, key=lambda place: (matrix.codes[place] not in named, -confused[place]))
        kept = sorted(ranked[: room - 1])
        which = "those named at the draw, then the most confused" if named else "the most confused"
        selection = f"It shows {len(kept)} of the {len(used):,} codes in use: {which}. The rest are pooled."
    rows = [
        _Group(evidence.labels[matrix.codes[place]], str(number), matrix.codes[place], [place])
        for number, place in enumerate(kept, 1)
    ]
    if pooled := sorted(set(used) - set(kept)):
        rows.append(_Group(f"{len(pooled):,} others", str(len(rows) + 1), None, pooled))
    return rows, selection


def _pooled(matrix: Confusion, groups: Sequence[_Group]) -> Floats:
    """The counts and then the shares, each with a row and a column for every group."""
    group_of = {place: number for number, group in enumerate(groups) for place in group.places}
    tables = np.zeros((2, len(groups), len(groups)))
    for cell in matrix.cells:
        tables[:, group_of[cell.human], group_of[cell.machine]] += cell.count, cell.share
    return tables


def _draw_cell(canvas: Canvas, cell: _Cell, x: float, width: float) -> None:
    said = (
        f"Human {cell.human.label}, machine {cell.machine.label}: "
        f"{counted(cell.count, 'answer')}, {cell.percent} of the row"
    )
    data = {"data_count": str(cell.count)}
    if cell.human.code is not None and cell.machine.code is not None:
        data |= {"data_human": cell.human.code, "data_machine": cell.machine.code}
    if cell.machine.code == "":
        data["data_invalid"] = "true"
    # The square root keeps the small shares off the diagonal, which are the point, from fading out.
    opacity = _DARKEST * cell.of_row**0.5
    top, middle = canvas.bottom, x + width / 2
    box = {"x": x + 1, "y": top + 1, "width": width - 2, "height": _CELL_HEIGHT - 2}
    with canvas.group(f"chart-cell {cell.kind}", said, role="img", aria_label=said, **data):
        canvas.add("rect", "chart-heat", rx=3, fill_opacity=opacity, **box)
        if cell.count:
            canvas.text(str(cell.count), middle, top + 12, "chart-count", "middle")
            canvas.text(cell.percent, middle, top + 24.5, "chart-share", "middle")
