"""Matching what a machine said to a code, forgiving its form and never choosing between two."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cached_property, lru_cache
from typing import Any

from blindpair.files import prose
from blindpair.files.cells import as_number
from blindpair.files.multicode import split_known_codes
from blindpair.kinds import Number, kind_of
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import Question

_QUOTES = "\"'`“”„‘’«»"
_EMPHASISED = re.compile(r"(\*{1,3}|__)([^*]+)\1\.?")
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)]) +", re.MULTILINE)
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of) ?([\d.]+)")
_TRUTHS = {"true": ("1", "yes"), "false": ("0", "no")}
ANSWER_KEYS = ("code", "codes", "label", "labels", "answer", "answers", "category", "categories")
_OTHER_KEYS = ("classification", "class", "verdict", "score", "rating", "choices")
"""These name the answer only where none of the first does."""
_NOT_ANSWERS = (
    *("confidence", "probability", "error", "refusal"),
    *("rationale", "reasoning", "explanation", "id"),
)
_DEEPEST = 6


def fold(text: str) -> str:
    """Drop case, space, quotes, bold type, a final full stop, and the .0 that pandas adds to a number."""
    folded = " ".join(unicodedata.normalize("NFKC", bare(text)).casefold().split())
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(folded)) else folded


def bare(text: str) -> str:
    text = text.strip()
    inner = emphasised[2] if (emphasised := _EMPHASISED.fullmatch(text)) else text
    return inner.strip(_QUOTES).strip().removesuffix(".").strip(_QUOTES).strip() or text


# One reply may answer every question, and each question's matcher reads it in turn.
_fold = lru_cache(maxsize=8)(fold)
_without_reasoning = lru_cache(maxsize=8)(prose.without_reasoning)
_unwrap = lru_cache(maxsize=8)(prose.unwrap)


@lru_cache(maxsize=128, typed=True)
def _fold_keys(*keys: Hashable) -> list[str]:
    return [fold(str(key)) for key in keys]


def near_repeats(names: Iterable[str]) -> list[str]:
    """The first names that differ only in their form, such as Ann and ANN."""
    forms = defaultdict(list)
    for name in dict.fromkeys(names):
        forms[fold(name)].append(name)
    return next((same for same in forms.values() if len(same) > 1), [])


def commonest_spellings(counts: Counter[str]) -> dict[str, str]:
    """For texts that fold to the same, the form that is used most."""
    return {fold(text): text for text, _ in reversed(counts.most_common())}


class Matcher:
    """Matches for one question. `others` are the project's other questions, whose answers it leaves alone."""

    def __init__(self, question: Question, others: Collection[str] = ()) -> None:
        self.question = question
        self.kind = kind_of(question)
        self._own = fold(question.id)
        self._others = {*map(fold, others), *_NOT_ANSWERS} - {self._own}
        self._by_folded = {
            **_unambiguous((fold(code.label), code.id) for code in question.codes),
            **_unambiguous((fold(code.id), code.id) for code in question.codes),
        }
        self._by_folded |= _truths(self._by_folded)
        self._match_text = lru_cache(maxsize=4096)(self._match)

    def match(self, said: Any) -> Choice | None:
        """The code, codes or number, in stored form. None if there is no sure match."""
        return self._match_text(said) if isinstance(said, str) else self._match(said)

    def is_plain(self, said: Any) -> bool:
        """Whether a reply is its codes and nothing more, so that keeping its text would add nothing."""
        if isinstance(said, list):
            return all(self._code(part) is not None for part in said)
        return self._code(said) is not None or (isinstance(said, str) and self._delimited(said) is not None)

    def _match(self, said: Any, depth: int = 0) -> Choice | None:
        if said is None or depth > _DEEPEST:
            return None
        if isinstance(said, dict):
            return self._match(self._answer_in(said), depth + 1)
        if isinstance(said, list):
            return self._together(said, depth + 1)
        if (code := self._code(said)) is not None:
            return [str(code)] if self.kind.several else code
        if not isinstance(said, str):
            return None
        if (answer := _without_reasoning(said)) != said.strip():
            return self._match(answer, depth + 1)
        if (inner := _unwrap(said)) is not None:
            return self._match(inner, depth + 1)
        if (codes := self._delimited(said)) is not None:
            return codes
        return self._in_prose(answer) if depth < _DEEPEST - 1 and len(answer) <= prose.LONGEST else None

    def _code(self, said: Any) -> str | float | None:
        if not isinstance(said, str | int | float):
            return None
        text = str(said).strip()
        if isinstance(self.kind, Number):
            return self._number(self.kind, bare(text))
        return text if text in self.question.order else self._by_folded.get(_fold(text))

    def _number(self, kind: Number, text: str) -> float | None:
        top = self.question.bounds[1]
        if len(text) < 50 and (out_of := _OUT_OF.fullmatch(text)) and as_number(out_of[2]) == top:
            text = out_of[1]
        if text.endswith("%") and top != 1:
            text = text[:-1] if top == 100 else ""
        return None if (number := as_number(text)) is None else kind.within(number)

    def _together(self, parts: list[Any], depth: int) -> Choice | None:
        """A list of codes, or several tool calls, of which some may answer other questions."""
        own = [part for part in parts if not isinstance(part, dict) or self._answer_in(part) is not None]
        found = [self._match(part, depth) for part in own]
        if None in found or (parts and not own):
            return None
        if self.kind.several:
            return self.question.in_order(c for each in filter(None, found) for c in self.kind.codes_in(each))
        return _only(found)

    def _delimited(self, text: str) -> list[str] | None:
        if not self.kind.several:
            return None
        parts = split_known_codes(_BULLET.sub("", text), lambda part: self._code(part) is not None)
        return self.question.in_order(str(self._code(part)) for part in parts) if parts else None

    def _answer_in(self, reply: dict[Any, Any]) -> Any:
        fields = dict(zip(_fold_keys(*reply), reply.values(), strict=True))
        if _fold(str(fields.get("question"))) in self._others:
            return None
        named = [fields[key] for key in ANSWER_KEYS if key in fields]
        named = named or [fields[key] for key in _OTHER_KEYS if key in fields and key not in self._others]
        own = fields.get(self._own)
        if len(named) == 1 and (own is None or self._match(own, _DEEPEST - 1) is None):
            return named[0]
        if own is None and len(fields) == 1 and self._others.isdisjoint(fields):
            return next(iter(fields.values()))
        return own

    def _in_prose(self, text: str) -> Choice | None:
        """The one answer that the text marks as such. Failing that, one that stands out and has no rival."""
        keys = {self.question.id, *ANSWER_KEYS, *_OTHER_KEYS} - self._others
        marked = [(each, self._match(each, _DEEPEST - 3)) for each in prose.marked(text, keys)]
        if found := [choice for _, choice in marked if choice is not None]:
            choice = _only(found)
            rest = " ".join(each for each, matched in marked if matched is None and isinstance(each, str))
        else:
            apart = [
                (self._match(each, _DEEPEST - 1), beside) for each, beside in prose.set_apart(text, keys)
            ]
            sure = (each for each, beside in apart if each is not None and not prose.NEGATION.search(beside))
            choice, rest = _only(list(sure)), text
        return None if choice is None or self._names_a_rival(rest, choice) else choice

    def _names_a_rival(self, text: str, choice: Choice) -> bool:
        if not self.kind.has_codes:
            return bool(set(map(as_number, _NUMBER.findall(text))) - {choice, *self.question.bounds})
        named = {self._by_folded[spelling] for spelling in self._spellings.findall(fold(text))}
        return not named <= set(self.kind.codes_in(choice))

    @cached_property
    def _spellings(self) -> re.Pattern[str]:
        longest_first = sorted(self._by_folded, key=len, reverse=True)
        return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, longest_first))})(?![a-z0-9])")


def _only(found: list[Choice | None] | list[Choice]) -> Choice | None:
    return found[0] if found and all(each == found[0] for each in found) else None


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """A spelling that two codes share matches neither."""
    codes = defaultdict(list)
    for spelling, code in pairs:
        codes[spelling].append(code)
    return {spelling: found[0] if len(found) == 1 else None for spelling, found in codes.items() if spelling}


def _truths(codes: dict[str, str | None]) -> dict[str, str | None]:
    """In a codeframe of just 1 and 0, or yes and no, True is the first. In one of true and false, 1 is."""
    if len(set(codes.values())) == 2:
        if "true" in codes and "false" in codes:
            return {"1": codes["true"], "0": codes["false"]} | codes
        for yes, no in zip(*_TRUTHS.values(), strict=True):
            if yes in codes and no in codes:
                return {"true": codes[yes], "false": codes[no]} | codes
    return {}
