import re

from playwright.sync_api import expect

from tests.findings.corpora import corpus
from tests.support.console import audited, button, downloaded, follow, open_console, press, sees
from tests.support.files import upload
from tests.support.project import ok


def test_a_lead_sees_a_conclusion_overturned_and_keeps_it_for_the_annex(project, open_page, axe):
    frame = corpus(items=5000, answers=1500, misses=(0, 0.45)).rename_axis("id")
    frame["region"] = frame.region.replace("south", "<b>south</b>")
    items = frame[["region", "age"]].assign(text="An answer", reason=frame.llm)
    ok(upload(project, "items", items.to_csv(), run="run-1", model="m"))
    ok(upload(project, "answers", frame.human.dropna().to_csv(), sample="s", run="run-1"))
    lead = open_console(open_page, project, "findings")
    sees(lead, "How common each code is")
    held = []
    lead.route("**/shares?*", lambda route: held.append(route), times=1)
    lead.get_by_label("Compare by").select_option("region")
    sees(lead, "Still working…")
    held[0].continue_()
    sees(lead, "Where region is “north” and not “<b>south</b>”, the share of “price” is")
    sees(lead, "so the correction changes the conclusion")
    expect(lead.locator(".finding-marks .chart-dot")).to_have_count(3)
    press(lead, "Keep for the annex")
    expect(button(lead, "Remove The share of “price”, by region")).to_be_visible()
    axe(lead)

    press(lead, "Regression")
    lead.get_by_label("Predictors").select_option("age")
    sees(lead, "With each unit of age")
    lead.get_by_label("What to explain").select_option("age")
    lead.get_by_label("Other predictors").select_option("region")
    sees(lead, "age, explained by “price”")
    follow(lead, "Plan a narrower interval")
    expect(lead.get_by_label("What to explain")).to_have_value("age")
    lead.get_by_label("Wanted precision").fill("1.1")
    sees(lead, "Precision of the finding")
    sees(lead, re.compile(r"±1\.(09|10)"))
    axe(lead)
    follow(lead, "Findings")
    press(lead, "Regression")
    press(lead, "Show The share of “price”, by region")
    expect(lead.get_by_label("Compare by")).to_have_value("region")
    expect(button(lead, "Keep for the annex")).to_have_count(0)
    press(lead, "Remove The share of “price”, by region")
    expect(button(lead, "Keep for the annex")).to_be_visible()


def test_an_export_during_coding_warns_before_it_reveals_and_tells_of_altered_ids(project, open_page):
    labels = {f"@{number}": "price" for number in range(6)}
    project.draw_from(labels)
    project.coder().code(labels, most=2)
    lead = open_console(open_page, project, "exports")
    lead.get_by_label("Format").select_option("CSV")
    press(lead, "Export the ratings")
    sees(lead, "Export while coding is open?")
    assert audited(project, "revealed") == []
    assert "coder-1" in downloaded(lead, "Export, and log the reveal")[1]
    sees(lead, "Some cells were altered")
    follow(lead, "Audit log")
    sees(lead, "ratings export")
