"""The manual names every command and setting, and nothing that does not exist."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from typer.main import get_command

from app.cli import cli
from app.cli.exits import Exit
from app.settings import Settings
from tests.docs.manual import PAGES, ROOT, Page

CODE = [line for page in PAGES for line in page.code]
# The word as a shell would run it, and not as part of a path or as another program's argument.
CALL = re.compile(r"(?:^|[$;&|(] *|\bif |\w=\S+ |bin/)blindpair ([^#|;&>)]+)")

each_page = pytest.mark.parametrize("page", PAGES, ids=str)


def commands_below(command, words=()):
    yield words, command
    for name, below in getattr(command, "commands", {}).items():
        yield from commands_below(below, (*words, name))


COMMANDS = dict(commands_below(get_command(cli)))
SETTINGS = {f"BLINDPAIR_{name.upper()}" for name in Settings.model_fields} | {
    parameter.envvar for command in COMMANDS.values() for parameter in command.params if parameter.envvar
}


def test_every_command_is_documented():
    assert [
        words for words in COMMANDS if not any(" ".join(("blindpair", *words)) in line for line in CODE)
    ] == []


def test_every_setting_is_documented():
    assert SETTINGS - set(CODE) == set()


def test_every_exit_code_is_documented():
    listed = re.findall(
        r"^\| (\d\d?) \|", (ROOT / "docs/scripts.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert list(map(int, listed)) == list(Exit)


@each_page
def test_the_commands_and_options_that_a_page_names_exist(page):
    for call in (call for line in page.code for call in CALL.findall(line)):
        words = tuple(call.split())
        name = max((name for name in COMMANDS if words[: len(name)] == name), key=len)
        command, rest = COMMANDS[name], words[len(name) :]
        if hasattr(command, "commands") and rest:
            assert rest[0].startswith("-"), f"No such command: blindpair {call}"
        options = {
            "--help",
            *(option for each in command.params for option in each.opts + each.secondary_opts),
        }
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", call)) <= options, f"blindpair {call}"


@each_page
def test_the_settings_that_a_page_names_exist(page):
    assert set(re.findall(r"BLINDPAIR_[A-Z_]+", "\n".join(page.code))) <= SETTINGS


@each_page
def test_relative_links_lead_somewhere(page):
    for link in page.links:
        scheme, _, path, _, anchor = urlsplit(link)
        if not scheme:
            target = page.path.parent / unquote(path) if path else page.path
            assert target.exists(), link
            assert not anchor or unquote(anchor) in Page(target).anchors, link
