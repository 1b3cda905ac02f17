"""The commands that run on the server's own machine."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.terminal import say, working

commands = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")]
Port = Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes any free port.")]


@commands.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="How many processes serve.")] = 1,
) -> None:
    """Start the server. At a terminal, print an admin link."""
    from app import server
    from app.cli import local

    settings = local.read_settings()
    listener = server.listen(host, port)
    with local.database(settings) as db:
        local.upgrade(db)
        local.announce(settings, db, listener)
    say("Open the admin link to begin. Press Ctrl+C to stop.")
    server.run(settings, listener, workers)


@commands.command()
def demo(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    reset: Annotated[bool, typer.Option("--reset", help="Put the example back as it began.")] = False,
) -> None:
    """Serve a part-coded, simulated example on its own database."""
    from app import server
    from app.cli import local
    from app.demo.build import build_demo
    from app.settings import data_folder

    settings = local.read_settings(database_url=f"sqlite:///{data_folder() / 'demo.db'}")
    listener = server.listen(host, port)
    with local.database(settings) as db:
        local.upgrade(db)
        with working("Building the example"):
            links = build_demo(db, local.base_url(settings, *listener.getsockname()[:2]), reset=reset)
        say("Blindpair demo. The survey, the machine labels and the coders' answers are all simulated.")
        local.announce(settings, db, listener)
    say(f"Lead:  {links.lead}")
    for link in links.coders:
        say(f"Coder: {link}")
    say("Open the lead's link and a coder's side by side, and watch the figures move as you code.")
    say("Press Ctrl+C to stop.")
    server.run(settings, listener, workers=1)


@commands.command()
def admin_link(
    port: Annotated[int, typer.Option(metavar="N", help="The port that the server listens on.")] = 8000,
) -> None:
    """Print a new admin link, and revoke the earlier ones."""
    from app.cli import local

    settings = local.read_settings()
    with local.database(settings, must_exist=True) as db:
        local.upgrade(db)
        say(local.admin_link(db, local.base_url(settings, "127.0.0.1", port), revoke_others=True))


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the SQLite database, even while the server runs."""
    from app.cli import local
    from app.db.migrate import back_up

    with local.database(local.read_settings(), must_exist=True) as db, working("Copying"):
        back_up(db, file)
    say(f"Copied {db.location} to {file}.")


@commands.command()
def copy_database(
    target: Annotated[str, typer.Argument(help="An empty database: postgresql://user@host/name.")],
) -> None:
    """Copy the SQLite database to PostgreSQL, and verify it. Stop the server first."""
    from app.cli import local
    from app.db.transfer import transfer
    from app.models import Base

    with (
        local.database(local.read_settings(), must_exist=True) as source,
        local.database(local.read_settings(database_url=target)) as copy,
    ):
        local.upgrade(source)
        with working() as show:
            rows = transfer(source, copy, Base.metadata, show)
    say(f"Copied and verified {rows:,} rows. Set BLINDPAIR_DATABASE_URL to the new address, and serve.")
