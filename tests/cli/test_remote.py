"""The commands that talk to a server. docs/scripts.md, which is run as a test, takes them in order."""

import json
import os
import pty
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.work import wait_until
from tests.support.files import csv_records
from tests.support.holding import draws_held
from tests.support.mock_server import mock_server
from tests.support.project import ok, question
from tests.support.server import BLINDPAIR, free_port

LABELS = {f"item-{n}": ("price", "service")[n % 2] for n in range(30)}


@pytest.fixture(autouse=True)
def retry_at_once(monkeypatch):
    monkeypatch.setattr("blindpair.client.transport._PAUSES_SECONDS", (0, 0))


def test_one_sheet_becomes_a_project_and_a_repeat_changes_nothing(admin, server):
    rows = "".join(f"{id},Text of {id},{code}\n" for id, code in LABELS.items())
    command = ("create", "from-sheet", "Étude 1?", admin.write("sheet.csv", f"id,verbatim,code\n{rows}"))
    assert "--model" in admin.error(*command)
    assert admin.json(*command, "--dry-run")["added"] == 30
    assert server.admin.get("/api/projects/%C3%89tude%201%3F").status_code == 404
    command += ("--model", "m", "--prompt-file", admin.write("prompt.txt", "Code it."))
    first, second = admin.json(*command), admin.json(*command)
    assert [code["id"] for code in first["project"]["questions"][0]["codes"]] == ["price", "service"]
    assert (first["import"]["labels"]["added"], second["import"]["labels"]["unchanged"]) == (30, 30)
    assert ok(server.admin.get("/api/projects/%C3%89tude%201%3F/runs/run-1"))["prompt"] == "Code it."


def test_a_project_from_json(admin):
    file = admin.write(
        "project.json", json.dumps({"id": "from-json", "name": "N", "questions": [question()]})
    )
    assert admin.json("create", "from-json", file)["id"] == "from-json"
    assert "not JSON" in admin.error("create", "from-json", admin.write("table.csv", "code,label\n"))


@pytest.mark.parametrize("dry_run", [(), ("--dry-run",)])
def test_a_doubt_names_the_options_that_settle_it(admin, project, dry_run):
    project.add_items("12")
    file = admin.write("answers.csv", "id,Ann,Claude\n1,price,price\n2,other,price")
    command = ("import", "answers", project.id, "s", file)
    assert "(--answers-column Ann --answers-column Claude)" in admin.error(*command, *dry_run)


def test_a_dry_run_lists_problems_by_row_and_fails(admin, project):
    file = admin.write("items.csv", "id,text\n1,first\n2,second\n1,changed\n")
    assert "Row 4" in admin.run("import", "items", project.id, file, "--dry-run", exits=1).out
    assert "Row 4" in admin.error("import", "items", project.id, file)
    assert ok(project.get())["item_count"] == 0


def test_an_existing_study_is_imported_and_reported(admin, project):
    project.add_items(LABELS)
    frame = admin.write("codes.csv", "code,label\nprice,Price\nservice,Service\n")
    assert "version 2" in admin.run("import", "codeframe", project.id, frame).out
    rows = "".join(f"{id},{code},{code},price\n" for id, code in LABELS.items())
    file = admin.write("study.csv", f"id,llm,first,second\n{rows}")
    labels = admin.run("import", "labels", project.id, "r", file, "--model", "m", "--label-column", "llm")
    assert "Labels: 30 new" in labels.out
    coders = ("--answers-column", "first", "--answers-column", "second")
    answers = admin.run("import", "answers", project.id, "s", file, "--run", "r", *coders)
    assert "30 double-coded" in answers.out
    assert "30 items" in admin.run("status", project.id).out
    assert admin.run("report", project.id, "s").out == project.get("/samples/s/report").text
    admin.run("export", "codeframe", project.id, "saved.csv")
    assert [row["label"] for row in csv_records((admin.folder / "saved.csv").read_bytes())] == [
        "Price",
        "Service",
    ]


@pytest.mark.parametrize(("coder_says", "exits"), [(LABELS, 0), (dict.fromkeys(LABELS, "other"), 10)])
def test_the_gate_exits_by_the_verdict(admin, project, coder_says, exits):
    project.draw_from(LABELS, double_coded=0, threshold=0.5)
    project.coder().code(coder_says)
    printed = admin.json("status", project.id, "s", "--gate", "threshold", exits=exits)
    assert printed["agreement"] == project.agreement()


def test_a_stale_pass_has_its_own_exit_code(admin, project):
    gate = ("status", project.id, "s", "--gate", "threshold")
    project.draw_from(LABELS, double_coded=0, threshold=0.5)
    project.coder().code(LABELS)
    project.add_items(["later"])
    admin.run(*gate, exits=13)


def test_an_export_during_coding_says_what_it_costs_and_the_pass_is_unblinded(admin, project):
    project.draw_from(LABELS, double_coded=0, threshold=0.5)
    assert "Warning" in admin.run("export", "coded", project.id, "coded.csv").err
    project.coder().code(LABELS)
    admin.run("status", project.id, "s", "--gate", "threshold", exits=14)


def test_compare_gates_a_changed_run(admin, project):
    project.draw_from(LABELS, double_coded=0)
    project.coder().code(LABELS)
    project.add_run(LABELS, "same")
    project.add_run(dict.fromkeys(LABELS, "price"), "constant")
    project.add_run(LABELS | {"item-0": "service"}, "close")
    for run, exits in (("same", 0), ("constant", 10), ("close", 11)):
        admin.run("compare", project.id, "s", run, "--against", "run-1", "--gate", exits=exits)
    assert len(admin.json("compare", project.id, "s")["runs"]) == 4


def test_a_wave_is_drawn_and_the_drift_gate_waits_for_it(admin, project):
    weeks = {week: {f"{week}-{n}": ("price", "service")[n % 2] for n in range(60)} for week in (1, 2)}
    gate, coder = ("status", project.id, "--gate", "drift"), project.coder()
    admin.run(*gate, exits=11)
    for week, labels in weeks.items():
        project.add_items(labels, meta={"week": week})
        project.add_run(labels)
        goal = ("--goal", "drift", "--size", 50) if week == 2 else ("--double-coded", 0)
        admin.run("draw", project.id, f"week-{week}", "--run", "run-1", "--where", f"week={week}", *goal)
        admin.run(*gate, exits=12)
        assert set(coder.code(labels if week == 1 else dict.fromkeys(labels, "other"))) <= set(labels)
        admin.run(*gate, exits=0 if week == 1 else 10)
    shares = admin.json("shares", project.id, "--by", "week", "--code", "other")
    assert [group["codes"][0]["corrected"]["value"] for group in shares["groups"]] == pytest.approx(
        [0, 1], abs=0.02
    )
    terms = admin.json("regress", project.id, "--code", "other", "--predictor", "week")["terms"]
    assert terms[1]["corrected"]["value"] == pytest.approx(1, abs=0.03)


def test_the_gate_stays_shut_until_there_is_a_verdict(admin, project):
    project.draw_from(LABELS)
    admin.run("status", project.id, "s", "--gate", "human-level", exits=12)
    admin.run("close", project.id, "s")
    admin.run("status", project.id, "s", "--gate", "threshold", exits=11)
    assert admin.json("reopen", project.id, "s")["closed_at"] is None
    admin.run("status", project.id, "--gate", "threshold", exits=2)
    assert "not an id" in admin.error("status", project.id, "", "--gate", "threshold")


def test_a_draw_takes_its_options_and_a_dry_one_draws_nothing(admin, project):
    project.add_items(LABELS)
    project.add_run(LABELS)
    command = ("draw", project.id, "s", "--run", "run-1", "--size", 20, "--double-coded", 0, "--seed", 0)
    assert admin.json(*command, "--dry-run")["answers"] == 20
    assert "finite" in admin.error(*command, "--threshold", "nan")
    assert ok(project.get("/samples"))["samples"] == []
    drawn = admin.json(*command)
    assert (drawn["size"], drawn["double_coded"], drawn["seed"]) == (20, 0, 0)
    assert admin.json("top-up", project.id, "s", "--size", 25)["size"] == 25


def test_a_draw_with_no_run_says_that_it_gets_no_verdict(admin, project):
    project.add_items(LABELS)
    project.add_run(LABELS)
    assert "The verdict looks at" in admin.run("plan", project.id, "--run", "run-1").out
    assert "With no run" in admin.run("plan", project.id).out
    assert "With no run" in admin.run("draw", project.id, "s").out


def test_a_refusal_names_the_option_that_mends_it(admin, project):
    project.add_items("a")
    file = admin.write("labels.csv", "id,code\na,price\n")
    assert admin.error("import", "labels", project.id, "r", file).endswith("The option is --model.")


def test_tokens_that_were_issued_are_printed_even_if_a_later_member_is_refused(admin, project, server):
    project.invite("taken", "lead")
    (invited,) = admin.json("invite", project.id, "new", "taken", exits=1)["members"]
    (replaced,) = admin.json("invite", project.id, "new", "--replace")["members"]
    statuses = [
        server.client(each["token"]).get("/api/coding/brief").status_code for each in (invited, replaced)
    ]
    assert statuses == [401, 200]


def test_a_refused_export_leaves_the_old_file(admin, project):
    project.draw_from(LABELS)
    admin.run("export", "coded", project.id, "coded.csv")
    admin.error("export", "coded", project.id, "coded.csv", "--run", "no-such-run")
    assert {
        row["id"]: row["reason"] for row in csv_records((admin.folder / "coded.csv").read_bytes())
    } == LABELS


@pytest.mark.parametrize("name", ["folder.csv", "coded.txt"])
def test_an_export_to_a_file_that_cannot_be_written_unblinds_nothing(admin, project, name):
    project.draw_from({"a": "price", "b": "other"})
    (admin.folder / "folder.csv").mkdir()
    admin.error("export", "coded", project.id, name)
    assert not project.agreement()["answer"]["unblinded"]


def test_a_missing_or_wrong_token_has_its_own_exit_code(admin, project):
    assert "BLINDPAIR_TOKEN" in admin.error("status", exits=3, token="")
    assert "admin-link" in admin.error("status", exits=3, token="mistyped")
    assert "role is coder" in admin.error(
        "status", project.id, exits=3, url="", token=project.invite("c", "coder")["link"]
    )
    submitter = project.invite("script", "submitter")["token"]
    file = admin.write("large.csv", "id,text\n" + "1,words\n" * 1_000_000)
    assert "role is submitter" in admin.error("import", "items", project.id, file, exits=3, token=submitter)


def test_a_server_that_is_down_has_its_own_exit_code(admin):
    assert "No full answer" in admin.error("status", exits=4, url=f"http://127.0.0.1:{free_port()}")


def test_an_upload_is_sent_again_whole_after_an_outage(admin, project):
    file = admin.write("items.csv", "id,text\n1,the last word")
    replies = iter([(503, {}), (200, admin.json("import", "items", project.id, file))])
    with mock_server(lambda _request: next(replies)) as mock:
        admin.json("import", "items", "p", file, url=mock.url)
    assert [b"the last word" in request.body for request in mock.requests] == [True, True]


def test_a_terminal_is_shown_the_servers_progress_and_the_output_stays_clean(admin, project):
    project.add_items("abc")
    screen, terminal = pty.openpty()
    with ThreadPoolExecutor(1) as pool, draws_held(project.server):
        done = pool.submit(admin.spawn, "draw", project.id, "s", "--json", stderr=terminal, TERM="xterm")
        done.add_done_callback(lambda _: os.close(terminal))
        shown = b""
        while b"Reading the labels (" not in shown:
            shown += os.read(screen, 100_000)
    os.close(screen)
    assert json.loads(done.result().stdout)["size"] == 3


def test_ctrl_c_says_that_the_server_may_go_on(admin, project):
    project.add_items("abc")
    with draws_held(project.server):
        command = subprocess.Popen([BLINDPAIR, "draw", project.id, "s"], stderr=subprocess.PIPE, text=True)
        wait_until(lambda: ok(project.server.admin.get("/api/work"))["jobs"])
        command.send_signal(signal.SIGINT)
        assert "The server may still finish" in command.communicate(timeout=60)[1]
    assert command.returncode == 130
    wait_until(lambda: project.get("/samples/s").is_success)
