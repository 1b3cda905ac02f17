"""The `blindpair` command."""

import typer

from app.settings import Settings

cli = typer.Typer()


@cli.callback()
def blindpair() -> None:
    """Find out whether machine labels can be trusted."""


@cli.command()
def serve(host: str = "127.0.0.1", port: int = 8000, workers: int = 1) -> None:
    """Start the server."""
    from app import server

    server.serve(Settings(), host, port, workers, typer.echo)


def main() -> None:
    cli()
