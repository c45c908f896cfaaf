import pytest

from tests.servers import Postgres, Server


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server for all the tests that do it no harm."""
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres(fsync=False) as cluster:
        yield cluster
