"""No answer is lost, and no older one overwrites a newer one."""

from playwright.sync_api import expect

from tests.support.coder_page import all_saved, answer, heading, invite_to, press, shown, start, stored
from tests.support.project import ok
from tests.support.server import Server

ITEMS = [f"item-{number}" for number in range(4)]
SAVING = "**/api/coding/assignments/*"


def go_offline(page):
    page.context.set_offline(True)
    # The browser's network process hears of it a moment later.
    page.evaluate("async () => { while (await fetch('/api/health').catch(() => null)); }")


def lose_saves(page):
    """Add a route before the page loads: a request sent just after one is added can escape it."""
    page.route(SAVING, lambda route: route.abort())


def come_back_to(page):
    """Headless tabs are all visible, so the browser never says this by itself."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_answers_given_offline_are_shown_and_then_saved(server, open_page, axe):
    project, coder = invite_to(server, ITEMS)
    page = start(open_page(coder.link))
    first = answer(page, "1")
    shown(page)
    go_offline(page)
    second = answer(page, "2")
    expect(page.get_by_text("1 answer not saved yet")).to_be_visible()
    press(page, "ArrowLeft", "ArrowLeft")
    assert answer(page, "3") == first
    expect(page.get_by_text("2 answers not saved yet")).to_be_visible()
    axe(page)
    assert stored(project) == {first: "price"}

    page.context.set_offline(False)
    assert shown(page) not in (first, second)
    assert stored(project) == {first: "other", second: "service"}


def test_an_unsaved_answer_outlasts_a_reload_and_a_closed_tab(server, open_page):
    project, coder = invite_to(server, ITEMS)
    page = start(open_page(coder.link, prepare=lose_saves))
    text = answer(page, "2")
    page.on("dialog", lambda leaving: leaving.accept())
    page.reload()
    expect(page.get_by_text("1 answer not saved yet")).to_be_visible()
    blank = page.context.new_page()
    page.close()

    assert shown(start(open_page(coder.link, beside=blank))) != text
    assert stored(project) == {text: "service"}


def test_a_slow_answer_from_one_tab_does_not_undo_a_newer_one_from_another(server, open_page):
    project, coder = invite_to(server, ITEMS)
    delayed = []

    def delay_saves(page):
        page.route(SAVING, lambda route: delayed.append(route))

    slow = start(open_page(coder.link, prepare=delay_saves))
    quick = start(open_page(coder.link, beside=slow))
    assert shown(slow) == shown(quick)
    with slow.expect_request(SAVING):
        press(slow, "1")
    text = answer(quick, "2")
    all_saved(slow)
    with slow.expect_response(SAVING) as late:
        delayed[0].continue_()

    assert late.value.request.post_data_json["answers"] == {"reason": "price"}
    assert stored(project) == {text: "service"}
    expect(slow.get_by_role("alert")).to_have_count(0)


def test_a_waiting_answer_gives_way_to_a_newer_one_from_another_device(server, open_page):
    project, coder = invite_to(server, ITEMS)
    page = start(open_page(coder.link))
    shown(page)
    go_offline(page)
    text = answer(page, "1")
    ok(coder.answer(coder.next(), "other"))
    page.context.set_offline(False)

    expect(page.get_by_role("alert")).to_contain_text("another device")
    assert stored(project) == {text: "other"}


def test_a_second_tab_says_when_its_item_was_answered_in_the_first(server, open_page):
    _, coder = invite_to(server, ITEMS)
    first = start(open_page(coder.link))
    second = start(open_page(coder.link, beside=first))
    assert shown(second) == answer(first, "1")
    come_back_to(second)
    heading(second, "That item no longer needs your answer")
    press(second, "Enter")
    assert shown(second) == shown(first)


def test_a_refused_answer_is_shown_with_the_reason_until_dismissed(server, open_page, axe):
    project, coder = invite_to(server, ITEMS)
    page = start(open_page(coder.link))
    text = shown(page)
    ok(project.post("/samples/s/close"))
    press(page, "1")
    heading(page, "Nothing to code just now")
    axe(page)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text(text)
    expect(page.get_by_role("alert")).to_contain_text("The sample has been closed")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_answer_given_under_a_replaced_link_is_sent_with_the_new_one(server, open_page):
    project, coder = invite_to(server, ITEMS)
    page = start(open_page(coder.link))
    text = shown(page)
    replacement = ok(project.post("/members/coder-1/token"))
    press(page, "2")
    heading(page, "This link no longer works")
    page.goto(replacement["link"])

    assert shown(start(page)) != text
    assert stored(project) == {text: "service"}


def test_two_coders_in_one_browser_keep_their_own_identity_and_outbox(server, open_page):
    project, coder = invite_to(server, ITEMS)
    first = start(open_page(coder.link, prepare=lose_saves))
    answer(first, "1")
    second = start(open_page(project.coder("coder-2").link, beside=first))
    text = answer(second, "2")
    first.on("dialog", lambda leaving: leaving.accept())
    first.reload()

    expect(first.get_by_text("You are coding as coder-1")).to_be_visible()
    expect(second.get_by_text("not saved")).to_have_count(0)
    assert first.url == f"{server.url}/code"
    assert [(row["coder"], row["item"]) for row in project.stored_answers()] == [("coder-2", text)]


def test_an_answer_outlasts_a_crash_of_the_server(database_url, open_page):
    with Server(database_url) as server:
        project, coder = invite_to(server, ITEMS)
        page = start(open_page(coder.link))
        shown(page)
        server.kill()
        text = answer(page, "3")
        heading(page, "No connection")
        server.start()

        assert shown(page) != text
        assert stored(project) == {text: "other"}


def test_a_coder_at_work_renews_the_hold_and_an_absent_one_does_not(server, open_page):
    _, coder = invite_to(server, ITEMS)
    page = start(open_page(coder.link, prepare=lambda page: page.clock.install()))
    shown(page)
    requests = []
    page.on("request", lambda request: request.url.endswith("/next") and requests.append(request))
    page.mouse.move(10, 10)
    with page.expect_response("**/next"):
        page.clock.fast_forward("04:00")
    page.clock.fast_forward("04:00")
    answer(page, "1")
    # The next item came with the answer's receipt.
    assert len(requests) == 1
