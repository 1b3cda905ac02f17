"""The whole application."""

from fastapi import FastAPI

from app.api import health, work
from app.api.application import build_app
from app.audit import routes as audit
from app.coding import routes as coding
from app.corrections import routes as corrections
from app.exports import routes as exports
from app.findings import routes as findings
from app.imports import routes as imports
from app.items import routes as items
from app.members import routes as members
from app.practice import routes as practice
from app.projects import routes as projects
from app.reports import routes as reports
from app.review import routes as review
from app.runs import routes as runs
from app.samples import routes as samples
from app.settings import Settings
from app.validation import routes as validation
from app.web.routes import serve_pages

_FEATURES = (
    coding,
    samples,
    validation,
    findings,
    reports,
    projects,
    items,
    runs,
    members,
    corrections,
    review,
    practice,
    imports,
    exports,
    audit,
    work,
    health,
)


def create_app(settings: Settings | None = None) -> FastAPI:
    routers = (router for feature in _FEATURES for router in feature.routers)
    app = build_app(settings or Settings(), routers, connections=4)
    serve_pages(app)
    return app
