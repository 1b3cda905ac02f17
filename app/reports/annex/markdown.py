"""The annex as Markdown, in which users' text can start no markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from app.reports.annex.blocks import (
    Block,
    Bullets,
    Cell,
    Heading,
    Measured,
    Paragraph,
    Status,
    Table,
    Verbatim,
)
from app.reports.annex.outline import annex
from app.reports.service import Gathered
from app.validation.wording import one_line, printable

# An underscore inside a word is no markup, and ids are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&(?=#?\w+;)")


def to_markdown(gathered: Gathered) -> bytes:
    return annex(gathered, _render).removesuffix(b"\n")


def _render(blocks: Iterable[Block], first_table: int) -> Iterator[str]:
    return (f"{paragraph}\n\n" for paragraph in _paragraphs(blocks, count(first_table)))


def _paragraphs(blocks: Iterable[Block], tables: Iterator[int]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(level, text):
                yield f"{'#' * level} {_escaped(text)}"
            case Paragraph(text):
                yield _escaped(text)
            case Bullets(lines):
                yield "\n".join(f"- {_escaped(line)}" for line in lines)
            case Verbatim(caption, text):
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
                yield f"**{caption}**"
                yield f"{fence}text\n{printable(text)}\n{fence}"
            case Table():
                yield f"**Table {next(tables)}.** {_escaped(block.caption)}"
                yield _table(block)
                if block.note:
                    yield _escaped(block.note)


def _table(table: Table) -> str:
    rule = ["---" if column in table.words else "---:" for column in range(len(table.header))]
    header, *rows = ([_cell(cell) for cell in row] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *rows))


def _cell(cell: Cell) -> str:
    if isinstance(cell, Measured):
        return _escaped(f"{cell.value} ({cell.aside})")
    return f"**{cell.text}**" if isinstance(cell, Status) else _escaped(cell)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _ENTITY.sub("&amp;", one_line(text))).replace("<", "&lt;")
