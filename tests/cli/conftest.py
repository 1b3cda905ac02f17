import json
import os
import subprocess

import pytest

from app import cli
from tests.support.server import ADMIN_TOKEN, BLINDPAIR


class Shell:
    """Runs commands in a scratch folder. Keyword arguments are settings, as for a `Server`."""

    def __init__(self, folder, capsys):
        self.folder = folder
        self._capsys = capsys

    def run(self, *arguments, exits=0, **settings):
        """In this process, which spares each command its imports."""
        with pytest.MonkeyPatch.context() as patch:
            for name, value in settings.items():
                patch.setenv(f"BLINDPAIR_{name.upper()}", str(value))
            with pytest.raises(SystemExit) as stopped:
                cli.run([str(argument) for argument in arguments])
        printed = self._capsys.readouterr()
        assert stopped.value.code == exits, printed.out + printed.err
        return printed

    def spawn(self, *arguments, stderr=subprocess.PIPE, **variables):
        """The installed command, as a process of its own."""
        command, env = [BLINDPAIR, *arguments], os.environ | variables
        return subprocess.run(command, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True, timeout=120)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).out)

    def error(self, *arguments, exits=1, **settings):
        """The one line that a refused command prints."""
        printed = self.run(*arguments, exits=exits, **settings)
        assert printed.out == ""
        (line,) = printed.err.splitlines()
        return line

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """It has no setting or data of the real user's."""
    for name in [name for name in os.environ if name.startswith("BLINDPAIR_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    return Shell(tmp_path, capsys)


@pytest.fixture
def admin(shell, server, monkeypatch):
    """A shell that talks to the shared server as its admin."""
    monkeypatch.setenv("BLINDPAIR_URL", server.url)
    monkeypatch.setenv("BLINDPAIR_TOKEN", ADMIN_TOKEN)
    return shell
