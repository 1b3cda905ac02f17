"""Proposing a table's layout. What the user stated wins. For the rest, one reading must fit and no other."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Protocol

import numpy as np

from blindpair.files import names, strays
from blindpair.files.errors import Ambiguous, FileError, Options
from blindpair.files.ratings import RatingColumns, Slot
from blindpair.files.sheet import Places, Sheet
from blindpair.files.strata import DesignColumns, design_columns, propose_design
from blindpair.ratings import long, wide
from blindpair.ratings.layout import Layout, from_counts, from_frequencies, from_rows, wide_slots
from blindpair.ratings.profiles import Profile, groups_by_codes, profiles
from blindpair.schemas.ratings import RatingsOptions, Shape
from blindpair.wording import quoted

Taken = Collection[int | None]


class Codeframe(Protocol):
    """What a project adds to the reading, since it knows its questions and their codes."""

    def is_code(self, cell: str) -> bool: ...

    def is_question(self, cell: str) -> bool: ...

    def answer_slots(self, sheet: Sheet, question: int | None, taken: Taken) -> list[Slot]:
        """Where a row holds one coder's answers."""

    def coder_slots(self, sheet: Sheet, question: int | None, columns: Sequence[Profile]) -> list[Slot]:
        """The same, in a table with no column that names the coder."""


def propose(sheet: Sheet, options: RatingsOptions, known: Codeframe | None = None) -> Layout:
    """Raises Ambiguous where two readings fit."""
    if not len(sheet):
        raise FileError("The file has a header but no ratings. Export it again.")
    sheet, left_out = (sheet, []) if options.all_rows else _without_strays(sheet, options.label_columns)
    table = sheet.table
    is_named = options.raters or options.label_columns or options.id_column
    if options.header is None and not is_named and options.shape not in ("rows", "counts"):
        wide.check_header(sheet, profiles(sheet, ()))
    shape: Shape = options.shape or "wide"
    design = DesignColumns()
    if shape == "rows":
        sheet = from_rows(sheet, _naming_column(sheet, options))
        columns = RatingColumns(0, _turned_slots(sheet, options, known))
    elif shape == "counts":
        counts = wide.count_columns(profiles(sheet, _ids(sheet, options)[:1]))
        indexes = [table.index(name) for name in options.codes] or [each.index for each in counts]
        if len(indexes) < 2:
            raise FileError("Counts need a column of numbers for each code. Give the codes.")
        left_out += _unused(sheet, [*indexes, *_ids(sheet, options)[:1]])
        sheet = from_counts(sheet, indexes)
        columns = RatingColumns(None, wide_slots(sheet, range(len(sheet.table.names))))
    else:
        aside = design_columns(sheet, options)
        if options.count_column:
            aside.add(table.index(options.count_column))
            sheet = from_frequencies(sheet, table.index(options.count_column))
            options = options.model_copy(update={"make_ids": True, "shape": "wide"})
        columns = _columns(sheet, options, known, aside)
        if not options.shape and not known and columns.item is None:
            wide.check_frequencies(sheet, columns.answer_indexes)
        design = propose_design(sheet, options, columns)
        shape = "wide" if columns.rater is None else "long"
        used = [
            columns.item,
            columns.question,
            columns.rater,
            *columns.answer_indexes,
            *design.roles.values(),
            table.index(options.count_column) if options.count_column else None,
        ]
        left_out += _unused(sheet, [*used, *(aside if design.population is not None else ())])
    return Layout(sheet=sheet, shape=shape, columns=columns, design=design, left_out=left_out)


def _columns(sheet: Sheet, options: RatingsOptions, known: Codeframe | None, aside: Taken) -> RatingColumns:
    table, ids = sheet.table, _ids(sheet, options)
    item = ids[0] if ids else None
    question = _question(sheet, options, known, item)
    is_long = options.shape == "long" or options.rater_column or (options.label_columns and not known)
    is_wide = options.shape == "wide" or (options.raters and set(options.raters) <= set(table.names))
    if is_long or not is_wide:
        if crossing := _crossing(sheet, options, known, ids, question):
            item, rater = crossing
            question = _question(sheet, options, known, item, rater)
            if known:
                slots = known.answer_slots(sheet, question, [item, rater, question, *aside])
                if len(slots) == len(slots[0].columns.indexes) == 1 and not options.label_columns:
                    label = slots[0].columns.indexes[0]
                    rivals = _with_codes(sheet, known, label, [item, rater, question, *aside])
                    long.check_rivals(sheet, item, rater, question, label, rivals)
            else:
                assert item is not None
                slots = long.find_labels(sheet, options, item, rater, question, aside)
            return RatingColumns(item, slots, question, rater)
        _refuse_unnamed_crossing(sheet, item, question, _cluster(sheet, options), must=bool(is_long))
    if item is not None and not options.id_column and item not in table.usual(names.ID[:-1]):
        # A vague name, such as `subject` or `doc_id`, may be that of a group of items.
        item = item if sheet.distinct(item, question) == len(sheet) else None
    if options.raters and not known:
        slots = wide_slots(sheet, [table.index(name) for name in options.raters])
        return RatingColumns(item, slots, question)
    free = profiles(sheet, [item, question, *aside])
    if not options.shape and not options.raters and not options.label_columns:
        wide.check_shape(sheet, free, has_ids=item is not None)
    if known:
        return RatingColumns(item, known.coder_slots(sheet, question, free), question)
    raters = wide.find_raters(free, measured=_scale(sheet, options) in ("interval", "ratio"))
    return RatingColumns(item, wide_slots(sheet, raters), question)


def _with_codes(sheet: Sheet, known: Codeframe, label: int, taken: Taken) -> list[int]:
    """The columns that could be the answers as well as `label`, unless a question's name settles it."""
    if known.is_question(sheet.table.names[label]):
        return []
    usual = sheet.table.usual([frozenset().union(*names.RATING)])
    return [
        each.index
        for each in profiles(sheet, taken)
        if (each.index in usual or not names.is_bystander(each.name))
        and not known.is_question(each.name)
        and each.share(known.is_code) > 0.5
    ]


def check_ids(layout: Layout) -> None:
    """Ids that were chosen by their name may number the rows, while another column has the items."""
    sheet, columns = layout.sheet, layout.columns
    item, rater, question = columns.item, columns.rater, columns.question
    if item is None or rater is None or sheet.distinct(item) < len(sheet):
        return
    others = [index for index in _ids(sheet, RatingsOptions()) if index not in (item, rater, question)]
    if crossed := [index for index in others if long.is_crossed(sheet, index, rater, question)]:
        long.ask_ids(sheet, [*crossed, item])


def _crossing(
    sheet: Sheet, options: RatingsOptions, known: Codeframe | None, ids: list[int], question: int | None
) -> tuple[int | None, int] | None:
    """The item and rater columns of a long table. A name puts a column forward, and its values decide."""
    table = sheet.table
    if options.rater_column:
        raters = [table.index(options.rater_column)]
    else:
        taken = [*ids[:1], _cluster(sheet, options)]
        raters = [index for tier in names.RATER for index in table.usual([tier], taken)]
    for rater in raters:
        asked = None if rater == question else question
        column = Profile(rater, table.names[rater], sheet[rater])
        if known and (options.rater_column or column.share(known.is_code) < 0.5):
            # Here each item may have just one coder.
            if not column.is_varied or ids or options.rater_column:
                return (ids[0] if ids else None), rater
            continue
        if len(column.uses) == len(sheet) and not ids and not options.rater_column:
            continue
        item = long.find_item(sheet, rater, asked, [index for index in ids if index != rater])
        others = [Profile(i, name, sheet[i]) for i, name in enumerate(table.names) if i not in (*ids, asked)]
        coded = {each.index for group in groups_by_codes(others) for each in group}
        holds_codes = rater in coded and not options.rater_column
        if item is not None and (not holds_codes or long.is_crossed(sheet, item, rater, asked)):
            # Where all three columns hold the same few numbers, they may as well be three raters.
            return None if holds_codes and item in coded else (item, rater)
        if options.rater_column or (not holds_codes and not column.is_varied and not column.is_numeric):
            if len(column.uses) < 2:
                raise FileError(
                    f"Agreement needs two raters or more, and there is only {quoted(column.uses)}."
                )
            raise FileError(
                f"No item has ratings from two of the raters in {table.quote([rater])}. Name the id column "
                "that they share or, if each rater has a column, the raters."
            )
    return None


def _refuse_unnamed_crossing(
    sheet: Sheet, item: int | None, question: int | None, cluster: int | None, *, must: bool
) -> None:
    readings = list(long.unnamed_crossings(sheet, item, question, cluster))[:3]
    if question is not None and sheet.distinct(item, question) == len(sheet) and not must:
        # With a question column and two more, the table is whole as it is.
        readings = readings if len(sheet.table.names) == 3 else []
    if must and not readings:
        raise FileError("A row for each rating needs its id column and its rater column. Name them.")
    if not readings:
        return
    as_wide: tuple[str, Options] = ("a column for each rater", {"shape": "wide"})
    if item is not None:
        asked = readings[0][1]["rater_column"]
        words = f"a column for each rater, with questions in {quoted([asked])}"
        as_wide = (words, {"shape": "wide", "question_column": asked})
    others = [] if must or (item is not None and len(sheet.table.names) == 3) else [as_wide]
    raise Ambiguous("Items seem to have several rows each.", *readings, *others)


def _ids(sheet: Sheet, options: RatingsOptions) -> list[int]:
    """The columns that are named like ids, likeliest first."""
    table = sheet.table
    if options.make_ids or options.id_column:
        return [table.index(options.id_column)] if options.id_column else []
    taken = {_cluster(sheet, options), *(index for tier in names.RATER for index in table.usual([tier]))}
    tiers = [table.usual([tier], taken) for tier in names.ID]
    vague = [i for i, name in enumerate(table.names) if names.last_word(name) == "id" and i not in taken]
    vague.sort(key=lambda index: -len(sheet[index].texts))
    return list(dict.fromkeys([*(index for tier in tiers for index in tier), *vague]))


def _cluster(sheet: Sheet, options: RatingsOptions) -> int | None:
    """Clusters have names such as `doc_id` or `reviewer`, which would pass for ids or raters."""
    return sheet.table.index(options.cluster_column) if options.cluster_column else None


def _question(
    sheet: Sheet, options: RatingsOptions, known: Codeframe | None, item: int | None, rater: int | None = None
) -> int | None:
    if options.question_column:
        return sheet.table.index(options.question_column)
    items = len(sheet) if item is None else len(sheet[item].texts)
    for index in sheet.table.usual(names.QUESTION, [item, rater, _cluster(sheet, options)]):
        texts = sheet[index].texts
        if known:
            if any(map(known.is_question, texts)):
                return index
        # In a benchmark's file, `question` is what each item asks, so there are about as many as items.
        elif len(texts) <= max(items / 2, 1) or (item is not None and sheet.distinct(item, index) > items):
            return index
    return None


def stated_scale(sheet: Sheet, rows: Places) -> tuple[str, str]:
    """The scale and the order of its codes, as Blindpair's own export states them in any of these rows."""
    scale, order = (
        max(sheet[found[0]].take(rows).texts, key=len) if (found := sheet.table.usual(tiers)) else ""
        for tiers in (names.SCALE, names.SCALE_ORDER)
    )
    return scale, order


def _scale(sheet: Sheet, options: RatingsOptions) -> str:
    return options.scale or stated_scale(sheet, np.zeros(1, np.intp))[0]


def _naming_column(sheet: Sheet, options: RatingsOptions) -> int | None:
    """In a table with a row for each rater: the first column, unless it holds ratings like the rest."""
    if options.rater_column:
        return sheet.table.index(options.rater_column)
    name, first = sheet.table.names[0], sheet[0]
    is_named = names.is_heading(name) or (names.is_unnamed(name) and sheet.table.header_rows > 0)
    rest = {text for index in range(1, len(sheet.table.names)) for text in sheet[index].texts}
    is_apart = rest.isdisjoint(first.texts) and bool(np.isnan(first.numbers).all())
    return 0 if is_named or is_apart else None


def _turned_slots(sheet: Sheet, options: RatingsOptions, known: Codeframe | None) -> list[Slot]:
    if known:
        return known.coder_slots(sheet, None, profiles(sheet, [0]))
    indexes = [sheet.table.index(name) for name in options.raters]
    return wide_slots(sheet, indexes or range(1, len(sheet.table.names)))


def _without_strays(sheet: Sheet, labels: Sequence[str]) -> tuple[Sheet, list[str]]:
    table = sheet.table
    reasons: Counter[str] = Counter()
    stray = np.zeros(len(sheet), np.bool_)
    if table.grid:
        first = sheet[0]
        ids_first = strays.has_ids_first(table) and table.header_rows > 0
        ids_first |= len(first.texts) == len(sheet) > 5 and not names.is_heading(table.names[0])
        last = range(max(len(sheet) - strays.LAST_ROWS, 0), len(sheet))
        rows = [(int(sheet.rows[row]), [sheet[i][row] for i in range(len(table.names))]) for row in last]
        stray[len(sheet) - len(strays.rows_below(rows, ids_first=ids_first)) :] = True
        if ids_first:
            stray |= first.where(lambda text: text.casefold() in ("total", "totals", "subtotal"))
        reasons[strays.BELOW] = int(stray.sum())
    for index, marks in strays.void_marks(table, labels):
        for place, text in enumerate(sheet[index].texts):
            if text.casefold() in marks:
                marked = (sheet[index].at == place) & ~stray
                reasons[strays.marked_as(table, index, text)] = int(marked.sum())
                stray |= marked
    if stray.all():
        raise FileError(" ".join([*strays.left_out(reasons), "No other row is left."]))
    return sheet.without(stray), strays.left_out(reasons)


def _unused(sheet: Sheet, used: Taken) -> list[str]:
    unused = [name for index, name in enumerate(sheet.table.names) if index not in used]
    return [f"Left out: the column{'s' * (len(unused) > 1)} {quoted(unused, 20)}."] if unused else []
