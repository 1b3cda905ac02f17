from app.api.routing import PROJECT, Call, for_leads, for_leads_and_submitters, router_for
from app.models import Role
from app.projects import codeframes, editing, service
from blindpair.schemas.projects import (
    CodeframeIn,
    Codeframes,
    CodeframeSaved,
    InstructionsHistory,
    ProjectChange,
    ProjectIn,
    ProjectOut,
    Projects,
)

admin = router_for(Role.ADMIN, prefix="/api/projects", tag="projects")
readers = for_leads_and_submitters("/api/projects", "projects")
leads = for_leads(PROJECT, "projects")
routers = [admin, readers, leads]


@admin.post("", summary="Create a project")
def create_project(body: ProjectIn, call: Call) -> ProjectOut:
    """Safe to repeat. The same id with other content is a conflict."""
    project = service.create_project(call.db, body)
    with call.db.read() as tx:
        return service.describe(tx, project)


@readers.get("", summary="List the projects that this token reaches")
def list_projects(call: Call) -> Projects:
    with call.db.read() as tx:
        return Projects(projects=service.list_projects(tx, only=call.caller.project))


@readers.get("/{project}", summary="Read a project and its current codeframe")
def get_project(call: Call) -> ProjectOut:
    with call.read() as (tx, project):
        return service.describe(tx, project)


@readers.get("/{project}/codeframes", summary="List every version of the codeframe")
def list_codeframes(call: Call) -> Codeframes:
    with call.read() as (tx, project):
        return Codeframes(codeframes=codeframes.list_versions(tx, project))


@readers.get("/{project}/instructions", summary="List every version of the instructions")
def list_instructions(call: Call) -> InstructionsHistory:
    with call.read() as (tx, project):
        return InstructionsHistory(instructions=service.list_instructions(tx, project))


@leads.patch("", summary="Change a project's name, instructions, format or cluster column")
def edit_project(body: ProjectChange, call: Call) -> ProjectOut:
    with call.write() as (tx, project):
        service.edit_project(tx, project, body)
    return get_project(call)


@leads.put("/codeframe", summary="Save the codeframe")
def save_codeframe(body: CodeframeIn, call: Call) -> CodeframeSaved:
    """A corrected spelling changes nothing else. Any other edit makes a new version; old results stay."""
    return editing.save_codeframe(call.db, call.caller, body)
