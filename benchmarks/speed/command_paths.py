"""The command line, the file readers, and the server's own start."""

import io
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import polars

import blindpair
from benchmarks.speed import survey
from benchmarks.speed.scaling import grown
from benchmarks.speed.timing import Measurement, median_seconds, megabytes
from blindpair.files.reading import read_table
from tests.support.server import ADMIN_TOKEN, BLINDPAIR


def restarts(server, _sizes):
    survey.labelled_project(server, 10_000)

    def stopped():
        server.kill()
        return server.start

    yield Measurement("Restart, with 10,000 items stored", median_seconds(stopped), peer="restart")
    # Its answer shows that the leads' processes have loaded too.
    server.admin.get("/api/me").raise_for_status()
    time.sleep(1)
    yield Measurement("Idle memory", megabytes(server), "MB", peer="idle memory")
    shared = sum(process.memory_full_info().pss for process in server.processes) / 2**20
    yield Measurement("… counting shared pages once", shared, "MB")
    # The server does the same when no lead has come for ten minutes.
    (template,) = (each for each in server.processes[1:] if each.children())
    for process in [*template.children(), template]:
        process.kill()
    time.sleep(1)
    yield Measurement("… once the leads' processes have ended", megabytes(server), "MB", peer="idle memory")


def commands(server, sizes):
    yield Measurement("`blindpair --help`", median_seconds(partial(_command, server, "--help")))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "ratings.csv"
        for size in (400, sizes[1]):
            file.write_bytes(survey.as_csv([["first", "second", "third"], *survey.ratings(size)]))
            took = median_seconds(partial(_command, server, "agree", file), 3)
            yield Measurement(f"`blindpair agree`, {size:,} items × 3 raters", took)
        yield from grown(server, partial(_commands, Path(folder)))


def _command(server, *arguments):
    env = server.env | {"BLINDPAIR_URL": server.url, "BLINDPAIR_TOKEN": ADMIN_TOKEN}
    return partial(subprocess.run, [BLINDPAIR, *arguments], env=env, check=True, capture_output=True)


def _commands(folder, server, study):
    project, wave = study.project(server).id, study.waves[0]
    items, labels, answers, out = (folder / f"{name}.csv" for name in ("items", "labels", "answers", "out"))
    items.write_bytes(study.items_file)
    labels.write_bytes(study.labels_file())
    answers.write_bytes(study.answers_file(wave))
    run, question = ("--run", study.runs[0]), ("--question", study.questions[0])
    for verb, *arguments in (
        ("agree", answers),
        ("status", project, wave),
        ("compare", project, wave),
        ("shares", project, "--by", "wave", *question),
        ("regress", project, "--predictor", "wave", "--code", study.codes[0], *question),
        ("report", project, wave),
        ("plan", project, *run, *question),
        ("draw", project, "new", "--size", "100", *run, *question),
        ("top-up", project, "new", "--size", "200"),
        ("invite", project, *(f"new-{coder}" for coder in study.coders)),
        ("close", project, "new"),
        ("export codeframe", project, out),
        ("create from-codeframe", f"{project}-2", out),
        ("import items", f"{project}-2", items),
        ("import labels", f"{project}-2", "new", labels, "--model", "simulated"),
        ("import answers", f"{project}-2", "new", answers),
        ("import columns", f"{project}-2", items, "--column", "wave"),
        ("export ratings", project, wave, out),
        ("export coded", project, out),
        ("export analysis", project, out),
    ):
        yield f"`blindpair {verb}`", _command(server, *verb.split(), *arguments)


def readers(server, _sizes):
    with tempfile.TemporaryDirectory() as folder:
        yield from grown(server, partial(_readers, Path(folder)))


def _readers(folder, _server, study):
    """Through the library, with no server."""
    frame = polars.read_csv(study.items_file, infer_schema=False)
    files = {name: io.BytesIO() for name in ("xlsx", "json", "jsonl", "parquet")}
    for name, file in files.items():
        getattr(frame, {"xlsx": "write_excel", "jsonl": "write_ndjson"}.get(name, f"write_{name}"))(file)
    contents = {name: file.getvalue() for name, file in files.items()}
    contents |= {"csv": study.items_file, "windows-1252.csv": study.items_file.decode().encode("cp1252")}
    for name, content in contents.items():
        yield f"Read items: {name}", partial(_read, content, f"items.{name}")
    (folder / "answers.csv").write_bytes(study.answers_file(study.waves[0]))
    yield "`blindpair.agree`, a file of answers", partial(blindpair.agree, folder / "answers.csv")


def _read(content, name):
    return list(read_table(content, name).rows())
