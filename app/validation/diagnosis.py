"""Where the disagreement comes from: which codes, which coders, which side, which part of the data."""

from collections import Counter
from itertools import compress
from typing import Any

from pydantic_core import from_json

from app.db.types import to_json
from app.models import Item
from app.projects.service import check_columns
from app.samples.labels import to_value
from app.samples.progress import by_coder
from app.samples.scoring import Scoring
from app.validation.subject import scored
from app.validation.view import SampleView
from app.validation.wording import one_line
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.projects import Question
from blindpair.schemas.validation import CoderDiagnosis, Diagnosis, SideLeaning, Subgroup, Subgroups
from blindpair.stats.alt_test import alt_test
from blindpair.stats.arrays import objects
from blindpair.stats.conflation import conflation
from blindpair.stats.headline import Headline

_MOST_GROUPS = 50
_FEWEST_IN_GROUP = 10
"""A smaller group's figure says little, and could give away the machine's label for one item."""


def diagnose(scoring: Scoring, epsilon: float) -> Diagnosis:
    headline = Headline(scoring.study)
    conflated = conflation(headline.sample, code_labels(scoring.question))
    involved = {code for pair in conflated.pairs for code in pair.codes}
    progress = {each.coder: each for each in by_coder(scoring.record, scoring.question.id)}
    coders = [
        CoderDiagnosis(
            **progress[coder].model_dump(include={"coder", "answered", "skipped", "median_seconds"}),
            against_humans=against_humans,
            against_machine=against_machine,
        )
        for coder, against_humans, against_machine in headline.coders()
    ]
    return Diagnosis(
        **dict(scored(scoring)),
        conflation=conflated,
        definitions=[code for code in scoring.question.codes if code.id in involved],
        coders=coders,
        side=side_leaning(scoring),
        alt_test=alt_test(headline.sample, epsilon),
    )


def code_labels(question: Question) -> dict[str, str]:
    """Each code's label, by id. Where two read the same, as Other may in two nets, the id is added."""
    labels = {code.id: one_line(code.label, 100) or code.id for code in question.codes}
    uses = Counter(labels.values())
    return {code: f"{label} ({code})" if uses[label] > 1 else label for code, label in labels.items()}


def side_leaning(scoring: Scoring) -> SideLeaning | None:
    """A fair coin deals each answer's sides, so without a leaning the count on the left is binomial."""
    question = scoring.record.questions[scoring.question.id]
    if not (sides := list(question.pair or ())):
        return None
    shown = scoring.record.current
    chose_left = [
        choice == sides[swapped]
        for swapped, choice in zip(shown.swapped, shown.values(question.id, to_value), strict=True)
        if swapped is not None and choice in sides
    ]
    if not chose_left:
        return None
    from scipy.special import betaincinv

    n, left = len(chose_left), sum(chose_left)
    # Jeffreys's interval, which ends at 0 or 1 where the count does.
    low, high = betaincinv(left + 0.5, n - left + 0.5, [0.025, 0.975]).round(6).tolist()
    share = Estimate(value=left / n, low=low if left else 0, high=high if left < n else 1, n=n)
    return SideLeaning(left=share, leans=not low <= 0.5 <= high)


def subgroups(view: SampleView, scoring: Scoring, column: str) -> Subgroups:
    cells = [to_json(cell) for cell in _cells(view, column)]
    sizes = Counter(cells)
    coded = Counter(compress(cells, scoring.study.counts))
    headline, of_item = Headline(scoring.study), objects(cells)
    groups = [
        Subgroup(
            value=from_json(cell),
            items=size,
            machine_human=headline.subgroup(of_item == cell)
            if coded[cell] >= _FEWEST_IN_GROUP
            else Estimate.undefined(f"Fewer than {_FEWEST_IN_GROUP} of its items are coded."),
        )
        for cell, size in sorted(sizes.items(), key=lambda pair: (-pair[1], pair[0]))[:_MOST_GROUPS]
    ]
    return Subgroups(
        **dict(scored(scoring)),
        by=column,
        coefficient=headline.coefficient,
        groups=groups,
        unlisted=len(sizes) - len(groups),
    )


def _cells(view: SampleView, column: str) -> list[Any]:
    """By position, and as they were given: a number stays a number."""
    check_columns(view.project, [column], "by")
    rows = view.read_items(Item.meta, Item.context)
    return [context.get(column, meta.get(column)) for meta, context in rows]
