import json
import os
import subprocess

import pytest

from tests.support.server import ADMIN_TOKEN, BLINDPAIR


class Shell:
    """Runs the installed `blindpair` in a scratch folder, with no setting or data of the real user's."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("BLINDPAIR_")}
        self.env |= {"HOME": str(folder), "XDG_DATA_HOME": str(folder / "data"), "NO_PROXY": "127.0.0.1"}

    def settings(self, **settings):
        return self.env | {f"BLINDPAIR_{name.upper()}": str(value) for name, value in settings.items()}

    def run(self, *arguments, exits=0, **settings):
        done = subprocess.run(
            [BLINDPAIR, *map(str, arguments)],
            cwd=self.folder,
            env=self.settings(**settings),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == exits, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def error(self, *arguments, exits=1, **settings):
        """The one line that a refused command prints."""
        done = self.run(*arguments, exits=exits, **settings)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture
def admin(shell, server):
    """A shell that talks to the shared server as its admin."""
    shell.env = shell.settings(url=server.url, token=ADMIN_TOKEN)
    return shell
