"""Taking a sample's planned looks, each on the answers as they stood when it came due.

A look is a function of the stored record, so a verdict is the same whoever polled, and when. Its result
is stored once nothing can change it, which spares the replay and keeps it through an upgrade.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from sqlalchemy import select

from app.models import Look as TakenLook
from app.models import Sample
from app.samples.responses import Responses
from app.samples.scoring import Scoring, as_at_draw
from app.samples.unseen import labels_predate_overlap
from app.validation.replay import Wait, replay
from app.validation.subject import coefficient_of, labelling_run
from app.validation.view import SampleView
from app.validation.wording import quote
from blindpair.agreement.notices import about_coders
from blindpair.sampling.looks import FEWEST_TO_PASS, Look
from blindpair.sampling.verdict import judge_human_level, judge_threshold
from blindpair.schemas.validation import Decision, Verdict
from blindpair.schemas.verdicts import Judgement
from blindpair.stats.headline import Headline
from blindpair.stats.study import Study
from blindpair.wording import counted

_NO_SOUND_BENCHMARK = "More items cannot settle it while there is no sound human benchmark."


@dataclass(frozen=True)
class _Track:
    name: str
    judge: Callable[[Study, Look, float], Judgement]
    bar: float
    needs_all: bool
    """Whether it waits for every planned answer, even with no coder left to give it."""


def verdict(view: SampleView, scoring: Scoring) -> Verdict:
    sample = view.sample
    if scoring.question.id != sample.question:
        scoring = as_at_draw(view.tx, scoring)
    stored = _stored_looks(view, scoring.question.id)
    if reason := _why_figures_only(view, scoring, judged=bool(stored)):
        on_threshold = human_level = Decision(outcome="inconclusive", reason=reason, looks=[], next_look=None)
    else:
        tracks = (
            _Track("threshold", judge_threshold, sample.threshold, needs_all=False),
            _Track("human_level", judge_human_level, sample.margin, needs_all=True),
        )
        on_threshold, human_level = (_decide(view, scoring, track, stored) for track in tracks)
    return Verdict(
        **dict(on_threshold),
        coefficient=coefficient_of(scoring.question),
        threshold=sample.threshold,
        margin=sample.margin,
        applies=reason is None,
        human_level=human_level,
    )


def _why_figures_only(view: SampleView, scoring: Scoring, *, judged: bool) -> str | None:
    """`judged` says that a look is on record. What it gave stands, whatever today's rules would say."""
    sample, run = view.sample, scoring.run
    if sample.imported:
        return "The answers were imported, so no criteria were fixed before them. There are figures only."
    if run is None:
        return "There is no run to judge. Name one when drawing a sample to get a verdict."
    if run.id != sample.run:
        return (
            f"The run {quote(run.id)} was not named at the draw and may have been tuned to this sample, "
            "so it gets figures only. Draw a fresh sample of it for a verdict."
        )
    if not labelling_run(scoring):
        return "The run had no labels for this question at the draw. Draw a fresh sample for a verdict."
    if judged:
        return None
    if sample.overlap and not labels_predate_overlap(view.tx, view.project, sample):
        return (
            f"Earlier samples hold {sample.overlap:,} of these items, and the run may have been "
            "tuned to their "
            "answers, so it gets figures only. Add new items, and draw from those for a verdict."
        )
    return scoring.not_representative


def _stored_looks(view: SampleView, question: str) -> dict[tuple[str, int], Judgement]:
    """By track and number of items."""
    query = select(TakenLook).filter_by(
        sample_pk=view.sample.pk, question=question, exclusions=len(view.exclusions)
    )
    return {(look.track, look.items): Judgement(**look.result) for look in view.tx.scalars(query)}


def _decide(
    view: SampleView, scoring: Scoring, track: _Track, stored: dict[tuple[str, int], Judgement]
) -> Decision:
    taken: list[Judgement] = []
    waiting = 0
    for look in (Look(**planned) for planned in view.sample.looks):
        found = stored.get((track.name, look.items))
        if found is None:
            found, waiting = _take(view, scoring, track, look)
            if found is None:
                return _waiting(view, track, taken, look, waiting)
        taken.append(found)
        if found.is_final:
            return Decision(outcome=found.outcome, reason=found.reason, looks=taken, next_look=None)
    hopeless = track.needs_all and _lacks_benchmark(scoring)
    advice = [_NO_SOUND_BENCHMARK] if hopeless else _advice(view.sample, taken[-1], waiting)
    return Decision(
        outcome="inconclusive", reason=" ".join([taken[-1].reason, *advice]), looks=taken, next_look=None
    )


def _lacks_benchmark(scoring: Scoring) -> bool:
    headline = Headline(scoring.study)
    doubts = about_coders(headline.sample, headline.human_human())
    return any(each.kind in ("no_benchmark", "weak_benchmark", "odd_coder") for each in doubts)


def _take(view: SampleView, scoring: Scoring, track: _Track, look: Look) -> tuple[Judgement | None, int]:
    """The look's result if it has come due, and the number of items whose answers it still waits for."""
    unasked, found = view.record.unasked(scoring.question.id), None
    planned = [0 if item in unasked else count for item, count in enumerate(view.record.needed[: look.items])]
    moments, waiting = replay(view, Wait(scoring.question.id, planned, track.needs_all))
    for responses in moments:
        found = track.judge(_study(scoring, responses, planned), look, track.bar)
        if found.is_final:
            waiting = 0
            break
    if found and not waiting:
        key = {"sample_pk": view.sample.pk, "question": scoring.question.id, "track": track.name}
        view.whole.fired.append(
            TakenLook(**key, exclusions=len(view.exclusions), items=look.items, result=asdict(found))
        )
    return found, waiting


def _study(scoring: Scoring, responses: Responses, planned: Sequence[int]) -> Study:
    """An item that had no answer then was uncodable, whatever has become of it since.

    That holds for a withdrawn one too, or a lead who knows the labels could withdraw the wrong ones.
    """
    study = scoring.study_of(responses, len(planned))
    return replace(study, uncodable=np.flatnonzero((study.counts == 0) & np.greater(planned, 0)).tolist())


def _advice(sample: Sample, last: Judgement, skipped: int) -> Iterator[str]:
    if skipped and not sample.closed_at:
        yield f"The look is taken again if another coder sees the {counted(skipped, 'skipped item')}."
    # Where enough items cleared the bar, something else held back a pass, and more would not mend it.
    if last.low is not None and last.low > last.bar and last.items >= FEWEST_TO_PASS:
        return
    if sample.top_ups:
        yield "Further top-ups give figures only."
    else:
        yield "Every item has been drawn." if sample.exhausted else "A top-up gets one more look."


def _waiting(view: SampleView, track: _Track, taken: list[Judgement], look: Look, waiting: int) -> Decision:
    sample = view.sample
    so_far = f"{taken[-1].reason} " if taken else ""
    if sample.closed_at:
        stopped = "withdrawn" if sample.withdrawn_at else "closed"
        reason = f"The sample was {stopped} before its look at {look.items:,} items."
        reason += "" if sample.withdrawn_at else " Reopen it to go on."
        return Decision(outcome="inconclusive", reason=so_far + reason, looks=taken, next_look=None)
    reason = (
        f"The {'next' if taken else 'first'} look comes when the first {look.items:,} items have "
        f"all their answers: {waiting:,} to go."
    )
    if not track.needs_all and view.record.reached[: look.items].all():
        reason += " If a colleague will not come, revoke their link or close the sample."
    return Decision(outcome="pending", reason=so_far + reason, looks=taken, next_look=look.items)
