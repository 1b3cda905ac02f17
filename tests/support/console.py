"""Driving the lead's console in a browser."""

from playwright.sync_api import expect

from tests.support.server import ADMIN_TOKEN

CODES = ("price", "service", "other")


def admin_link(server):
    return f"{server.url}/#token={ADMIN_TOKEN}"


def open_console(open_page, project, name="overview", **options):
    page = open_page(admin_link(project.server), **options)
    page.get_by_role("button", name="Sign out").wait_for()
    visit(page, project, name)
    return page


def visit(page, project, name):
    page.evaluate("hash => { location.hash = hash }", f"#/projects/{project.id}/{name}")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def press(scope, *names):
    for name in names:
        button(scope, name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def sees(scope, words):
    expect(scope.get_by_text(words).first).to_be_visible()


def file_of(content, name="sheet.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": content.encode()}


def choose_file(scope, content, name="sheet.csv"):
    scope.locator("input[type=file]").set_input_files(file_of(content, name))


def downloaded(page, name):
    """The file name and text that pressing this button saves."""
    with page.expect_download() as download:
        press(page, name)
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8-sig")


def truth(size):
    return {f"item-{number}": CODES[number % 3] for number in range(size)}


def conflating(codes):
    """A machine that takes most of `service` for `price`."""
    return {
        item: "price" if code == "service" and number % 4 else code
        for number, (item, code) in enumerate(codes.items())
    }


def audited(project, action):
    entries = project.get("/audit", limit=1000).json()["entries"]
    return [entry["detail"] for entry in entries if entry["action"] == action]
