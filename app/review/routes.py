from app.api.routing import SAMPLE, Call, PathId, QueryId, for_leads
from app.review import adjudication, coded_items
from app.review.opening import locked_record
from app.review.schemas import AdjudicationIn, CodedItems, ItemsRequest, Queue, QueueRequest, ReviewCounts
from app.samples.record import load_record
from app.samples.service import get_sample

leads = for_leads(SAMPLE, "review")
routers = [leads]


@leads.get("/review", summary="Count the disagreements")
def count_disagreements(sample: PathId, call: Call, question: QueryId = None) -> ReviewCounts:
    with call.read() as (tx, project):
        record = load_record(tx, project, get_sample(tx, project, sample))
        return adjudication.count_disagreements(tx, project, record, question)


@leads.post("/review/queue", summary="Open disagreements for adjudication")
def open_review_queue(sample: PathId, body: QueueRequest, call: Call) -> Queue:
    """Only items on which no answer is due are shown, and their answers are frozen from then on."""
    with call.write() as (tx, project):
        return adjudication.open_queue(tx, project, locked_record(tx, project, sample), body)


@leads.post("/review/items", summary="Open the items behind a figure")
def open_coded_items(sample: PathId, body: ItemsRequest, call: Call) -> CodedItems:
    """Only items on which no answer is due are shown, and their answers are frozen from then on."""
    with call.write() as (tx, project):
        return coded_items.open_items(tx, project, locked_record(tx, project, sample), body)


@leads.put("/adjudications", summary="Adjudicate an item")
def adjudicate(sample: PathId, body: AdjudicationIn, call: Call) -> ReviewCounts:
    """This feeds the final data set. It never changes the blind statistics."""
    with call.write() as (tx, project):
        record = locked_record(tx, project, sample)
        adjudication.adjudicate(tx, project, record, body)
        return adjudication.count_disagreements(tx, project, record, body.question)
