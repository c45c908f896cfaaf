import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["BZZZ_LANG"] = "en"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a thousand processes would compile the package again

collect_ignore = ["windows"]  # `make windows` runs them


@pytest.fixture(autouse=True)
def _english_again():
    """`--lang` sets the language for the whole process."""
    yield
    os.environ["BZZZ_LANG"] = "en"


def _skipped(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    return reporter.stats.get("skipped", []) if reporter else []


def pytest_terminal_summary(terminalreporter, config):
    if skipped := _skipped(config):
        terminalreporter.section(f"{len(skipped)} TESTS WERE SKIPPED", red=True, bold=True)
        for reason in sorted({report.longrepr[-1] for report in skipped}):
            terminalreporter.line(reason, red=True)


def pytest_sessionfinish(session):
    if os.environ.get("BZZZ_NO_SKIPS") and _skipped(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def fuzz_runs():
    """Short by default. For a long run: BZZZ_FUZZ=20000 make test ARGS="-k fuzzed"."""
    return int(os.environ.get("BZZZ_FUZZ", "400"))
