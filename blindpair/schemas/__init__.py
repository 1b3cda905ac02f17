"""The bodies and replies of the HTTP API, which the server and the client share. They load no NumPy."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blindpair.schemas import (  # noqa: F401
        audit,
        findings,
        imports,
        items,
        members,
        ongoing,
        plans,
        practice,
        projects,
        reports,
        review,
        runs,
        samples,
        server,
        uploads,
        validation,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        """`schemas.items` is loaded when it is first used, since a command needs few of them."""
        try:
            return import_module(f"{__name__}.{name}")
        except ModuleNotFoundError as error:
            raise AttributeError(name) from error
