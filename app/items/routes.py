from typing import Annotated

from fastapi import Query

from app.api.routing import PROJECT, Call, Cursor, Limit, for_leads, for_leads_and_submitters
from app.fields import ID_PATTERN
from app.items import context, service
from app.items.batches import open_batch
from app.items.schemas import Columns, ContextIn, ItemPage, ItemsAdded, ItemsIn
from app.models import Role
from app.runs import mirrors
from app.runs.service import get_run, still_to_label

leads = for_leads(PROJECT, "items")
readers = for_leads_and_submitters(PROJECT, "items")
routers = [leads, readers]


@leads.post("/items", summary="Add items")
def add_items(body: ItemsIn, call: Call) -> ItemsAdded:
    """All or nothing. An item sent again with the same content is left as it is."""
    items = (service.NewItem(item.id, item.text, item.context or {}, item.meta or {}) for item in body.items)
    with open_batch(call.db, call.caller.project_pk, call.caller.name) as batch:
        return service.add_items(batch, items)


@readers.get("/items", summary="List the items, in order of import")
def list_items(
    call: Call,
    limit: Limit = 1000,
    cursor: Cursor = None,
    unlabelled_by: Annotated[
        str | None,
        Query(pattern=ID_PATTERN, description="Only items where this run has a missing or failed label."),
    ] = None,
) -> ItemPage:
    with call.read() as (tx, project):
        only = [still_to_label(tx, project, get_run(tx, project, unlabelled_by))] if unlabelled_by else []
        with_meta = call.caller.role != Role.SUBMITTER
        return service.list_items(tx, project, limit, cursor, with_meta=with_meta, only=only)


@leads.get("/columns", summary="List the items' columns, shown and hidden")
def list_columns(call: Call) -> Columns:
    with call.read() as (_, project):
        return context.columns_of(project)


@leads.put("/columns", summary="Choose the columns that coders see")
def choose_context(body: ContextIn, call: Call) -> Columns:
    """A column that mirrors a run's labels is refused."""
    with call.write() as (tx, project):
        context.choose_context(tx, project, body.context)
        mirrors.refuse_mirrors(tx, project)
        return context.columns_of(project)
