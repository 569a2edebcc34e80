import pytest
from playwright.sync_api import expect

from scripts.browser import chromium, serving, settle

expect.set_options(timeout=30_000)
PHONE_WIDTH = 390
PHONE = "Mozilla/5.0 (Linux; Android 14) Chrome/130.0 Mobile Safari/537.36"


@pytest.fixture(scope="module")
def browser(chromium_program):
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(chromium_program):
    with serving() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address in a browser context of its own, as a new visitor would."""
    contexts, strangers = [], []

    def opened(url, width=1440, height=900, **options):
        if width == PHONE_WIDTH:
            # A narrow desktop window is drawn wide once, before the server learns its width.
            options["user_agent"] = PHONE
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=viewport, **{"locale": "en-US"} | options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: strangers.append(request.url))
        page.goto(url)
        settle(page)
        return page

    yield opened
    pages = [page for context in contexts for page in context.pages]
    crashes = sum(page.get_by_test_id("stException").count() for page in pages)
    for page in pages:  # Shown when the test has failed.
        print(page.url[:200], page.locator("h1, [role=alert]").all_inner_texts())
    for context in contexts:
        context.close()
    assert crashes == 0
    own = ("http://127.0.0.1", "data:", "blob:", "file:")
    assert [url for url in strangers if not url.startswith(own)] == []


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="mine.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save
