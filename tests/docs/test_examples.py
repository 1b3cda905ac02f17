"""Runs the manual's examples. A word after a fenced block's language says what to do with it.

run          the page's sh and python blocks run in order, in an empty folder, against the tests' server
file=NAME    the block is first saved under that name
output       each of its lines must be among what the page printed
"""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.docs.manual import PAGES
from tests.support.server import ADMIN_TOKEN, BLINDPAIR


def marked(page, word):
    return [fence for fence in page.fences if fence.info.partition(" ")[2].startswith(word)]


def script_of(page):
    commands = (
        f"python -c {shlex.quote(fence.content)}" if fence.info.startswith("python") else fence.content
        for fence in marked(page, "run")
    )
    return "\n".join(["set -euo pipefail", *commands])


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [page for page in PAGES if marked(page, "run")], ids=str)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, server):
    for fence in marked(page, "file="):
        (tmp_path / fence.info.partition("file=")[2]).write_text(fence.content, encoding="utf-8")
    env = os.environ | {
        "BLINDPAIR_URL": server.url,
        "BLINDPAIR_TOKEN": ADMIN_TOKEN,
        "PATH": f"{Path(BLINDPAIR).parent}{os.pathsep}{os.environ['PATH']}",
        "no_proxy": "127.0.0.1",
    }
    command = ["bash", "-c", script_of(page)]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    for fence in marked(page, "output"):
        for line in fence.content.splitlines():
            assert squeezed(line) in squeezed(done.stdout), done.stdout
