import pytest

from tests.windows.running import waiting


@pytest.fixture(scope="session", autouse=True)
def _wine():
    """Wine's services start with its first process, and would hold that one's pipes open until the last has ended."""
    with waiting("pass"):
        yield


@pytest.fixture
def folder(tmp_path):
    """Named as a Windows user's home often is."""
    (path := tmp_path / "José Núñez").mkdir()
    return path
