import signal
import socket

import pytest

from app.cli.local import exposure_warning
from app.settings import Settings
from blindpair import __version__
from tests.faults.work import has_ended, wait_until
from tests.support.project import ok
from tests.support.server import BLINDPAIR, Server, free_port


def tokens(log, role):
    return [line.partition("#token=")[2] for line in log.splitlines() if line.startswith(role)]


def answered(server, log):
    lead = server.client(*tokens(log, "Lead"))
    return ok(lead.get("/api/projects/demo/samples/validation"))["progress"]["answered"]


def imported_by(done):
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_version(shell):
    assert shell.run("--version").out == f"blindpair {__version__}\n"


def test_help_imports_no_slow_library(shell):
    imported = imported_by(shell.spawn("--help", PYTHONPROFILEIMPORTTIME="1"))
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "pydantic", "sqlalchemy", "fastapi", "httpx", "rich"})


def test_calling_a_server_imports_neither_the_server_nor_the_statistics(admin):
    imported = imported_by(admin.spawn("status", PYTHONPROFILEIMPORTTIME="1"))
    assert "httpx" in imported
    assert imported.isdisjoint({"numpy", "sqlalchemy", "fastapi", "blindpair.schemas.agreement"})


@pytest.mark.parametrize("group", [(), ("create",), ("import",), ("export",)])
def test_help_gives_each_commands_whole_summary(shell, group):
    assert "..." not in shell.run(*group, "--help").out.partition("Commands:")[2]


def test_the_demo_is_part_coded_keeps_its_answers_and_leaves_the_users_database_alone(shell, monkeypatch):
    with Server("sqlite:///own.db", command=(BLINDPAIR, "demo")) as server:
        assert "simulated" in server.log
        lead = server.client(*tokens(server.log, "Lead"))
        assert "simulated" in ok(lead.get("/api/projects/demo"))["name"]
        agreement = ok(lead.get("/api/projects/demo/samples/validation/agreement"))
        assert (agreement["n"]["coded"], agreement["n"]["planned"]) == (260, 400)
        assert agreement["invalid_labels"] > 0
        assert agreement["verdict"]["outcome"] == "pending"
        diagnosis = ok(lead.get("/api/projects/demo/samples/validation/diagnosis"))
        assert diagnosis["conflation"]["pairs"][0]["codes"] == ["price", "fees"]
        at_first = answered(server, server.log)
        for token in tokens(server.log, "Coder"):
            coder = server.client(token)
            assignment = ok(coder.post("/api/coding/next"))["assignment"]
            ok(coder.put(f"/api/coding/assignments/{assignment}", json={"answers": {"reason": "price"}}))

        # Later starts stop short of serving: the first server shows what they did to its database.
        monkeypatch.setattr("app.server.run", lambda _settings, listener, workers: listener.close())
        again = shell.run("demo", "--port", 0).out
        assert answered(server, again) == at_first + 2
        assert ok(server.client(tokens(again, "Coder")[0]).post("/api/coding/next"))["text"]
        assert answered(server, shell.run("demo", "--port", 0, "--reset").out) == at_first
    assert not (shell.folder / "own.db").exists()


def test_a_log_holds_no_secret_and_says_how_to_sign_in_and_ctrl_c_stops_quietly(shell, database_url):
    def new_link():
        return shell.run("admin-link", "--port", server.port, database_url=database_url).out.strip()

    with Server(database_url, admin_token="") as server:
        assert "bp_" not in server.log
        assert f"blindpair admin-link --port {server.port}" in server.log
        first = new_link()
        assert first.startswith(f"{server.url}/#token=")
        assert shell.json("status", token=first) == {"projects": []}
        assert shell.json("status", token=new_link()) == {"projects": []}
        assert "revoked" in shell.error("status", token=first, exits=3)

        others = server.processes[1:]
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(timeout=60) == 0
        wait_until(lambda: all(has_ended(process) for process in others))
        assert "Traceback" not in server.log


def test_a_terminal_is_shown_a_link_that_signs_in(shell, monkeypatch, server):
    monkeypatch.setattr("app.server.run", lambda _settings, listener, workers: listener.close())
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    printed = shell.run(
        "serve", "--port", 0, database_url=server.database_url, public_url="https://a.example"
    )
    assert "Admin: https://a.example/#token=" in printed.out
    assert ok(server.client(*tokens(printed.out, "Admin")).get("/api/me"))["role"] == "admin"


def test_a_mistyped_database_is_not_backed_up_as_an_empty_one(shell):
    assert "no database at" in shell.error("backup", "copy.db", database_url="sqlite:///typo.db")
    assert list(shell.folder.iterdir()) == []


def test_a_port_in_use_is_refused_before_any_link_is_printed(shell):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in shell.error("serve", "--port", port)


def test_a_bad_setting_is_named(shell):
    assert "BLINDPAIR_HOLD_SECONDS" in shell.error("serve", "--port", 0, hold_seconds="soon")


def test_an_unreachable_database_is_named_without_its_password(shell):
    pytest.importorskip("psycopg")
    url = f"postgresql://lead:hunter2@127.0.0.1:{free_port()}/study"
    line = shell.error("serve", "--port", 0, exits=4, database_url=url)
    assert "BLINDPAIR_DATABASE_URL" in line
    assert "hunter2" not in line


def test_listening_beyond_loopback_warns_unless_the_public_address_is_set():
    assert "BLINDPAIR_PUBLIC_URL" in exposure_warning(Settings(public_url=None), "0.0.0.0")
    assert exposure_warning(Settings(public_url=None), "::1") is None
    assert exposure_warning(Settings(public_url="https://blindpair.example.org"), "0.0.0.0") is None
