"""The command line, and the server's own start."""

import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.speed import survey
from benchmarks.speed.timing import Measurement, median_seconds, megabytes
from tests.support.server import ADMIN_TOKEN, BLINDPAIR


def restarts(server, _sizes):
    survey.labelled_project(server, 10_000)

    def stopped():
        server.kill()
        return server.start

    yield Measurement("Restart, with 10,000 items stored", median_seconds(stopped), peer="restart")
    time.sleep(1)
    yield Measurement("Idle memory", megabytes(server), "MB", peer="idle memory")
    # The server does the same when no lead has come for ten to twenty minutes.
    server.processes[-1].kill()
    time.sleep(1)
    yield Measurement(
        "… once the leads' process has been let go", megabytes(server), "MB", peer="idle memory"
    )


def commands(server, sizes):
    def command(*arguments):
        env = server.env | {"BLINDPAIR_URL": server.url, "BLINDPAIR_TOKEN": ADMIN_TOKEN}
        return partial(
            subprocess.run, [BLINDPAIR, *arguments], env=env, check=True, stdout=subprocess.DEVNULL
        )

    yield Measurement("`blindpair --help`", median_seconds(partial(command, "--help")))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "input.csv"
        for size in (400, sizes[1]):
            file.write_bytes(survey.as_csv([["first", "second", "third"], *survey.ratings(size)]))
            yield Measurement(
                f"`blindpair agree`, {size:,} items × 3 raters",
                median_seconds(partial(command, "agree", file), 3),
            )
            file.write_bytes(survey.as_csv(survey.table(size, labelled=False)))
            took = median_seconds(
                lambda: command("import", "items", survey.empty_project(server).id, file), 3
            )
            yield Measurement(f"`blindpair import items`, {size:,} items", took)
        for size in (400, sizes[0]):
            project = survey.coded_project(server, size).id
            for verb, target in (("status", "s"), ("report", "s"), ("export coded", file)):
                took = median_seconds(partial(command, *verb.split(), project, target), 3)
                yield Measurement(f"`blindpair {verb}`, {size:,} items", took)
