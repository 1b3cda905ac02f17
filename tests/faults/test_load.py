from contextlib import ExitStack
from itertools import count

import pytest

from tests.faults.work import Team, machine_labels, meanwhile, new_items
from tests.support.project import Project, ok
from tests.support.server import Server


@pytest.mark.parametrize(
    "workers_by_server", [[1], [4], [1, 1]], ids=["one server", "four workers", "two servers"]
)
def test_64_coders_give_exactly_the_planned_answers_while_a_lead_polls_and_a_script_imports(
    database_url, workers_by_server
):
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(database_url, "--workers", str(n))) for n in workers_by_server]
        project = Project(servers[0])
        project.draw_from(machine_labels(300), size=200, double_coded=200)
        team = Team(project, 64, servers)
        lead = servers[-1].client(project.invite("lead", "lead")["token"])
        progress, imported, batches = [], [], count()

        def poll():
            ok(lead.get(f"{project.path}/samples/s/agreement"))
            progress.append(ok(lead.get(f"{project.path}/samples/s"))["progress"]["answered"])

        def import_items():
            items = new_items(2_500, prefix=next(batches))
            imported.append(ok(project.post("/items", items=items))["added"])

        with meanwhile(poll, import_items):
            team.finish()

        team.check_complete()
        assert len(team.acknowledged) == 400
        assert progress == sorted(progress)
        assert ok(project.get())["item_count"] == 300 + sum(imported) == 300 + 2_500 * len(imported)
        assert not any("Traceback" in server.log for server in servers)
