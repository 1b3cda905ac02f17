"""The annex as one HTML file, which makes no request and runs no script."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from app.reports.annex.blocks import Block, Cell, Figure, Measured, Status, Table
from app.reports.annex.outline import annex, title
from app.reports.charts import CHARTS, NothingToDraw
from app.reports.service import Gathered
from app.validation.wording import printable

if TYPE_CHECKING:
    from jinja2 import Template

_TEMPLATES = Path(__file__).parent / "templates"
_SHARED = Path(__file__).parents[2] / "web" / "static" / "shared"
_WIDTHS = {"wide": 640, "narrow": 330}
"""A chart is drawn for paper and again for a phone, where shrinking it would leave its text too small."""


def to_html(gathered: Gathered) -> bytes:
    head = _template("head.html").render(title=title(gathered.report), styles=_styles(), policy=policy())
    return annex(gathered, _render, head, "</main>\n</body>\n</html>\n")


def _render(blocks: Iterable[Block], first_table: int) -> Iterable[str]:
    return _template("blocks.html").generate(blocks=blocks, first_table=first_table)


@cache
def policy() -> str:
    """It is sent as a header, and is in the page too, so that it holds for a saved copy."""
    digest = base64.b64encode(hashlib.sha256(_styles().encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; base-uri 'none'; form-action 'none'"
    )


@cache
def _styles() -> str:
    sheets = (_SHARED / "tokens.css", _SHARED / "charts.css", _TEMPLATES / "annex.css")
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


@cache
def _template(name: str) -> "Template":
    # Imported here to keep it off the start-up path.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        printable=printable, drawings=_drawings, kind=_kind, header=_header, body=_body
    )
    return environment.get_template(name)


def _kind(part: object) -> str:
    return type(part).__name__


def _header(table: Table) -> str:
    cells = zip(_sides(table), table.header, strict=True)
    return "".join(f'<th scope="col"{side}>{_cell(name)}</th>' for side, name in cells)


def _body(table: Table) -> str:
    """Written here and not in the template, which takes several times as long over a long codeframe."""
    sides, lines = _sides(table)[1:], []
    for name, *cells in table.rows:
        rest = "".join([f"<td{side}>{_cell(cell)}</td>" for side, cell in zip(sides, cells, strict=True)])
        lines.append(f'<tr><th scope="row">{_cell(name)}</th>{rest}</tr>')
    return "\n".join(lines)


def _sides(table: Table) -> list[str]:
    return ["" if column in table.words else ' class="number"' for column in range(len(table.header))]


def _cell(cell: Cell) -> str:
    match cell:
        case Measured(value, aside):
            return f'<span>{escape(value)}</span> <span class="aside">({escape(aside)})</span>'
        case Status(text, tone):
            return f'<span class="status {escape(tone)}">{escape(text)}</span>'
    return f"<bdi>{escape(printable(cell))}</bdi>"


def _drawings(figure: Figure) -> dict[str, str]:
    try:
        return {
            name: CHARTS[figure.chart](figure.evidence, width).markup() for name, width in _WIDTHS.items()
        }
    except NothingToDraw:
        return {}
