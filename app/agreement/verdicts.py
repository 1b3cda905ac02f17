"""Taking a sample's planned looks, each on the answers as they stood when it came due.

The answers are replayed in order up to that moment, so a verdict is the same whoever polled, and when.
A skipped item that every coder has seen does not hold a look up, but a new coder could still answer it.
A look that rests on such an item is therefore kept only once there is a pass or a fail, which is final.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import select

from app.agreement.results import Decision, Verdict
from app.agreement.view import SampleView
from app.models import Look as StoredLook
from app.samples.record import Response, latest
from app.samples.scoring import Scoring, as_at_draw
from app.stats.design.looks import Look
from app.stats.design.verdict import Judgement, judge_human_level, judge_threshold
from app.stats.study import Study
from app.wording import quoted


@dataclass(frozen=True)
class _Track:
    name: str
    judge: Callable[[Study, Look, float], Judgement]
    bar: float
    needed: Sequence[int]
    """For each position, the answers that it waits for."""
    waits_for: str


def verdict(view: SampleView, scoring: Scoring, coefficient: str) -> Verdict:
    record, sample = view.record, view.record.sample
    if scoring.question.id != sample.question:
        scoring = as_at_draw(view.tx, scoring)
    if reason := _why_figures_only(scoring):
        on_threshold = human_level = Decision(outcome="inconclusive", reason=reason, looks=[], next_look=None)
    else:
        tracks = (
            _Track("threshold", judge_threshold, sample.threshold, [1] * sample.size, "an answer"),
            _Track("human_level", judge_human_level, sample.margin, record.needed, "all their answers"),
        )
        on_threshold, human_level = (_decide(view, scoring, track) for track in tracks)
    return Verdict(
        **dict(on_threshold),
        coefficient=coefficient,
        threshold=sample.threshold,
        margin=sample.margin,
        applies=reason is None,
        human_level=human_level,
    )


def _why_figures_only(scoring: Scoring) -> str | None:
    sample, run = scoring.record.sample, scoring.run
    if sample.imported:
        return "The answers were imported, so no criteria were fixed before them. There are figures only."
    if run is None:
        return "There is no run to judge. Name one when drawing a sample to get a verdict."
    if run.id != sample.run:
        return (
            f"The run {quoted([run.id])} was not named at the draw and may have been tuned to this sample, "
            "so it gets figures only. Draw a fresh sample of it for a verdict."
        )
    if all(label is None for label in scoring.machine or ()):
        return "The run had no labels for this question at the draw. Draw a fresh sample for a verdict."
    return None


def _decide(view: SampleView, scoring: Scoring, track: _Track) -> Decision:
    sample = view.record.sample
    key = {"sample_pk": sample.pk, "question": scoring.question.id, "track": track.name}
    stored = {
        look.items: Judgement(**look.result) for look in view.tx.scalars(select(StoredLook).filter_by(**key))
    }
    given_up = view.record.finished & view.record.skipped(scoring.question.id)
    could_return = given_up & {*view.record.due, *view.record.paused}
    taken: list[Judgement] = []
    unstored: list[StoredLook] = []
    for look in (Look(**planned) for planned in sample.looks):
        last = stored.get(look.items)
        if last is None:
            responses, waiting = _replay(scoring, track.needed, given_up, look.items)
            if waiting:
                return _waiting(view, track, taken, look, waiting)
            last = track.judge(scoring.study_of(responses, look.items), look, track.bar)
            unstored.append(StoredLook(**key, items=look.items, result=asdict(last)))
        taken.append(last)
        final = last.outcome in ("pass", "fail")
        if final or min(could_return, default=look.items) >= look.items:
            view.fired.extend(unstored)
            unstored.clear()
        if final:
            return Decision(outcome=last.outcome, reason=last.reason, looks=taken, next_look=None)
    if sample.top_ups:
        advice = "Further top-ups give figures only."
    elif sample.size < sample.population:
        advice = "A top-up gets one more look."
    else:
        advice = "Every item has been drawn."
    return Decision(
        outcome="inconclusive", reason=f"{taken[-1].reason} {advice}", looks=taken, next_look=None
    )


def _replay(
    scoring: Scoring, needed: Sequence[int], given_up: set[int], size: int
) -> tuple[list[Response], int]:
    """The responses at the first moment when the prefix was complete, or how many items it still lacks."""
    history = [response for response in scoring.record.history if response.position < size]
    last_response = {response.position: turn for turn, response in enumerate(history)}
    answered_by: dict[int, set[int]] = defaultdict(set)
    waiting = set(range(size))
    for turn, (position, coder, given, *_) in enumerate(history):
        coders = answered_by[position]
        (coders.discard if given.get(scoring.question.id) is None else coders.add)(coder)
        gets_no_more = position in given_up and turn == last_response[position]
        (waiting.discard if gets_no_more or len(coders) >= needed[position] else waiting.add)(position)
        if not waiting:
            return latest(history[: turn + 1]), 0
    return [], len(waiting)


def _waiting(view: SampleView, track: _Track, taken: list[Judgement], look: Look, waiting: int) -> Decision:
    so_far = f"{taken[-1].reason} " if taken else ""
    if view.record.sample.closed_at:
        reason = f"The sample was closed before its look at {look.items:,} items. Reopen it to go on."
        return Decision(outcome="inconclusive", reason=so_far + reason, looks=taken, next_look=None)
    reason = (
        f"The {'next' if taken else 'first'} look comes when the first {look.items:,} items have "
        f"{track.waits_for}: {waiting:,} to go."
    )
    return Decision(outcome="pending", reason=so_far + reason, looks=taken, next_look=look.items)
