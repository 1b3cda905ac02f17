"""The pages, which need no token: they hold no data, and ask the API for it."""

from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

_STATIC = Path(__file__).parent / "static"

pages = APIRouter(include_in_schema=False)


@pages.get("/")
async def console() -> FileResponse:
    return FileResponse(_STATIC / "index.html")


@pages.get("/code")
async def coder_page() -> FileResponse:
    return FileResponse(_STATIC / "code.html")


@pages.get("/docs")
async def api_reference() -> FileResponse:
    return FileResponse(_STATIC / "docs.html")


def serve_pages(app: FastAPI) -> None:
    app.include_router(pages)
    app.mount("/static", StaticFiles(directory=_STATIC))
