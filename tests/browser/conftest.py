"""Real chromium pages that fail their test on a script error, a policy violation or a foreign request."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import CHROMIUM, quick_arguments

AXE = Path(__file__).resolve().parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# Describing every node that passes would take longer than the checks.
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
PATIENCE_MS = 30_000
REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
    console.error(`The policy's ${event.violatedDirective} blocked ${event.blockedURI}`));
"""


def missing(reason):
    """A developer may lack a tool. CI may not, or the pages would go unchecked there."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def chromium_arguments():
    if CHROMIUM is None:
        missing("chromium is not on PATH")
    with sync_playwright() as playwright:
        return quick_arguments(playwright)


# Playwright keeps an event loop running in this thread, so it must be gone before other tests need one.
@pytest.fixture(scope="module")
def browser(chromium_arguments):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=chromium_arguments)
        yield chromium
        chromium.close()


def watch(context, host, faults):
    def check_message(message):
        # The browser logs every refused or dropped request, and handling those is the page's job.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(f"console: {message.text}")

    def check_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.netloc != host:
            faults.append(f"request to another host: {request.url}")

    def check_response(response):
        if response.status >= 400 and urlsplit(response.url).path.startswith("/static/"):
            faults.append(f"missing file: {response.url}")

    context.add_init_script(REPORT_VIOLATIONS)
    context.on("weberror", lambda event: faults.append(f"script: {event.error.stack or event.error}"))
    context.on("console", check_message)
    context.on("request", check_request)
    context.on("response", check_response)


@pytest.fixture
def open_page(browser):
    """`open_page(url)` is a page in a browser profile of its own, and takes the options of `new_context`.

    `open_page(url, beside=page)` is another tab of that page's profile. `prepare(page)` runs before loading.
    Install every `page.route` there: on a loaded page, the next request can leave before the route holds.
    """
    contexts, faults = [], []

    def open_page(url, *, beside=None, prepare=None, **options):
        if beside is None:
            contexts.append(browser.new_context(**options))
            contexts[-1].set_default_timeout(PATIENCE_MS)
            watch(contexts[-1], urlsplit(url).netloc, faults)
        page = (beside.context if beside else contexts[-1]).new_page()
        if prepare:
            prepare(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` fails on any axe-core violation in the page as it stands, light or dark."""
    if not AXE.is_file():
        missing("axe-core is not installed: run `npm install`")
    source = AXE.read_text(encoding="utf-8")

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        violations = []
        # Only colours differ in the dark, so that pass checks nothing else.
        for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            page.emulate_media(color_scheme=scheme)
            results = page.evaluate("options => axe.run(options)", AXE_OPTIONS | options)
            violations += [
                f"{scheme}: {rule['id']}: {node['html'][:200]}: {node['failureSummary']}"
                for rule in results["violations"]
                for node in rule["nodes"]
            ]
        assert violations == [], "\n".join(violations)

    return check
