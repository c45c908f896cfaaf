import pytest

from bzzz.browser import build
from tests.browser.site.serving import FileServer


@pytest.fixture(scope="session")
def engine():
    return build.engine()


@pytest.fixture(scope="session")
def files(engine):
    return build.site_files(engine)


@pytest.fixture
def static(files, tmp_path):
    """Serves the site, which `make site` writes, from a plain file server."""
    with FileServer(tmp_path / "served", files) as server:
        yield server
