"""The HTML annex in a real browser."""

import pytest

from tests.reports.studies import CHARTS, coded_study, truth
from tests.support.project import Project, question
from tests.support.server import ADMIN_TOKEN

OVERFLOWING = """selector => [...document.querySelectorAll(selector)]
    .filter((each) => each.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
    .map((each) => each.textContent.slice(0, 60))"""


@pytest.fixture(scope="module")
def address(server):
    labels = ["W" * 300, "الخدمة في App بطيئة!", "太贵了" * 20, *(f"Plain code {n}" for n in range(9))]
    codes = [{"id": f"c{place}", "label": text, "definition": text} for place, text in enumerate(labels)]
    project = Project(server, question(codes=codes))
    coded_study(project, labels=truth(24, [code["id"] for code in codes]), size=24)
    return f"{server.url}{project.path}/samples/s/report?format=html"


@pytest.fixture
def page(open_page, address):
    return open_page(address, extra_http_headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})


def test_it_is_styled_under_its_own_policy_and_accessible(page, axe):
    assert page.locator("svg.chart:visible").count() == len(CHARTS)
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0
    axe(page)


def test_it_fits_a_phone_and_the_printed_column(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(OVERFLOWING, "svg text") == []
    page.set_viewport_size({"width": 642, "height": 900})
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate(OVERFLOWING, "table, svg text") == []
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
