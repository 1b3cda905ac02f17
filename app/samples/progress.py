"""How far a sample has got, counted from its record."""

import numpy as np

from app.models import Member
from app.projects.codeframes import pick_question
from app.samples.record import Record
from app.samples.responses import Responses
from blindpair.schemas.samples import CoderProgress, SampleOut, SampleProgress, SampleSummary, StratumOut
from blindpair.stats.arrays import members_of


def describe(record: Record, question: str | None = None) -> SampleOut:
    """Items and coders are counted for one question, by default the sample's own."""
    sample = record.sample
    question = pick_question(record.questions, question or sample.question).id
    current, answers = record.current, record.count(record.current.answer(question))
    asked = np.ones(sample.size, dtype=np.bool_)
    asked[list(record.unasked(question))] = False
    # No answers were planned for an imported sample, and each question may have had its own coders.
    needed, stratum = answers if sample.imported else np.array(record.needed), np.array(record.stratum)
    sizes, coded, doubled = (
        np.bincount(each, minlength=len(record.strata)).tolist()
        for each in (stratum, stratum[answers > 0], stratum[asked & (needed > 1)])
    )
    strata = [
        StratumOut(
            id=each.id,
            population=each.population,
            size=sizes[each.number],
            coded=coded[each.number],
            double_coded=doubled[each.number],
        )
        for each in record.strata
    ]
    too_hard, not_an_answer = record.unanswerable(question, current)
    progress = SampleProgress(
        planned=needed.sum(),
        answered=(answers if sample.imported else ~current.skipped).sum(),
        due=len(record.due),
        question=question,
        items=asked.sum(),
        coded=np.count_nonzero(answers),
        double_coded=np.count_nonzero(answers > 1),
        skipped=np.count_nonzero(record.count(current.skip(question))),
        uncodable=len(too_hard),
        not_an_answer=len(not_an_answer),
        coders=by_coder(record, question),
    )
    return SampleOut(**dict(SampleSummary.model_validate(sample)), strata=strata, progress=progress)


def by_coder(record: Record, question: str | None = None) -> list[CoderProgress]:
    """Everyone who counts and was asked the question, and every coder who still can be."""
    question = question or record.sample.question
    asked, keys = record.current.where(record.current.asked(question)), sorted(record.members)
    own = dict(zip(keys, members_of(np.searchsorted(keys, asked.coder_pk), len(keys)), strict=True))
    skips, invited = asked.skip(question), record.coders if record.sample.closed_at is None else ()
    return [
        _coder_progress(member, asked.where(own[pk]), int(skips[own[pk]].sum()))
        for pk, member in record.members.items()
        if len(own[pk]) or pk in invited
    ]


def _coder_progress(member: Member, responses: Responses, skipped: int) -> CoderProgress:
    seconds = responses.seconds[~np.isnan(responses.seconds)]
    return CoderProgress(
        coder=member.id,
        is_lead=member.is_lead,
        answered=len(responses) - skipped,
        skipped=skipped,
        flagged=responses.flagged.sum(),
        median_seconds=np.median(seconds) if len(seconds) else None,
    )
