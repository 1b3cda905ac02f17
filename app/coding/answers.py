"""Saving a coder's answer, skip or revision."""

from typing import Any

from sqlalchemy import Connection, bindparam, exists, func, insert, select, update

from app.coding import origins, outlines, places, queue, shown
from app.coding.coder import Coder, Standing, advance, lock_coder, own_progress, progress_in
from app.coding.places import Seat
from app.coding.schemas import AnswerIn, Saved
from app.db.types import now
from app.models.coding import ANSWER_VERSION, Answer, Serving
from app.models.projects import Item, WithdrawnItem
from app.models.samples import Sample
from app.projects.choices import check_choices
from blindpair.errors import Conflict, NotFound

_OWN_SERVING = (Serving.coder_pk == bindparam("coder")) & (Serving.assignment == bindparam("served"))
_ITS_ANSWERS = (
    (Answer.sample_pk == Serving.sample_pk)
    & (Answer.position == Serving.position)
    & (Answer.coder_pk == Serving.coder_pk)
)
_WITHDRAWN = exists().where(
    WithdrawnItem.project_pk == Sample.project_pk, WithdrawnItem.number == Serving.item
)
_SERVED = (
    select(
        Serving.sample_pk,
        Serving.position,
        shown.OF_SAMPLE,
        Sample.questions.label("wanted"),
        Item.texts,
        _WITHDRAWN.label("withdrawn"),
        Serving.device,
        Serving.sequence,
        func.coalesce(Serving.given_at, Answer.at).label("given_at"),
        Answer.given,
        Answer.skipped,
        Answer.not_an_answer,
        Answer.note,
        Answer.flagged,
        ANSWER_VERSION.label("version"),
    )
    .join_from(Serving, Sample, Sample.pk == Serving.sample_pk)
    .join(Item, (Item.project_pk == Sample.project_pk) & (Item.number == Serving.item))
    .outerjoin(Answer, _ITS_ANSWERS)
    .where(_OWN_SERVING)
    .order_by(Answer.pk.desc())
)
_STAMP = update(Serving).where(_OWN_SERVING)
_GIVEN = [column for column in Answer.__table__.c if column.name not in ("pk", "sample_pk")]
# One statement checks that the sample is open, waits for its row and takes the next key, so the row is held
# only from here to the commit.
_APPEND = (
    insert(Answer)
    .from_select(
        [Answer.sample_pk, *_GIVEN],
        select(Sample.pk, *(bindparam(f"new_{column.name}", type_=column.type) for column in _GIVEN))
        .where(Sample.pk == bindparam("sample"), Sample.closed_at.is_(None))
        .with_for_update(key_share=True),
    )
    .execution_options(preserve_rowcount=True)
)


def save_answer(
    db: Connection,
    coder: Coder,
    assignment: str,
    answer: AnswerIn,
    *,
    hold_seconds: float,
    undo_seconds: float | None,
) -> Saved:
    """`undo_seconds` limits revisions to the last answer, for a coder who has access to machine labels."""
    samples = lock_coder(db, coder)
    saved = _save(db, coder, samples, assignment, answer, undo_seconds)
    if answer.next:
        saved.next = queue.serve(db, coder, samples, saved.progress, hold_seconds)
    return saved


def _save(
    db: Connection,
    coder: Coder,
    samples: list[Standing],
    assignment: str,
    answer: AnswerIn,
    undo_seconds: float | None,
) -> Saved:
    serving = {"coder": coder.pk, "served": assignment}
    served = db.execute(_SERVED, serving).first()
    if served is None:
        raise NotFound("You were not given this item, or its sample has been discarded. Go on to the next.")
    if served.withdrawn:
        raise Conflict("The lead has withdrawn this item, so this answer is not needed. Go on to the next.")
    questions = shown.asked(
        outlines.at_hand(db, coder.project_pk, served.codeframe), served.wanted, served.texts
    )
    content = _content(answer, check_choices(questions, answer.answers))
    stamp = origins.stamp_of(answer.origin)
    stored = origins.Stamp(served.device, served.sequence, served.given_at)
    is_late = origins.was_overtaken(stamp, stored)
    is_repeat = all(served._mapping[name] == value for name, value in content.items())
    if not is_late and (stamp.device, stamp.sequence) != (stored.device, stored.sequence):
        db.execute(
            _STAMP, {**serving, **(origins.of_repeat(stamp, stored) if is_repeat else stamp)._asdict()}
        )
    if is_late or is_repeat:
        return Saved(assignment=assignment, version=served.version, progress=own_progress(db, coder))

    seat = Seat(coder.pk, served.sample_pk, served.position)
    origins.refuse_if_answered_elsewhere(answer.origin, stored, served.version)
    if served.version and undo_seconds is not None:
        _check_undo(db, seat, undo_seconds)
    skipped = all(choice is None for choice in content["given"].values())
    answers, skips = (not skipped) - (served.skipped is False), skipped - (served.skipped is True)
    advance(db, coder, seat.sample, answers=answers, skips=skips)
    how = {"assignment": assignment, "swapped": shown.is_swapped(assignment, questions)}
    _append(db, seat, {**content, **how, "skipped": skipped, "seconds": answer.seconds})
    # The standing may be from before the answer that this one changes.
    progress = own_progress(db, coder) if served.version else progress_in(samples, answers, skips)
    return Saved(assignment=assignment, version=served.version + 1, progress=progress)


def _content(answer: AnswerIn, given: dict[str, Any]) -> dict[str, Any]:
    """The columns that tell a change from a repeat."""
    skips = [question for question, choice in given.items() if choice is None]
    return {
        "given": given,
        "not_an_answer": [question for question in skips if answer.skip_of(question) == "not_an_answer"],
        "note": answer.note or None,
        "flagged": answer.flagged,
    }


def _append(db: Connection, seat: Seat, columns: dict[str, Any]) -> None:
    """Store the answer, and fill or give back its place."""
    row = {**columns, "position": seat.place, "coder_pk": seat.coder, "at": now()}
    new = {f"new_{name}": value for name, value in row.items()}
    if not db.execute(_APPEND, {"sample": seat.sample, **new}).rowcount:
        raise Conflict("The sample has been closed, so this answer was not saved. Ask the lead to reopen it.")
    (places.give_back if columns["skipped"] else places.fill)(db, seat)


def _check_undo(db: Connection, seat: Seat, seconds: float) -> None:
    """Timed from the first answer on the item, so that one change cannot buy time for the next."""
    own = Answer.coder_pk == seat.coder
    on_item = (Answer.sample_pk == seat.sample) & (Answer.position == seat.place)
    first_pk, first_at = db.execute(
        select(func.min(Answer.pk), func.min(Answer.at)).where(own, on_item)
    ).one()
    moved_on = db.scalar(select(Answer.pk).where(own, Answer.pk > first_pk, ~on_item).limit(1))
    if moved_on or (now() - first_at).total_seconds() > seconds:
        raise Conflict(
            f"A lead's own coder link can change only its last answer, within {seconds:g} seconds. "
            "Use the review to settle this item."
        )
