"""The annex's three formats: what they hold, what they keep out, and how they treat users' text."""

import subprocess
import sys

import pytest

from tests.reports.studies import CHARTS, FORMATS, Document, annex, coded_study, mostly, truth
from tests.support.project import Project, ok, question, refused

AWKWARD = [
    "a | b \\| c",
    "<script>alert(1)</script> &amp; <b>",
    "**x** _y_ `z` ~~w~~ [link](/x) ![i](/y) $1$",
    "الخدمة بطيئة!",
]


@pytest.fixture(scope="module")
def study(server):
    project = Project(server)
    labels = truth(90)
    project.add_items(labels, meta={"wave": "hidden-meta"})
    project.add_run(mostly(labels), provider="provider-1", prompt="Pick one.", parameters={"top_p": 1})
    project.draw(run="run-1", size=36, double_coded=36, coders_per_item=3, seed=4711)
    for name, every in (("real-name-1", 100), ("real-name-2", 11), ("real-name-3", 13)):
        project.coder(name, is_lead=every == 13).code(mostly(labels, every))
    project.coder("real-name-idle")
    return project


def test_the_json_has_the_live_figures(study):
    (reported,), live = annex(study, "json")["questions"], study.agreement()
    for part in ("machine_human", "human_human", "gap", "all_raters", "codes", "confusion", "verdict", "n"):
        assert reported["agreement"][part] == live[part]
    assert reported["shares"] == ok(study.get("/samples/s/shares"))
    assert sum(each["weight"] * each["used"] for each in reported["strata"]) == pytest.approx(90)


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_the_documents_have_the_same_figures_and_the_provenance(study, format):
    document, live = Document(study, format), study.agreement()
    assert annex(study, "json")["methods"] in document.text
    kappas = (live[side]["cohen_kappa"] for side in ("machine_human", "human_human"))
    assert document.table("Coefficient")["Cohen's κ"] == [
        f"{each['value']:.3f} ({each['low']:.3f} to {each['high']:.3f})" for each in kappas
    ]
    matrix = document.table("Human answer").values()
    assert [[int(cell.split()[0]) for cell in row] for row in matrix] == live["confusion"]["counts"]
    recall = [float(row[0].split()[0]) for row in document.table("Code", "Recall").values()]
    assert recall == [round(each["recall"]["value"], 2) for each in live["codes"]]
    assert document.table("Stratum")["Total"][:3] == ["90", "36", "36"]
    assert document.table("Field")["Seed"] == ["4711"]
    assert len(document.table("Line", "Status")) == 9
    assert len(document.table("Pair")) == 3
    for recorded in ("provider-1", "Pick one.", '{"top_p":1}', "Alternative annotator test"):
        assert recorded in document.text


@pytest.mark.parametrize("format", FORMATS)
def test_no_coder_and_no_item_is_named(study, format):
    text = str(annex(study, format))
    assert all(f"Coder {letter}" in text for letter in "ABC")
    assert not any(secret in text for secret in ("real-name", "item-", "hidden-meta"))
    assert "revealed" not in {entry["action"] for entry in ok(study.get("/audit"))["entries"]}


def test_markdown_is_the_default_and_a_poll_is_answered_with_304(study):
    first = study.get("/samples/s/report")
    assert first.headers["content-type"] == "text/markdown; charset=utf-8"
    again = study.request("GET", "/samples/s/report", headers={"If-None-Match": first.headers["etag"]})
    assert again.status_code == 304


def test_an_annex_too_long_to_keep_is_still_sent_whole_each_time_or_answered_with_304(server):
    codes = [{"id": f"c{n}", "definition": "x" * 19_000} for n in range(250)]
    project = Project(server, question(codes=codes))
    project.draw_from({"one": "c0", "two": "c1"}, double_coded=0)
    first, second = (project.get("/samples/s/report") for _ in range(2))
    assert min(len(first.content), len(second.content)) > 250 * 19_000
    again = project.request("GET", "/samples/s/report", headers={"If-None-Match": second.headers["etag"]})
    assert again.status_code == 304


def test_the_html_is_self_contained(study):
    policy = study.get("/samples/s/report", format="html").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    document = Document(study, "html")
    assert "script" not in document.tags
    assert not document.attributes & {"src", "style"}
    assert document.text.count("Figure ") == len(CHARTS)


def test_bad_requests_say_what_is_allowed(study):
    refused(study.get("/samples/s/report", format="pdf"), 422, "markdown")
    refused(study.get("/samples/s/report", run="nope"), 404, "run-1")
    refused(study.get("/samples/nope/report"), 404, "'s'")
    refused(study.get("/samples/s/checklist", question="nope"), 422, "reason")
    refused(study.get("/samples/s/charts/pie"), 422, "confusion")
    for role in ("coder", "submitter"):
        member = study.member(role, f"real-name-{role}")
        for path in ("report", "checklist", "charts/confusion"):
            refused(member.get(f"{study.path}/samples/s/{path}"), 403)


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_users_text_stays_text(server, format):
    labels = [*AWKWARD, "two\n\n# lines\x00\u202e"]
    codes = [{"id": f"c{place}", "label": text, "definition": text} for place, text in enumerate(labels)]
    project = Project(server, {**question(codes=codes), "prompt": AWKWARD[2]}, name=AWKWARD[1])
    answers = truth(10, [code["id"] for code in codes])
    project.add_items(answers)
    project.add_run(answers, model=AWKWARD[1], prompt="```\n</pre><script>\n````")
    project.draw(run="run-1", double_coded=0)
    project.coder().code(answers)
    document = Document(project, format)
    assert not document.tags & {"script", "a", "img", "em", "s"}
    assert list(document.table("Code", "Recall")) == [*AWKWARD, "two # lines\ufffd\ufffd"]
    assert all(len(row) == len(table[0]) for table in document.tables for row in table)
    assert f"Validation annex: {AWKWARD[1]}" in document.text
    assert "```\n</pre><script>\n````" in document.text


def test_codes_with_the_same_label_are_told_apart(server):
    project = Project(server, question(codes=[{"id": id, "label": "Other"} for id in ("a", "b")]))
    coded_study(project, labels=truth(12, ["a", "b"]))
    assert list(Document(project, "markdown").table("Code", "Recall")) == ["Other (a)", "Other (b)"]


def test_a_long_codeframes_shares_are_those_of_the_sampled_codes(server):
    project = Project(server, question(codes=[f"c{n}" for n in range(60)]))
    labels = {f"i{n}": f"c{n % 3}" for n in range(30)}
    project.draw_from(labels, double_coded=0)
    assert annex(project, "json")["questions"][0]["shares"]["codes"] == []
    assert annex(project, "html")
    project.coder().code(labels)
    live = ok(project.get("/samples/s/shares"))["codes"]
    assert len(live) == 60
    assert annex(project, "json")["questions"][0]["shares"]["codes"] == live[:3]


def test_a_run_that_fits_only_some_questions(server):
    project = Project(server, question(), question("tone"))
    labels = truth(12)
    both = {item: {"reason": code, "tone": code} for item, code in labels.items()}
    project.draw_from(both, question="tone", double_coded=0)
    project.coder().code(both)
    ok(project.put("/codeframe", questions=[question()]))
    project.add_run(labels, id="run-2")
    report = annex(project, "json", run="run-2")
    assert [each["question"] for each in report["questions"]] == ["reason"]
    assert [each["question"] for each in report["unscored"]] == ["tone"]
    assert "“tone” is not reported" in annex(project, "markdown", run="run-2")


def test_starting_the_server_does_not_import_jinja():
    check = "import sys, app.main; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
