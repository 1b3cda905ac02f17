"""What the record and the audit log show about whether a sample was coded blind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
from sqlalchemy import func, select

from app.audit import service as audit
from app.db.bulk import rows_with
from app.models import Answer, AuditEntry, Label, Run, Sample, SampleItem
from app.models.audit import Shown
from app.runs.service import get_run
from app.samples.candidates import Candidates
from app.samples.drawing import reviewed_items
from app.samples.record import Record
from app.samples.service import get_sample
from app.validation.view import ProjectView, SampleView
from app.validation.wording import listed, quote
from blindpair.schemas.notices import Notice
from blindpair.schemas.validation import Blindness, RevealCost, Unblinded
from blindpair.wording import counted

_FEWEST_TRIED = 2_000
_SAME_LABELS = 0.95
"""Two runs that agree on this share of the items give each other away."""


@dataclass(frozen=True, eq=False)
class _Subject:
    """One question of some items, and the run whose labels their coders must not know."""

    whole: ProjectView
    items: Sequence[int]
    """By position."""
    question: str
    run: Run | None
    record: Record | None = None
    """Of the sample that they make up, if it has been drawn."""
    _labels: dict[int, dict[int, tuple[str | None, int]]] = field(default_factory=dict)

    @classmethod
    def of(cls, view: SampleView, question: str, run: Run | None) -> "_Subject":
        return cls(view.whole, view.record.items, question, run, view.record)

    def exposed(self, shown: Shown, after_answer: int, size_then: int) -> tuple[set[int], set[int]]:
        """The positions whose label or answers a reveal showed, and those where it showed another run's.

        `size_then` is how many items the sample had at the time.
        """
        if shown["questions"] is not None and self.question not in shown["questions"]:
            return set(), set()
        positions = self._among(shown)
        exposed = self._with_answers(shown, positions, after_answer, size_then) if shown["answers"] else set()
        others: set[int] = set()
        own = self._stored(self.run.pk) if self.run else {}
        kept = {run.pk for run in self.whole.runs.values()}
        for run_pk in shown["runs"] if own else ():
            if run_pk not in kept:
                # Its labels can no longer be compared, and may have come back under another name.
                return positions, set()
            labels = self._stored(run_pk)
            seen = {each for each in positions & labels.keys() if labels[each][1] <= shown["batch"]}
            alike = {each for each in seen & own.keys() if labels[each][0] == own[each][0]}
            (exposed if len(alike) >= _SAME_LABELS * len(seen) else others).update(seen)
        return exposed, others - exposed

    def _among(self, shown: Shown) -> set[int]:
        items = self.items
        if shown["sample"] is None:
            return {position for position, item in enumerate(items) if item < shown["items"]}
        if all(sample.pk != shown["sample"] for sample in self.whole.samples):
            # Its items were discarded with it, and the same seed would draw them again.
            return set(range(len(items)))
        held = select(SampleItem.item).filter_by(sample_pk=shown["sample"])
        numbers = set(self.whole.tx.scalars(held.where(SampleItem.position < shown["items"])))
        return {position for position, item in enumerate(items) if item in numbers}

    def _with_answers(self, shown: Shown, positions: set[int], after_answer: int, size_then: int) -> set[int]:
        """Whoever has seen some of a sample's answers could steer the rest, so all its items count."""
        record = self.record
        is_own = record is not None and shown["sample"] in (None, record.sample.pk)
        begun = record is not None and (record.responses.pk <= after_answer).any()
        steered = set(range(size_then)) if is_own and begun else set()
        elsewhere = {
            position
            for (sample, position), first in self._answered_elsewhere.items()
            if first <= after_answer and shown["sample"] in (None, sample)
        }
        return positions & (steered | elsewhere)

    @cached_property
    def _answered_elsewhere(self) -> dict[tuple[int, int], int]:
        """For another sample and a position here, the key of that sample's first answer on the item."""
        own = self.record.sample if self.record else None
        firsts = select(SampleItem.item, func.min(Answer.pk)).join_from(SampleItem, Answer)
        firsts = firsts.where(~Answer.skipped).group_by(SampleItem.item)
        return {
            (sample.pk, self._position[item]): first
            for sample in self.whole.samples_of(self.question)
            if sample is not own
            for item, first in rows_with(
                self.whole.tx, firsts.where(SampleItem.sample_pk == sample.pk), SampleItem.item, self.items
            )
        }

    @cached_property
    def _position(self) -> dict[int, int]:
        return {item: position for position, item in enumerate(self.items)}

    def _stored(self, run_pk: int) -> dict[int, tuple[str | None, int]]:
        """By position, a run's label and the batch that brought it."""
        if run_pk not in self._labels:
            query = select(Label.item, Label.value, Label.batch).filter_by(
                run_pk=run_pk, question=self.question
            )
            rows = rows_with(self.whole.tx, query, Label.item, self.items)
            self._labels[run_pk] = {self._position[item]: (value, batch) for item, value, batch in rows}
        return self._labels[run_pk]


def blindness(view: SampleView, question: str, run: Run | None) -> Blindness:
    """A reveal counts only for the items that it showed, and only where their coding was not yet over."""
    record, subject = view.record, _Subject.of(view, question, run)
    reveals: list[AuditEntry] = []
    exposed_after: dict[int, int] = {}
    near_misses: set[int] = set()
    # Imported answers were given elsewhere, where nothing that happened here could reach them.
    for entry in () if record.sample.imported else _without_repeats(view.log):
        if entry.shown and (unsettled := _unsettled_at(view, entry)):
            exposed, others = subject.exposed(entry.shown, entry.after_answer, _size_at(view, entry))
            near_misses |= others & unsettled
            if exposed & unsettled:
                reveals.append(entry)
                exposed_after = dict.fromkeys(exposed & unsettled, entry.after_answer) | exposed_after
    additions = [view.drawn, *view.since_draw("topped_up", sample=record.sample.id)]
    reviewed = sum(entry.detail.get("reviewed", 0) for entry in additions)
    responded = set(np.unique(record.current.coder_pk).tolist())
    leads = [member.id for pk, member in record.members.items() if pk in responded and member.is_lead]
    return Blindness(
        verified=not (record.sample.imported or reveals or reviewed or leads),
        imported=record.sample.imported,
        reveals=len(reveals),
        first_reveal=reveals[0].at if reveals else None,
        items_revealed=len(exposed_after),
        answers_after_reveal=sum(
            not each.skipped and each.pk > exposed_after[each.position]
            for each in record.current.where(np.isin(record.current.position, list(exposed_after)))
        ),
        other_labels_shown=len(near_misses - exposed_after.keys()),
        singled_out=sum(
            entry.detail["singled_out"].get(record.sample.id, 0)
            for entry in view.since_draw("labels_sliced")
            if question in entry.detail["slice"]["questions"]
        ),
        resumed=run is not None and _was_resumed(view),
        reviewed_before=reviewed,
        lead_coders=leads,
    )


def _was_resumed(view: SampleView) -> bool:
    """While a sample is closed, figures by columns are neither checked nor logged."""
    turns = view.since_draw("closed", "reopened", sample=view.sample.id)
    has_columns = bool(view.project.context_columns or view.project.meta_columns)
    return has_columns and any(each.detail.get("unanswered") for each, _ in pairwise(turns))


def _without_repeats(log: Sequence[AuditEntry]) -> Iterator[AuditEntry]:
    """Each page of a listing is logged, but together they are one reveal."""
    return (next(alike) for _, alike in groupby(log, lambda entry: (entry.shown, entry.after_answer)))


def _unsettled_at(view: SampleView, entry: AuditEntry) -> set[int]:
    """The positions that were answered after an entry, are still due, or were cut short after it."""
    record = view.record
    unsettled = set(record.current.position[record.current.pk > entry.after_answer].tolist())
    closings = view.since_draw("closed", sample=record.sample.id)
    cut_short = any(each.pk > entry.pk and each.detail["unanswered"] for each in closings)
    return unsettled | set(record.due) | (view.unfinished.keys() if cut_short else set())


def _size_at(view: SampleView, entry: AuditEntry) -> int:
    additions = [view.drawn, *view.since_draw("topped_up", sample=view.sample.id)]
    return max((each.detail["size"] for each in additions if each.pk < entry.pk), default=0)


def blindness_notices(found: Blindness) -> Iterator[Notice]:
    if found.imported:
        yield Notice(
            kind="imported",
            text="The answers were collected elsewhere and imported, so they are not verified blind, "
            "and no criteria were fixed before them.",
        )
    if found.first_reveal:
        times = "once, on" if found.reveals == 1 else f"{found.reveals:,} times, first on"
        yield Notice(
            kind="revealed",
            text=f"The study was unblinded for {counted(found.items_revealed, 'item')}: labels or answers "
            f"were revealed to a project lead before coding ended ({times} {found.first_reveal:%Y-%m-%d}), "
            f"with {counted(found.answers_after_reveal, 'answer')} given afterwards.",
        )
    if found.reviewed_before:
        yield Notice(
            kind="reviewed_before",
            text=f"The study was unblinded for {counted(found.reviewed_before, 'item')} "
            "that a project lead had already reviewed or imported in another sample.",
        )
    if found.lead_coders:
        role = "a project lead" if len(found.lead_coders) == 1 else "project leads"
        yield Notice(
            kind="lead_coded", text=f"As {role}, {listed(found.lead_coders)} had access to machine labels."
        )
    if found.other_labels_shown:
        yield Notice(
            kind="other_labels_shown",
            text=f"Before coding ended, a project lead had exported another run's labels for "
            f"{counted(found.other_labels_shown, 'sampled item')}, but not this run's.",
        )
    if found.singled_out:
        yield Notice(
            kind="singled_out",
            text="Before coding ended, a project lead read figures by columns that, taken together, could "
            f"narrow down the labels of {counted(found.singled_out, 'sampled item')}. No label was shown.",
        )
    if found.resumed:
        yield Notice(
            kind="singled_out",
            text="The sample was closed with answers due, and then reopened. In between, a project lead was "
            "free to read figures by columns, which can narrow down an item's label.",
        )


def plan_notes(whole: ProjectView, candidates: Candidates, size: int | None) -> Iterator[str]:
    """What `blindness` would find in a sample of these, going by a random part of them."""
    setting, every = candidates.setting, candidates.numbers
    tried = min(max(size or 0, _FEWEST_TRIED), len(every))
    items = np.sort(np.random.default_rng(0).choice(every, tried, replace=False)).tolist()
    exposed = set(np.flatnonzero(np.isin(items, reviewed_items(whole.tx, whole.project))).tolist())
    subject = _Subject(whole, items, setting.question, whole.runs.get(setting.run or ""))
    for entry in _without_repeats(whole.log):
        if entry.shown and len(exposed) < tried:
            exposed |= subject.exposed(entry.shown, entry.after_answer, 0)[0]
    if exposed:
        share = "all" if len(exposed) == tried else f"about {min(max(len(exposed) / tried, 0.01), 0.99):.0%}"
        yield (
            f"A project lead has already exported or reviewed the labels or answers of {share} of these "
            "items, so a sample that holds any would count as unblinded. For a blind one, draw from new "
            "items, or from a new run with other labels."
        )


def reveal_cost(whole: ProjectView, sample_id: str | None, run_id: str | None) -> RevealCost:
    """What an export of one sample, or of the whole project, would unblind if it were made now."""
    tx, project = whole.tx, whole.project
    source = get_sample(tx, project, sample_id) if sample_id else None
    named = run_id or (source.run if source else None)
    runs = [get_run(tx, project, named)] if named else [] if source else list(whole.runs.values())
    shown = audit.showing(project, source, runs=[run.pk for run in runs])
    unblinds = [
        Unblinded(sample=sample.id, items=items)
        for sample in whole.samples
        if not sample.closed_at and (items := _would_unblind(whole, sample, shown))
    ]
    now = "No answer is due on the items that it shows, so it unblinds no sample now."
    if unblinds:
        which = listed(f"{quote(each.sample)} ({counted(each.items, 'item')})" for each in unblinds)
        now = f"It unblinds {which} for good, since answers are still due. Finish or close that first."
    later = (
        "Any answer given later on this sample's present items would count as unblinded. Other items are "
        "not affected."
        if source
        else "Any later sample of these labels on these items would count as unblinded. New items, and a "
        "new run with other labels, are not affected."
    )
    return RevealCost(unblinds=unblinds, text=f"This is logged as a reveal. {now} {later}")


def _would_unblind(whole: ProjectView, sample: Sample, shown: Shown) -> int:
    view = whole.view(sample)
    if not view.record.due:
        return 0
    now, run = audit.last_answer(whole.tx, whole.project), whole.runs.get(sample.run or "")
    exposed = (
        _Subject.of(view, question, run).exposed(shown, now, sample.size)[0] for question in sample.questions
    )
    return len(set(view.record.due) & set().union(*exposed))
