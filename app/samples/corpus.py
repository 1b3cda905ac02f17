"""A project's question and labels in the form that findings and their plans take."""

from collections.abc import Sequence
from typing import Any

from blindpair.findings.corpus import Codes, Corpus, Ratings
from blindpair.kinds import kind_of
from blindpair.sampling.frame import as_numbers, codes_in
from blindpair.schemas.findings import MEAN
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Ints
from blindpair.stats.study import Value


def as_ratings(question: Question, values: Sequence[Value | None], index: Ints) -> Ratings:
    """`index` gives each rating's place among the values, or is −1."""
    if kind_of(question).has_codes:
        return Codes(list(map(codes_in, values)), index)
    return as_numbers([*values, None])[index]


def corpus_of(question: Question, **fields: Any) -> Corpus:
    """`fields` are those that do not follow from the question."""
    kind = kind_of(question)
    return Corpus(
        codes=list(question.order),
        several=kind.several,
        nets=question.nets,
        labels={code.id: code.label for code in question.codes} or {MEAN: question.id},
        bounds=(0, 1) if kind.has_codes else question.bounds,
        **fields,
    )
