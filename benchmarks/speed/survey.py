"""A simulated survey of any size, as rows, as files and as a project on a server."""

import csv
import io
import random
from functools import cache
from typing import NamedTuple

import xlsxwriter
from pydantic_core import to_json
from sqlalchemy import select, update

from app.db.address import open_database
from app.db.bulk import insert_rows
from app.db.types import now, time_text
from app.models import Answer, Assignment, Member, State
from app.models import Project as StoredProject
from tests.support.project import Project, ok, question

CODES = [f"code-{n}" for n in range(12)]
SHARES = [60, 9, 7, 6, 5, 4, 3, 2, 1.5, 1, 1, 0.5]
UNANSWERED = 40
WORDS = ["delivery", "late", "prices", "went", "up,", "app", "café", "crashes", "helpful", "staff", "refund"]


class Row(NamedTuple):
    id: str
    text: str
    wave: str
    truth: str
    machine: str


def noisy(truth, rng):
    return truth if rng.random() < 0.88 else rng.choice(CODES)


@cache
def rows(size):
    rng = random.Random(size)
    return [
        Row(
            f"R_{rng.getrandbits(60):015x}",
            " ".join(rng.choices(WORDS, k=14)),
            str(n % 3),
            truth,
            noisy(truth, rng),
        )
        for n, truth in enumerate(rng.choices(CODES, SHARES, k=size))
    ]


def table(size, labelled):
    yield ["id", "text", "wave", "machine"][: 3 + labelled]
    for row in rows(size):
        yield [row.id, row.text, row.wave, row.machine][: 3 + labelled]


def as_csv(lines):
    stream = io.StringIO()
    csv.writer(stream).writerows(lines)
    return stream.getvalue().encode()


def as_xlsx(lines):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        sheet = workbook.add_worksheet()
        for number, line in enumerate(lines):
            sheet.write_row(number, 0, line)
    return stream.getvalue()


def ratings(size, raters=3):
    rng = random.Random(0)
    return [[noisy(row.truth, rng) for _ in range(raters)] for row in rows(size)]


def post_json(client, path, body):
    """A call that sends a body serialised beforehand, so that the client's own work is not timed."""
    content = to_json(body)
    return lambda: client.post(
        path, content=content, headers={"Content-Type": "application/json"}
    ).raise_for_status()


def upload(project, name, content, **fields):
    return ok(project.request("POST", "/items/upload", files={"file": (name, content)}, data=fields))


def download(project, path, kind=None):
    with project.server.admin.stream(
        "GET", project.path + path, params={"format": kind} if kind else {}
    ) as reply:
        reply.raise_for_status()
        return sum(map(len, reply.iter_raw()))


def empty_project(server, kind="single"):
    return Project(server, question(codes=CODES, kind=kind))


def upload_labelled(project, content):
    return upload(project, "survey.csv", content, label_columns="machine", run="run-1", model="simulated")


def labelled_project(server, size, kind="single"):
    project = empty_project(server, kind)
    upload_labelled(project, as_csv(table(size, labelled=True)))
    return project


def choice(truth, kind, rng):
    """A coder's answer. In a multiple question, one in three has a second code."""
    code = noisy(truth, rng)
    if kind != "multiple":
        return code
    return sorted({code, rng.choice(CODES) if rng.random() < 1 / 3 else code}, key=CODES.index)


def coded_project(server, size, kind="single"):
    """A census, 30% double-coded, in which all but the last few assignments are answered.

    The answers are written straight to the database, as the peer's are to its files.
    """
    project = labelled_project(server, size, kind)
    project.draw(run="run-1", size=size, double_coded=size * 3 // 10)
    for coder in ("first", "second"):
        project.invite(coder, "coder")
    db, rng, survey = open_database(server.database_url), random.Random(1), rows(size)
    with db.write() as tx:
        project_pk = tx.scalar(select(StoredProject.pk).filter_by(id=project.id))
        coders = tx.scalars(select(Member.pk).filter_by(project_pk=project_pk)).all()
        places = tx.execute(
            select(Assignment.__table__).filter_by(project_pk=project_pk).order_by("pk")
        ).all()[:-UNANSWERED]
        given = (
            to_json({"reason": choice(survey[place.item].truth, kind, rng)}).decode() for place in places
        )
        alike = (False, False, time_text(now()))
        answers = [
            (place.sample_pk, place.position, coders[place.pk % 2], place.id, said, *alike)
            for place, said in zip(places, given, strict=True)
        ]
        columns = ("sample_pk", "position", "coder_pk", "assignment", "given", "skipped", "flagged", "at")
        insert_rows(tx, Answer, columns, answers)
        filled = [
            {"pk": place.pk, "state": State.ANSWERED, "coder_pk": coders[place.pk % 2]} for place in places
        ]
        tx.execute(update(Assignment), filled)
    db.engine.dispose()
    return project
