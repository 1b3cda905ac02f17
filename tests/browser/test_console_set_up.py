"""Changing a project that exists: its codeframe, items, briefing and members."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.support.console import button, choose_file, follow, open_console, press, sees
from tests.support.project import Project, ok, question


def invite_submitter(lead):
    """The script that comes with the token."""
    press(lead, "Invite")
    lead.get_by_label("Name", exact=True).fill("script")
    lead.get_by_label("Role").select_option("submitter")
    press(lead, "Make the token")
    return lead.get_by_role("region", name="The script").inner_text()


def run_script(script, label="'price'", model="model-1"):
    source = script.replace("raise NotImplementedError", f"return {label}")
    source = source.replace('MODEL = ""', f"MODEL = {model!r}")
    return subprocess.run([sys.executable, "-"], input=source.encode(), check=False, capture_output=True)


def test_a_correction_makes_no_version_and_a_merge_records_its_mapping(project, open_page):
    lead = open_console(open_page, project, "codeframe")
    lead.get_by_label("Label of code 1").fill("Price")
    press(lead, "Save the codeframe")
    sees(lead, "There is no new version")

    press(lead, "Add a code")
    expect(lead.get_by_label("Label of code 4")).to_be_focused()
    lead.keyboard.type("Anything else")
    press(lead, "More about code 3")
    lead.get_by_label("Code to merge it into").select_option(label="Anything else")
    press(lead, "Merge", "More about code 2", "Move up")
    lead.once("dialog", lambda dialog: dialog.dismiss())
    follow(lead, "Items")
    press(lead, "Save the codeframe")
    sees(lead, "Merged other into Anything else.")
    codes = [(code["id"], code["label"]) for code in ok(project.get())["questions"][0]["codes"]]
    assert codes == [("service", "service"), ("price", "Price"), ("Anything else",) * 2]
    assert ok(project.get("/codeframes"))["codeframes"][1]["mapping"]["reason"]["other"] == "Anything else"


def test_a_long_codeframe_is_folded_and_saved_whole(server, open_page):
    codes = [f"code {number}" for number in range(70)]
    project = Project(server, *(question(f"q{number}", codes) for number in range(10)))
    lead = open_console(open_page, project, "codeframe")
    expect(lead.locator("li.code-row")).to_have_count(600)
    lead.locator("text=Show all 70 codes").first.click()
    lead.locator("li.code-row").nth(69).locator("textarea").fill("The last")
    lead.locator("text=Save the codeframe").click()
    sees(lead, "Redefined code 69 as “The last”.")
    assert [len(each["codes"]) for each in ok(project.get())["questions"]] == [70] * 10


def test_codes_from_a_file_leave_each_question_its_kind(server, open_page):
    project = Project(server, question(kind="multiple"), question("stars", ["1", "2"], "ordinal"))
    lead = open_console(open_page, project, "codeframe")
    press(lead, "Take the codes from a file")
    choose_file(lead, "question,code\nreason,price\nreason,speed\nstars,1\nstars,2\nstars,3\n")
    press(lead, "Use these codes", "Save the codeframe")
    sees(lead, "Saved as version 2")
    saved = ok(project.get())["questions"]
    assert [(each["kind"], len(each["codes"])) for each in saved] == [("multiple", 2), ("ordinal", 3)]


def test_items_labels_and_human_answers_come_in_by_file(project, open_page, axe):
    lead = open_console(open_page, project, "items")
    press(lead, "Import items")
    choose_file(lead, "id,text,reason,shop\n007,Too dear,price,North\n8,Rude,service,North\n9,,price,North\n")
    lead.get_by_label("The file’s labels go to").select_option(label="A new run")
    lead.get_by_label("Model that made the labels").fill("model-1")
    sees(lead, "2 new items, 1 blank row left out. 2 new labels.")
    axe(lead)
    assert ok(project.get())["item_count"] == 0
    press(lead, "Import the items")
    sees(lead, "Imported 2 new items")
    cells = lead.get_by_role("region", name="Items").locator("td:not(.actions)")
    expect(cells).to_have_text(["Too dear", "Rude"])
    lead.get_by_label("Also shown to coders").select_option("shop")
    press(lead, "Save the context")
    expect(cells).to_have_text(["Too dear", "North", "Rude", "North"])

    follow(lead, "Runs")
    press(lead, "Import labels")
    choose_file(lead, "id,reason\n007,\n8,price\n10,price\n")
    sees(lead, "or have such rows left out")
    lead.get_by_label("Leave out rows").check()
    sees(lead, "If the model was never asked")
    lead.keyboard.press("Escape")

    follow(lead, "Samples")
    press(lead, "Import human answers")
    choose_file(lead, "id,coder,reason\n007,a,price\n007,b,price\n8,a,service\n")
    sees(lead, "2 items answered by a and b, 1 of them double-coded.")
    press(lead, "Import the answers")
    sees(lead, "Figures only")
    assert project.agreement("imported-1")["machine_human"]["raw_agreement"]["value"] == 1


def test_the_briefing_reaches_the_coders(project, open_page):
    project.add_items(["first", "second"])
    lead = open_console(open_page, project, "briefing")
    lead.get_by_label("Instructions").fill("Code the first reason.")
    press(lead, "Save the instructions")
    sees(lead, "Saved.")
    press(lead, "Add a practice item", "Choose second")
    lead.get_by_label("Which reason?").select_option("service")
    lead.get_by_role("dialog").get_by_label("Feedback").fill("It is about staff.")
    press(lead, "Save the item")
    expect(button(lead, "Edit second")).to_be_visible()
    assert ok(project.coder().http.get("/api/coding/brief"))["instructions"] == "Code the first reason."
    (entry,) = ok(project.get("/practice"))["items"]
    assert (entry["answers"], entry["feedback"]) == ({"reason": "service"}, "It is about staff.")
    press(lead, "Remove second")
    expect(button(lead, "Edit second")).to_have_count(0)


def test_a_submitters_script_sends_labels_until_its_token_is_revoked(project, open_page, axe):
    project.add_items([f"item-{number}" for number in range(120)])
    lead = open_console(open_page, project, "members")
    script = invite_submitter(lead)
    axe(lead)
    assert run_script(script, model="").returncode == 1
    assert ok(project.get("/runs"))["runs"] == []
    assert run_script(script).returncode == 0
    assert ok(project.get("/runs/run-1"))["labels"][0]["valid"] == 120

    press(lead, "Revoke script", "Revoke it")
    expect(lead.get_by_text("Copy these now")).to_have_count(0)
    assert b"revoked" in run_script(script).stderr


def test_an_empty_run_is_filled_by_the_script_and_lists_what_it_left_unlabelled(project, open_page):
    project.add_items(["first", "second"])
    lead = open_console(open_page, project, "runs")
    press(lead, "New empty run")
    lead.get_by_label("Name of the run").fill("café #2")
    lead.get_by_label("Model that made the labels").fill("model-1")
    lead.get_by_text("Prompt, provider and date").click()
    lead.get_by_label("Parameters").fill("temperature 0")
    press(lead, "Create the run")
    sees(lead, "The parameters cannot be read")
    lead.get_by_label("Parameters").fill('{"temperature": 0}')
    press(lead, "Create the run")
    follow(lead, "Invite a submitter")
    assert run_script(invite_submitter(lead), "'price' if item.text == 'first' else None").returncode == 0
    (run,) = ok(project.get("/runs"))["runs"]
    assert (run["id"], run["model"], run["parameters"]) == ("café #2", "model-1", {"temperature": 0})

    follow(lead, "Runs")
    follow(lead, "See the unlabelled items")
    ids = lead.get_by_role("region", name="Items").get_by_role("rowheader")
    expect(ids).to_have_text(["second"])
    lead.get_by_label("Items to list").select_option(label="Every item")
    expect(ids).to_have_text(["first", "second"])


def test_a_lead_renews_their_own_link_then_renames_and_deletes_the_project(project, open_page):
    invitation = project.invite("lead", "lead")
    lead = open_page(invitation["link"])
    follow(lead, "Members")
    with lead.expect_event("load"):
        press(lead, "New link for lead", "Make a new link")
    assert project.server.client(invitation["token"]).get("/api/me").status_code == 401

    follow(lead, "Settings")
    lead.get_by_label("Name").fill("Fees & charges")
    press(lead, "Save the name")
    sees(lead, "Saved.")
    press(lead, "Delete the project…")
    lead.get_by_label("The project’s name").fill("Fees")
    expect(button(lead, "Delete it for good")).to_be_disabled()
    lead.get_by_label("The project’s name").fill("Fees & charges")
    press(lead, "Delete it for good")
    expect(button(lead, "Sign in")).to_be_visible()
    assert project.get().status_code == 404
