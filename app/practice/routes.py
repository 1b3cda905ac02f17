from app.api.routing import PROJECT, Call, for_leads
from app.practice import service
from blindpair.schemas.practice import PracticeIn, PracticeOut

leads = for_leads(f"{PROJECT}/practice", "practice")
routers = [leads]


@leads.get("", summary="Read the practice round, and how each coder did")
def get_practice(call: Call) -> PracticeOut:
    with call.read() as (tx, project):
        return service.describe(tx, project)


@leads.put("", summary="Set the practice round")
def set_practice(body: PracticeIn, call: Call) -> PracticeOut:
    """Its items are not drawn. One that a coder has been shown stays out even once it is off the list."""
    service.set_practice(call.db, call.caller.project_pk, call.caller.name, body)
    return get_practice(call)
