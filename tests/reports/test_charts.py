"""The charts, read back as XML."""

import pytest

from tests.reports.studies import CHARTS, Document, chart, coded_study, mostly, truth
from tests.support.project import Project, ok, question


def of_class(svg, name):
    return [element for element in svg.iter() if name in element.get("class", "").split()]


def words(svg):
    return " ".join(svg.itertext())


@pytest.fixture(scope="module")
def study(server):
    project, labels = Project(server), truth(90)
    project.draw_from({**mostly(labels, 4), "item-1": None}, size=36, double_coded=12)
    project.coder("one").code(labels)
    project.coder("two").code(mostly(labels, 3))
    return project


@pytest.mark.parametrize("width", [280, 1000])
@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_has_an_alternative_no_styles_and_stays_within_its_width(study, name, width):
    svg = chart(study, name, width=width)
    assert (svg.get("class"), svg.get("width")) == ("chart", str(width))
    assert len(svg.get("aria-label")) > 40
    for element in svg.iter():
        assert "style" not in element.attrib
        assert not element.tag.endswith(("style", "script"))
        assert all(0 <= float(element.get(x, 0)) <= width for x in ("x", "x1", "x2", "cx"))


def test_the_headline_puts_the_figures_where_the_axis_says(study):
    svg, kappa = chart(study, "headline"), study.agreement()["machine_human"]["cohen_kappa"]
    ticks = {each.text: float(each.get("x")) for each in of_class(svg, "chart-note")}

    def value(element, x):
        return 1 - (ticks["1"] - float(element.get(x))) / (ticks["1"] - ticks["0.6"]) * 0.4

    (dot,), (interval,) = of_class(svg, "chart-dot"), of_class(svg, "chart-of-dot")
    drawn = [value(interval, "x1"), value(dot, "cx"), value(interval, "x2")]
    assert drawn == pytest.approx([kappa["low"], kappa["value"], kappa["high"]], abs=1e-3)
    assert value(of_class(svg, "chart-threshold")[-1], "x1") == pytest.approx(0.7, abs=1e-3)


def test_the_history_has_each_point_and_the_planned_look(study):
    svg = chart(study, "history")
    trace = of_class(svg, "chart-trace")[-1]
    assert len(trace.get("points").split()) == len(ok(study.get("/samples/s/history"))["points"])
    assert "Planned looks: 36 items" in svg.get("aria-label")


def test_each_cell_names_the_items_that_review_opens(study):
    cells = of_class(chart(study, "confusion"), "chart-cell")
    counts = study.agreement()["confusion"]["counts"][:-1]
    assert [int(cell.get("data-count")) for cell in cells] == [count for row in counts for count in row]
    (invalid,) = (cell for cell in cells if cell.get("data-invalid") and cell.get("data-count") != "0")
    assert invalid.get("aria-label").startswith("Human service, machine Invalid")
    wanted = {
        "view": "cell",
        "human": invalid.get("data-human"),
        "machine": invalid.get("data-machine") or None,
    }
    opened = ok(study.post("/samples/s/review/items", **wanted))
    assert [each["item"] for each in opened["items"]] == ["item-1"]


def test_without_answers_a_chart_says_why_and_changes_with_the_first(project):
    project.draw_from(truth(12))
    for name in CHARTS:
        svg = chart(project, name)
        assert "chart-empty" in svg.get("class")
        assert "human answer" in svg.get("aria-label")
    etag = project.get("/samples/s/charts/shares").headers["etag"]

    def poll():
        return project.request("GET", "/samples/s/charts/shares", headers={"If-None-Match": etag})

    assert poll().status_code == 304
    project.coder().code(truth(12), 1)
    assert (poll().status_code, poll().headers["content-type"]) == (200, "image/svg+xml")
    assert all(chart(project, name).get("aria-label") for name in CHARTS)


def test_awkward_labels_stay_text_and_are_cut_to_fit(server):
    labels = ['"><script>&', "long " * 2000, "الخدمة\u202e\x00\x0b\uffff"]
    codes = [{"id": f'<"{place}">', "label": text} for place, text in enumerate(labels)]
    project = Project(server, question(codes=codes))
    coded_study(project, labels=truth(12, [code["id"] for code in codes]))
    for name in ("codes", "confusion", "shares"):
        svg = chart(project, name)
        shown = [each.text for each in of_class(svg, "chart-text")]
        assert '\u2068"><script>&\u2069' in shown
        assert max(map(len, shown)) < 50
        assert "\u202e" not in words(svg)
    assert of_class(chart(project, "confusion"), "chart-cell")[0].get("data-human") == '<"0">'


def test_500_codes_show_those_that_matter_and_say_so(server):
    codes = [f"c{number}" for number in range(500)]
    project, labels = Project(server, question(codes=codes)), truth(40, codes[-40:])
    coded_study(project, labels=labels, size=40, double_coded=0, priority=["c499"])
    for name in ("codes", "confusion", "shares"):
        svg = chart(project, name)
        assert "of the 40 codes in use: those named at the draw" in words(svg)
        assert "c499" in words(svg)
        assert int(svg.get("height")) < 900
    cells = of_class(chart(project, "confusion"), "chart-cell")
    assert sum(int(cell.get("data-count")) for cell in cells) == 40
    assert len(Document(project, "html").table("Human answer", "Machine label")) == 6
