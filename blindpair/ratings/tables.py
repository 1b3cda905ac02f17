"""A table of ratings with no project behind it: propose its layout, read by it, and number the codes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from blindpair.errors import Invalid
from blindpair.files.cells import is_missing
from blindpair.files.errors import Ambiguous, FileError, FileLimitError
from blindpair.files.multicode import listed, split_codes
from blindpair.files.sheet import Cells, Places, Sheet, numbered
from blindpair.files.strata import read_strata
from blindpair.files.table import refuse_row
from blindpair.ratings.codes import BadCell, Coding
from blindpair.ratings.layout import Layout, Said, missing_marks, read_by
from blindpair.ratings.proposal import propose, stated_scale
from blindpair.ratings.rated import MAX_CELLS, Rated, rate
from blindpair.schemas.estimates import Options
from blindpair.schemas.ratings import RatingsOptions, Scale
from blindpair.stats.study import Value
from blindpair.wording import counted, quoted

_MOST_QUESTIONS = 1_000
_NO_RATING = -1


def read_ratings(sheet: Sheet, options: RatingsOptions, intervals: Options) -> dict[str, Rated]:
    """By question. A table that names none has the one question ""."""
    layout = propose(sheet, options)
    found = {said.question: said for said in read_by(layout)}
    if options.question and set(found) != {""}:
        if options.question not in found:
            raise FileError(f"There is no question {quoted([options.question])}. Use {quoted(found)}.")
        found = {options.question: found[options.question]}
    if len(found) > _MOST_QUESTIONS:
        raise FileLimitError(f"The table has over {_MOST_QUESTIONS:,} questions. Name one of them.")
    rated = {}
    for question, said in found.items():
        try:
            rated[question] = _rated(layout, said, options, intervals)
        except Invalid as error:
            if len(found) == 1:
                raise
            where = f"Question {quoted([question])}:"
            if isinstance(error, Ambiguous):
                own = ((text, {"question": question, **fields}) for text, fields in error.readings)
                raise Ambiguous(f"{where} {error.cause}", *own) from None
            raise FileError(f"{where} {error} Questions can be read one at a time.") from None
    return rated


def _of_raters(layout: Layout, said: Said, raters: Sequence[str]) -> Said:
    if not raters or layout.columns.rater is None:
        return said
    if unknown := [rater for rater in raters if rater not in said.rater.texts]:
        raise FileError(f"There is no rater {quoted(unknown)}. Use {quoted(said.rater.texts)}.")
    return said.take(np.flatnonzero(said.rater.where(set(raters).__contains__)))


def _rated(layout: Layout, said: Said, options: RatingsOptions, intervals: Options) -> Rated:
    stated, said = stated_scale(layout.sheet, said.row), _of_raters(layout, said, options.raters)
    sheet, raters = layout.sheet, said.rater.texts
    if len(raters) < 2:
        raise FileError(f"Agreement needs two raters or more, and there is only {quoted(raters)}.")
    if options.scale == "multiple" and layout.columns.rater is not None:
        said = _gathered(said, options.missing)
    coding = _coding(layout, said, options, *stated)
    try:
        values = coding.values
    except BadCell as bad:
        entry = np.argmax(said.cell.at == bad.place)
        refuse_row(
            sheet.rows[said.row[entry]],
            f"{quoted([bad.part])} from {quoted([said.rater[entry]])} {bad.fault}",
        )
    if not (options.raters or options.codes) and (strangers := coding.strangers()):
        others = [rater for rater in raters if rater not in strangers]
        raise Ambiguous(
            f"{quoted(strangers)} and the other raters never share a code. Spell the codes alike.",
            *[("leave them out", {"raters": others})] * (len(others) > 1),
            ("they never agree", {"raters": raters}),
        )
    table = _table(layout, said, values)
    compared = (table != _NO_RATING).sum(axis=1) > 1
    if not compared.any():
        raise FileError("No item has two ratings to compare. Check the ids, and name the raters.")
    rows = said.item_rows
    if layout.design.weight is not None:
        # An export gives no weight to an item that no coder has reached, and the sample's figures omit it.
        kept = compared | sheet[layout.design.weight].where(bool)[rows]
        table, rows = table[kept], rows[kept]
    strata = read_strata(sheet, layout.design, rows)
    rated = rate(
        raters,
        table,
        values,
        scale=coding.scale,
        codes=coding.codes,
        stratum=strata.stratum if strata else None,
        population=strata.population if strata else None,
        cluster=_clusters(sheet, layout.design.cluster, rows),
        options=intervals,
    )
    marks = missing_marks(said.cell, [value is None for value in values])
    notes = [*(f"{each} If that is a code, list every code, or keep it." for each in marks), *rated.notes]
    left_out = list(layout.left_out)
    if lone := int((~compared).sum()):
        left_out.append(f"Not compared: {counted(lone, 'item')} with fewer than two ratings.")
    if all(sheet.typed(index) is not None for index in layout.columns.answer_indexes):
        rated = rated.spelt_as_numbers()
    return replace(
        rated, notes=notes, left_out=left_out, layout=layout.describe(), anonymous=layout.shape == "counts"
    )


def _gathered(said: Said, missing: Sequence[str]) -> Said:
    """A long table may give each of a rater's codes a row of its own."""
    _, rating = numbered(said.item * len(said.rater.texts) + said.rater.at)
    texts = said.cell.texts
    if rating.max() + 1 == len(rating) or any(
        set(text) & set("|;") or listed(text) is not None for text in texts
    ):
        return said
    codes: list[list[str]] = [[] for _ in range(rating.max() + 1)]
    for place, cell in zip(rating.tolist(), said.cell.at.tolist(), strict=True):
        codes[place] += [] if is_missing(texts[cell]) or texts[cell] in missing else [texts[cell]]
    return replace(said, cell=Cells.from_distinct((each or "" for each in codes), rating))


def _clusters(sheet: Sheet, index: int | None, rows: Places) -> Places | None:
    """An item with a blank is a cluster of its own."""
    if index is None or not (named := sheet[index].where(bool)[rows]).any():
        return None
    return numbered(np.where(named, sheet[index].at[rows], -1 - np.arange(len(rows))))[1]


def _coding(layout: Layout, said: Said, options: RatingsOptions, named: str, order: str) -> Coding:
    """With the scale and codes as the user gave them, or else as the file states them."""
    columns = [layout.sheet.table.columns[index] for index in layout.columns.answer_indexes]
    numbers = {label: value for column in columns for label, value in column.values.items()}
    scale = next((each for each in get_args(Scale) if each == named), None)
    codes = split_codes(order, "|") if options.scale in (None, scale) else []
    # An SPSS export's cells show the codes' labels, which it lists in the same order.
    codes = options.codes or list(numbers)[: len(codes)] or codes
    if options.scale == "ordinal" and len({column.order for column in columns}) == 1:
        codes = codes or list(columns[0].order)
    return Coding(said.cell, said.rater, options, options.scale or scale, codes, numbers)


def _table(layout: Layout, said: Said, values: Sequence[Value | None]) -> Places:
    """Items × raters of places in `values`. A rating may be given twice, if it is the same."""
    shape = int(said.item.max()) + 1, len(said.rater.texts)
    if shape[0] * shape[1] > MAX_CELLS:
        raise FileLimitError(f"Items × raters is over {MAX_CELLS:,}. Name fewer raters, or split the file.")
    first = {value: place for place, value in reversed(list(enumerate(values)))} | {None: _NO_RATING}
    given = np.array([first[value] for value in values])[said.cell.at]
    entries = np.flatnonzero(given != _NO_RATING)[::-1]
    table = np.full(shape, _NO_RATING)
    cells = said.item[entries], said.rater.at[entries]
    table[cells] = given[entries]
    for entry in entries[table[cells] != given[entries]][::-1]:
        assert layout.columns.item is not None
        item = layout.sheet[layout.columns.item][said.row[entry]]
        refuse_row(
            layout.sheet.rows[said.row[entry]],
            f"{quoted([said.rater[entry]])} has already given the item {quoted([item])} another rating. Keep "
            "one, or name another id or question column. For several codes, use the multiple scale.",
        )
    return table
