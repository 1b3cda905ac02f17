"""Agreement over a project's samples, in order, and the alarm for a fall."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from app.items.columns import asked_of, read_columns
from app.items.standing import practice_numbers, withdrawn_numbers
from app.models import Sample
from app.once import once
from app.projects.codeframes import pick_question, questions_of
from app.samples.population import covered
from app.samples.scoring import Scoring, as_at_draw
from app.validation.staleness import briefing_revisions, provenance_changes
from app.validation.subject import coefficient_of, labelling_run, main_figure
from app.validation.verdicts import verdict
from app.validation.view import ProjectView, SampleView
from app.validation.wording import listed, quote, with_interval
from blindpair.errors import Conflict
from blindpair.sampling.drift import LIMIT, Reading, cusum
from blindpair.sampling.looks import FEWEST_TO_PASS
from blindpair.schemas.ongoing import Alarm, Trend, TrendPoint, Unchecked, UncheckedWave
from blindpair.wording import counted

FEWEST_IN_BASELINE = 50
"""A smaller one is too often lucky, and then raises false alarms."""
_ITEMS_COMPARED = 500
_MOST_WAVES_LISTED = 20


@dataclass(frozen=True, eq=False)
class _Checked:
    """A sample of a run, scored on the labels that the run had at the draw."""

    view: SampleView
    scoring: Scoring

    @cached_property
    def finished(self) -> bool:
        """Second answers only add to the human benchmark, so a wave does not wait for them."""
        record = self.view.record
        return bool(record.reached[record.due].all())

    @cached_property
    def reading(self) -> Reading | None:
        return Reading.of(self.scoring.study)

    @cached_property
    def outcome(self) -> str:
        given = verdict(self.view, self.scoring)
        return (given.human_level if self.view.sample.goal == "human_level" else given).outcome

    @cached_property
    def coders(self) -> Counter[int]:
        """By key, how many answers each gave."""
        current = self.view.record.current
        return Counter(current.coder_pk[~current.skipped].tolist())

    def has_other_coders_than(self, earlier: "_Checked") -> bool:
        others = sum(count for coder, count in self.coders.items() if coder not in earlier.coders)
        return bool(earlier.coders) and others > self.coders.total() / 2

    @property
    def is_full(self) -> bool:
        return self.view.sample.goal != "drift" and self.scoring.study.coded >= FEWEST_TO_PASS


def is_mostly_coded(scoring: Scoring) -> bool:
    """A sample that was closed early, or whose items were skipped or withdrawn, could hide a fall."""
    record, study = scoring.record, scoring.study
    settled = study.coded + len(study.not_an_answer)
    return 2 * settled >= record.sample.size - len(record.unasked(scoring.question.id))


@dataclass
class Series:
    points: list[TrendPoint] = field(default_factory=list)
    alarms: dict[str, Alarm | None] = field(default_factory=dict)
    """By sample, the alarm that stood after it."""


@once
def series(whole: ProjectView, question: str) -> Series:
    """Each finished wave adds to the evidence of a fall since the last baseline."""
    found = Series()
    baseline: _Checked | None = None
    waves: list[Reading] = []
    alarm: Alarm | None = None
    before: _Checked | None = None
    for each in _checked(whole, question):
        sample, evidence = each.view.sample, None
        changes = list(_changes(whole, question, before.view.sample, sample)) if before else []
        if before and each.has_other_coders_than(before):
            changes.append("other coders gave most of the answers")
        if each.reading and _takes_over(whole, question, each, baseline, alarm):
            baseline, waves, alarm = each, [], None
        elif each.reading and each.finished and baseline and baseline.reading:
            waves.append(each.reading)
            evidence = cusum(baseline.reading, waves)[-1] / LIMIT
            alarm = alarm or (_alarm(each, baseline, len(waves)) if evidence > 1 else None)
        found.alarms[sample.id], before = alarm, each
        found.points.append(
            TrendPoint(
                sample=sample.id,
                run=sample.run,
                where=sample.where,
                created_at=sample.created_at,
                role="baseline" if each is baseline else "wave",
                finished=each.finished,
                estimate=main_figure(each.scoring),
                changes=changes,
                evidence=None if evidence is None else round(evidence, 3),
            )
        )
    return found


def _checked(whole: ProjectView, question: str) -> Iterator[_Checked]:
    for sample in whole.samples_of(question):
        if sample.run and not sample.withdrawn_at:
            view = whole.view(sample)
            try:
                scoring = view.scoring(question)
            except Conflict:
                # The run's codes cannot be compared with the coders'.
                continue
            if not sample.imported and question != sample.question:
                scoring = as_at_draw(whole.tx, scoring)
            if labelling_run(scoring) and not scoring.not_representative:
                yield _Checked(view, scoring)


def _takes_over(
    whole: ProjectView, question: str, new: _Checked, baseline: _Checked | None, alarm: Alarm | None
) -> bool:
    """A full sample starts afresh only with cause, or a slow fall could take the baseline down with it."""
    if baseline is None:
        return new.scoring.study.coded >= FEWEST_IN_BASELINE
    if not new.is_full:
        return False
    changed = any(_changes(whole, question, baseline.view.sample, new.view.sample))
    if changed and baseline.outcome == "fail":
        return True
    return bool(changed or alarm or not baseline.is_full) and new.outcome == "pass"


def _changes(whole: ProjectView, question: str, old: Sample, new: Sample) -> Iterator[str]:
    before, after = whole.runs[old.run or ""], whole.runs[new.run or ""]
    changed, unknown = provenance_changes(before, after)
    for name in changed:
        yield f"the model changed to {quote(after.model)}" if name == "model" else f"the {name} changed"
    if unknown:
        yield f"the {listed(unknown)} may have changed (not recorded for one run)"
    yield from briefing_revisions(whole, question, old, new)


def _alarm(wave: _Checked, baseline: _Checked, waves: int) -> Alarm:
    sample, first = wave.view.sample, baseline.view.sample
    team = " Other coders gave most of its answers, so the change may be theirs."
    return Alarm(
        sample=sample.id,
        at=sample.created_at,
        baseline=first.id,
        reason=f"By {quote(sample.id)}, {counted(waves, 'wave')} after the baseline "
        f"{quote(first.id)}, the fall in agreement is more than chance explains. That wave has "
        f"{with_interval(main_figure(wave.scoring))}, and the baseline "
        f"{with_interval(main_figure(baseline.scoring))}."
        + (team if wave.has_other_coders_than(baseline) else ""),
    )


def trend(whole: ProjectView, question_id: str | None) -> Trend:
    questions = questions_of(whole.tx, whole.project)
    question = pick_question(questions, question_id or latest_question(whole))
    found, left = series(whole, question.id), unchecked(whole, question.id)
    alarm = found.alarms[found.points[-1].sample] if found.points else None
    text = f"Alarm. {alarm.reason}" if alarm else _calm(found.points)
    if found.points and left.items:
        text += f" No coded sample covers {counted(left.items, 'item')} yet."
    return Trend(
        question=question.id,
        coefficient=coefficient_of(question),
        points=found.points,
        alarm=alarm,
        unchecked=left,
        text=text,
    )


def _calm(points: list[TrendPoint]) -> str:
    baselines = [place for place, point in enumerate(points) if point.role == "baseline"]
    if not baselines:
        return f"There is no baseline yet. It takes a sample of a run with {FEWEST_IN_BASELINE} coded items."
    first, *later = points[baselines[-1] :]
    if waves := sum(point.evidence is not None for point in later):
        return (
            f"There is no sign of a fall in {counted(waves, 'wave')} since the baseline "
            f"{quote(first.sample)}."
        )
    return f"The baseline is {quote(first.sample)}, and no later wave has been coded."


def latest_question(whole: ProjectView) -> str:
    """That of the latest sample of a run, or else the project's first."""
    questions = questions_of(whole.tx, whole.project)
    asked = (each.question for each in reversed(whole.samples) if each.run and each.question in questions)
    return next(asked, next(iter(questions)))


def unchecked(whole: ProjectView, question: str) -> Unchecked:
    tx, project = whole.tx, whole.project
    left = np.array(asked_of(tx, project, [questions_of(tx, project)[question]])[question], dtype=bool)
    left[[*withdrawn_numbers(tx, project), *practice_numbers(tx, project)]] = False
    asked = left.copy()
    for each in _checked(whole, question):
        sample = each.view.sample
        coded = each.finished and is_mostly_coded(each.scoring)
        if each.scoring.study.answers and (coded or each.outcome in ("pass", "fail")):
            own = question == sample.question and not sample.imported
            left[each.view.population.numbers if own else covered(tx, project, sample, question)] = False
    numbers = np.flatnonzero(left).tolist()
    column = next((name for sample in reversed(whole.samples) for name in sample.where), None)
    column = column or _dividing_column(whole, np.flatnonzero(asked & ~left).tolist(), numbers)
    sizes = Counter(read_columns(tx, project, [column], numbers)[column] if column else ())
    waves = [UncheckedWave(value=value, items=items) for value, items in sizes.items()]
    return Unchecked(items=len(numbers), column=column, waves=waves[-_MOST_WAVES_LISTED:])


def _dividing_column(whole: ProjectView, checked: list[int], rest: list[int]) -> str | None:
    """Of the columns that share no value between the two sets of items, the one with the fewest values."""
    if not checked or not rest:
        return None
    names = list(dict.fromkeys([*whole.project.meta_columns, *whole.project.context_columns]))
    old, new = (
        read_columns(whole.tx, whole.project, names, numbers[:: len(numbers) // _ITEMS_COMPARED + 1])
        for numbers in (checked, rest)
    )
    values = {
        name: len(set(cells))
        for name, cells in new.items()
        if None not in cells and set(cells).isdisjoint(old[name]) and 2 * len(set(cells)) <= len(cells)
    }
    return min(values, key=values.__getitem__, default=None)
