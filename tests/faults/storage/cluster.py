"""A PostgreSQL cluster of a test's own, on loopback, which it may stop and crash."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.server import free_port

# PostgreSQL refuses to run as root.
_USER = "nobody" if os.geteuid() == 0 else None


class Cluster:
    def __init__(self, programs, folder):
        self.programs, self.folder, self.port = programs, folder, free_port()

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        done = subprocess.run(command, user=_USER, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def sql(self, statement):
        self.run("psql", self.url(), "--no-psqlrc", "--command", statement)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self.run("pg_ctl", "start", "--pgdata=data", "--log=log", f"--options={options}")

    def stop(self, mode):
        self.run("pg_ctl", "stop", "--pgdata=data", f"--mode={mode}")


def give_to_postgres(folder):
    if _USER:
        shutil.chown(folder, _USER)


@contextmanager
def running_cluster():
    # Debian keeps the server's programs off PATH.
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("PostgreSQL is not installed")
    # pytest's own temporary folders are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        give_to_postgres(folder)
        cluster = Cluster(Path(initdb).resolve().parent, Path(folder))
        cluster.run("initdb", "data", "--username=postgres", "--no-sync", "--encoding=UTF8", "--no-locale")
        cluster.start()
        try:
            yield cluster
        finally:
            if (cluster.folder / "data" / "postmaster.pid").exists():
                cluster.stop("immediate")
