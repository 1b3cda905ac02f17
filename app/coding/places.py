"""An item's places: filling one with an answer, and putting them on offer again."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, literal_column, select, update

from app.coding.rules import SKIPS_TO_DROP, places_left
from app.db.bulk import change_in_chunks
from app.db.database import Database
from app.db.types import now
from app.models.coding import (
    DUE,
    IS_LATEST_ANSWER,
    RELEASED,
    Answer,
    Assignment,
    QueueCursor,
    State,
    release_holds,
)
from app.models.projects import Member
from app.models.samples import Sample
from blindpair.errors import Conflict

# With these as parameters, PostgreSQL would not know that few places are held, and would pass over the rest.
FREE, HELD = (Assignment.state == literal_column(f"'{state}'") for state in (State.FREE, State.HELD))
LAPSED = HELD & (Assignment.held_until <= bindparam("now"))

_ON_ITEM = (Assignment.sample_pk == bindparam("sample")) & (Assignment.position == bindparam("place"))
_OWN = _ON_ITEM & (Assignment.coder_pk == bindparam("coder"))
_ANSWERED: dict[str, Any] = {"state": State.ANSWERED, "coder_pk": bindparam("coder"), "held_until": None}
_FILL_OWN = update(Assignment).where(_OWN, HELD | ~Assignment.frozen).values(_ANSWERED)
_OPEN_PLACE = (
    select(Assignment.pk)
    .where(_ON_ITEM, ~Assignment.frozen, Assignment.state.in_((State.FREE, State.DROPPED)) | LAPSED)
    # No other coder could take a dropped place, so filling it first leaves the others on offer.
    .order_by(Assignment.state != State.DROPPED, Assignment.pk)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_REVIEWED = select(Assignment.pk).where(_ON_ITEM, Assignment.frozen).limit(1)
_RESPONSES = (
    select(Answer.coder_pk, Answer.given, Answer.skipped, Answer.not_an_answer)
    .join(Member, Member.pk == Answer.coder_pk)
    .where(Answer.sample_pk == bindparam("sample"), Answer.position == bindparam("place"), IS_LATEST_ANSWER)
    .where(Member.excluded.is_(None))
)


class Seat(NamedTuple):
    """A coder at one item of a sample. The fields are the statements' parameters."""

    coder: int
    sample: int
    place: int


def fill(db: Connection, seat: Seat) -> None:
    """A coder whose hold passed to someone else takes any place on the item that is still open."""
    if db.execute(_FILL_OWN, seat._asdict()).rowcount:
        return
    _refuse_if_reviewed(db, seat)
    place = db.scalar(_OPEN_PLACE, {**seat._asdict(), "now": now()})
    if place is None:
        raise Conflict(
            "This item has passed to another coder, so this answer is not needed. Go on to the next."
        )
    db.execute(update(Assignment).where(Assignment.pk == place).values(_ANSWERED), {"coder": seat.coder})


def give_back(db: Connection, seat: Seat) -> None:
    """Call this once the coder's skip is stored."""
    skips = sum(each.skipped for each in db.execute(_RESPONSES, seat._asdict()))
    columns = RELEASED if skips < SKIPS_TO_DROP else {**RELEASED, "state": State.DROPPED}
    own = update(Assignment).where(_OWN, HELD | ~Assignment.frozen)
    if not db.execute(own.values(columns), seat._asdict()).rowcount:
        _refuse_if_reviewed(db, seat)


def offer_again(db: Database, member_pk: int) -> None:
    """Offer an excluded coder's places to the others, as if that coder had never come. Safe to repeat."""
    answered = (Assignment.coder_pk == member_pk) & (Assignment.state == State.ANSWERED)
    freed = update(Assignment).values(state=State.FREE, coder_pk=None)
    change_in_chunks(db, freed, Assignment.pk, answered, step="Offering their items again")
    with db.read() as tx:
        dropped = tx.execute(
            select(Answer.sample_pk, Answer.position)
            .join(Assignment, Assignment.sample_pk == Answer.sample_pk)
            .where(Assignment.position == Answer.position, Assignment.state == State.DROPPED)
            .where(Answer.coder_pk == member_pk, Answer.skipped, IS_LATEST_ANSWER)
        ).all()
    for sample, place in dropped:
        with db.write() as tx:
            _restore_dropped(tx.connection(), Seat(member_pk, sample, place))
    with db.write() as tx:
        tx.execute(release_holds(member_pk))
        project = select(Member.project_pk).where(Member.pk == member_pk).scalar_subquery()
        samples = select(Sample.pk).where(Sample.project_pk == project)
        tx.execute(update(QueueCursor).where(QueueCursor.sample_pk.in_(samples)).values(position=0))


def _restore_dropped(db: Connection, seat: Seat) -> None:
    places = db.execute(select(Assignment.pk, Assignment.state).where(_ON_ITEM), seat._asdict()).all()
    left = places_left(db.execute(_RESPONSES, seat._asdict()).all(), len(places))
    missing = max(left - sum(each.state in DUE for each in places), 0)
    restored = [each.pk for each in places if each.state == State.DROPPED][:missing]
    db.execute(update(Assignment).where(Assignment.pk.in_(restored)).values(RELEASED))


def _refuse_if_reviewed(db: Connection, seat: Seat) -> None:
    if db.scalar(_REVIEWED, seat._asdict()):
        raise Conflict("Answers on this item can no longer be changed. Tell the lead what you would change.")
