"""Retake the README's picture from the running app."""

from scripts.browser import ROOT, chromium, serving, settle

VIEW = "?sample=penguins&ellipses=true&v=2"


def main() -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 1000}, locale="en-US")
        page.goto(f"{server.url}/{VIEW}")
        settle(page)
        page.screenshot(path=ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()
