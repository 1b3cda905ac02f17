"""Getting data in and out over HTTP."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.speed import survey
from benchmarks.speed.coding_paths import cycle
from benchmarks.speed.timing import (
    Measurement,
    added_megabytes,
    meanwhile,
    median_seconds,
    megabytes,
    seconds,
)
from tests.support.databases import scratch_database
from tests.support.project import ok
from tests.support.server import BLINDPAIR, Server


def imports(server, sizes):
    for size in sizes[:2]:
        for kind, write in (("csv", survey.as_csv), ("xlsx", survey.as_xlsx)):
            content = write(survey.table(size, labelled=False))
            took = median_seconds(partial(_upload, server, f"survey.{kind}", content), 3)
            yield Measurement(f"Import {size:,} items, {kind}", took)
        items = [{"id": row.id, "text": row.text, "meta": {"wave": row.wave}} for row in survey.rows(size)]
        yield Measurement(
            f"Import {size:,} items, JSON", median_seconds(partial(_post_items, server, items), 3)
        )
        yield Measurement(
            f"Submit {size:,} labels, JSON",
            median_seconds(partial(_post_labels, server, items), 3),
            peer=f"labels {size}",
        )
        content = survey.as_csv(survey.table(size, labelled=True))
        took = median_seconds(
            lambda content=content: partial(survey.upload_labelled, survey.empty_project(server), content), 3
        )
        yield Measurement(f"Import {size:,} items with their labels, csv", took, peer=f"labels {size}")


def largest_import(server, sizes):
    """With a coder at work in another project."""
    size = sizes[-1]
    busy = survey.labelled_project(server, 10_000)
    busy.draw(run="run-1", size=10_000)
    coder = busy.coder()
    content = survey.as_csv(survey.table(size, labelled=False))
    with (
        meanwhile(lambda _: seconds(partial(cycle, coder)), pause=0.1) as waits,
        meanwhile(lambda _: megabytes(server), pause=0.05) as memory,
    ):
        took = seconds(_upload(server, "survey.csv", content))
    yield Measurement(f"Import {size:,} items, csv, with a coder at work", took)
    yield Measurement("… the server's peak memory", max(memory), "MB")
    yield Measurement("… the coder's cycle, 95th percentile", sorted(waits)[len(waits) * 95 // 100])
    yield Measurement("… the coder's longest cycle", max(waits))


def draws(server, sizes):
    for size in sizes:
        project, ids = survey.labelled_project(server, size), iter("abc")
        took = median_seconds(
            lambda project=project, ids=ids: partial(project.draw, next(ids), run="run-1"), 3
        )
        yield Measurement(f"Draw 400 from {size:,} items", took)
        totals = iter((600, 800, 1000))
        took = median_seconds(partial(_top_up, project, totals), 3)
        yield Measurement(f"Top up by 200 from {size:,} items", took)
        plan = survey.post_json(server.admin, f"{project.path}/plan", {"run": "run-1"})
        yield Measurement(f"Plan 400 from {size:,} items", median_seconds(lambda plan=plan: plan, 3))


def exports(server, sizes):
    for size in sizes[:2]:
        project = survey.coded_project(server, size)
        for name, path, kind in (
            ("coded items", "/exports/coded", "csv"),
            ("coded items", "/exports/coded", "jsonl"),
            ("coded items", "/exports/coded", "xlsx"),
            ("coded items", "/exports/coded", "sav"),
            ("coded items", "/exports/coded", "parquet"),
            ("items for analysis", "/exports/analysis", "csv"),
            ("items' ratings", "/samples/s/exports/ratings", "csv"),
        ):
            download = partial(survey.download, project, path, kind)
            with added_megabytes(server) as added:
                took = median_seconds(lambda download=download: download, 3)
            yield Measurement(
                f"Export {size:,} {name}, {kind}", took, peer=f"export {size}" if kind == "csv" else None
            )
            yield Measurement("… added memory", added(), "MB")


def copies(server, sizes):
    """`backup` and `copy-database`, which both start from a SQLite file."""
    for size in sizes[:2]:
        with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/source.db") as source:
            survey.coded_project(source, size)
            source.kill()

            def run(*arguments, env=source.env):
                subprocess.run([BLINDPAIR, *arguments], env=env, check=True, stdout=subprocess.DEVNULL)

            if server.database_url.startswith("sqlite"):
                took = seconds(partial(run, "backup", f"{folder}/backup.db"))
            else:
                with scratch_database(Path(folder), server.database_url) as target:
                    took = seconds(partial(run, "copy-database", target))
        yield Measurement(f"Back up {size:,} coded items; copy them to PostgreSQL", took)


def _top_up(project, totals):
    return survey.post_json(project.server.admin, f"{project.path}/samples/a/top-up", {"size": next(totals)})


def _upload(server, name, content):
    return partial(survey.upload, survey.empty_project(server), name, content)


def _post_items(server, items):
    return survey.post_json(server.admin, f"{survey.empty_project(server).path}/items", {"items": items})


def _post_labels(server, items):
    project = survey.empty_project(server)
    survey.post_json(server.admin, f"{project.path}/items", {"items": items})()
    ok(project.post("/runs", id="run-1", model="simulated"))
    labels = [{"item": row.id, "answers": {"reason": row.machine}} for row in survey.rows(len(items))]
    return survey.post_json(server.admin, f"{project.path}/runs/run-1/labels", {"labels": labels})
