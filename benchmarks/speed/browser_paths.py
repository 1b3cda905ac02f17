"""The pages, in the chromium on PATH."""

import statistics
from contextlib import contextmanager
from functools import partial
from tempfile import NamedTemporaryFile

from playwright.sync_api import sync_playwright

from benchmarks.speed import survey
from benchmarks.speed.coding_paths import cycle
from benchmarks.speed.scaling import grown
from benchmarks.speed.timing import Measurement, median_seconds
from tests.support.chromium import CHROMIUM, quick_arguments
from tests.support.coder_page import invite_to, shown, start
from tests.support.console import press, visit
from tests.support.project import question

PRESSES = 100
# `took` resolves in the frame that first draws the next item.
WATCH = """() => {
    const text = document.querySelector(".item-text");
    let pressed, finish;
    addEventListener("keydown", (event) => {
        pressed = event.timeStamp;
        window.took = new Promise((resolve) => (finish = resolve));
    }, true);
    new MutationObserver(() => requestAnimationFrame(() => finish((performance.now() - pressed) / 1000)))
        .observe(text, { childList: true, characterData: true, subtree: true });
}"""

# `settled()` resolves once no request has been under way, and no spinner in sight, for three frames.
SETTLING = """
let pending = 0;
const counted = (call) => function (...values) {
    pending += 1;
    return call.apply(this, values).finally(() => (pending -= 1));
};
window.fetch = counted(fetch);
for (const read of ["json", "text"]) Response.prototype[read] = counted(Response.prototype[read]);
window.settled = async () => {
    for (let quiet = 0; quiet < 3; ) {
        await new Promise(requestAnimationFrame);
        quiet = pending || document.querySelector(".loading, #app:empty") ? 0 : quiet + 1;
    }
    if (document.querySelector("[role=alert]")) throw new Error(document.body.innerText);
};
"""
SCREENS = (
    *("items", "codeframe", "runs", "settings", "samples", "plan", "members", "briefing", "overview"),
    *("diagnosis", "review", "comparison", "figures", "trend", "findings", "annex", "exports", "audit"),
)


@contextmanager
def _chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quick_arguments(playwright))


def pages(server, sizes):
    with _chromium() as browser:
        for codes in (5, 500):
            times = _key_to_item(server, browser, codes)
            yield Measurement(f"Browser: key press to the next item, {codes} codes", statistics.median(times))
            yield Measurement("… 95th percentile", statistics.quantiles(times, n=20)[-1])
        for size in (400, sizes[0]):
            project = survey.coded_project(server, size)
            link = project.invite("lead", "lead")["link"]
            took = median_seconds(partial(_console_visit, browser, link, project.coder()), 3)
            yield Measurement(f"Browser: first visit to a project's home, {size:,} items", took)


def screens(server, _sizes):
    with _chromium() as browser:
        yield from grown(server, partial(_screens, browser))


def _screens(browser, server, study):
    project = study.project(server)

    def step(act, *values):
        return lambda: (act(*values), page.evaluate("settled()"))

    def drop(content):
        # Given bytes, Playwright would take seconds to pass them to the page.
        with NamedTemporaryFile(suffix=".csv") as file:
            file.write(content)
            file.flush()
            page.set_input_files("[type=file]", file.name)
            page.wait_for_selector("dialog .notice")

    with browser.new_page() as page:
        page.add_init_script(SETTLING)
        yield "Console: first visit to home", step(page.goto, project.invite("lead", "lead")["link"])
        for name in SCREENS:
            yield f"Console: {name}", step(visit, page, project, name)
        step(visit, page, project, "items")()
        press(page, "Import items")
        yield "Console: check a file of items", step(drop, study.items_file)
        step(visit, page, project, "codeframe")()
        yield "Console: a key press in the codeframe", step(page.press, ".code-row input", "x")

    project.draw("open", run=study.runs[0], question=study.questions[0], size=100)
    with browser.new_page() as page:
        page.add_init_script(SETTLING)
        yield "Coder's page: first visit", step(page.goto, project.coder("visitor").link)
        yield "Coder's page: first item", step(page.keyboard.press, "Enter")
        for _ in study.questions:
            # The next question's first key would be taken for a slip, were it the one that ended the last.
            page.keyboard.press("ArrowDown")
            yield "Coder's page: an item's last answer", step(page.keyboard.press, "Enter")


def _key_to_item(server, browser, codes):
    texts = [f"Item {number}" for number in range(PRESSES + 1)]
    _, coder = invite_to(server, texts, question(codes=[f"code {number}" for number in range(codes)]))
    with browser.new_page() as page:
        page.goto(coder.link)
        shown(start(page))
        page.evaluate(WATCH)
        times = []
        for _ in range(PRESSES):
            # The page takes no input for a moment after it shows an item.
            page.wait_for_timeout(250)
            page.keyboard.press("1")
            if codes > 9:
                page.keyboard.press("Enter")
            times.append(page.evaluate("took"))
        return times


def _console_visit(browser, link, coder):
    """With nothing in the browser's cache, and after a new answer."""
    cycle(coder)
    page = browser.new_page()
    page.add_init_script(SETTLING)

    def visit():
        with page:
            page.goto(link)
            # Playwright's own waits look only twice a second.
            page.evaluate("settled()")
            assert page.query_selector("svg.chart")

    return visit
