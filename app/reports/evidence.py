"""What is known about one question of a sample. Each part is worked out when it is first wanted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase

from app.findings.basis import Basis
from app.findings.service import shares
from app.models import Member, Run, Sample
from app.samples.scoring import Scoring
from app.validation.diagnosis import code_labels
from app.validation.pilot import pilot, rounds
from app.validation.service import Assessment, history
from app.validation.subject import labelling_run
from app.validation.view import SampleView
from app.validation.wording import headline_name, symbol
from blindpair.kinds import Kind, kind_of
from blindpair.schemas.agreement import Agreement, SampleCode
from blindpair.schemas.estimates import Estimate, Options
from blindpair.schemas.findings import Shares, SharesQuery
from blindpair.schemas.notices import NoticeKind
from blindpair.schemas.ongoing import Pilot, Round
from blindpair.schemas.runs import RunDetail
from blindpair.schemas.validation import History, SampleAgreement

_MOST_CODES = 50


def under_pseudonyms(view: SampleView) -> SampleView:
    """Coders are renamed before any figure is worked out, so no field or sentence can carry a real id.

    Letters go by first response, so a coder keeps theirs as the sample fills, and after an exclusion.
    """
    record = view.record
    in_order = dict.fromkeys([*record.responses.coder_pk.tolist(), *record.members])
    members = {pk: _renamed(record.members[pk], name) for pk, name in zip(in_order, _names(), strict=False)}
    return replace(view, record=replace(record, members=members))


def _renamed(member: Member, name: str) -> Member:
    """A copy that belongs to no transaction."""
    return Member(id=name, role=member.role, is_lead=member.is_lead, token_hash=member.token_hash)


def _names() -> Iterator[str]:
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            yield f"Coder {''.join(letters)}"


@dataclass(frozen=True, eq=False)
class Evidence:
    view: SampleView
    scoring: Scoring

    @classmethod
    def of(cls, view: SampleView, question: str | None, run: str | None) -> "Evidence":
        view = under_pseudonyms(view)
        return cls(view, view.scoring(question, run))

    @property
    def sample(self) -> Sample:
        return self.view.sample

    @property
    def kind(self) -> Kind:
        return kind_of(self.scoring.question)

    @property
    def is_own_question(self) -> bool:
        return self.scoring.question.id == self.sample.question

    @property
    def is_census(self) -> bool:
        return self.sample.size == self.sample.population

    @property
    def is_stratified(self) -> bool:
        return not self.is_census and len(self.view.record.strata) > 1

    @property
    def is_long(self) -> bool:
        """If so, the report leaves out the codes that do not occur in the sample."""
        return len(self.scoring.question.codes) > _MOST_CODES

    @cached_property
    def run(self) -> Run | None:
        return labelling_run(self.scoring)

    def when(self, run: Run | RunDetail) -> str:
        """Before samples kept their briefing, a run that was given no date got the day of its upload."""
        if run.date is None:
            return "date not recorded"
        doubtful = self.sample.instructions_version is None and not self.sample.imported
        return (
            f"uploaded on {run.date}"
            if doubtful and run.date == run.created_at.date()
            else f"run of {run.date}"
        )

    @property
    def is_other_run(self) -> bool:
        return self.run is not None and self.run.id != self.sample.run

    @cached_property
    def parts(self) -> Assessment:
        """For what needs less than the whole `agreement`."""
        return Assessment(self.view, self.scoring, Options())

    @cached_property
    def agreement(self) -> SampleAgreement:
        return self.parts.whole().model_copy(update={"codes": self.codes})

    @cached_property
    def codes(self) -> list[SampleCode]:
        return [
            each
            for each in self.parts.codes
            if not self.is_long or each.recall.numbers or each.precision.numbers or each.prevalence.value
        ]

    def told(self, *kinds: NoticeKind) -> list[str]:
        """What the notices of these kinds say."""
        return [notice.text for notice in self.agreement.notices if notice.kind in kinds]

    @property
    def unanswerable(self) -> tuple[int, int]:
        """How many items were too hard for every coder who saw them, and how many were not an answer."""
        return len(self.scoring.study.uncodable), len(self.scoring.study.not_an_answer)

    @cached_property
    def history(self) -> History:
        return history(self.scoring)

    @cached_property
    def shares(self) -> Shares:
        sampled = {each.code for each in self.codes} if self.is_long else None
        return shares(Basis.of_sample(self.view.tx, self.view.project, self.scoring), SharesQuery(), sampled)

    @cached_property
    def pilot(self) -> Pilot | None:
        """Only where there is no machine."""
        return None if self.run else pilot(self.view, self.scoring)

    @cached_property
    def rounds(self) -> list[Round]:
        """The pilot rounds that came before."""
        found = self.pilot.rounds if self.pilot else rounds(self.view, self.scoring.question.id)
        return [each for each in found if each.sample != self.sample.id]

    @property
    def main(self) -> Agreement:
        """The machine against the humans or, without a machine, the humans against each other."""
        return self.parts.machine_human if self.run else self.parts.level.human_human

    @property
    def headline(self) -> Estimate:
        return self.coefficient_in(self.main)

    @property
    def benchmark(self) -> Estimate:
        return self.coefficient_in(self.parts.level.human_human)

    @property
    def name(self) -> str:
        """The headline coefficient's, in full."""
        return headline_name(self.kind.scale)

    @property
    def symbol(self) -> str:
        return symbol(self.parts.headline.coefficient)

    @cached_property
    def labels(self) -> dict[str, str]:
        return code_labels(self.scoring.question)

    @property
    def priority(self) -> list[str]:
        """The codes that the lead named at the draw as those that matter."""
        named = self.sample.request.get("priority") if self.is_own_question else None
        codes = named if isinstance(named, list) else []
        return list(dict.fromkeys(self.scoring.human_mapping[str(code)] for code in codes))

    def coefficient_in(self, agreement: Agreement) -> Estimate:
        estimate: Estimate = getattr(agreement, self.parts.headline.coefficient)
        return estimate
