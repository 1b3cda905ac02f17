from collections.abc import Callable
from functools import partial
from typing import TypeVar

from sqlalchemy.orm import Session

from app.api.routing import SAMPLE, Call, Context, PathId, QueryId, for_leads
from app.models.projects import Project
from app.review import adjudication, coded_items
from app.review.opening import count_answers, freeze_page
from app.runs.service import get_run, note_scored
from app.samples.record import Record, load_record
from app.samples.service import get_sample
from blindpair.schemas.review import (
    AdjudicationIn,
    CodedItems,
    ItemsRequest,
    Queue,
    QueueRequest,
    ReviewCounts,
)

leads = for_leads(SAMPLE, "review")
routers = [leads]

Page = TypeVar("Page", Queue, CodedItems)


def _open(call: Context, sample: str, read: Callable[[Session, Project, Record], Page]) -> Page:
    """The page is worked out on a snapshot, so that coders wait only while its items are frozen."""
    while True:
        with call.read() as (tx, project):
            found = get_sample(tx, project, sample)
            page = read(tx, project, load_record(tx, project, found))
            answers = count_answers(tx, project, found, page.items)
        with call.write() as (tx, project):
            if freeze_page(tx, project, found, page.items, answers):
                return page


@leads.get("/review", summary="Count the disagreements")
def count_disagreements(sample: PathId, call: Call, question: QueryId = None) -> ReviewCounts:
    with call.read() as (tx, project):
        record = load_record(tx, project, get_sample(tx, project, sample))
        return adjudication.count_disagreements(tx, project, record, question)


@leads.post("/review/queue", summary="Open disagreements for adjudication")
def open_review_queue(sample: PathId, body: QueueRequest, call: Call) -> Queue:
    """Only items on which no answer is due are shown, and their answers are frozen from then on."""
    return _open(call, sample, partial(adjudication.read_queue, wanted=body))


@leads.post("/review/items", summary="Open the items behind a figure")
def open_coded_items(sample: PathId, body: ItemsRequest, call: Call) -> CodedItems:
    """Only items on which no answer is due are shown, and their answers are frozen from then on."""
    with call.read() as (tx, project):
        runs = [get_run(tx, project, run) for run in (body.run, body.against) if run]
    for run in runs:
        note_scored(call.db, run)
    return _open(call, sample, partial(coded_items.read_items, wanted=body))


@leads.put("/adjudications", summary="Adjudicate an item")
def adjudicate(sample: PathId, body: AdjudicationIn, call: Call) -> ReviewCounts:
    """This feeds the final data set. It never changes the blind statistics."""
    with call.write() as (tx, project):
        adjudication.adjudicate(tx, project, get_sample(tx, project, sample), body)
    return count_disagreements(sample, call, body.question)
