"""A sample's agreement: its figures, its one answer, and the one list of what qualifies them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from app.samples.scoring import Scoring
from app.validation.blindness import blindness, blindness_notices
from app.validation.conclusion import conclusion, is_contradicted
from app.validation.notices import record_notices
from app.validation.repeats import distinct_texts
from app.validation.second_chances import before_exclusions, exclusion_notice, other_samples
from app.validation.staleness import stale_notices
from app.validation.subject import labelling_run, scored
from app.validation.trend import latest_question, unchecked
from app.validation.verdicts import verdict
from app.validation.view import ProjectView, SampleView
from app.validation.wording import number, with_interval
from blindpair.agreement.figures import Level, sample_figures
from blindpair.errors import Conflict
from blindpair.schemas.agreement import Agreement, SampleCode
from blindpair.schemas.estimates import Estimate, Options
from blindpair.schemas.notices import Notice, by_gravity
from blindpair.schemas.ongoing import SampleStanding, Standing
from blindpair.schemas.validation import Blindness, Conclusion, Counts, History, SampleAgreement, Verdict
from blindpair.stats.headline import Headline

_HISTORY_POINTS = 20
_FIRST_POINT = 10
_BY_DESIGN = {"reliability": ("small", "weak_benchmark"), "drift": ("small", "no_benchmark")}
"""What would be a flaw in a validation, but is the nature of a pilot round or a wave."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """One question's agreement. Each part is worked out when it is first wanted: a chart shows only one."""

    view: SampleView
    scoring: Scoring
    options: Options

    @cached_property
    def headline(self) -> Headline:
        return Headline(self.scoring.study)

    @cached_property
    def level(self) -> Level:
        return Level.of(self.headline, self.options)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict(self.view, self.scoring)

    @cached_property
    def blindness(self) -> Blindness:
        return blindness(self.view, self.scoring.question.id, self.scoring.run)

    @cached_property
    def stale(self) -> list[Notice]:
        return list(stale_notices(self.view, self.scoring.question.id))

    @cached_property
    def answer(self) -> Conclusion:
        stale, blind = bool(self.stale), self.blindness.verified
        return conclusion(self.view, self.scoring, self.headline, self.verdict, stale=stale, blind=blind)

    @cached_property
    def machine_human(self) -> Agreement:
        if self._is_widened and self.answer.goal != "human_level":
            return self.level.machine_human.model_copy(
                update={self.headline.coefficient: self.answer.estimate}
            )
        return self.level.machine_human

    @cached_property
    def codes(self) -> list[SampleCode]:
        return self._of_population(self.level.codes)

    @property
    def _is_widened(self) -> bool:
        """If so, tables have the answer's interval too. A reader would otherwise quote the narrower one."""
        is_usual = (self.options.confidence, self.options.interval) == (0.95, "default")
        return is_usual and self.answer.stopped_early

    def _of_population(self, codes: list[SampleCode]) -> list[SampleCode]:
        if not self.scoring.not_representative:
            return codes
        unknown = Estimate.undefined(self.scoring.not_representative)
        return [code.model_copy(update={"prevalence": unknown}) for code in codes]

    def whole(self) -> SampleAgreement:
        view, scoring, answer = self.view, self.scoring, self.answer
        subject, question, study = scored(scoring), scoring.question.id, scoring.study
        figures = sample_figures(self.headline, self.options, run=subject.run, level=self.level)
        before = before_exclusions(view, scoring)
        is_compared = study.answers and labelling_run(scoring)
        distinct = distinct_texts(view, scoring, self.headline) if is_compared else None
        figures.notices = by_gravity(
            [
                *(each for each in figures.notices if each.kind not in _BY_DESIGN.get(answer.goal, ())),
                *self.stale,
                *blindness_notices(self.blindness),
                *record_notices(view, scoring),
                *other_samples(view, question),
                *map(exclusion_notice, before),
                *_since_verdict(answer),
                *(distinct[1:] if distinct else ()),
            ]
        )
        figures.machine_human, figures.codes = self.machine_human, self.codes
        if figures.nets:
            figures.nets.codes = self._of_population(figures.nets.codes)
        if self._is_widened and answer.goal == "human_level":
            figures.gap = answer.estimate
        return SampleAgreement(
            **dict(figures),
            **dict(subject),
            answer=answer,
            n=Counts(
                planned=view.sample.size - len(view.record.unasked(question)),
                coded=study.coded,
                double_coded=(study.counts > 1).sum(),
            ),
            verdict=self.verdict,
            blindness=self.blindness,
            before_exclusions=before,
            distinct_texts=distinct[0] if distinct else None,
            runs_tried=view.whole.runs_tried,
        )


def _since_verdict(answer: Conclusion) -> Iterator[Notice]:
    if answer.stopped_early:
        yield Notice(
            kind="stopped_early",
            text="The verdict came at an early look, and coding has not been finished. The interval "
            "quoted for it is widened to allow for stopping there.",
        )
    if is_contradicted(answer):
        yield Notice(
            kind="contradicted",
            text="Answers given since the pass have brought the figure down to "
            f"{with_interval(answer.estimate)}, below {number(answer.bar)}. The verdict stands as it was "
            "given, but should not be relied on.",
        )


def history(scoring: Scoring) -> History:
    reached = int(scoring.study.answers.item.max(initial=-1)) + 1
    step = max(_FIRST_POINT, -(-reached // _HISTORY_POINTS))
    headline = Headline(scoring.study)
    points = headline.prefixes([*range(step, reached, step), reached]) if reached else []
    return History(**dict(scored(scoring)), coefficient=headline.coefficient, points=points)


def standing(whole: ProjectView) -> Standing:
    rows = []
    for sample in whole.samples:
        # Answers can be imported for a run whose codes they cannot be compared with. Those give no answer.
        with suppress(Conflict):
            if not sample.withdrawn_at:
                rows.append(_standing_of(whole.view(sample)))
    return Standing(samples=rows, unchecked=unchecked(whole, latest_question(whole)))


def _standing_of(view: SampleView) -> SampleStanding:
    sample = view.sample
    return SampleStanding(
        sample=sample.id,
        question=sample.question,
        run=sample.run,
        where=sample.where,
        due=len(view.record.due),
        closed=sample.closed_at is not None,
        answer=Assessment(view, view.scoring(), Options()).answer,
    )
