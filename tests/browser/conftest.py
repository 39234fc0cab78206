"""One real server and one Chromium for all browser tests.

`visit("em?example=crp")` opens a fresh browser session. Every test also checks that no page showed a fault and that
no request left the app's own address.
"""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Visitor, chromium, running_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as started:
        yield started


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture
def visit(server, browser):
    visitors, logged = [], len(server.log.read_text())

    def open_(address="", at=server, **options):
        visitors.append(Visitor(browser, at.url, **options))
        return visitors[-1].open(address)

    yield open_
    for visitor in visitors:
        visitor.page.context.close()
    assert [url for visitor in visitors for url in visitor.outside] == []
    log = server.log.read_text()[logged:]
    assert 'File "' not in log, log
