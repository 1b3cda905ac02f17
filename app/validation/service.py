"""A sample's agreement: its figures, its one answer, and the one list of what qualifies them."""

from collections.abc import Iterator
from contextlib import suppress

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
from blindpair.agreement.figures import sample_figures
from blindpair.errors import Conflict
from blindpair.schemas.agreement import SampleFigures
from blindpair.schemas.estimates import Estimate, Options
from blindpair.schemas.notices import Notice, by_gravity
from blindpair.schemas.ongoing import SampleStanding, Standing
from blindpair.schemas.validation import Conclusion, Counts, History, SampleAgreement
from blindpair.stats.headline import Headline

_HISTORY_POINTS = 20
_FIRST_POINT = 10
_BY_DESIGN = {"reliability": ("small", "weak_benchmark"), "drift": ("small", "no_benchmark")}
"""What would be a flaw in a validation, but is the nature of a pilot round or a wave."""


def sample_agreement(view: SampleView, scoring: Scoring, options: Options) -> SampleAgreement:
    subject, question, study = scored(scoring), scoring.question.id, scoring.study
    headline = Headline(study)
    figures = sample_figures(headline, options, run=subject.run)
    given, blind = verdict(view, scoring), blindness(view, question, scoring.run)
    stale, before = list(stale_notices(view, question)), before_exclusions(view, scoring)
    answer = conclusion(view, scoring, headline, given, stale=bool(stale), blind=blind.verified)
    distinct = distinct_texts(view, scoring, headline) if study.answers and labelling_run(scoring) else None
    figures.notices = by_gravity(
        [
            *(each for each in figures.notices if each.kind not in _BY_DESIGN.get(answer.goal, ())),
            *stale,
            *blindness_notices(blind),
            *record_notices(view, scoring),
            *other_samples(view, question),
            *map(exclusion_notice, before),
            *_since_verdict(answer),
            *(distinct[1:] if distinct else ()),
        ]
    )
    if scoring.not_representative:
        for code in (*figures.codes, *(figures.nets.codes if figures.nets else ())):
            code.prevalence = Estimate.undefined(scoring.not_representative)
    if answer.stopped_early and (options.confidence, options.interval) == (0.95, "default"):
        _quote_everywhere(figures, answer)
    return SampleAgreement(
        **dict(figures),
        **dict(subject),
        answer=answer,
        n=Counts(
            planned=view.sample.size - len(view.record.unasked(question)),
            coded=study.coded,
            double_coded=(study.counts > 1).sum(),
        ),
        verdict=given,
        blindness=blind,
        before_exclusions=before,
        distinct_texts=distinct[0] if distinct else None,
        runs_tried=view.whole.runs_tried,
    )


def _quote_everywhere(figures: SampleFigures, answer: Conclusion) -> None:
    """A reader would otherwise find the narrower interval in a table, and quote that."""
    if answer.goal == "human_level":
        figures.gap = answer.estimate
    else:
        setattr(figures.machine_human, figures.coefficient, answer.estimate)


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
    sample, scoring = view.sample, view.scoring()
    stale, blind = any(stale_notices(view, sample.question)), blindness(view, sample.question, scoring.run)
    headline, given = Headline(scoring.study), verdict(view, scoring)
    return SampleStanding(
        sample=sample.id,
        question=sample.question,
        run=sample.run,
        where=sample.where,
        due=len(view.record.due),
        closed=sample.closed_at is not None,
        answer=conclusion(view, scoring, headline, given, stale=stale, blind=blind.verified),
    )
