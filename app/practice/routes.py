from app.api.routing import PROJECT, Call, for_leads
from app.changes.batches import project_lock
from app.practice import service
from app.projects.codeframes import questions_of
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
    with call.read() as (tx, project):
        # A large codeframe would otherwise be parsed in the write, while coders wait.
        list(questions_of(tx, project).values())
    with project_lock(call.db, call.caller.project_pk), call.write() as (tx, project):
        service.set_practice(tx, project, body)
    return get_practice(call)
