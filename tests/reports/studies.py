"""Small simulated studies, and ways to read their annex."""

from contextlib import contextmanager
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

from markdown_it import MarkdownIt

from app.db.address import open_database
from tests.support.project import ok

CODES = ("price", "service", "other")
CHARTS = ("headline", "history", "codes", "confusion", "shares")
FORMATS = ("markdown", "json", "html")


def truth(size, codes=CODES):
    return {f"item-{number}": codes[number % len(codes)] for number in range(size)}


def mostly(labels, every=7):
    """The same labels, but every so many are those of the item before."""
    codes = list(labels.values())
    return {item: codes[place - (place % every == 0)] for place, item in enumerate(labels)}


def coded_study(project, population=30, *, labels=None, **design):
    """A run with a few mistakes, and a finished sample `s` of it. Returns its two coders."""
    labels = labels or truth(population)
    project.draw_from(mostly(labels), **{"size": 12, "double_coded": 6, **design})
    coders = [project.coder("first-real-name"), project.coder("second-real-name")]
    for coder in coders:
        coder.code(labels)
    return coders


_database = cache(open_database)


@contextmanager
def connect(project):
    """A transaction on the server's database, for what the API does not show."""
    db = _database(project.server.database_url)
    with db.write() as tx:
        yield tx.connection()
    db.engine.dispose()


def checklist(project, sample="s", **params):
    return ok(project.get(f"/samples/{sample}/checklist", **params))


def caveats(project, sample="s", **params):
    """By id. Each must be in the methods paragraph itself."""
    found = checklist(project, sample, **params)
    assert all(caveat["text"] in found["methods"] for caveat in found["caveats"])
    return {caveat["id"]: caveat["text"] for caveat in found["caveats"]}


def unmet(project, sample="s", **params):
    return {check["id"] for check in checklist(project, sample, **params)["checks"] if not check["met"]}


def annex(project, format, sample="s", **params):
    response = project.get(f"/samples/{sample}/report", format=format, **params)
    assert response.status_code == 200, response.text
    return response.json() if format == "json" else response.text


def chart(project, name, **params):
    response = project.get(f"/samples/s/charts/{name}", **params)
    assert response.status_code == 200, response.text
    return ElementTree.fromstring(response.text)


class Document(HTMLParser):
    """An annex as a reader gets it: its elements, its text and its tables' cells."""

    def __init__(self, project, format, sample="s", **params):
        super().__init__()
        self.tags, self.attributes, self.tables, self.text = set(), set(), [], ""
        self._in_cell = False
        source = annex(project, format, sample, **params)
        self.feed(
            MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
            if format == "markdown"
            else source
        )

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.tables[-1][-1][-1] += data

    def table(self, *header):
        """The rows of the first table whose header starts so, by their first cell."""
        found = next(table for table in self.tables if table[0][: len(header)] == list(header))
        return {row[0]: row[1:] for row in found[1:]}
