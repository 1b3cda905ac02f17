"""Which spellings are one code, and which may be no code at all."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from blindpair.files.cells import as_number, as_text, is_formula_error
from blindpair.files.errors import Ambiguous
from blindpair.files.matching import fold
from blindpair.schemas.ratings import RatingsOptions, Scale
from blindpair.wording import quoted

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "verdadero"), "1"),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "falso"), "0"),
}
_SENTINEL = re.compile(r"(?:-?9{2,4}|-(?:9|98|97|88|77|66))(?:\.0+)?")
_NO_RATING = {"none", "missing", "skip", "skipped", "blank", "x", "m", "dk", "nr", "nd"}


def code_key(text: str) -> str:
    """What the spellings of one code have in common: 1, 01, 1.0, True and yes all give 1."""
    folded = fold(text)
    # Long numbers are ids, which a float would round into one another.
    number = as_number(folded) if len(folded) < 16 else None
    return _TRUTHS.get(folded, folded) if number is None else as_text(number)


def same_codes(raters: Mapping[str, Collection[int]]) -> dict[str, str]:
    """Given who uses each spelling, the first spelling of its code.

    Spellings stay apart where one rater uses both, as a codebook's 1.1 and 1.10 would.
    """
    groups = defaultdict(list)
    for spelling in raters:
        groups[code_key(spelling)].append(spelling)
    same = {spelling: spelling for spelling in raters}
    # Batches that were joined may have True in one and 1 in the next.
    are_booleans = set(map(fold, raters)) <= {"0", "1", "true", "false"}
    for group in groups.values():
        users = [rater for spelling in group for rater in raters[spelling]]
        # Among other codes, yes need not be 1: SPSS users write 1 and 2.
        is_safe = groups.keys() <= {"0", "1"} or len({fold(each) in _TRUTHS for each in group}) == 1
        if are_booleans or (is_safe and len(set(users)) == len(users)):
            same |= dict.fromkeys(group, group[0])
    return same


def check_marks(used: Mapping[str, float | None], options: RatingsOptions, scale: Scale) -> None:
    """Refuse what may be a code or may mark a missing rating: a symbol, or -99 far from other numbers.

    `used` has each spelling's number, if it is one.
    """
    kept = set(map(fold, options.keep))
    used = {text: number for text, number in used.items() if fold(text) not in kept} if kept else used
    numbers = {text: number for text, number in used.items() if number is not None}
    words = {text for text, number in used.items() if number is None and not is_formula_error(text)}
    marks = {text for text in words if text.isascii() and not any(map(str.isalnum, text))}
    if numbers and all(text in marks or fold(text) in _NO_RATING for text in words):
        marks = words if len(numbers) > 1 else marks
    else:
        # Among words, a question mark is a code for "cannot tell".
        marks = set() if marks == words else marks - {"?"}
    marks -= {text for text in marks if "+" in used and set(text) <= set("+-/")}
    plain = [number for text, number in numbers.items() if not _SENTINEL.fullmatch(text)]
    low, high = min(plain, default=0), max(plain, default=0)
    if len(plain) > 1 or words - marks:
        reach = high - low
        marks |= {t for t, n in numbers.items() if not low - reach <= n <= high + reach or n < -9 < 0 <= low}
    if low == -1 and high > 1 and all(map(float.is_integer, plain)):
        # A scale that is centred on 0 would reach as far down as up.
        marks |= {text for text, number in numbers.items() if number == -1}
    if marks:
        listing = sorted(marks)
        as_rating = ("it is a rating", {"keep": [*options.keep, *listing]})
        can_be_rating = scale in ("nominal", "multiple") or marks <= numbers.keys()
        raise Ambiguous(
            f"{quoted(listing)} stands among the ratings, and may mark a missing one.",
            ("it stands for no rating", {"missing": [*options.missing, *listing]}),
            *[as_rating] * can_be_rating,
        )
