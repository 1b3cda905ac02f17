"""What a set of figures is about, and its one main figure."""

from app.models import Run
from app.samples.scoring import Scoring
from blindpair.kinds import kind_of
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.projects import Question
from blindpair.schemas.validation import Scored
from blindpair.stats.coefficients import headline_coefficient
from blindpair.stats.headline import Headline


def scored(scoring: Scoring) -> Scored:
    run = scoring.run.id if scoring.run else None
    return Scored(question=scoring.question.id, run=run, codeframe_version=scoring.version)


def labelling_run(scoring: Scoring) -> Run | None:
    """The run, unless it labelled none of the sample for this question."""
    return scoring.run if any(label is not None for label in scoring.machine or ()) else None


def coefficient_of(question: Question) -> str:
    return headline_coefficient(kind_of(question).scale)


def main_figure(scoring: Scoring) -> Estimate:
    return Headline(scoring.study).main()
