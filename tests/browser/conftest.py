import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.pages import Device, launch
from tests.servers import Server


# It does not last the whole session, since no other test in the process can start an event loop while Playwright runs.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error as error:
            if "Executable doesn't exist" not in error.message:
                raise
            pytest.skip("NO BROWSER TEST RAN: put chromium on PATH, or run `playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens an address on a new device.

    The test fails on any request to another host, and on any console error (a missing translation is one) that
    matches no pattern in `allow`.
    """
    devices = []

    def visit(url, device="desktop", language="en", allow=(), **options):
        devices.append(Device(browser, url, device, language, allow, **options))
        page = devices[-1].context.new_page()
        page.goto(url)
        return page

    yield visit
    problems = [problem for device in devices for problem in device.problems]
    for device in devices:
        device.context.close()
    assert not problems, "\n".join(problems)
