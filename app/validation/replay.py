"""Replaying a sample's record by the queue's own rules, to find the answers as a look came due."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.coding import rules
from app.items.standing import withdrawn_numbers
from app.models import Role
from app.samples.responses import Response, Responses
from app.validation.view import SampleView


class Setting(NamedTuple):
    """What, besides the answers, decides whether an item is waited for. It holds until the next one."""

    coders: frozenset[int]
    """Those who could answer: nobody while the sample is closed."""
    withdrawn: frozenset[int]
    """Positions."""


class Replayed(NamedTuple):
    moments: list[Responses]
    """The responses each time that the look came due."""
    waiting: int
    """The items that hold up the look, or another taking of it."""


@dataclass(frozen=True)
class Wait:
    """What a look waits for on the first items of the serving order."""

    question: str
    planned: Sequence[int]
    """For each position, its planned answers: none if it is not asked the question."""
    needs_all: bool
    """If not, one answer is enough once no coder of the moment could add another."""

    def could_gain(self, item: int, responses: Collection[Response], setting: Setting) -> bool:
        return item not in setting.withdrawn and rules.could_gain(
            self.question, responses, wanted=self.least(item), places=self.planned[item]
        )

    def holds_up(self, item: int, responses: Collection[Response], setting: Setting) -> bool:
        someone_could = not setting.coders <= {each.coder_pk for each in responses}
        wanted = self.planned[item] if someone_could else self.least(item)
        return item not in setting.withdrawn and rules.awaits(
            self.question, responses, wanted=wanted, places=self.planned[item], coders=setting.coders
        )

    def least(self, item: int) -> int:
        return self.planned[item] if self.needs_all else min(self.planned[item], 1)


def replay(view: SampleView, wait: Wait) -> Replayed:
    """Follow the record until no item holds up the look.

    A skipped item stops doing so once all the coders of that moment have seen it. If later coders then
    see every such item, the look comes due again, with only those items changed. That stops when coding
    passes beyond these items, since there is then a later look.
    """
    if short := _plainly_short(view, wait):
        return Replayed([], short)
    given: dict[int, dict[int, Response]] = defaultdict(dict)
    moments: list[Responses] = []
    history, setting, passed_beyond = view.record.history, Setting(frozenset(), frozenset()), False
    changeable = {item for item, count in enumerate(wait.planned) if count}
    waiting = set(changeable)
    for event in _timeline(view):
        if isinstance(event, Setting):
            setting = event
            # One who joins can hold up a look that is still to come, but cannot undo one.
            items = waiting if moments else changeable
            begun = (
                item for item in items & given.keys() if wait.holds_up(item, given[item].values(), setting)
            )
            waiting = (items - given.keys() - setting.withdrawn).union(begun)
        elif (item := event.position) in changeable:
            given[item][event.coder_pk] = event
            (waiting.add if wait.holds_up(item, given[item].values(), setting) else waiting.discard)(item)
        elif item >= len(wait.planned):
            passed_beyond = True
        if not waiting:
            keys = [response.pk for responses in given.values() for response in responses.values()]
            moments.append(history.where(np.searchsorted(history.pk, keys)))
            changeable = {item for item in changeable if wait.could_gain(item, given[item].values(), setting)}
            waiting = set(changeable)
        if moments and (passed_beyond or not waiting):
            return Replayed(moments, 0)
    return Replayed(moments, len(waiting))


def _plainly_short(view: SampleView, wait: Wait) -> int:
    """An item that nobody has reached has held up the look all along, so most polls need no replay."""
    record, size = view.record, len(wait.planned)
    short = record.count(record.current.answer(wait.question))[:size] < wait.planned
    short[[item for item in record.withdrawn if item < size]] = False
    if not (unreached := int(np.count_nonzero(short & ~record.reached[:size]))):
        return 0
    now = Setting(frozenset() if record.sample.closed_at else record.coders, record.withdrawn)
    begun = record.current.on(np.flatnonzero(short))
    return unreached + sum(wait.holds_up(item, responses, now) for item, responses in begun.items())


def _timeline(view: SampleView) -> Iterator[Response | Setting]:
    """Rows are only ever added to the answers and the audit log, so its past never changes."""
    responses: Iterator[tuple[int, Response | Setting]] = ((each.pk, each) for each in view.record.history)
    # Where the keys are equal the answer comes first, as it did.
    return (event for _, event in heapq.merge(responses, _settings(view), key=lambda pair: pair[0]))


def _settings(view: SampleView) -> Iterator[tuple[int, Response | Setting]]:
    """Each change of the setting, with the key of the answer that it followed."""
    record, struck_out = view.record, {pk for pk, _ in view.exclusions}
    coders: set[int] = set()
    closed, withdrawn = False, frozenset[int]()
    for entry in view.log:
        action, detail = entry.action, entry.detail
        if action in ("token_issued", "token_replaced") and detail["role"] == Role.CODER:
            coders.add(view.member_pks[detail["member"]])
        elif action in ("token_revoked", "coder_excluded"):
            coders.discard(view.member_pks[detail["member"]])
        elif entry.pk < view.drawn.pk:
            continue
        elif action in ("closed", "reopened") and detail["sample"] == view.sample.id:
            closed = action == "closed"
        elif action == "items_withdrawn" and record.withdrawn:
            gone = set(withdrawn_numbers(view.tx, view.project, by_batch=detail["batch"]))
            withdrawn = frozenset(each for each in record.withdrawn if record.items[each] in gone)
        elif entry is not view.drawn:
            continue
        if entry.pk >= view.drawn.pk:
            yield entry.after_answer, Setting(frozenset(() if closed else coders - struck_out), withdrawn)
