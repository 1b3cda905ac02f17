"""`blindpair.Client`, against a real server."""

import re
import subprocess
import sys
from datetime import date

import httpx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import blindpair
from blindpair import errors
from tests.support.project import Coder, Project, ok, question
from tests.support.server import ADMIN_TOKEN

CODES = ["price", "service"]
SHEET = {
    "id": [f"{n:03}" for n in range(80)],
    "text": [f"Text number {n}" for n in range(80)],
    "label": [CODES[n % 2] for n in range(80)],
    "week": [1 + n // 40 for n in range(80)],
}
TRUTH = {text: CODES[(n + (n % 10 == 3)) % 2] for n, text in enumerate(SHEET["text"])}


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with blindpair.Client(server.url, ADMIN_TOKEN) as connected:
        yield connected


def code_all(server, invitations, question="reason"):
    stand_in = Project(server, {"id": question, "codes": [{"id": "unused"}]})
    for invitation in invitations.members:
        Coder(stand_in, invitation.to_dict()).code(TRUTH)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_a_frame_arrives_as_it_was(client, project, frame):
    rows = {"id": ["007", "@bob"], "text": ["    indented\ncode", "=1+1"], "age": [31.0, np.nan]}
    source = client.project(project.id)
    assert source.import_items(frame(rows)).added == 2
    items = source.items().items
    assert [(item.id, item.text) for item in items] == list(zip(rows["id"], rows["text"], strict=True))
    assert [item.meta.get("age") or None for item in items] == ["31", None]
    assert list(source.export_coded(library="polars")["id"]) == rows["id"]


def test_rows_go_in_chunks_and_come_back_in_pages(client, project, monkeypatch):
    monkeypatch.setattr("blindpair.client.transport._CHUNK_ROWS", 7)
    monkeypatch.setattr("blindpair.client.transport._PAGE_ROWS", 6)
    source = client.project(project.id)
    assert source.add_items({"id": np.int64(n), "text": "a"} for n in range(20)).added == 20
    run = source.create_run("r", model="m")
    stored = run.add_labels(
        {"item": n, "answers": {"reason": "odd" if n % 9 else "price"}} for n in range(20)
    )
    assert (stored.added, len(stored.invalid_labels)) == (20, 17)
    assert list(source.items().to_frame()["id"]) == list(map(str, range(20)))


def test_a_column_set_in_several_chunks_is_named_once(client, project, monkeypatch):
    monkeypatch.setattr("blindpair.client.transport._CHUNK_ROWS", 1)
    project.add_items("ab")
    changed = client.project(project.id).update_meta([{"id": id, "week": 1} for id in "ab"])
    assert (changed.changed, changed.columns) == (2, ["week"])


def test_a_refusal_is_an_exception_of_its_kind(client, project, server):
    with pytest.raises(errors.NotFound, match="no sample 'none'"):
        client.project(project.id).sample("none").agreement()
    with pytest.raises(errors.Invalid) as refusal:
        client.project(project.id).plan(sise=10)
    assert refusal.value.field == "sise"
    with pytest.raises(errors.Forbidden):
        blindpair.Client(server.url, project.invite("script", "submitter")["token"]).project(
            project.id
        ).samples()


def test_an_unknown_certificate_is_not_taken_for_a_server_that_is_down(client, monkeypatch):
    def refuse(*_, **__):
        raise httpx.ConnectError("[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed")

    monkeypatch.setattr("blindpair.client.transport._PAUSES_SECONDS", ())
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", refuse)
    with pytest.raises(errors.Unavailable, match="set SSL_CERT_FILE"):
        client.projects()


def test_an_export_that_would_unblind_a_sample_must_be_asked_for(client, project):
    project.draw_from(dict(zip(SHEET["id"], SHEET["label"], strict=True)))
    source = client.project(project.id)
    for export in (source.export_coded, source.export_analysis, source.sample("s").export_ratings):
        with pytest.raises(errors.Conflict, match="unblind=True"):
            export()
    assert "revealed" not in [entry.action for entry in source.audit_log()]
    assert len(source.export_coded(unblind=True)) == 80


def test_a_result_shows_users_text_as_text(client, server):
    project = Project(server, question(codes=["<b>$x$", "[red]"]))
    project.draw_from({"a": "[red]", "b": "[red]"}, double_coded=0)
    project.coder().code(lambda _text: "[red]")
    result = client.project(project.id).sample("s").agreement()
    assert "[red]" in repr(result)
    assert "&lt;b&gt;" in result._repr_html_()
    assert result.to_dict() == project.agreement()


def test_importing_the_library_loads_nothing_of_the_service(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('The user\\'s own app.py was imported.')")
    script = "import sys; from blindpair import *; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert set(done.stdout.split()).isdisjoint(
        {"app", "fastapi", "starlette", "sqlalchemy", "pandas", "polars"}
    )


def test_it_reaches_every_route_that_a_lead_can(client, server, tmp_path):
    called = set()
    client._api.http.event_hooks["request"].append(lambda each: called.add((each.method, each.url.path)))
    assert client.me().role == "admin"
    assert client.work().jobs == []
    report = client.create_from(
        "whole", pd.DataFrame(SHEET), model="m", date=date(2026, 5, 1), instructions="Code it."
    )
    assert report.labels.added == 80
    assert "whole" in [each.id for each in client.projects().projects]
    project = client.project("whole")
    set_up(client, project)
    sample = project.draw("first", run="run-1", size=60, double_coded=10, where={"week": [1, 2]})
    code_all(server, project.invite("ann", "bob"), "label")
    read_results(project, sample)
    review_and_export(project, sample, tmp_path)
    take_back(project, sample)

    # The library does these itself, with no server.
    left_out = ("/api/coding", "/api/health", "/api/agreement")
    assert [
        f"{method} {path}"
        for path, methods in ok(server.admin.get("/openapi.json"))["paths"].items()
        for method in map(str.upper, methods)
        if not path.startswith(left_out)
        and not any(
            method == used and re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), at) for used, at in called
        )
    ] == []


def set_up(client, project):
    codes = {"question": ["label"] * 2, "code": CODES, "definition": ["Cost", "Staff"]}
    assert [code.id for code in client.preview_codeframe(codes).questions[0].codes] == CODES
    assert project.import_codeframe(codes, dry_run=True).change == "new_version"
    assert project.save_codeframe(project.read().questions).change == "none"
    assert project.edit(instructions="Code the first reason.").instructions_version == 2
    assert len(project.instructions().instructions) == 2
    assert project.add_items(pl.DataFrame({"id": ["extra"], "text": ["One more"]})).added == 1
    assert project.update_meta(pd.DataFrame({"id": ["extra"], "week": [3]})).changed == 1
    assert project.import_columns({"id": ["extra"], "region": ["North"]}).stored
    assert project.show_columns([]) == project.columns()
    assert [each.value for each in project.subsets("week").subsets] == ["1", "2", "3"]
    assert project.set_practice([{"item": "extra", "answers": {"label": "price"}}]) == project.practice()
    assert project.label("run-2", lambda item, _: TRUTH.get(item.text, "cost"), model="m2").added == 81
    run = project.run("run-2")
    assert [each.raw for each in run.invalid_labels().invalid] == ["cost"]
    assert run.map_invalid("label", "cost", "price").mapped == 1
    assert run.correct(provider="p").provider == "p"
    assert project.run("run-3").import_labels(SHEET, model="m3").labels.added == 80
    assert len(project.runs().runs) == 3
    assert project.plan(run="run-1", size=60, double_coded=10).answers == 70


def read_results(project, sample):
    assert sample.read().progress.due == 0
    kappa = sample.agreement().machine_human.cohen_kappa.value
    assert 0.6 < kappa < 0.95
    assert sample.history().points[-1].value == sample.compare("run-2").second.value == kappa
    assert sample.gate("run-2").outcome == "pass"
    assert len(sample.runs().runs) == 3
    assert len(sample.items().items) == 60
    assert sample.pilot().reliability.value == 1
    assert len(sample.diagnosis().coders) == len(sample.subgroups("week").groups) == 2
    for source in (sample, project):
        assert len(source.shares("week").to_frame()) > 2
        assert source.regress(["week"], code="price").terms[1].term == "week"
    kept = project.keep_finding(shares={"code": "price", "by": "week"})
    assert len(project.kept_findings().findings) == 1
    project.drop_finding(kept.id)
    assert project.trend().alarm is None
    assert len(project.standing().samples) == len(project.samples().samples) == 1
    assert all("<svg" in chart for chart in (sample.chart("headline"), project.chart("trend")))
    assert sample.checklist().question == sample.report().questions[0].question == "label"


def review_and_export(project, sample, folder):
    assert sample.close().closed_at
    assert not sample.reopen().closed_at
    first, *_ = sample.open_disagreements().items
    assert sample.adjudicate(first.item, "price") == sample.review_counts()
    assert sample.open_items("cell", human="price", machine="price").total > 0
    assert len(sample.answers().answers) == 70
    assert len(sample.export_ratings()) == 130
    assert len(project.export_coded()) == 81
    assert project.export_analysis(folder / "analysis.parquet").read_bytes().startswith(b"PAR1")
    assert list(project.export_codeframe()["code"]) == CODES
    assert sample.save_annex(folder / "annex.md").read_text() == sample.annex()
    assert next(project.audit_log()).action == "revealed"


def take_back(project, sample):
    assert sample.top_up(70).size == 70
    old = {"id": SHEET["id"], "ann": SHEET["label"], "cy": SHEET["label"]}
    assert project.import_answers("old", old, coder_columns=["ann", "cy"], dry_run=True).items == 80
    assert project.replace_token("ann").token
    assert not project.revoke_token("ann").active
    assert project.exclude("bob", "Answered at random.").excluded
    assert len(project.members().members) == 2
    sample.discard("A trial.")
    assert sample.read().withdrawn_at
    project.run("run-3").delete()
    assert len(project.imports().imports) == 2
    assert project.withdraw("000").withdrawn == 1
    project.delete("whole")
    with pytest.raises(errors.NotFound):
        project.read()
