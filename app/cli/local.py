"""This machine's settings and database, with each failure put in one plain line."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from app.access.tokens import issue_admin_token, sign_in_link
from app.cli.terminal import complain, say, working
from app.db.address import open_database
from app.db.database import Database
from app.db.migrate import migrate
from app.models import Role
from app.settings import Settings
from blindpair.errors import Invalid, Unavailable


def read_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        faults = (f"BLINDPAIR_{str(each['loc'][0]).upper()}: {each['msg']}." for each in error.errors())
        raise Invalid(f"{' '.join(faults)} Correct the setting, or unset it.") from None


@contextmanager
def database(settings: Settings, *, must_exist: bool = False) -> Iterator[Database]:
    if must_exist:
        _refuse_missing_file(settings.database_url)
    db = open_database(settings.database_url)
    try:
        yield db
    except DBAPIError as error:
        raise Unavailable(
            f"Cannot write to {db.location}: {error.orig}. Check its disk and rights."
        ) from None
    finally:
        db.engine.dispose()


def _refuse_missing_file(address: str) -> None:
    """Opening a SQLite file creates it, which would turn a mistyped path into an empty backup."""
    if address.startswith("sqlite:///"):
        file = Path(make_url(address).database or "").expanduser()
        if not file.is_file():
            raise Invalid(f"There is no database at {file}. Set BLINDPAIR_DATABASE_URL as the server has it.")


def upgrade(db: Database) -> None:
    with working("Bringing the database up to date"):
        copy = migrate(db)
    if copy:
        complain(f"The database was upgraded. A copy of it as it was: {copy}")


def base_url(settings: Settings, host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return str(settings.public_url or f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}")


def admin_link(db: Database, base: str, *, revoke_others: bool = False) -> str:
    with db.write() as tx:
        return sign_in_link(base, Role.ADMIN, issue_admin_token(tx, revoke_others=revoke_others))


def announce(settings: Settings, db: Database, listener: socket.socket) -> None:
    """Say where the data lives and how to sign in."""
    host, port = listener.getsockname()[:2]
    if warning := exposure_warning(settings, host):
        complain(warning)
    base = base_url(settings, host, port)
    say(f"Data:  {db.location}")
    if settings.admin_token:
        say(f"Admin: {base} (sign in with the value of BLINDPAIR_ADMIN_TOKEN)")
    elif sys.stdout.isatty():
        say(f"Admin: {admin_link(db, base)}")
    else:
        # This output is going to a log, which must hold no secret.
        say(f"Admin: {base} (for a sign-in link, run: blindpair admin-link --port {port})")


def exposure_warning(settings: Settings, host: str) -> str | None:
    if settings.public_url or ip_address(host).is_loopback:
        return None
    return (
        "Warning: other machines can reach this server, over plain HTTP. Put TLS in front of it, "
        "and set BLINDPAIR_PUBLIC_URL to the address that people use, so that their links work."
    )
