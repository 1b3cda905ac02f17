"""Paragraphs and tables, for a terminal or a notebook. Users' text is never obeyed as markup or escapes."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, zip_longest
from typing import NamedTuple

# Control characters, those that reorder the text around them, and a file name's undecodable bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_TABLE = 160
_WIDEST_PARAGRAPH = 100
_NARROWEST_COLUMN = 8
_GAP = "  "


class Table(NamedTuple):
    """Cells are shown as they are, but an int gets thousands separators."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    numbers: Sequence[str] = ()
    """The headers of the columns that are set to the right."""


Block = str | Table
"""A paragraph or a table, of plain text. Each way of showing it does its own escaping."""


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def as_text(blocks: Iterable[Block], width: int | None = _WIDEST_TABLE) -> str:
    """With no width, each paragraph stays on one line, for grep."""
    lines = []
    for block in blocks:
        if isinstance(block, Table):
            lines += ["", _grid(block, width or _WIDEST_TABLE)]
        elif width:
            wrap = min(width, _WIDEST_PARAGRAPH)
            # A link must stay whole, to be copied.
            whole = textwrap.TextWrapper(
                wrap, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
            )
            lines.append(whole.fill(safe(block)))
        else:
            lines.append(safe(block))
    return "\n".join(lines).strip("\n")


def as_html(blocks: Iterable[Block]) -> str:
    # Without these classes, a notebook would typeset any text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_element, blocks))}</div>'


def _cell(cell: object) -> str:
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def _grid(table: Table, width: int) -> str:
    """Rich's own table takes 0.3 ms a row, so Rich only measures and wraps the cells."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    rows = [[safe(_cell(cell)) for cell in row] for row in (table.headers, *table.rows)]
    numbers = [header in table.numbers for header in table.headers]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    widths = _fitted(widths, numbers, width - len(_GAP) * (len(widths) - 1))
    console = Console(force_jupyter=False)

    def padded(text: str, room: int, is_number: bool) -> list[str]:
        if (spare := room - cell_len(text)) < 0:
            lines = Text(text).wrap(console, room, justify="left", overflow="fold")
            return [line.plain for line in lines]
        return [" " * spare + text if is_number else text + " " * spare]

    def lines_of(row: Sequence[str]) -> Iterator[str]:
        for parts in zip_longest(*map(padded, row, widths, numbers)):
            yield _GAP.join(part or " " * room for part, room in zip(parts, widths, strict=True)).rstrip()

    rule = "─" * (sum(widths) + len(_GAP) * (len(widths) - 1))
    return "\n".join([*lines_of(rows[0]), rule, *chain.from_iterable(map(lines_of, rows[1:]))])


def _fitted(widths: Sequence[int], numbers: Sequence[bool], room: int) -> list[int]:
    """The widest columns of text give way, until the table fits. A number is never broken."""
    for most in range(max(room, _NARROWEST_COLUMN), _NARROWEST_COLUMN - 1, -1):
        fitted = [each if number else min(each, most) for each, number in zip(widths, numbers, strict=True)]
        if sum(fitted) <= room:
            break
    return fitted


def _element(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    sides = ["right" if header in block.numbers else "left" for header in block.headers]

    def row(tag: str, cells: Sequence[object]) -> str:
        texts = (escape(_cell(cell)) for cell in cells)
        shown = (f'<{tag} style="text-align:{s}">{t}</{tag}>' for s, t in zip(sides, texts, strict=True))
        return f"<tr>{''.join(shown)}</tr>"

    body = "".join(row("td", cells) for cells in block.rows)
    return f"<table><thead>{row('th', block.headers)}</thead><tbody>{body}</tbody></table>"
