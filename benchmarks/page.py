"""From a key press to painted charts in Chromium, beside a bare page; and the server's memory."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Locator, Page

from benchmarks.served import megabytes
from benchmarks.tables import simulated_table
from benchmarks.timing import print_table
from scripts.browser import ROOT, chromium, serving, settle, upload

ROUNDS = 6
SIZES = (120, 10_000, 100_000, 1_000_000)
HUNDRED_MB_ROWS = 1_020_000
PAUSE_MS = 600
"""Between two presses, as a person would leave."""

# It ends after the first frame in which so many Plotly charts hold other data, and `selector`
# has other text. The explorer draws its points in the same call as its headline.
WATCH = """([count, selector]) => {
  const plots = () => [...document.querySelectorAll('.js-plotly-plot')];
  const text = () => selector && document.querySelector(selector)?.textContent;
  const before = new Set(plots().map(plot => plot.data)), old = text();
  let start = performance.now();
  addEventListener('keydown', press => start = press.timeStamp, {once: true, capture: true});
  window.painted = new Promise(resolve => {
    const look = () => {
      const drawn = plots().filter(plot => !before.has(plot.data) && plot.querySelector('.ytick'));
      if (drawn.length < count || (selector && (!text() || text() === old))) {
        return requestAnimationFrame(look);
      }
      setTimeout(() => resolve(performance.now() - start));
    };
    requestAnimationFrame(look);
  });
}"""


def time_of(control: Locator, key: str, charts: int = 0, selector: str = "h1") -> float:
    page = control.page
    page.bring_to_front()
    control.focus()
    page.wait_for_timeout(PAUSE_MS)
    page.evaluate(WATCH, [charts, selector])
    page.keyboard.press(key)
    milliseconds = float(page.evaluate("window.painted"))
    settle(page)
    return milliseconds


def opened(browser: Browser, url: str) -> Page:
    """Without the glide, so that the first frame is the finished picture."""
    page = browser.new_page(
        viewport={"width": 1440, "height": 900}, locale="en-US", reduced_motion="reduce"
    )
    page.goto(url)
    settle(page)
    return page


def first_picture(page: Page, file: Path) -> float:
    """Return the seconds from choosing the file to the three painted charts."""
    page.evaluate(WATCH, [3, "h1"])
    start = time.perf_counter()
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(file)
    page.evaluate("window.painted")
    seconds = time.perf_counter() - start
    settle(page)
    return seconds


def redraws(bare: Page, page: Page) -> list[str]:
    slider = page.get_by_role("slider", name="Variance to keep")
    toggle = page.get_by_role("switch", name="Standardize")
    rounds = [
        (
            time_of(bare.get_by_label("Change"), "Space", 3, ""),
            time_of(toggle, "Space", 3, "[data-part=basis]"),
            time_of(slider, ("End", "Home")[turn % 2]),
        )
        for turn in range(ROUNDS)
    ]
    peer, *ours = (median(times) for times in zip(*rounds, strict=True))
    return [f"{peer:.0f} ms", *(f"{each / peer:.2f}" for each in ours)]


def questions(bare: Page, page: Page) -> list[str]:
    group, search = page.locator(".legend button"), page.get_by_role("combobox", name="Find a row")
    rounds = []
    for turn in range(ROUNDS):
        peer = time_of(bare.get_by_label("Change"), "Space", 3, "")
        lit = time_of(group.nth(0), "Enter", 0, "[data-part=panel]:not([hidden]) .lead")
        page.keyboard.press("Escape")
        explained = time_of(group.nth(1), "Enter", 0, "[data-part=answer]")
        page.keyboard.press("Escape")
        search.fill(f"plot {turn + 1}23")
        rounds.append((peer, lit, explained, time_of(search, "4", 0, "[data-part=matches]")))
    peer, lit, *others = (median(times) for times in zip(*rounds, strict=True))
    return [f"{peer:.0f} ms", f"{lit:.0f} ms", *(f"{each / peer:.2f}" for each in others)]


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    for rows in SIZES:
        yield f"{rows:,} × 10", simulated_table(rows)
    noise = np.random.default_rng(0).normal(size=(100, 20_000)).round(3)
    yield "100 × 20,000", simulated_table(100, columns=20_000).iloc[:, :-1] + noise


def memory(browser: Browser, file: Path) -> list[list[str]]:
    with serving() as server:
        page = opened(browser, server.url)
        for sample in ("apartments", "penguins", "wine"):
            for name in sorted(path.stem for path in (ROOT / "pages").glob("*.py")):
                page.goto(f"{server.url}/{'' if name == 'explore' else name}?sample={sample}")
                settle(page)
        rows = [["every page of every sample", f"{megabytes(server, 'VmHWM'):.0f} MB"]]
        page.goto(server.url)
        settle(page)
        upload(page, file)
        what = f"then a {file.stat().st_size / 1e6:.0f} MB upload, fitted both ways"
        return [*rows, [what, f"{megabytes(server, 'VmHWM'):.0f} MB"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file, rows = Path(folder) / "survey.csv", []
        with serving(ROOT / "benchmarks" / "bare_page.py") as peer, serving() as server:
            bare = opened(browser, peer.url)
            for name, frame in tables():
                frame.to_csv(file, index=False)
                with opened(browser, server.url) as page:
                    seconds = first_picture(page, file)
                    rows.append([name, f"{seconds:.1f} s", *redraws(bare, page)])
                print(*rows[-1], flush=True)
            with opened(browser, f"{server.url}/?sample=questionnaire&rotate=varimax") as page:
                rows.append(["questionnaire, varimax", "", *redraws(bare, page)])
            titles = ["table", "upload to picture", "bare page", "toggle", "new target"]
            print_table("Redraws", titles, rows)

            named = simulated_table(100_000, columns=20)
            named.assign(name="plot " + named.index.astype(str)).to_csv(file, index=False)
            with opened(browser, server.url) as page:
                upload(page, file)
                titles = ["bare page", "selection lit", "explained", "search"]
                print_table("Questions, 100,000 × 20", titles, [questions(bare, page)])
        simulated_table(HUNDRED_MB_ROWS).to_csv(file, index=False)
        print_table("Memory", ["server", "peak memory"], memory(browser, file))


if __name__ == "__main__":
    main()
