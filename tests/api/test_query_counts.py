"""The hot paths make a fixed number of queries, however large the project."""

import threading

import pytest
import uvicorn
from sqlalchemy import event

from app.main import create_app
from app.settings import Settings
from tests.reports.studies import CHARTS, chart, mostly, truth
from tests.support.databases import scratch_database
from tests.support.project import Project, ok
from tests.support.server import ADMIN_TOKEN, Server


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A server in this process, so that its statements can be counted."""
    with scratch_database(tmp_path_factory.mktemp("watched")) as url:
        server, statements = Server(url), []
        app = create_app(Settings(database_url=url, admin_token=ADMIN_TOKEN))
        event.listen(app.state.db.engine, "before_cursor_execute", lambda *sent: statements.append(sent[2]))
        running = uvicorn.Server(uvicorn.Config(app, port=server.port, log_level="warning"))
        thread = threading.Thread(target=running.run)
        thread.start()
        while thread.is_alive() and not running.started:
            thread.join(0.01)

        def count(call):
            statements.clear()
            call()
            return sum(
                not statement.startswith(("BEGIN", "PRAGMA", "ANALYZE", "SELECT reltuples"))
                for statement in statements
            )

        yield server, count
        running.should_exit = True
        thread.join()


def counts(watched, size):
    server, count = watched
    project = Project(server)
    labels = {f"i{n}": ["price", "service"][n % 2] for n in range(size)}
    rows = [{"item": item, "answers": {"reason": code}} for item, code in labels.items()]
    found = {"items": count(lambda: project.add_items(labels))}
    project.add_run({})
    found["labels"] = count(lambda: ok(project.post("/runs/run-1/labels", labels=rows)))
    project.draw(run="run-1", size=size, double_coded=size // 2)
    coder = project.coder()
    coder.code(labels, most=size // 25 + 1)
    found["cycle"] = count(lambda: coder.code(labels, most=1))
    found["agreement"] = count(project.agreement)
    found["poll"] = count(project.agreement)
    found["export"] = count(lambda: project.get("/exports/coded").raise_for_status())
    return found


def test_no_path_makes_more_queries_for_a_larger_project(watched):
    small, large = counts(watched, 20), counts(watched, 1000)
    assert {small.pop("cycle"), large.pop("cycle")} == {9}
    assert large == small
    assert large["poll"] == 2


def test_no_chart_works_out_the_whole_agreement(watched, monkeypatch):
    project, labels = Project(watched[0]), truth(30)
    project.draw_from(mostly(labels, 4), size=30, double_coded=0)
    project.coder().code(labels)
    monkeypatch.delattr("app.validation.service.Assessment.whole")
    for name in CHARTS:
        assert chart(project, name).get("class") == "chart"
