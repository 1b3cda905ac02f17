"""Signing in, and the guided start away from its straight path."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.support.console import button, choose_file, dropping_once, follow, open_signed_in, press, sees
from tests.support.project import ok

SHEET = "id,text,model_code\n1,Too dear,Price\n2,Rude staff,Service\n3,Costs a lot,Cost\n4,Pricey,Price\n"
PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
}"""


@pytest.fixture
def name():
    return f"study-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def lead(server, open_page):
    return open_signed_in(open_page, server, "new")


def paste(page, text):
    page.get_by_label("Your link or token").fill(text)
    press(page, "Sign in")


def test_each_kind_of_pasted_secret_leads_to_its_own_place(project, open_page, axe):
    page = open_page(project.server.url)
    paste(page, "bp_unknown")
    sees(page, "unknown or was revoked")
    axe(page)
    paste(page, "“bp_in_quotes”")
    sees(page, "That is not a link or a token")
    paste(page, project.invite("script", "submitter")["token"])
    sees(page, "That token is for a script")

    paste(page, project.invite("lead", "lead")["link"])
    sees(page, "No labels yet")
    assert "token" not in page.url
    press(page, "Sign out")
    paste(page, project.coder().token)
    page.wait_for_url("**/code")
    sees(page, f"Study {project.id}")


def test_a_revoked_link_says_so_and_asks_for_another(project, open_page):
    link = project.invite("lead", "lead")["link"]
    ok(project.request("DELETE", "/members/lead/token"))
    page = open_page(link)
    sees(page, "Your link does not work here")
    expect(page.get_by_label("Your link or token")).to_be_visible()


def test_the_start_goes_on_after_a_failed_import_and_a_reload(server, open_page, name, axe):
    lead = open_signed_in(open_page, server, "new", dropping_once("**/items/upload"))
    choose_file(lead, SHEET, f"{name}.csv")
    lead.get_by_label("Project name").fill(name)
    lead.get_by_label("Model that made the labels").fill("model-1")
    expect(lead.get_by_role("region", name="The first rows").get_by_role("cell")).to_have_text(
        ["Too dear", "Rude staff", "Costs a lot", "Pricey"]
    )
    axe(lead)
    press(lead, "Continue")
    lead.get_by_label("Definition of code 2").fill("About money")
    press(lead, "Remove code 1", "More about code 1")
    axe(lead)
    press(lead, "Create the project")
    sees(lead, "No connection")

    lead.reload()
    sees(lead, "Pick up where you left off")
    choose_file(lead, SHEET, f"{name}.csv")
    press(lead, "Continue")
    expect(lead.get_by_label("Definition of code 1")).to_have_value("About money")
    press(lead, "Create the project", "See the invalid labels")
    lead.get_by_label("Code for Cost").select_option("Price")
    press(lead, "Map")
    sees(lead, "Now Price")
    axe(lead)
    press(lead, "Done")
    expect(lead.get_by_text("outside the codeframe")).to_have_count(0)

    lead.reload()
    press(lead, "Draw the sample")
    lead.get_by_label("This is me").first.check()
    sees(lead, "counts as unblinded")
    press(lead, "Make their links")
    sees(lead, "your own link")
    axe(lead)
    lead.reload()
    press(lead, "New link for coder-2", "Make a new link")
    expect(lead.get_by_label("The link of coder-2")).to_be_visible()

    projects = [each for each in ok(server.admin.get("/api/projects"))["projects"] if each["name"] == name]
    assert [(each["item_count"], each["codeframe_version"]) for each in projects] == [(4, 1)]
    strata = ok(server.admin.get(f"/api/projects/{name}/samples/sample-1"))["strata"]
    assert {stratum["id"]: stratum["population"] for stratum in strata} == {"Price": 3, "Service": 1}
    members = ok(server.admin.get(f"/api/projects/{name}/members"))["members"]
    assert [member["is_lead"] for member in members] == [True, False]


def test_a_sheet_with_no_labels_takes_its_questions_from_a_file(server, lead, name):
    choose_file(lead, "id,text\n1,Too dear\n1,Rude staff\n")
    sees(lead, "in the file")
    expect(button(lead, "Continue")).to_be_disabled()
    lead.get_by_label("Id column").select_option(label="None: number the rows")
    sees(lead, "Found 2 items, and no machine labels.")
    lead.get_by_label("Project name").fill(name)
    press(lead, "Continue", "Create the project")
    sees(lead, "A question has no codes")
    press(lead, "Take the codes from a file")
    choose_file(lead, "question,code\ntopic,price\ntopic,service\ntone,kind\ntone,cross\n")
    press(lead, "Use these codes", "Create the project")
    sees(lead, "A sample drawn now is a pilot")
    press(lead, "Draw the sample", "Make their links")
    follow(lead, "Watch the results come in")
    expect(lead.get_by_label("Question").get_by_role("option")).to_have_text(["topic", "tone"])
    assert ok(server.admin.get(f"/api/projects/{name}/runs"))["runs"] == []


def test_a_survey_with_several_open_ends_asks_which_is_to_be_coded(lead):
    rows = "1,30,It costs far too much,A lower price for all\n2,41,Nobody took my call,More staff on duty\n"
    choose_file(lead, f"id,age,Why leave?,What would help?\n{rows}")
    sees(lead, "Several columns hold text")
    lead.get_by_label("Text column").select_option(index=1)
    sees(lead.get_by_role("region", name="The first rows"), "It costs far too much")


def test_a_sheet_can_hold_the_labels_of_several_questions(server, lead, name):
    choose_file(lead, "id,text,topic,tone,wave\n1,Too dear,price,cross,a\n2,Lovely staff,service,kind,a\n")
    expect(button(lead, "Remove topic")).to_be_visible()
    press(lead, "Columns for another question")
    lead.get_by_label("Machine’s labels").last.select_option("tone")
    lead.get_by_label("Also shown to coders").select_option("wave")
    lead.get_by_label("Project name").fill(name)
    lead.get_by_label("Model that made the labels").fill("model-1")
    press(lead, "Continue", "Create the project")
    sees(lead, "Plan the sample")
    run = ok(server.admin.get(f"/api/projects/{name}/runs/run-1"))
    assert {labels["question"]: labels["valid"] for labels in run["labels"]} == {"topic": 2, "tone": 2}
    assert ok(server.admin.get(f"/api/projects/{name}/columns")) == {"context": ["wave"], "meta": []}


def test_a_project_can_start_without_a_file_from_a_pasted_list(server, lead, name):
    press(lead, "Start without a file")
    lead.get_by_label("Project name").fill(name)
    lead.get_by_label("Label of code 1").evaluate(PASTE, "Price\tAbout money\r\nService\r\n")
    press(lead, "Create the project")
    sees(lead, "Import the items")
    (created,) = ok(server.admin.get(f"/api/projects/{name}"))["questions"]
    codes = [(code["id"], code["definition"]) for code in created["codes"]]
    assert codes == [("Price", "About money"), ("Service", None)]


def test_back_undoes_the_draw_and_then_the_project(server, lead, name):
    labels = ["Price", "Service", "Price", "garbage"]
    rows = "".join(f"{n},Reply {n},{label},u{n % 2}\n" for n, label in enumerate(labels))
    choose_file(lead, f"id,text,model_code,user\n{rows}")
    lead.get_by_label("Project name").fill(name)
    lead.get_by_label("Model that made the labels").fill("wrong")
    press(lead, "Continue", "Create the project", "Draw the sample")
    sees(lead, "Who will code?")
    for heading in ("Plan the sample", "Confirm the codeframe", "Start from a spreadsheet"):
        press(lead, "Back")
        sees(lead, heading)
    lead.get_by_label("Model that made the labels").fill("right")
    lead.get_by_label("come from one source").select_option("user")
    press(lead, "Continue", "“garbage” is a real code", "Create the project")
    sees(lead, "Plan the sample")
    made = ok(server.admin.get(f"/api/projects/{name}"))
    assert (made["cluster"], [code["id"] for code in made["questions"][0]["codes"]]) == (
        "user",
        ["Price", "Service", "garbage"],
    )
    assert ok(server.admin.get(f"/api/projects/{name}/runs/run-1"))["model"] == "right"


def test_each_open_end_gets_a_question(server, lead, name):
    choose_file(
        lead, "id,Why,What,Why_code,What_code\n1,too dear for me,cut the fee,a,x\n2,,be more kind,,y\n"
    )
    lead.get_by_label("Text column").select_option("Why")
    lead.get_by_label("More open ends").select_option("What")
    lead.get_by_label("Project name").fill(name)
    lead.get_by_label("Model that made the labels").fill("model-1")
    press(lead, "Continue", "Create the project")
    sees(lead, "Plan the sample")
    questions = ok(server.admin.get(f"/api/projects/{name}"))["questions"]
    assert [(each["text"], len(each["codes"])) for each in questions] == [("Why", 1), ("What", 2)]


def test_two_responses_become_a_pair(server, lead, name):
    choose_file(lead, "id,text,first,second\n1,Say hello,Hello there,Go away\n")
    lead.get_by_text("Several texts in a row").click()
    for side in ("first", "second"):
        lead.get_by_label("Two responses to compare").select_option(side)
    lead.get_by_label("Project name").fill(name)
    press(lead, "Continue", "Create the project")
    sees(lead, "Plan the sample")
    [question] = ok(server.admin.get(f"/api/projects/{name}"))["questions"]
    assert question["pair"] == {"first": "first", "second": "second"}
