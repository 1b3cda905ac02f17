"""Building the example through the same services that the API uses."""

from dataclasses import dataclass
from itertools import cycle

from sqlalchemy.orm import Session

from app.changes.batches import open_batch
from app.changes.turns import change_project
from app.coding import outlines
from app.coding.answers import save_answer
from app.coding.coder import Coder
from app.coding.queue import next_item
from app.coding.schemas import AnswerIn
from app.corrections.projects import delete_project
from app.db.database import Database
from app.demo.survey import PROJECT, QUESTION, Rater, Survey
from app.findings import kept
from app.items.service import add_items
from app.members import service as members
from app.models import Project
from app.practice.service import set_practice
from app.projects.service import create_project, list_projects
from app.runs.labels import add_labels
from app.runs.service import create_run
from app.samples.drawing import draw_sample
from blindpair.schemas.findings import FindingIn, SharesQuery
from blindpair.schemas.members import MemberIn, MemberRole
from blindpair.schemas.runs import RunIn
from blindpair.schemas.samples import SampleIn

_ACTOR = "demo"
_SEED = 1
_SAMPLE = SampleIn(id="validation", run="simulated-b", seed=_SEED)
_FINDING = FindingIn(shares=SharesQuery(question=QUESTION, code="price", by="customer"))
_CODED_ITEMS = 260
_RUNS = {
    "simulated-a": Rater(slips=0.2, takes_second_reason=0.25, invalid=0.002),
    "simulated-b": Rater(slips=0.1, takes_second_reason=0.15, takes_fees_for_price=0.5, invalid=0.006),
}
_CODERS = {
    "simulated-1": Rater(slips=0.03, takes_second_reason=0.1),
    "simulated-2": Rater(slips=0.04, takes_second_reason=0.15),
    "simulated-3": Rater(slips=0.06, takes_second_reason=0.15),
}


@dataclass(frozen=True)
class Links:
    lead: str
    coders: list[str]


def build_demo(db: Database, base_url: str, *, reset: bool = False) -> Links:
    """Put the example in a migrated database, unless it is there already, and issue new links to it."""
    with db.exclusive("demo"):
        pk = _keep_or_clear(db, reset) or _build(db, base_url)
        with db.write() as tx:
            project = change_project(tx, pk, _ACTOR)
            return Links(
                lead=_new_link(tx, project, "lead", "lead", base_url),
                coders=[_new_link(tx, project, id, "coder", base_url) for id in ("coder-1", "coder-2")],
            )


def _keep_or_clear(db: Database, reset: bool) -> int | None:
    """The key of an example to keep. Its coders join in the last step, so one without them is half-built."""
    with db.read() as tx:
        found = [(each, members.list_members(tx, each)) for each in list_projects(tx, only=PROJECT)]
    for project, people in found:
        if people and not reset:
            return project.pk
        delete_project(db, project.pk, project.name)
    return None


def _build(db: Database, base_url: str) -> int:
    survey = Survey(_SEED)
    pk = create_project(db, survey.project()).pk
    with open_batch(db, pk, _ACTOR) as batch:
        add_items(batch, survey.items())
        for id, rater in _RUNS.items():
            with batch.write() as tx:
                run = create_run(tx, batch.project, _provenance(id, rater))
            add_labels(batch, run, survey.labels(rater, with_confidence=id == _SAMPLE.run))
    set_practice(db, pk, _ACTOR, survey.practice())
    draw_sample(db, pk, _ACTOR, _SAMPLE)
    with db.write() as tx:
        project = change_project(tx, pk, _ACTOR)
        for id in _CODERS:
            members.invite(tx, project, MemberIn(id=id, role="coder"), base_url)
        _code(tx, project, survey)
        kept.keep(tx, project, _FINDING, kept.work_out(tx, project, _FINDING))
    return pk


def _provenance(id: str, rater: Rater) -> RunIn:
    return RunIn(
        id=id,
        model="simulated (no model was called)",
        provider="blindpair demo",
        prompt="Simulated labels: each answer's true reason, with seeded mistakes at the rates given.",
        parameters=vars(rater),
    )


def _code(tx: Session, project: Project, survey: Survey) -> None:
    """The simulated coders take turns at the real queue, and leave the rest of it to the visitor."""
    coded: set[str] = set()
    outlines.read(tx.connection(), project.pk, project.codeframe_version)
    for member in cycle(members.list_members(tx, project)):
        coder = Coder(member.pk, project.pk, member.token_hash)
        served = next_item(tx.connection(), coder, hold_seconds=60)
        if served is None:
            return
        response = survey.responses[served.text]
        unsure = bool(response.second_reason) and survey.rng.random() < 0.1
        answer = AnswerIn(
            answers={QUESTION: survey.rate(_CODERS[member.id], response)},
            note="Simulated note: this gives two reasons." if unsure else None,
            flagged=unsure,
            seconds=round(survey.rng.lognormvariate(1.8, 0.4), 1),
        )
        save_answer(tx.connection(), coder, served.assignment, answer, hold_seconds=60, undo_seconds=None)
        coded.add(response.id)
        if len(coded) == _CODED_ITEMS:
            return


def _new_link(tx: Session, project: Project, id: str, role: MemberRole, base_url: str) -> str:
    """Tokens are stored only as hashes, so a member who exists already needs a new one."""
    invitation = members.invite(tx, project, MemberIn(id=id, role=role), base_url)
    return str(invitation.link or members.replace_token(tx, project, id, base_url).link)
