from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.databases import scratch_database  # noqa: E402
from tests.support.project import Project  # noqa: E402
from tests.support.server import Server  # noqa: E402


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the folder of outside data (../shared) is not on this machine")
    return folder


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for every test that has no need of its own. Each such test makes its own project."""
    with scratch_database(tmp_path_factory.mktemp("server")) as url, Server(url) as running:
        yield running


@pytest.fixture
def project(server):
    """An empty project with the question `reason` and the codes price, service and other."""
    return Project(server)


@pytest.fixture
def database_url(tmp_path):
    """An empty database, for a test that starts a `Server` of its own."""
    with scratch_database(tmp_path) as url:
        yield url
