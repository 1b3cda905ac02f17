"""A codeframe's stored form: its questions as one JSON list, with no spaces.

Parsing all of a large one takes a second and hundreds of megabytes, and most requests are about one question.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial

from pydantic import TypeAdapter

from blindpair.schemas.projects import Code, Question

_QUESTIONS = TypeAdapter(list[Question])
_EVERY_FIELD = set(Code.model_fields)
# Neither can occur inside a text, whose quotes are escaped.
_OPENING, _CODES = '{"id":"', re.compile(r',"codes":\[')


class StoredQuestions(Mapping[str, Question]):
    """By id. Each is parsed when it is first wanted, and is then shared, so never change one."""

    def __init__(self, parsers: Mapping[str, Callable[[], Question]]) -> None:
        self._parsers = parsers

    def __getitem__(self, id: str) -> Question:
        return self._parsers[id]()

    def __contains__(self, id: object) -> bool:
        return id in self._parsers

    def __iter__(self) -> Iterator[str]:
        return iter(self._parsers)

    def __len__(self) -> int:
        return len(self._parsers)

    def only(self, ids: Iterable[str]) -> "StoredQuestions":
        return StoredQuestions({id: self._parsers[id] for id in ids})


def as_stored(questions: Iterable[Question]) -> str:
    return _QUESTIONS.dump_json(list(questions)).decode()


def as_sent(stored: str) -> bytes:
    """What its questions would dump as."""
    # Earlier releases ended a question at its codes, or kept a blank definition.
    if stored.endswith("]}]") or '"definition":""' in stored:
        stored = as_stored(parse_questions(stored).values())
    return stored.encode()


@lru_cache(maxsize=32)
def parse_questions(stored: str) -> StoredQuestions:
    starts = {}
    for codes in _CODES.finditer(stored):
        start = stored.rindex(_OPENING, 0, codes.start())
        starts[json.loads(stored[start : codes.start()] + "}")["id"]] = start
    spans = zip(starts.items(), [*starts.values(), len(stored)][1:], strict=True)

    return StoredQuestions({id: cache(partial(_parse, stored, start, end - 1)) for (id, start), end in spans})


def _parse(stored: str, start: int, end: int) -> Question:
    question = Question.model_validate_json(stored[start:end])
    for code in question.codes:
        # Each would keep its own copy of this set, which is over half of its memory.
        code.__pydantic_fields_set__ = _EVERY_FIELD
    return question
