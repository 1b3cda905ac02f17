"""What the cells of a table of ratings mean, when there is no codeframe to match them to."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blindpair.files.cells import as_number, as_text, is_formula_error, is_missing
from blindpair.files.errors import Ambiguous
from blindpair.files.matching import commonest_spellings, fold
from blindpair.files.multicode import NO_CODES, find_delimiter, listed, split_codes, split_known_codes
from blindpair.files.prose import unwrap
from blindpair.files.ratings import INVALID_CELL
from blindpair.files.sheet import Cells
from blindpair.ratings.spellings import check_marks, code_key, same_codes
from blindpair.schemas.ratings import RatingsOptions, Scale
from blindpair.stats.study import INVALID, Value
from blindpair.wording import quoted


class BadCell(Exception):
    def __init__(self, place: int, part: str, fault: str) -> None:
        self.place, self.part, self.fault = place, part, fault


@dataclass(frozen=True)
class Coding:
    """Reads one question's distinct cells."""

    cell: Cells
    rater: Cells
    options: RatingsOptions
    stated: Scale | None
    codes: Sequence[str]
    """As the user or the file gave them. Empty if neither did."""
    numbers: Mapping[str, str]
    """The number behind each value label of an SPSS file."""

    @cached_property
    def _declared(self) -> dict[str, str]:
        return {fold(code): code for code in self.codes} | {code: code for code in self.codes}

    def _known(self, text: str) -> str | None:
        """The declared code that a text spells, if any."""
        if not self.codes:
            return None
        keys = {code_key(code): code for code in self.codes} if len(self.codes) == 2 else {}
        truth = keys.get(code_key(text)) if keys.keys() == {"0", "1"} else None
        return self._declared.get(text) or self._declared.get(fold(text)) or truth

    @cached_property
    def _ratings(self) -> list[str]:
        """The distinct cells that are not missing."""
        absent, kept = (set(map(fold, marks)) for marks in (self.options.missing, self.options.keep))
        if "+" in self.cell.texts:
            kept |= set("-–—") | {"--"}
        return [
            text
            for text in self.cell.texts
            if text
            and not (absent and fold(text) in absent)
            and (not is_missing(text) or fold(text) in kept or self._known(text))
        ]

    @cached_property
    def scale(self) -> Scale:
        if self.stated:
            return self.stated
        cells = [text for text in self._ratings if text != INVALID_CELL and text not in self._declared]
        lists = [text for text in cells if listed(text) is not None]
        # A lone `[unclear]` is a code. Quotes inside brackets, or brackets around every cell, make lists.
        are_lists = len(lists) == len(cells) or any(re.search("['\"]", text) for text in lists)
        if (lists and are_lists) or NO_CODES in cells or any("|" in text for text in cells):
            return "multiple"
        if self.options.separator:
            return "multiple"
        for mark, example in self._joins:
            if self.codes or _is_reordered(self._ratings, mark):
                return "multiple"
            raise Ambiguous(
                f"Codes such as {quoted([example])} look like other codes joined.",
                ("a cell may hold several codes", {"scale": "multiple"}),
                ("each cell is one code", {"scale": "nominal"}),
            )
        return "nominal"

    @cached_property
    def _joins(self) -> list[tuple[str, str]]:
        """The marks that join codes which also occur apart, each with an example."""
        cells = [text for text in self._ratings if listed(text) is None and text not in self._declared]
        alone = set(map(fold, [*cells, *self.codes]))
        joins: list[tuple[str, str]] = []
        for mark in (*";\n,+/&#", " and ", " "):
            if not any(mark in text for text in cells):
                continue
            divided = {text: list(map(fold, split_codes(text, mark))) for text in cells}
            cells_with = Counter(part for parts in divided.values() for part in parts)
            # Names of codes share words ("very good", "very bad"), but seldom a whole clause.
            recurring = {part for part, n in cells_with.items() if n > 1 and mark in ";\n,"} | alone
            examples = [text for text, parts in divided.items() if len(parts) > 1 and recurring >= set(parts)]
            if not examples and _is_reordered(cells, mark):
                examples = [text for text, parts in divided.items() if len(parts) > 1]
            if examples and not (mark == " " and joins):
                joins.append((mark, examples[0]))
        return joins

    @cached_property
    def _splitter(self) -> Callable[[str], list[str]]:
        if self.scale != "multiple":
            return lambda text: [self._one(text)]
        plain = [text for text in self._ratings if listed(text) is None]
        marks = [self.options.separator or find_delimiter(plain), *(mark for mark, _ in self._joins)]
        if self.options.separator or (marks[0] == "|" and any("|" in text for text in plain)):
            marks = marks[:1]
        if marks == [","] and len(plain) < len(self._ratings):
            # Beside lists, as in Label Studio's export, a bare cell is one code.
            marks = ["|"]

        def split(text: str) -> list[str]:
            if (
                self.codes
                and (parts := split_known_codes(text, lambda part: bool(self._known(part)))) is not None
            ):
                return parts
            return split_codes(text, next((mark for mark in marks if mark in text), marks[0]))

        return split

    def _one(self, text: str) -> str:
        if text[0] in "[{" and not self._known(text):
            inner = unwrap(text)
            while isinstance(inner, dict | list) and len(inner) == 1:
                (inner,) = inner.values() if isinstance(inner, dict) else inner
            if isinstance(inner, str | int | float):
                text = as_text(inner) or text
        is_label = text in self.numbers and self.scale != "nominal" and not self._known(text)
        return self.numbers[text] if is_label else text

    @cached_property
    def values(self) -> list[Value | None]:
        """For each distinct cell. Raises BadCell."""
        parts = {text: self._splitter(text) for text in self._ratings if text != INVALID_CELL}
        numbers = {part: as_number(part) for own in parts.values() for part in own}
        if not self.codes:
            check_marks(numbers, self.options, self.scale)
        if self.scale in ("interval", "ratio"):
            cells = enumerate(self.cell.texts)
            return [self._measurement(place, parts.get(text), numbers) for place, text in cells]
        meaning = self._meaning(parts)
        values: list[Value | None] = []
        for place, text in enumerate(self.cell.texts):
            codes = []
            for part in parts.get(text, ()):
                if (code := meaning(part)) is None:
                    raise BadCell(place, part, self._fault(part))
                codes.append(code)
            if text == INVALID_CELL:
                values.append(text if text in self.codes else INVALID)
            elif text not in parts:
                values.append(None)
            else:
                values.append(frozenset(codes) if self.scale == "multiple" else codes[0])
        return values

    def _meaning(self, parts: Mapping[str, list[str]]) -> Callable[[str], str | None]:
        if self.codes:
            return self._known
        uses: Counter[str] = Counter()
        for text, count in zip(self.cell.texts, np.bincount(self.cell.at).tolist(), strict=True):
            uses.update(dict.fromkeys(parts.get(text, ()), count))
        spelling = {
            key: key if as_number(key) is not None else text
            for key, text in commonest_spellings(uses).items()
        }
        users = defaultdict(set)
        for text, rater in self._used():
            for part in parts.get(text, ()):
                users[spelling[fold(part)]].add(rater)
        same = same_codes(users)
        return lambda part: (
            None if is_formula_error(part) or part.startswith('{"') else same[spelling[fold(part)]]
        )

    def _measurement(
        self, place: int, parts: list[str] | None, numbers: Mapping[str, float | None]
    ) -> Value | None:
        if parts is None:
            return INVALID if self.cell.texts[place] == INVALID_CELL else None
        number = numbers[parts[0]]
        if number is None or abs(number) >= 1e100 or (number < 0 and self.scale == "ratio"):
            raise BadCell(place, parts[0], self._fault(parts[0]))
        return number

    def _used(self) -> Iterator[tuple[str, int]]:
        """Each distinct cell with each rater who gave it."""
        raters = len(self.rater.texts)
        for key in np.unique(self.cell.at * raters + self.rater.at).tolist():
            yield self.cell.texts[key // raters], key % raters

    def _fault(self, code: str) -> str:
        if is_formula_error(code):
            fault = "is a spreadsheet's error"
        elif self.scale in ("interval", "ratio"):
            fault = (
                f"is not a number{' of 0 or more' * (self.scale == 'ratio')}, as the {self.scale} scale needs"
            )
        else:
            fault = f"is not one of the codes {quoted(self.codes)}" if self.codes else "is JSON, and no code"
        return f"{fault}. Correct it, or name it as missing."

    def strangers(self) -> list[str]:
        """The raters who use several codes, and none that anyone else does."""
        if self.scale in ("interval", "ratio"):
            return []
        value = dict(zip(self.cell.texts, self.values, strict=True))
        codes: dict[int, set[str]] = defaultdict(set)
        for text, rater in self._used():
            own = value[text]
            codes[rater] |= own if isinstance(own, frozenset) else {own} if isinstance(own, str) else set()
        users = Counter(code for own in codes.values() for code in own)
        apart = [
            rater for rater, own in codes.items() if len(own) > 1 and all(users[code] == 1 for code in own)
        ]
        return [self.rater.texts[rater] for rater in sorted(apart)]


def _is_reordered(cells: Sequence[str], mark: str) -> bool:
    """Whether the same parts occur in two orders, which no list of codes would have."""
    orders = {
        tuple(map(fold, split_codes(cell, mark)))
        for cell in cells
        if mark in cell and as_number(cell) is None
    }
    return len(set(map(frozenset, orders))) < len(orders)
