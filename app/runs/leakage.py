"""Label leakage: refusing a context column that would show coders the machine's labels."""

import math
import random
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property

import numpy as np
from more_itertools import chunked
from sqlalchemy import select
from sqlalchemy.orm import Session

from app import progress
from app.db.bulk import rows_with
from app.db.types import to_json
from app.items.columns import ROWS_HELD, cell_text
from app.items.context import columns_of, visible_context
from app.items.standing import not_withdrawn
from app.models.projects import Item, Project
from app.models.runs import Label, Run
from app.projects.codeframes import questions_of
from app.runs.service import list_runs
from blindpair.errors import Invalid
from blindpair.files.matching import Matcher
from blindpair.findings.columns import Column
from blindpair.kinds import kind_of
from blindpair.schemas.projects import Question
from blindpair.wording import quoted

_ITEMS_CHECKED = 1_000
_CHARACTERS_READ = 500
_MIRRORED_SHARE = 0.95
_CHANCE = 1e-6
_ENOUGH_FOR_RECODING = 50
_ENOUGH_RARE = 10
_ENOUGH_NUMBERS = 20
_MIRRORED_CORRELATION = 0.99
_NUMBER = re.compile(r"-?\d*\.?\d+")
_SCORE = re.compile(r"\d*[.,]\d+\s*%?|\d+\s*%")
_WORD = re.compile(r"-?\d+(?:\.\d+)?|[^\W\d_]+")

Reading = Callable[[str], str]


class Pairs:
    """Each distinct pair of a cell's text and the stored label of the same item, with how many have it."""

    def __init__(self, cells: Column, labels: Column) -> None:
        both = (cells.index >= 0) & (labels.index >= 0)
        self._cells, self._labels, size = cells.cells, labels.cells, max(len(labels.cells), 1)
        keys, self._count = np.unique(cells.index[both] * size + labels.index[both], return_counts=True)
        self._cell, self._label = np.divmod(keys, size)
        self.total = int(self._count.sum())

    def __iter__(self) -> Iterator[tuple[str, str, int]]:
        for cell, label, count in zip(self._cell, self._label, self._count.tolist(), strict=True):
            yield str(self._cells[cell]), str(self._labels[label]), count

    @cached_property
    def uses(self) -> Counter[str]:
        counts = np.bincount(self._label, self._count).tolist()
        return Counter({str(self._labels[at]): int(count) for at, count in enumerate(counts) if count})

    @property
    def told(self) -> int:
        """How many have the commonest label of their cell. No reading of the cells can tell more."""
        best = np.zeros(len(self._cells), np.intp)
        np.maximum.at(best, self._cell, self._count)
        return int(best.sum())


def refuse_leakage(
    tx: Session,
    project: Project,
    run: Run | None = None,
    *,
    item_count: int | None = None,
    complete: bool = True,
    replaced: Mapping[tuple[int, str], str | None] | None = None,
) -> None:
    """Check one run, or all. Call it under the project's lock, but in no write transaction.

    A batch gives its own `item_count`, and the labels that it has `replaced`. Until the labels are
    `complete`, only what cannot be chance is refused.
    """
    if not columns_of(project).context:
        return
    item_count = item_count or project.item_count
    # Not every n-th item: a file in which two kinds of row alternate would show only one of them.
    spread = random.Random(0).sample(range(item_count), min(item_count, _ITEMS_CHECKED))
    cells: dict[int, dict[str, str]] = {}
    columns: list[Column] = []
    runs = [run] if run else list_runs(tx, project)

    @cache
    def test_of(question: str, version: int) -> Callable[[Pairs, bool], bool]:
        questions = questions_of(tx, project, version)
        return mirror_test(Matcher(questions[question], questions))

    for checked in progress.track(runs, "Checking that no column shows the labels", len(runs)):
        by_question = _labels(tx, project, checked, spread, replaced or {})
        if unread := set[int]().union(*by_question.values()) - cells.keys():
            cells |= _cells(tx, project, unread)
            names = dict.fromkeys(name for shown in cells.values() for name in shown)
            columns = [Column.of(name, (shown.get(name) for shown in cells.values())) for name in names]
        for question, by_item in by_question.items():
            labels = Column.of(question, map(by_item.get, cells))
            for column in columns:
                pairs = Pairs(column, labels)
                whole = complete and 2 * pairs.total > item_count - project.withdrawn_count
                if test_of(question, checked.codeframe_version)(pairs, whole):
                    raise Invalid(
                        f"The context column {quoted([column.name])} mirrors the labels of the run "
                        f"{quoted([checked.id])}, so coders would not be blind. Leave it out of the context, "
                        "or have a lead hide it on the Items page, and try again.",
                        field="context",
                    )


def mirror_test(matcher: Matcher) -> Callable[[Pairs, bool], bool]:
    """A test of whether cells give away the labels beside them: by name, within other words, or recoded.

    Its second argument says that the pairs are most of the project, so that a match tells even by chance.
    """
    readings = [cache(lambda cell: to_json(matcher.match(cell))), cache(_mention_reader(matcher.question))]
    recodings: list[Reading] = [str, cache(_without_scores)]
    has_codes = kind_of(matcher.question).has_codes

    def mirrors(pairs: Pairs, whole: bool) -> bool:
        if not has_codes and _rescales(pairs):
            return True
        if not pairs.total or pairs.total - pairs.told > (1 - _MIRRORED_SHARE) * pairs.total:
            return False
        named = any(_names(read, pairs, whole) for read in readings)
        return named or any(_recodes(read, pairs) for read in recodings)

    return mirrors


def _names(read: Reading, pairs: Pairs, whole: bool) -> bool:
    uses, total, misses = pairs.uses, pairs.total, 0
    matched: Counter[str] = Counter()
    for cell, label, count in pairs:
        if read(cell) == label:
            matched[label] += count
        elif (misses := misses + count) > (1 - _MIRRORED_SHARE) * total:
            return False
    # Even a constant column names the commonest label, so it is the others that tell.
    commonest, common = uses.most_common(1)[0]
    if matched.total() - matched[commonest] < (total - common) / 2:
        return False
    return whole or math.prod((uses[label] / total) ** count for label, count in matched.items()) < _CHANCE


def _mention_reader(question: Question) -> Reading:
    """Reads the code that a cell names first, or all that it names, as in `Delivery (0.92)`."""
    names = {_words(name): code.id for code in question.codes for name in (code.label, code.id)}
    lengths = sorted({len(name) for name in names if name}, reverse=True)
    kind = kind_of(question)

    def read(cell: str) -> str:
        if not kind.has_codes:
            return to_json(_first_number(cell)).removesuffix(".0")
        words, start, found = _words(cell), 0, []
        while start < len(words):
            name = next((name for n in lengths if (name := words[start : start + n]) in names), ())
            found += [names[name]] if name else []
            start += len(name) or 1
        return to_json(question.in_order(found) if kind.several else found[0] if found else None)

    return read


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def _without_scores(cell: str) -> str:
    """`B (0.92)` reads as B, and a probability alone as the side of one half that it falls on."""
    if _SCORE.fullmatch(cell):
        return str(float(cell.replace(",", ".").rstrip("% \t\n")) >= (50 if "%" in cell else 0.5))
    return _SCORE.sub("", cell)


def _recodes(read: Reading, pairs: Pairs) -> bool:
    """Whether cells and labels each give the other."""
    uses, total, common = pairs.uses, pairs.total, max(pairs.uses.values())
    # Where most labels are used only once, as sets and scores may be, any column of ids would match.
    if total < max(_ENOUGH_FOR_RECODING, 2 * len(uses)) or total - common < _ENOUGH_RARE:
        return False
    recoded: Counter[tuple[str, str]] = Counter()
    for cell, label, count in pairs:
        recoded[read(cell), label] += count
        if len(recoded) > len(uses) + (1 - _MIRRORED_SHARE) * total:
            return False
    gives_label = _predictable(recoded, by=0) - common >= _MIRRORED_SHARE * (total - common)
    return gives_label and _predictable(recoded, by=1) >= _MIRRORED_SHARE * total


def _predictable(counts: Counter[tuple[str, str]], by: int) -> int:
    """How many pairs are the commonest of those that share their first half, or their second."""
    best: dict[str, int] = defaultdict(int)
    for pair, count in counts.items():
        best[pair[by]] = max(best[pair[by]], count)
    return sum(best.values())


def _rescales(pairs: Pairs) -> bool:
    """Whether cells hold a number question's labels on another scale, or rounded."""
    read = ((_first_number(cell), float(label), count) for cell, label, count in pairs)
    numbers = [(number, label) for number, label, count in read if number is not None for _ in range(count)]
    if len(numbers) < max(_ENOUGH_NUMBERS, _MIRRORED_SHARE * pairs.total):
        return False
    try:
        return abs(statistics.correlation(*zip(*numbers, strict=True))) >= _MIRRORED_CORRELATION
    except (statistics.StatisticsError, OverflowError, ValueError):
        return False


def _first_number(cell: str) -> float | None:
    return float(found[0]) if (found := _NUMBER.search(cell)) else None


def _labels(
    tx: Session, project: Project, run: Run, spread: list[int], replaced: Mapping[tuple[int, str], str | None]
) -> dict[str, dict[int, str]]:
    """By question, the valid labels of the spread items. A run that has few of them adds its first."""
    own = (Label.run_pk == run.pk) & not_withdrawn(project, Label.item)
    query = select(Label.item, Label.question, Label.value).where(own)
    rows = list(rows_with(tx, query, Label.item, spread))
    if 2 * len({row.item for row in rows}) < len(spread):
        first = select(Label.item).where(own).distinct().order_by(Label.item).limit(_ITEMS_CHECKED)
        rows += rows_with(tx, query, Label.item, tx.scalars(first).all())
    labels: dict[str, dict[int, str]] = defaultdict(dict)
    for item, question, stored in rows:
        if (label := replaced.get((item, question), stored)) is not None:
            labels[question][item] = label
    return labels


def _cells(tx: Session, project: Project, numbers: Collection[int]) -> dict[int, dict[str, str]]:
    """By item number and column, each filled cell that coders see."""
    query = select(Item.number, Item.context, Item.meta).filter_by(project_pk=project.pk)
    return {
        number: {
            column: text[:_CHARACTERS_READ]
            for column, cell in visible_context(project, context, meta).items()
            if (text := cell_text(cell))
        }
        for chunk in chunked(numbers, ROWS_HELD)
        for number, context, meta in rows_with(tx, query, Item.number, chunk)
    }
