"""Finding one's way: the places, the home page, unsaved edits, errors and long work."""

import pytest
from playwright.sync_api import expect

from tests.support.console import (
    conflating,
    dropping_once,
    follow,
    open_console,
    press,
    return_to_tab,
    sees,
    truth,
    until,
    visit,
)
from tests.support.holding import draws_held

PHONE = {"width": 360, "height": 740}
TRUE = truth(60)


def places(lead):
    return lead.get_by_role("navigation", name="Project").get_by_role("link")


def test_the_places_and_the_next_step_follow_the_work(project, open_page):
    lead = open_console(open_page, project, "")
    next_step = lead.locator(".next-steps .primary")
    expect(next_step).to_have_text("Import items")
    expect(places(lead)).to_have_text(["Home", "Set up", "Collect answers"])

    project.add_items(TRUE)
    lead.reload()
    expect(next_step).to_have_text("Plan a pilot")

    project.add_run(conflating(TRUE))
    project.draw(run="run-1", size=20, double_coded=0)
    lead.reload()
    expect(next_step).to_have_text("Get links for coders")
    expect(places(lead).nth(3)).to_have_text("Check agreement")
    follow(lead, "Overview")
    tabs = lead.get_by_role("navigation", name="Check agreement").get_by_role("link")
    expect(tabs).to_have_text(["Overview", "Diagnosis", "Review", "All figures"])

    project.add_run(TRUE, id="run-2")
    project.draw("second", run="run-2", size=20, double_coded=0)
    follow(lead, "Home")
    expect(places(lead)).to_have_count(7)
    follow(lead, "Compare runs")


def test_an_empty_project_says_on_every_page_what_comes_next(project, open_page):
    lead = open_console(open_page, project, "home", viewport=PHONE)
    press(lead, "Menu")
    follow(lead, "Set up")
    expect(lead.get_by_role("heading", level=1, name="Items")).to_be_focused()
    next_steps = {
        "annex": "No items yet",
        "runs": "No run yet",
        "samples": "No sample yet",
        "members": "Invite a coder",
        "trend": "No wave to compare yet",
        "audit": "Nothing is logged yet",
        "overview?sample=gone": "The project has no sample",
        "nowhere": "No such page",
    }
    for name, words in next_steps.items():
        visit(lead, project, name)
        sees(lead, words)
    lead.goto(f"{project.server.url}/#/projects/%zz")
    sees(lead, "This project cannot be opened")


def test_a_page_is_fetched_only_when_opened_and_again_after_a_failure(project, open_page):
    lead = open_console(open_page, project, "home", prepare=dropping_once("**/members-page.js"))
    sees(lead, "What to do next")
    fetched = lead.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    pages = {name.rpartition("/")[2] for name in fetched if name.endswith("-page.js")}
    assert pages == {"sample-page.js", "home-page.js"}
    visit(lead, project, "members")
    sees(lead, "No connection")
    press(lead, "Try again")
    sees(lead, "Invite a coder")


@pytest.mark.parametrize("by", ["back", "link"])
def test_unsaved_edits_are_dropped_only_with_consent(project, open_page, by):
    lead = open_console(open_page, project, "items")
    follow(lead, "Settings")
    name = lead.get_by_label("Name", exact=True)
    name.fill("A better name")
    here, asked = lead.url, []

    def leave(answer):
        lead.once("dialog", lambda dialog: (answer(dialog), asked.append(dialog.message)))
        count = len(asked)
        lead.evaluate("history.back()") if by == "back" else follow(lead, "Items")
        until(lead, lambda: len(asked) > count)

    leave(lambda dialog: dialog.dismiss())
    expect(lead).to_have_url(here)
    expect(name).to_have_value("A better name")
    leave(lambda dialog: dialog.accept())
    expect(lead.get_by_role("heading", level=1)).to_have_text("Items")
    assert asked == ["Leave without saving your changes?"] * 2


def test_a_refused_field_is_called_by_its_label(project, open_page):
    project.draw_from(TRUE, size=20, double_coded=0)
    lead = open_console(open_page, project)
    press(lead, "Top up")
    lead.get_by_label("New total of double-coded items").fill("1" + "0" * 13)
    press(lead, "Draw more items")
    expect(lead.get_by_role("alert").locator("p")).to_have_text(
        "“New total of double-coded items” must be at most 1,000,000,000,000."
    )


def test_long_work_shows_how_far_it_has_got(project, open_page):
    project.add_items(TRUE)
    project.add_run(TRUE)
    lead = open_console(open_page, project, "plan")
    sees(lead, "Answers needed")
    with draws_held(project.server):
        press(lead, "Draw the sample")
        sees(lead, "Reading the labels…")
    expect(lead.locator(".working")).to_have_count(0)


def test_figures_that_are_slower_than_the_answers_are_still_shown(project, open_page):
    project.draw_from(TRUE, size=20, double_coded=0)
    coder, held = project.coder(), []
    lead = open_console(
        open_page,
        project,
        "diagnosis",
        prepare=lambda page: page.route("**/diagnosis?*", lambda route: held.append(route)),
    )
    until(lead, lambda: held)
    coder.code(TRUE)
    return_to_tab(lead)
    sees(lead, "All answers are in")
    held[0].continue_()
    sees(lead, "Is one coder out of step?")
    until(lead, lambda: len(held) == 2)
